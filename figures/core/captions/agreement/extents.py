"""Checks places along x that are themselves results: "followed for 28 days", "broke at 8%"."""

import re
from collections.abc import Iterator

from figures.core.captions.agreement.names import NAME, is_number
from figures.core.captions.agreement.reading import Clause
from figures.core.captions.agreement.record import Part
from figures.core.captions.agreement.settings import tells_an_outcome
from figures.core.captions.agreement.text import Span
from figures.core.captions.agreement.verdicts import AGREES, UNCHECKED, Verdict
from figures.core.captions.agreement.vocabulary import directions
from figures.core.captions.shown import X

_UP_TO = re.compile(
    r"(?i)(?:\b(?:over|until|through)|\b(?:followed|monitored|recorded|measured|observed|tracked)"
    rf"(?: up)? for(?: up to)?|{NAME} to|between (?:\w+ )?{NAME}+ and)(?: [a-z]+)? $|{NAME}[-–]$"
)
_OF_A_TREATMENT = re.compile(r"(?i)\b(?:treated|dosed|given|fed)\b(?!.*\w+ed\b)")


def judge_extents(
    clause: Clause, part: Part, *, has_results: bool
) -> Iterator[tuple[Span, Verdict]]:
    if not part.shown.x_range or directions(clause.words):
        return
    low, high = part.shown.x_range
    for each in (x for x in clause.mentions if x.dimension == X and is_number(x.name)):
        before, after = clause.masked[clause.span[0] : each.start], clause.masked[each.end :]
        if _UP_TO.search(before) and not (
            _OF_A_TREATMENT.search(before) or after.startswith(" after each")
        ):
            is_drawn = any(
                abs(float(each.name) - x) <= 0.03 * (high - low) for x in (high, high - low)
            )
            yield (each.start, each.end), AGREES if is_drawn else UNCHECKED
        elif not has_results and tells_an_outcome(clause.words):
            yield clause.span, UNCHECKED
