"""Names that have an order of their own: low and high, months, Likert answers, Day 1 and Day 14."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from figures.core.tables.cells import folded
from figures.core.tables.column import Categories, Column
from figures.core.tables.values.dates import MONTH_NUMBERS
from figures.core.tables.values.spellings import ask_about_twins
from proofplate.wording import quoted_list

_MOST_NAMES = 300
_LONGEST_NAME = 60

# Each is a scale. Its steps are parted by commas, and the spellings of one step by bars.
_GRADES = """
    very low|lowest, low|lower|lo, medium|med|mid|middle|moderate|intermediate|normal|average,
        high|higher|upper|hi, very high|highest;
    very small|extra small, small, medium|intermediate, large|big, very large|extra large;
    absent|normal|healthy, minimal, mild|slight|light, moderate, severe|heavy, very severe|critical;
    weak, medium|moderate, strong;
    very poor|very bad, poor|bad, fair|average, good, very good, excellent;
    very easy, easy, medium|moderate|neutral, hard|difficult, very hard|very difficult;
    underweight, normal|normal weight|healthy weight, overweight, obese;
    never, almost never|very rarely, rarely|seldom, occasionally, sometimes,
        often|frequently, usually|very often, almost always, always;
    never, yearly, monthly, weekly, daily;
    not at all, slightly|a little, somewhat, moderately, very|a lot, extremely;
    much worse, worse, same|about the same|no change|unchanged, better, much better
"""
_STAGES = """
    before|pre, during|mid, after|post, follow up;
    pretest|pre test, posttest|post test, follow up;
    early, mid|middle, late;
    morning, noon|midday, afternoon, evening, night;
    first, second, third, fourth, fifth, sixth
"""
_WEEKDAYS = """
    monday|mon, tuesday|tue|tues, wednesday|wed, thursday|thu|thur|thurs, friday|fri,
    saturday|sat, sunday|sun
"""
_SEASONS = "spring, summer, autumn|fall, winter"
_OPINIONS = {
    "agree": "disagree",
    "satisfied": "dissatisfied|unsatisfied",
    "likely": "unlikely",
    "important": "unimportant",
    "support": "oppose",
    "positive": "negative",
}
_STRONGLY = ("strongly", "very", "extremely", "completely", "totally")
_SLIGHTLY = ("somewhat", "slightly", "tend to")

_FIRST = re.compile(r"baseline|control|ctrl|none|placebo|vehicle|untreated|sham")
_LAST = re.compile(r"others?|unknown|don'?t know|not sure|unsure|no answer|not applicable")

# After any other word a number may only tell things apart, as in IL-6 or Patient 12.
_COUNTED = (
    r"day|week|wk|month|year|hour|time ?point|time|visit|session|wave|round|cycle|passage|quarter"
    r"|quartile|quintile|stage|grade|phase|level|dose|age|[dqtw]"
)
_ROMAN = {"i": 1, "ii": 2, "iii": 3, "iv": 4, "v": 5, "vi": 6}
_NUMBER = r"-?\d+(?:\.\d+)?"
_NUMBERED = re.compile(
    rf"(?:(?P<word>{_COUNTED})s?[ _.]?)?"
    r"(?:(?P<under><=?|≤|under|below|less than)|(?P<over>>=?|≥|over|above|more than))? ?"
    rf"(?P<number>{_NUMBER}|(?<![a-z])(?:{'|'.join(_ROMAN)})$)"
    rf"(?: ?(?:-|to) ?(?P<end>{_NUMBER})|\+|st|nd|rd|th)? ?"
    r"(?P<unit>[^\d]*?)s?(?: ?(?:and|or) (?:over|above|older|more))?"
)

Ranks = list[float]


class _Scale(NamedTuple):
    rank: Callable[[list[str]], Ranks | None]
    """Each name's place on the scale, or None if one of them is not on it."""
    is_reversible: bool = False
    """Whether it reads as well from its other end, as high, medium, low does."""
    period: int | None = None
    """How many steps it takes to start again."""


def in_natural_order(column: Column) -> tuple[Categories, list[str]]:
    """The column's groups in the order to draw them, and a note if that is not the table's."""
    ask_about_twins(column)
    groups = column.categories()
    if column.kind != "text" or column.is_ordered or not 1 < len(groups.names) <= _MOST_NAMES:
        return groups, []
    order = _natural_order(groups)
    if order is None or order == sorted(order):
        return groups, []
    arranged = groups.arranged(np.array(order, dtype=np.intp))
    return arranged, [
        f"The values of {column.name!r} are drawn in their natural order "
        f"({quoted_list(arranged.names)}); data.order can say otherwise."
    ]


def opinion_ranks(names: list[str]) -> Ranks | None:
    """Negative for disagreeing and the like, 0 for neutral; None unless all are on one scale."""
    scales = map(_likert, _OPINIONS, _OPINIONS.values())
    return next(filter(None, (_by_words(x, list(map(folded, names))) for x in scales)), None)


