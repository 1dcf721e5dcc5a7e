"""Finds where a sentence names the figure's groups, and picks out their values."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from figures.core.captions.agreement.record import Part
from figures.core.captions.agreement.text import NUMBER, Span, numeral, stems
from figures.core.captions.agreement.units import TIME, ratio, unit_named
from figures.core.captions.shown import FACET, SERIES, Value, X

NAME = "\ue000"
"""Stands for each character of a group's name, so that "Day 7" holds no number."""
UNIT = r"[ -]?(%|°[CF]?|×|[^\W\d_](?:(?!-[a-z])[^\s,;:()\[\]=<>±\ue000\ue001])*(?<![.!?]))"
_MOST_NAMES = 300
_AS_A_SEX = r"(?<!\(.)(?=[),.;:]| (?:and|vs|versus|was|had)\b)"
"""Not the letter of a panel, an F statistic or a molar solution."""
_OTHER_NAMES = {
    "wt": "wild[- ]?type",
    "ko": "knock-?out",
    "f": "female|wom[ae]n",
    "m": "male|m[ae]n",
    "female": f"wom[ae]n|(?-i:F){_AS_A_SEX}",
    "male": f"m[ae]n|(?-i:M){_AS_A_SEX}",
    "females": "wom[ae]n",
    "males": "m[ae]n",
    "women": "female|woman",
    "men": "male|man",
    "treated": r"treatment(?= \w+ed\b)",
    "ctrl": "control",
    "up": "up-?regulated|increased|induced|enriched",
    "down": "down-?regulated|decreased|repressed|depleted",
}
_SMALL_WORDS = "the|and|but|for|from|with|than|that|was|were|are|had|has|have|not|per"
_ARTICLE = re.compile(r"A (?!(?:and|or|vs|versus|was|is|had|has|\w+ed)\b)[a-z]")
_NUMERAL = re.compile(
    rf"(?<![\w.])(?<![^\W\d]-)(?:{NUMBER}|(?i:one|two|three|four|five|six|ten)\b)"
)
_LATER_UNIT = re.compile(rf"(?:(?:[-–,] ?| and | to | or ){NUMBER})*(?:{UNIT})?")
_STATED = re.compile(
    r"(?:=|\b(?:was|were|is|of|averaged|mean|median|[EI]C50|Km|range)|[Hh]alf-max.*) ?$"
)
_WHERE = re.compile(
    r"(?i)(?:\b(?:at|by|on|in|to|and|over|for|after|within|until|through|every)(?: \w+)? |[-–])$"
)
_EXTREME = re.compile(r"(?i)(?<!half-)\b(?:optim|peak|maxim|minim|nadir)")


class Mention(NamedTuple):
    start: int
    end: int
    name: str
    """A number along x is a mention too, even where nothing is drawn."""
    dimension: int


def mentions_in(text: str, sentence: Span, part: Part) -> tuple[str, list[Mention]]:
    """With the text up to the sentence's end, in which each of them is masked."""
    masked, found = text[: sentence[1]], []
    for find in (_words, _spelled_out, _numbers):
        for each in find(masked, sentence[0], part):
            if NAME not in masked[each.start : each.end]:
                masked = masked[: each.start] + NAME * (each.end - each.start) + masked[each.end :]
                found.append(each)
    return masked, sorted(found)


def _words(text: str, start: int, part: Part) -> Iterator[Mention]:
    lowered = text[start:].casefold()
    names = [
        x for x in part.names if _bare(x)[:3].casefold() in lowered or x.lower() in _OTHER_NAMES
    ]
    for name in sorted(names, key=len, reverse=True)[:_MOST_NAMES]:
        if is_number(_bare(name)):
            continue
        spelled = re.escape(_bare(name))
        if len(name) > 2:
            root = re.sub("(?<=[a-z]{5})(?:ed|ion|s)$", "", spelled)
            spelled = f"(?i:{root}(?:e?[sd]|ing|ion|ure)?)"
        other = _OTHER_NAMES.get(name.lower())
        spelled += f"|(?i:(?:{other})s?|{name}(?! to))" if other and name[1:] else ""
        spelled += f"|(?i:(?:{other})s?)" if other and not name[1:] else ""
        pattern = re.compile(
            rf"(?<![\w.°])(?:{spelled})(?!\w|[.,]\d|\s?[=<>≤≥]\s?[\d.])(?:-\w+ed\b)?"
        )
        for found in pattern.finditer(text, start):
            if not (found.start() == start and _ARTICLE.match(text, start)):
                yield Mention(*found.span(), name, part.names[name])


