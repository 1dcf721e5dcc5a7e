"""Judges the sample sizes that a caption states, and its counts of what was left out."""

import re
from collections.abc import Sequence
from functools import lru_cache

from figures.core.captions.agreement.claim import Claim
from figures.core.captions.agreement.reading import Reader
from figures.core.captions.agreement.record import Part, names_in
from figures.core.captions.agreement.text import NUMBER, Edit, numeral, sentences, telling_words
from figures.core.captions.agreement.verdicts import AGREES, UNRELATED, Verdict, wrong
from figures.core.graphics.text.prose import listed
from figures.core.spec.response import Statistic

Family = list[Statistic]
"""Counts of one thing, such as the rows behind each mean, which add up to a total."""

_PER = re.compile(
    r"(?:\s[^\s,;()]+){0,3}?(?:\s(?:per|each|throughout|(?:in|for|at) (?:each|every|all|both))\b"
    r"|\s?/(?=[^\W\d]))\s?(?P<of>[^,;()]{0,40})"
)
_SERIES = telling_words("group arm series line curve genotype treatment cohort condition strain")
_POINTS = re.compile(r"time|point|visit|day|week|dose|concentration")
_TOTAL = re.compile(r"(?i)\btotal\b|\baltogether\b|\bin all\b(?! \w)")
_FROM = re.compile(rf"(?:\s[^\s\d,;()]+){{1,4}}\s(?:from|in|across|of)\s(?:[nN] ?= ?)?({NUMBER})")
_MARKS = re.compile(
    r"(?:genes|proteins|studies|trials|estimates|points|countries|areas|locations|regions|sites)$"
)
_BATCHES = re.compile(
    r"(?:\s\w+){0,2}\s(?:experiments|repeats|replicates|mice|rats|animals|donors|cultures)"
)
_IN_A_BOX = re.compile(rf"\b[nN]\s?=\s?({NUMBER})")
_SOME = re.compile(r"(?i)\b(?:top|first|these|than|over|about|least|includ\w+) (?:the )?$")
_BY_US = re.compile(r"missing|lack|left out|without|no value|incomplete")


def judge_n(claim: Claim, peers: Sequence[Claim], part: Part) -> Verdict:
    """`peers` are all the sample sizes that are stated of this part, this one included."""
    if part.drafted.kind == "diagram":
        return _in_a_diagram(claim, part)
    families = _families(part)[: 1 if _is_of_each_mark(claim, part) else None]
    if not families:
        return UNRELATED
    own = [x for family in families if (x := of(claim.names, family))]
    if any(fits(claim, family) for family in own) or _is_drafted(claim, part):
        return AGREES
    is_bound = bool(own) and (claim.is_named_closely or len({x.names for x in peers}) > 1)
    if is_bound and len(peers) == 1 and not _PER.match(claim.after):
        # "Heavier than controls (n = 22)" may count both.
        is_total = any(claim.value.value == _total(family) for family in families)
        if is_total and not any(name in claim.after for name in claim.names):
            return AGREES
    if not is_bound and any(_fits_unnamed(claim, peers, family) for family in families):
        return AGREES
    if not is_bound and claim.value.value in _of_tests(part) and not claim.end:
        return AGREES
    if _counts_something_else(claim, peers, part, families):
        return UNRELATED
    if claim.listed and not (is_bound and len(own[0]) == 1):
        # One of a list has no group to itself, so the groups are not those that were listed.
        anew = told(families[0], len(families[0]))
        return wrong(f"n = {told(families[0])}", Edit(*claim.listed, anew))
    return _corrected(claim, peers, (own if is_bound else families), part, is_bound=is_bound)


def judge_left_out(claim: Claim, part: Part) -> Verdict:
    counts = [x.count for x in part.drafted.caveats if x.kind == "left_out" and x.count]
    others = [x.count for x in part.drafted.caveats if x.count]
    drafted = [int(x.value.value) for x in _drafted(part) if x.kind == "left_out"]
    if claim.value.value in {*others, *drafted, sum(counts)}:
        return AGREES
    # Animals that were excluded for illness never reached the table.
    if not _BY_US.search(claim.sentence):
        return UNRELATED
    if known := counts or drafted:
        return wrong(f"{sum(known):,} left out", claim.value.counting(sum(known)))
    if re.search(r"\b(?:observations?|rows?)\b.*left out", claim.sentence) and part.drafted.caption:
        start = claim.value.start - len(claim.before)
        return Verdict("absent", "none left out", [Edit(start, start + len(claim.sentence), "")])
    return UNRELATED


