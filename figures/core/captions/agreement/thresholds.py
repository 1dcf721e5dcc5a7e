"""Checks the thresholds that a caption gives for a volcano plot."""

import re
from collections.abc import Iterator

from figures.core.captions.agreement.record import Part
from figures.core.captions.agreement.text import NUMBER, Edit, Span, numeral
from figures.core.captions.agreement.verdicts import AGREES, Verdict, wrong
from figures.core.captions.shown import X

_ADJUSTED = r"FDR|false discovery|adj|corrected|\bq\b|Benjamini|\bBH\b"
_LEVEL = re.compile(
    r"(?i)(?P<name>\b(?:(?:FDR|BH|Benjamini[-–]Hochberg)[- ])?"
    r"(?:(?:un)?(?:adjusted|corrected) |adj\.? ?|raw |nominal )?"
    r"(?:p(?:[ ._-]?adj)?|q|FDR|false discovery rate)(?:[- ]?values?)?)"
    rf"\s?(?:<=?|≤|below|of|=)\s?(?P<value>{NUMBER})(?P<percent>\s?%)?"
)
_FOLD = r"(?:fold[- ]changes?|FC)"
_EFFECTS = [
    re.compile(
        rf"(?i)(?P<log>log\s?[2₂]?[\s(|]*)?{_FOLD}[\s)|]*"
        rf"(?:[<>]=?|[≤≥]|above|over|beyond|of(?: at least)?\s?±)\s?±?(?P<value>{NUMBER})"
    ),
    re.compile(rf"(?i)(?:[>≥]\s?|at least |more than |over )(?P<value>{NUMBER})[- ]fold(?P<log>)"),
]
_USUAL_LEVELS = (0.25, 0.2, 0.1, 0.05, 0.01, 0.005, 0.001)


def judge_thresholds(text: str, sentence: Span, part: Part) -> Iterator[tuple[Span, Verdict]]:
    limits = {x.quantity: x.value for x in part.named("p_limit", "effect_limit")}
    if not limits:
        return
    for found in _LEVEL.finditer(text, *sentence):
        said, scale = numeral(found, "value"), 100 if found["percent"] else 1
        is_level = abs(said.value / scale - limits["p_limit"]) < 1e-12
        # Any other number is that of one gene, which is not among the statistics.
        if is_level or said.value / scale in _USUAL_LEVELS:
            edits = (
                [] if is_level else [Edit(said.start, said.end, f"{limits['p_limit'] * scale:g}")]
            )
            yield found.span(), _of_level(found, edits, limits["p_limit"], part)
    if not re.search(r"(?i)log\s?[2₂]", part.shown.dimensions[X].name):
        return
    for found in (each for pattern in _EFFECTS for each in pattern.finditer(text, *sentence)):
        said, effect = numeral(found, "value"), min(limits["effect_limit"], 100)
        meant = effect if found["log"] else 2**effect
        # The lower threshold is the upper one's negative, or its inverse.
        is_lower = said.value < 0 or (not found["log"] and said.value < 1)
        meant = (-meant if said.value < 0 else 1 / meant) if is_lower else meant
        is_right = abs(said.value - meant) <= min(said.step / 2, abs(meant) / 20)
        edit = Edit(said.start, said.end, f"{meant:.3g}".replace("-", "−"))
        truth = f"a threshold of ±{effect:.3g} in log₂ ({2**effect:.3g}-fold)"
        yield found.span(), AGREES if is_right else wrong(truth, edit)


def _of_level(found: re.Match[str], edits: list[Edit], level: float, part: Part) -> Verdict:
    """A bare P may be of either kind, but a raw one is no false discovery rate."""
    is_adjusted = bool(re.search(f"(?i){_ADJUSTED}", part.shown.measure.name))
    says_raw = re.search(r"(?i)\b(?:un|raw|nominal)", found["name"])
    says_adjusted = not says_raw and re.search(f"(?i){_ADJUSTED}", found["name"])
    ours = "adjusted P" if is_adjusted else "P"
    if says_raw if is_adjusted else says_adjusted:
        edits = [Edit(*found.span("name"), ours), *edits]
    return wrong(f"a threshold of {ours} = {level:g}", *edits) if edits else AGREES
