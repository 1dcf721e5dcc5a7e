"""Judges the P values and estimates that a caption states."""

import math
import re
from collections.abc import Sequence
from unicodedata import normalize

from figures.core.captions.agreement.claim import Claim
from figures.core.captions.agreement.conversions import scale_of
from figures.core.captions.agreement.record import Part, names_in
from figures.core.captions.agreement.text import Edit, Numeral
from figures.core.captions.agreement.verdicts import AGREES, UNRELATED, Verdict, wrong
from figures.core.graphics.text.prose import listed, number, readable
from figures.core.spec.response import Statistic

_OF_ASSUMPTIONS = re.compile(r"(?i)shapiro|levene|bartlett|normality|egger|interaction|trend")
_HETEROGENEITY = re.compile(r"(?i:heterogen)|\bI(?:\^?2|²)|\bQ\b")
_RAW = re.compile(r"(?i)\b(?:unadjusted|uncorrected|raw|nominal)\b")
_ALL = re.compile(r"(?i)\b(?:all|each|every|both)\b(?! (?:mice|animals|rows|data))")
_POOLED = re.compile(r"(?i)pooled|summary|combined|overall|meta-analy|effects? model")
_ONE_STUDY = re.compile(
    r"\b(?:study|trial|cohort|subgroup|et al|rang\w+|reported|largest|smallest|(?:19|20)\d\d)\b"
    r"|\b(?:[Ii]n|[Ff]or|by) [A-Z]|^\w+(?:[,:] | \()"
)
_COUNTED = re.compile(
    r"(?i)(?:independent|biological|technical|separate|experiments?|replicates?|mice|rats|animals"
    r"|cells|wells|samples|measurements|readings|trials|studies|patients|subjects|fields|runs)$"
)
_TIMES = re.compile(r"(?i)(?:hour|day|week|month|year)s?$")
_IS = re.compile(r"(?:=|\b(?:is|was|were))\s*$")
_YEARS = range(1900, 2101)


def judge_p(claim: Claim, peers: Sequence[Claim], part: Part, earlier: Part | None) -> Verdict:
    tests = _printed_tests(claim, part)
    if not tests:
        is_drawn = re.search(r"(?i)\bbrackets?\b", claim.sentence) and part.drafted.kind == "chart"
        return Verdict("absent", "no test") if is_drawn else UNRELATED
    is_pair = len(claim.names) == 2 and claim.is_named_closely
    meant = _meant(claim, tests) if is_pair or len({x.names for x in peers}) > 1 else tests
    holding = [_holds(claim, each.value) or _as_printed(claim, each.value) for each in meant]
    is_of_all = claim.relation not in "=≈" and _ALL.search(claim.before[-16:] + claim.after[:12])
    if all(holding) if is_of_all else any(holding):
        return AGREES
    if _OF_ASSUMPTIONS.search(_clause(claim)):
        return UNRELATED
    meant = _narrowed(claim, _meant(claim, meant), earlier)
    truth = listed(
        p_text(x.value) + (f" ({x.group})" if x.group and tests[1:] else "") for x in meant
    )
    # A key's stars would be wrong for the new value.
    can_mend = len(meant) == 1 and not (claim.relation == "<" and "*" in claim.before[-8:])
    return wrong(truth, *([_p_edit(claim, meant[0].value)] if can_mend else []))


def judge_estimate(
    claim: Claim, peers: Sequence[Claim], part: Part, earlier: Part | None
) -> Verdict:
    found = _estimates(claim.kind, part)
    if not found or _COUNTED.match(claim.noun):
        return UNRELATED
    is_bound = claim.is_named_closely or len({each.names for each in peers}) > 1
    meant = _meant(claim, found) if is_bound else found
    scale = 100 if claim.kind == "r_squared" and claim.noun == "%" else scale_of(claim, part) or 1
    values = [each.value * scale for each in meant]
    if claim.end:
        if claim.value.rounds(min(values)) and claim.end.rounds(max(values)):
            return AGREES
    elif any(_holds(claim, value) for value in values):
        return AGREES
    if _is_of_something_else(claim, part, found):
        return UNRELATED
    meant = meant if claim.end else _narrowed(claim, _meant(claim, meant), earlier)
    if claim.kind.startswith("pooled") and not claim.names:
        meant = [each for each in meant if each.group is None] or meant
    truth = listed(number(x.value * scale) + (f" ({x.group})" if x.group else "") for x in meant)
    truth += " in that unit" * (scale != 1)
    if claim.end:
        return wrong(truth, claim.value.becoming(min(values)), claim.end.becoming(max(values)))
    is_known = len(meant) == 1 and claim.relation in "=≈"
    return wrong(truth, *([claim.value.becoming(meant[0].value * scale)] if is_known else []))


def _holds(claim: Claim, value: float) -> bool:
    stated = claim.value.value
    match claim.relation:
        case "<":
            return value < stated
        case ">":
            return value > stated
        case "≤":
            return value <= stated or claim.value.rounds(value)
        case "≥":
            return value >= stated or claim.value.rounds(value)
        case "≈":
            return claim.value.rounds(value) or math.isclose(value, stated, rel_tol=0.1)
    return claim.value.rounds(value)


def _as_printed(claim: Claim, p: float) -> bool:
    """The author rounds what the figure prints, which has been rounded once already."""
    printed = re.fullmatch(r"P = ([\d.]+)", p_text(p))
    return bool(printed and claim.relation == "=" and claim.value.rounds(float(printed[1])))