def judge_tally(claim: Claim, part: Part) -> Verdict:
    """Of events and censored times in survival curves, or of the studies in a forest plot."""
    is_of_studies = claim.kind == "estimates"
    found = part.named("events")
    if is_of_studies:
        found = [each for each in part.named("n") if each.method.startswith("estimates")]
    if claim.kind == "censored":
        sizes = {each.group: each.value for each in part.named("n")}
        found = [x.model_copy(update={"value": sizes.get(x.group, 0) - x.value}) for x in found]
    whole = [each for each in found if each.group is None] or found
    own = of(claim.names, found)
    allowed = [x.value for x in (own if own and claim.is_named_closely else found)]
    if claim.value.value in [*allowed, _total(whole)] and found:
        return AGREES
    meant = own or (whole if len(whole) == 1 else [])
    # Deaths of one cause, or by one time, are only some of the events.
    is_of_some = re.match(
        r"[^,;.]*\b(?:of|from|within|by|before|after|due) (?!(?:the )?\d+ \w+ died)", claim.after
    )
    if not is_of_studies and is_of_some and claim.value.value < _total(whole):
        return UNRELATED
    # "Three studies were open-label" counts only some.
    if not found or (
        is_of_studies
        and not re.search(r"(?i)(?:of|from|across|pool\w*|all) (?:the )?$", claim.before)
    ):
        return UNRELATED
    return wrong(told(meant or found), *([claim.value.counting(_total(meant))] if meant else []))


def judge_changed(claim: Claim, peers: Sequence[Claim], part: Part) -> Verdict:
    """Of the points of a volcano plot that are up, down, either, or there at all."""
    if part.chart.get("type") != "volcano" or _SOME.search(claim.before):
        return UNRELATED
    sizes = {each.group: each.value for each in part.named("n")}
    up, down = sizes.get("Up", 0), sizes.get("Down", 0)
    meant = {"up": up, "down": down, "changed": up + down}.get(claim.kind, sizes.get(None, 0))
    # What is up in one condition is down in the other.
    is_either = len(peers) > 1 and claim.value.value in {up, down}
    if claim.value.value == meant or is_either:
        return AGREES
    is_of_all = re.search(r"(?i)\b(?:of|all|shows?) (?:the )?$", claim.before)
    is_of_some = re.match("[^;,]*(?:label|named|bold|pathway|circled)", claim.after)
    if (claim.kind == "features" and not is_of_all) or is_of_some:
        return UNRELATED
    truth = f"{up:,.0f} up and {down:,.0f} down, of {sizes.get(None, 0):,.0f}"
    return wrong(truth, claim.value.counting(meant))


def is_of_each(claim: Claim) -> bool:
    return bool(_PER.match(claim.after))


def total(part: Part) -> float:
    return max(map(_total, _families(part)), default=0)


def _families(part: Part) -> list[Family]:
    found: dict[tuple[str, str, int], Family] = {}
    for each in part.statistics:
        if each.name == "n" or each.name in {"n_rows", "n_subjects", "n_values"}:
            found.setdefault((each.name, each.method, len(names_in(each.group))), []).append(each)
    # The counts behind each mean come first, since they are what "per group" speaks of.
    means = {each.group for each in part.named("mean")}
    return sorted(found.values(), key=lambda x: (x[0].name != "n", x[0].group not in means))


def _is_of_each_mark(claim: Claim, part: Part) -> bool:
    """Then the total of a series does not bear it out, as it may "per group"."""
    if not (per := _PER.match(claim.after)):
        return False
    series = _SERIES | telling_words(str(part.chart.get("group") or ""))
    return bool(_POINTS.search(per["of"])) or not telling_words(per["of"]) & series


def of(names: frozenset[str], family: Family) -> Family:
    shared = [len(names & names_in(each.group)) for each in family]
    most = max(shared, default=0)
    return [each for each, count in zip(family, shared, strict=True) if count == most > 0]


def _total(family: Family) -> float:
    return sum(each.value for each in family)


def fits(claim: Claim, family: Family) -> bool:
    """Whether it is true of each of these counts, or of their sum."""
    counts, value = [each.value for each in family], claim.value.value
    if claim.end:
        return (min(counts), max(counts)) == (value, claim.end.value)
    readings = [counts] if _PER.match(claim.after) else [counts, [sum(counts)]]
    if _TOTAL.search(claim.before[-20:] + claim.after[:25].partition(",")[0]) and readings[1:]:
        readings = readings[1:]
    holds = {
        "=": lambda n: n == value,
        "≈": lambda n: abs(n - value) <= 0.15 * value,
        "≥": lambda n: n >= value,
        ">": lambda n: n > value,
        "≤": lambda n: n <= value,
        "<": lambda n: n < value,
    }[claim.relation]
    return any(
        all(map(holds, reading)) for reading in readings[: 1 if claim.relation in "≥>" else 2]
    )


def _fits_unnamed(claim: Claim, peers: Sequence[Claim], family: Family) -> bool:
    """The caption may have its own names for the groups, as "wild type" for WT."""
    if fits(claim, family):
        return True
    series = (of(frozenset([name]), family) for name in _shared_names(family))
    if len(peers) > 1 and any(fits(claim, each) for each in series):
        return True
    counts, stated = [each.value for each in family], [each.value.value for each in peers]
    if claim.end or (_PER.match(claim.after) and len(peers) == 1):
        return False
    if len(stated) == len(counts) and sum(counts) not in stated:
        return stated.count(claim.value.value) <= counts.count(claim.value.value)
    has_owner = len(peers) > 1 or bool(re.match(r"(?: \w+)? (?:for|in) ", claim.after))
    return has_owner and claim.value.value in counts


