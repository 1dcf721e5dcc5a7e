from figures.core.kinds.diagram.flow.inference import infer_sums
from figures.core.kinds.diagram.flow.reading import Stated, counts_in
from figures.core.kinds.diagram.flow.sums import Sum
from figures.core.kinds.diagram.graph import Balance, Term
from figures.core.kinds.diagram.subject import DiagramSubject
from figures.core.qa.check import (
    Check,
    Finding,
    combined,
    failed,
    gettext_noop,
    not_applicable,
    passed,
    quoted,
    warned,
)

MOST_SHOWN = 8
_DOUBT = " That is an error unless the boxes count different things, or list only some."


def find(subject: DiagramSubject) -> Finding:
    graph, picture = subject.graph, subject.picture
    labels = {name: picture.words(name) for name in picture.nodes}
    if graph.balances is None:
        worded = {i: picture.edge_words(i, e.label) for i, e in enumerate(graph.edges) if e.label}
        sums = infer_sums(graph, labels, worded)
    else:
        try:
            sums = [_read(balance, labels) for balance in graph.balances]
        except LookupError:
            return failed("A count of the template is not in the picture.")
    if not sums:
        return not_applicable("No counts follow from one another.")

    findings = []
    for wrong in (each for each in sums if not each.holds):
        boxes = [picture.nodes[name].box for name in wrong.nodes if name in picture.nodes]
        message = wrong.complaint
        findings.append(
            failed(message, boxes) if wrong.is_error else warned(message + _DOUBT, boxes)
        )
    return combined(findings, passed(_what_was_checked(sums, labels)))


def _what_was_checked(sums: list[Sum], labels: dict[str, str]) -> str:
    """Counts are said to agree only where one side equals the other."""
    equal = [each for each in sums if not each.excess]
    bounded = [each for each in sums if each.excess and each.relation != "studies"]
    reports = [each for each in sums if each.excess and each.relation == "studies"]
    summed = {name for each in sums for name in each.nodes}
    rest = [label for name, label in labels.items() if name not in summed and counts_in(label)]
    told = {
        "These counts agree": _briefly(equal),
        "These can be checked only as limits, which hold": _briefly(bounded),
        "A study may have several reports, so this is checked only as a limit": _briefly(reports),
        "Not checked": quoted(rest) if rest else "",
    }
    return " ".join(f"{opening}: {listed}." for opening, listed in told.items() if listed)


def _briefly(sums: list[Sum]) -> str:
    shown = list(dict.fromkeys(each.brief for each in sums))
    more = f"; and {len(shown) - MOST_SHOWN} more" if len(shown) > MOST_SHOWN else ""
    return "; ".join(shown[:MOST_SHOWN]) + more


def _read(balance: Balance, labels: dict[str, str]) -> Sum:
    def stated(terms: tuple[Term, ...]) -> list[Stated]:
        return [counts_in(labels[name])[place] for name, place in terms]

    names = [name for name, _ in (*balance.whole, *balance.parts)]
    return Sum(stated(balance.whole), stated(balance.parts), names, balance.relation)


CHECK = Check(
    "flow_counts",
    "hard",
    gettext_noop("Counts add up"),
    gettext_noop(
        "In a CONSORT or PRISMA template, and in any flow whose labels hold `n = …`, what enters a "
        "step equals what leaves it, and reasons add up to their total. The numbers are read from "
        "the picture. Where the labels leave it open whether counts have to agree, a difference "
        "warns."
    ),
    repair="None: a count is never changed.",
    find=find,
)