def _natural_order(groups: Categories) -> list[int] | None:
    """None unless every name is on one scale, but for a control before it or an "other" after."""
    if max(map(len, groups.names)) > _LONGEST_NAME:
        return None
    names = [folded(name) for name in groups.names]
    first = [code for code, name in enumerate(names) if _FIRST.fullmatch(name)]
    last = [code for code, name in enumerate(names) if _LAST.fullmatch(name)]
    steps = [code for code in range(len(names)) if code not in first + last]
    if len(steps) < 2:
        return None
    for scale in _SCALES:
        if ranks := scale.rank([names[code] for code in steps]):
            if _is_meant(groups, ranks, scale):
                return None
            if scale.period:
                ranks = _from_start_of_run(ranks, scale.period)
            return [*first, *(code for _, code in sorted(zip(ranks, steps, strict=True))), *last]
    return None


def _is_meant(groups: Categories, ranks: Ranks, scale: _Scale) -> bool:
    """Whether the table follows the scale in a way of its own: downwards, or October to March."""
    falls = sum(a > b for a, b in pairwise(ranks))
    goes_down = scale.is_reversible and falls == len(ranks) - 1 > 1
    goes_round = scale.period and falls == 1 and ranks[-1] < ranks[0]
    if falls and not (goes_down or goes_round):
        return False
    # Shuffled rows can meet the names in such an order by chance.
    moves = np.diff(groups.codes[groups.codes >= 0])
    moves, count = moves[moves != 0], len(groups.names)
    return bool((moves > 0).all() or (count > 2 and np.mean(moves % count == 1) > 0.75))


def _from_start_of_run(ranks: Ranks, period: int) -> Ranks:
    """November to February is one winter, and not two ends of a year."""
    starts = {rank for rank in ranks if (rank - 1) % period not in ranks}
    return [(rank - min(starts)) % period for rank in ranks] if len(starts) == 1 else ranks


def _by_words(places: dict[str, int], names: list[str]) -> Ranks | None:
    """Words that all the names share are passed over, as in "low dose" and "high dose"."""
    words = [re.findall(r"[^\W_]+", name) for name in names]
    for shared in (set(), set(words[0]).intersection(*words)):
        keys = [" ".join(word for word in each if word not in shared) for each in words]
        if all(key in places for key in keys):
            return [places[key] for key in keys]
    return None


def _by_number(names: list[str]) -> Ranks | None:
    """Day 7, Stage II, 10 mg, or a band such as 18-24, all with the same word and unit."""
    if all(re.match(r"[a-z]+-\w", name) for name in names):
        names = [name.replace("-", " ", 1) for name in names]  # Beside D0, D-7 is a week before.
    if all(name.startswith("1:") for name in names):
        names = [re.sub("[, ]", "", name[2:]) for name in names]  # Dilutions
    found = [match for name in names if (match := _NUMBERED.fullmatch(name))]
    units = {match["unit"] for match in found if not (match["end"] and not match["unit"])}
    if len(found) < len(names) or len({match["word"] for match in found}) > 1 or len(units) > 1:
        return None
    ranks = []
    for match in found:
        number = _ROMAN.get(match["number"]) or float(match["number"])
        if match["end"] and float(match["end"]) <= number:
            return None  # 12-3 is a code, and no band.
        ranks.append(number + 1e-9 * (bool(match["over"]) - bool(match["under"])))
    return ranks


def _places(scale: str) -> dict[str, int]:
    steps = enumerate(scale.split(","))
    return {spelling.strip(): place for place, step in steps for spelling in step.split("|")}


def _likert(yes: str, no: str) -> dict[str, int]:
    places = dict.fromkeys(["neutral", "undecided", "neither"], 0)
    for against in no.split("|"):
        places |= {f"neither {yes} nor {against}": 0, f"neither {against} nor {yes}": 0}
        for word, sign in ((against, -1), (yes, 1)):
            places[word] = 2 * sign
            for adverbs, strength in ((_SLIGHTLY, 1), (_STRONGLY, 3)):
                for adverb in adverbs:
                    places[f"{adverb} {word}"] = places[f"{word} {adverb}"] = strength * sign
    return places


def _scales() -> Iterator[_Scale]:
    graded = [*map(_places, _GRADES.split(";")), *map(_likert, _OPINIONS, _OPINIONS.values())]
    for places in graded:
        yield _Scale(partial(_by_words, places), is_reversible=True)
    for stages in _STAGES.split(";"):
        yield _Scale(partial(_by_words, _places(stages)))
    months = {name: number - 1 for name, number in MONTH_NUMBERS.items()}
    for places in (months, _places(_WEEKDAYS), _places(_SEASONS)):
        yield _Scale(partial(_by_words, places), period=max(places.values()) + 1)
    yield _Scale(_by_number, is_reversible=True)


_SCALES = list(_scales())