def _meant(claim: Claim, found: list[Statistic]) -> list[Statistic]:
    """Those that have the most of its names."""
    shared = [len(claim.names & names_in(each.group)) for each in found]
    most = max(shared)
    return [each for each, count in zip(found, shared, strict=True) if count == most]


def _narrowed(claim: Claim, meant: list[Statistic], earlier: Part | None) -> list[Statistic]:
    """To the one that it was true of when it was written."""
    was = _estimates(meant[0].name, earlier) if earlier else []
    groups = {each.group for each in was if _holds(claim, each.value)}
    return [each for each in meant if each.group in groups] or meant


def _clause(claim: Claim) -> str:
    return claim.before.rpartition(";")[2] + re.split(r"[;)]", claim.after)[0]


def _printed_tests(claim: Claim, part: Part) -> list[Statistic]:
    tests = part.tests
    adjusted = {each.group for each in tests if each.name == "p_adjusted"}
    if not _RAW.search(claim.sentence):
        tests = [x for x in tests if x.name == "p_adjusted" or x.group not in adjusted]
    # The words that count are those since the P value before this one.
    since = (
        re.split(r"[Pp]\s?[=<>]\s?[\d.]+", claim.before)[-1] + re.split(r"[;)]|,\s", claim.after)[0]
    )
    of_spread = bool(_HETEROGENEITY.search(since))
    return [x for x in tests if (x.name == "heterogeneity_p") == of_spread] or tests


def p_text(p: float) -> str:
    from figures.core.kinds.chart.printed import write_p  # which the web process must start without

    return " ".join(readable(write_p(p)).split())


def _p_edit(claim: Claim, p: float) -> Edit:
    """With the author's spacing, and with no zero before the point if they put none."""
    _, relation, digits = p_text(p).split(" ", 2)
    value: Numeral = claim.value
    digits = digits.removeprefix("0") if value.text.startswith(".") else digits
    if claim.relation_at is None:
        return Edit(value.start, value.end, digits if relation == "=" else f"{relation} {digits}")
    space = " " * claim.before[-1:].isspace()
    return Edit(claim.relation_at, value.end, f"{relation}{space}{digits}")


def _estimates(kind: str, part: Part) -> list[Statistic]:
    """Those that were recorded, or that follow from them."""

    def derived(each: Statistic, value: float) -> Statistic:
        return each.model_copy(update={"name": kind, "value": value})

    if found := part.named(kind):
        return found
    if kind == "r" and part.chart.get("fit") == "linear":
        slopes = {each.group: each.value for each in part.named("slope")}
        squares = part.named("r_squared")
        return [derived(x, math.copysign(x.value**0.5, slopes.get(x.group, 1))) for x in squares]
    if kind == "mean_spread":
        return [derived(each, each.value) for each in part.named("sd", "sem", "ci95")]
    if kind in {"mean_lower", "mean_upper"}:
        means, sign = {x.group: x.value for x in part.named("mean")}, -1 if "lower" in kind else 1
        return [
            derived(x, means[x.group] + sign * x.value)
            for x in part.named("ci95")
            if x.group in means
        ]
    return []


def _has_another_unit(claim: Claim, part: Part) -> bool:
    spread = re.match(r"\s?±\s?[\d.]+\s?([^\s,;()]*)", claim.after)
    unit = normalize("NFKC", spread[1].rstrip(".") if spread else claim.noun)
    said = " ".join([part.drafted.caption, part.drafted.alt_text, *part.drafted.labels])
    if _TIMES.match(unit):
        return unit.lower().removesuffix("s") not in said.lower()
    if not unit or not _is_unit(unit) or claim.kind in {"i_squared", "r_squared"}:
        return False
    return not re.search(rf"(?<![^\W\d]){re.escape(unit)}(?!\w)", normalize("NFKC", said))


def _is_a_mere_neighbour(claim: Claim) -> bool:
    """As in "mean mass (2019)", "mean mass of 40 terns" and "of 8-week-old mice"."""
    if claim.kind not in {"mean", "median"} or claim.value.step < 1:
        return False
    if re.match(r"-[a-z]", claim.after) or (claim.noun and not _is_unit(claim.noun)):
        return True
    return not claim.noun and int(claim.value.value) in _YEARS and not claim.names


def _is_unit(word: str) -> bool:
    from figures.core.tables.names.units import as_unit

    return bool(_TIMES.match(word) or as_unit(word))


def _is_of_something_else(claim: Claim, part: Part, found: list[Statistic]) -> bool:
    """In another unit, of one study, or of all groups together, which the figure does not give."""
    if _has_another_unit(claim, part) and not scale_of(claim, part):
        return True
    if not _IS.search(claim.before) and _is_a_mere_neighbour(claim):
        return True
    if claim.kind.startswith("pooled"):
        return not _POOLED.search(claim.sentence) and bool(_ONE_STUDY.search(claim.sentence))
    if claim.kind == "r" and re.search("(?i)spearman", claim.sentence):
        return True
    is_of_all = re.search(
        r"(?i)\b(?:overall(?! survival)|grand|pooled|across|combined)\b", _clause(claim)
    )
    return bool(is_of_all) and not claim.names and all(each.group for each in found)