def _shared_names(family: Family) -> set[str]:
    """Those of series or categories that hold several of the counts, if there are not many."""
    names = {name for each in family for name in names_in(each.group)}
    return (
        names
        if len(names) < len(family) + 2 <= 100 and len(names_in(family[0].group)) > 1
        else set()
    )


def _of_tests(part: Part) -> set[float]:
    return {float(n) for each in part.tests for n in re.findall(r"n = (\d+) pairs", each.method)}


def _drafted(part: Part) -> list[Claim]:
    return _claims_in(part.drafted.caption, Reader.of([part]))


@lru_cache(maxsize=32)
def _claims_in(text: str, reader: Reader) -> list[Claim]:
    return [claim for span in sentences(text) for claim in reader.claims(text, *span)]


def _is_drafted(claim: Claim, part: Part) -> bool:
    def gist(each: Claim) -> object:
        return (
            each.kind,
            each.value.value,
            each.end and each.end.value,
            each.names,
            bool(_PER.match(each.after)),
        )

    return gist(claim) in map(gist, _drafted(part))


def _counts_something_else(
    claim: Claim, peers: Sequence[Claim], part: Part, families: list[Family]
) -> bool:
    """As the mice behind a volcano plot, or the cells of "n = 60 cells from 3 mice"."""
    if not part.counts_observations:
        is_as_drafted = re.sub(NUMBER, "", claim.sentence) in (
            re.sub(NUMBER, "", x) for x in part.sentences
        )
        return not (is_as_drafted or _MARKS.match(claim.noun))
    counts = {
        count for family in families for count in (_total(family), *(x.value for x in family))
    }
    if (source := _FROM.match(claim.after)) and numeral(source, 1).value in counts:
        return True
    if any(x.noun not in {"", claim.noun} and any(fits(x, y) for y in families) for x in peers):
        return bool(claim.noun)
    totals, stated = {_total(family) for family in families}, [x.value.value for x in peers]
    # A total may be broken down in another way, as by sex, or count those that were left out.
    if not claim.names and any(total in stated and sum(stated) == 2 * total for total in totals):
        return True
    left_out = sum(x.count or 0 for x in part.drafted.caveats if x.kind == "left_out")
    if (
        re.search(r"enrol|randomi|recruit|exclu", claim.sentence)
        and claim.value.value - left_out in totals
    ):
        return True
    if _PER.match(claim.after) and len(families[0]) == 1:
        return part.chart.get("type") == "scatter" and not part.spread
    is_descriptive = not (part.tests or part.spread or part.chart.get("subject"))
    return (
        is_descriptive
        and bool(_BATCHES.match(claim.after))
        and 4 * claim.value.value <= min(counts)
    )


def _corrected(
    claim: Claim, peers: Sequence[Claim], families: list[Family], part: Part, *, is_bound: bool
) -> Verdict:
    family, value = families[0], claim.value
    if not part.counts_observations:
        family = next((each for each in families if each[0].group is None), family)
    counts, truth = [each.value for each in family], f"n = {told(family)}"
    low, high = min(counts), max(counts)
    whole = Edit(
        value.start, (claim.end or value).end, f"{low:,.0f}" + f"–{high:,.0f}" * (low < high)
    )
    if claim.relation not in {"=", "≈"}:
        return wrong(truth, *([value.counting(low)] if claim.relation == "≥" else []))
    if claim.end and low < high:
        return wrong(truth, value.counting(low), claim.end.counting(high))
    if claim.end or (_PER.match(claim.after) and (is_bound or len(peers) == 1)):
        return wrong(truth, whole)
    if len(counts) == 1 and (is_bound or len(peers) == 1):
        return wrong(truth, value.counting(low))
    if is_bound or len(peers) == 1 or _TOTAL.search(claim.before[-20:] + claim.after[:25]):
        # Nothing says whether it counted each group or all, but for which it is nearer to.
        is_total = _TOTAL.search(claim.sentence) or value.value > (sum(counts) * high) ** 0.5
        total = f"{truth}, {sum(counts):,.0f} in all"
        return wrong(total, value.counting(sum(counts))) if is_total else wrong(truth, whole)
    return wrong(truth)


def told(family: Family, most: int = 6) -> str:
    return listed(
        (f"{x.value:,.0f}" + (f" ({x.group})" if x.group and family[1:] else "") for x in family),
        most,
    )


def _in_a_diagram(claim: Claim, part: Part) -> Verdict:
    counts = [
        numeral(x, 1).value for label in part.drafted.labels for x in _IN_A_BOX.finditer(label)
    ]
    if not counts:
        return UNRELATED
    by_box: dict[str, float] = {}
    for label in part.drafted.labels:
        if found := _IN_A_BOX.search(label):
            # The arms of a trial have boxes that start alike, and a caption may add them up.
            start = " ".join(label.split()[:1])
            by_box[start] = by_box.get(start, 0) + numeral(found, 1).value
    stated = [each.value for each in (claim.value, claim.end) if each]
    if all(value in counts or value in by_box.values() for value in stated):
        return AGREES
    return wrong("the counts " + listed(f"{count:,.0f}" for count in dict.fromkeys(counts)))
