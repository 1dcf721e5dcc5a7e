from figures.core.kinds.panels.looks import Appearance, appearances
from figures.core.kinds.panels.subject import PanelsSubject
from figures.core.qa.check import (
    Check,
    Finding,
    combined,
    gettext_noop,
    not_applicable,
    passed,
    warned,
)


def find(subject: PanelsSubject) -> Finding:
    shown = appearances(subject)
    first: dict[str, Appearance] = {}
    findings = []
    for each in shown:
        if not each.is_like((earlier := first.setdefault(each.name, each)).marks):
            message = (
                f"“{each.name}” looks one way in panel {earlier.panel.letter} and another in "
                f"panel {each.panel.letter}."
            )
            findings.append(each.panel.for_figure(warned(message, each.boxes, each.repair)))
    if len(first) == len(shown):
        return not_applicable("No group is in more than one chart.")
    return combined(findings, passed("Each group has one colour and one marker in every chart."))


CHECK = Check(
    "group_colors",
    "soft",
    gettext_noop("One colour for each group"),
    gettext_noop(
        "A group that is in several charts has the same colour and marker in each. Maps are not "
        "compared."
    ),
    repair="Drops the later panel's own colours.",
    find=find,
)