def _spelled_out(text: str, start: int, part: Part) -> Iterator[Mention]:
    """As "high-fat diet" is HFD. Two initials, or those of small words, would fit by chance."""
    for name in [x for x in part.names if re.fullmatch("[A-Z]{3,5}", x)][:_MOST_NAMES]:
        words = "[ -]".join(rf"(?!(?:{_SMALL_WORDS})\b){letter}[a-z]{{2,}}" for letter in name)
        for found in re.compile(rf"(?i)(?<![\w-]){words}\b").finditer(text, start):
            if not re.match(rf" \({NAME}", text[found.end() :]):
                yield Mention(*found.span(), name, part.names[name])


def _numbers(text: str, start: int, part: Part) -> Iterator[Mention]:
    """Such as "day 7", "30 °C" and "in 2020", along a dimension of days, degrees or years."""
    for dimension in (X, SERIES, FACET):
        levels = {_bare(x): x for x in part.levels(dimension)}
        numbers = {float(x): name for x, name in levels.items() if is_number(x)}
        if not (numbers or (dimension == X and part.shown.x_range)):
            continue
        for found in _NUMERAL.finditer(text, start):
            after = _LATER_UNIT.match(text, found.end())
            assert after
            factor = _factor(text[start : found.start()], found[0], after, dimension, part)
            if factor:
                at = numeral(found).value * factor
                name = next((y for x, y in numbers.items() if math.isclose(x, at)), f"{at:.12g}")
                if (
                    name not in part.names
                    and not after[0].startswith("-")
                    and not _WHERE.search(text, start, found.start())
                ):
                    continue  # As in "12 h light", on an axis of weeks.
                has_unit = after[1] and unit_named(after[1]) and after.start(1) <= found.end() + 1
                yield Mention(found.start(), (after if has_unit else found).end(), name, dimension)


def _bare(name: str) -> str:
    """A facet is titled "Dose = 2 mg"."""
    return re.sub(r"^.* = (?:([-\d.]+) \S+$)?", lambda x: x[1] or "", name)


def _factor(
    before: str, digits: str, after: re.Match[str], dimension: int, part: Part
) -> float | None:
    """What brings a number to the dimension's unit. None if it is not a place along it."""
    scale, unit = part.shown.dimensions[dimension], after[1] or ""
    # "Day 7 to 14" is of days, but not "day 7 to 14 g".
    earlier = "" if unit_named(unit) else r"(?:\d+(?:[-–]| to | and ))?"
    word = re.search(rf"([^\W\d]+) {earlier}$", before[-60:])
    lead = word[1] if word else ""
    if re.fullmatch(f"(?i){TIME}s?", lead) and (factor := ratio(lead, scale.unit)):
        return factor
    if unit_named(unit) and not _is_a_year(digits):
        return None if _is_a_result(before, after, part) else ratio(unit, scale.unit)
    levels = part.levels(dimension)
    is_a_year = _is_a_year(digits) and levels and all(map(_is_a_year, levels))
    is_named = stems(lead) & stems(scale.name) or lead.lower() == scale.name.lower() != ""
    is_drawn = digits in levels and (lead == "at" or stems(unit) & stems(scale.name))
    return 1 if is_a_year or is_named or is_drawn else None


def _is_a_result(before: str, after: re.Match[str], part: Part) -> bool:
    """As in "the EC50 was 2 µM". A median time, or a y in the unit of x, needs no such words."""
    if re.match("[ -]old| of age", after.string[after.end() :]):
        return True
    if part.named("step") or ratio(after[1] or "", part.shown.measure.unit):
        is_when = re.search(
            r"(?i)\b(?:at|after|within|for|over|every|up to|^by|(?:alive|died|survived) by) $",
            before,
        )
        return not (is_when or after[0].startswith("-"))
    return bool(_STATED.search(before[-40:])) and not _EXTREME.search(before)


def _is_a_year(text: str) -> bool:
    return bool(re.fullmatch(r"(?:19|20)\d\d", text))


def is_number(name: str) -> bool:
    return bool(re.fullmatch(r"-?\d+(?:\.\d+)?(?:e[-+]\d+)?", name))


def matching(values: Sequence[Value], mentions: Iterable[Mention], part: Part) -> list[Value]:
    """Those of the groups that are named, along each dimension that these values have."""
    wanted: dict[int, set[str]] = {}
    for each in mentions:
        wanted.setdefault(each.dimension, set()).add(each.name)
    own = {part.names.get(name) for each in values for name in each.names}
    return [
        x
        for x in values
        if all(wanted[d] & set(x.names) for d in own & wanted.keys() if d is not None)
    ]


def closest(values: Sequence[Value], *mentions: Iterable[Mention]) -> list[Value]:
    """Those that have most of the first names, and of them most of the next."""
    names = [{each.name for each in group} for group in mentions]
    shared = [[len(each & set(x.names)) for each in names] for x in values]
    most = max(shared, default=[])
    return [x for x, counts in zip(values, shared, strict=True) if counts == most]


def called(value: Value) -> str:
    """In brackets, to follow its number."""
    return f" ({', '.join(filter(None, value.names))})" * any(value.names)
