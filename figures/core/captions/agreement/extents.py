"""Judges the stretch of the x axis that a caption says its measurements cover."""

import math
import re
from collections.abc import Iterator, Sequence

from figures.core.captions.agreement.conversions import TIME, axis_unit, ratio
from figures.core.captions.agreement.findings import CLAUSE, NEGATED
from figures.core.captions.agreement.record import Part
from figures.core.captions.agreement.text import NUMBER, SMALL_NUMBERS, Span, numeral, telling_words
from figures.core.captions.agreement.verdicts import AGREES, UNCONFIRMED, Verdict

_UNIT = r"[^\W\d_][^\s,;:()]*(?<!\.)|°C"
_WATCHED = r"followed|measured|monitored|recorded|tracked|observed|sampled|assessed|weighed|imaged"
_WATCHES = re.compile(rf"(?i)\b(?:{_WATCHED})\b(?! by)")
_OTHER_VERB = re.compile(
    r"(?i)\b(?:(?!speed|seed\b|plotted)\w{2,}ed|fed|given|grown|kept|held|left|after|before"
    r"|following|prior|treatment|exposure|diet|fast(?:ing)?|incubation|baseline)\b"
)
_DURATION = re.compile(
    r"\b(?:for|over|during|until|up to|through) (?:up to |an? |the )?(?:(?:period|total) of )?"
    rf"(?:(?P<label>{TIME}) )?(?P<high>{NUMBER}|(?:{'|'.join(SMALL_NUMBERS[2:])})\b)"
    rf"(?(label)|[ -]?(?P<unit>{_UNIT}))"
)
_RANGE = re.compile(
    rf"(?:\b(?:from|(?P<between>between)|over) |(?<=\())(?:(?P<label>{TIME})s? )?(?P<low>{NUMBER})"
    rf"(?: ?(?P<first>{_UNIT}))?(?(between) and |(?: to |[–-]))(?:{TIME} )?(?P<high>{NUMBER})"
    rf"(?: ?(?!(?:in|and|at|for|after|with|on|by|of)\b)(?P<unit>{_UNIT}))?"
)
# The length of one reading, or of a stretch that is picked out.
_PART_OF_IT = re.compile(
    r"(?i)\b(?:each|per|baseline|shad\w+|inset|AUC|area under|slope|window|first|last|not shown)\b"
)
_OF_SOMETHING_ELSE = re.compile(r" (?:before|prior|old|of age|of treatment|intervals?|an? day)\b")


def judge_extents(
    text: str, sentence: Span, part: Part, read: Sequence[Span]
) -> Iterator[tuple[Span, Verdict]]:
    """A study may outlast what is plotted of it, so a span that differs is only doubted."""
    places = _places(part)
    for clause in CLAUSE.finditer(text, *sentence) if len(places) > 1 else ():
        if NEGATED.search(clause[0]):
            continue
        for pattern in (_DURATION, _RANGE):
            for found in pattern.finditer(text, *clause.span()):
                before = text[clause.start() : found.start()]
                if (
                    not any(start <= found.start("high") < end for start, end in read)
                    and not _OF_SOMETHING_ELSE.match(text, found.end())
                    and not _PART_OF_IT.search(before + text[found.end() : clause.end()][:12])
                    and _is_of_the_measurements(before, part, is_range=pattern is _RANGE)
                    and (scale := _scale(found["label"] or found["unit"], part))
                ):
                    is_right = _holds(found, scale, places, part)
                    yield found.span(), AGREES if is_right else UNCONFIRMED


def _places(part: Part) -> list[float]:
    """The x values that are plotted, in order."""
    found = {x for course in part.courses.values() for x in course}
    if part.chart.get("type") == "scatter":
        for (axis, _), values in part.samples.items():
            if axis == 0 and len(values):
                found |= {float(values.min()), float(values.max())}
    return sorted(filter(math.isfinite, found))


def _is_of_the_measurements(before: str, part: Part, *, is_range: bool) -> bool:
    """Not of a treatment, as "fed for 12 weeks", nor of a change, as "rose from day 7 to 14"."""
    if watched := list(_WATCHES.finditer(before)):
        return not _OTHER_VERB.search(before, watched[-1].end())
    last = telling_words(" ".join(before.split()[-3:]))
    x, y = (telling_words(label.partition("(")[0]) for label in part.drafted.labels[:2])
    if is_range and last & (x | telling_words("doses concentrations")):
        return True
    is_a_title = not _OTHER_VERB.search(before) and not re.search(
        r"(?i)\b(?:was|were|is|are|rose|fell|grew|\w+ing|with|on|under)\b", before
    )
    return is_a_title and bool(telling_words(" ".join(before.split()[-1:])) & y)


def _scale(unit: str | None, part: Part) -> float | None:
    """What brings it to the unit of the x axis. None if it is not of that axis."""
    own = axis_unit(part, 0)
    if not unit or not own:
        return 1 if not unit and own.lower() in {"", "year"} else None
    return 1 if unit == own else ratio(unit, own)


def _holds(found: re.Match[str], scale: float, places: list[float], part: Part) -> bool:
    def is_at(group: str, size: float, *values: float) -> bool:
        said = numeral(found, group)
        # Four weeks may be 27 days, but 100 nM is not 70.
        return any(
            math.isclose(x / size, said.value, rel_tol=0.1 if size != 1 else 0.02)
            or (said.step <= 1 and said.rounds(x / size))
            if said.value < 1000
            else abs(x / size - said.value) < 1
            for x in values
        )

    low, high = places[0], places[-1]
    if found.re is _DURATION:
        # Days 1 to 7 are seven days, and so are the years 2011 to 2017 seven years.
        lengths = () if found["label"] else (high - low, high - low + (low > 0))
        return is_at("high", scale, high, *lengths)
    size = (found["first"] and _scale(found["first"], part)) or scale
    # A control at zero is seldom counted among the doses.
    return is_at("low", size, low, places[low == 0]) and is_at("high", scale, high)
