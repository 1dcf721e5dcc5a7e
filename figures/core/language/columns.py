"""Which column some words mean: by its name, a part of it, an abbreviation or a slip of the pen."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise

from rapidfuzz.distance import OSA

from figures.core.spelling.lexicon import is_correct
from figures.core.tables import Column, Table
from figures.core.tables.names.labels import label_and_unit
from figures.core.tables.names.roles import names_a_subject

WORD = re.compile(r"[^\W_]+")
_SMALL_WORDS = frozenset(
    ["the", "a", "an", "of", "each", "every", "their", "its", "in", "and", "to"]
)
_STEPS = re.compile(r"(?i)day|week|month|year|time|visit|dose|[dtq]|pc|umap|t-?sne|dim")
_PLURALS = {"mice": "mouse", "people": "person", "children": "child"}
_ENDING = re.compile(r"(?:(?<=\w{3})e|(?<=(\w))\1?(?:ed|ing)|ment|ly|al|able|ability|ated?)$")
_SHORTEST_STEM = 3


class Fit(IntEnum):
    """How much of a column's name was said."""

    MODIFIER = 1
    """As "body" is of "body mass"."""
    HEAD = 2
    WHOLE = 3


@dataclass(frozen=True)
class Mention:
    length: int
    """In words."""
    fit: Fit
    is_exact: bool
    """False for a slip of the pen, an abbreviation or another ending."""
    columns: tuple[Column, ...] = ()
    """Several mean that it is ambiguous."""


def spoken_columns(table: Table, said: str) -> list[Column]:
    """Replicates such as WT_1 and WT_2 stand as one column, WT, unless one of them is named."""
    columns, spoken = {column.name: column for column in table.columns}, _spaced(said)
    for family in table.families:
        label, unit = label_and_unit(family.name)
        if not table.family(family.name) or any(
            _spaced(name) in spoken for name in family.members if name != family.name
        ):
            continue
        first, *others = family.members
        # Drug A and Drug B are two groups, and Day 1 and Day 2 two times.
        is_counted = label_and_unit(first)[0][-1:].isdigit() and not _STEPS.fullmatch(label)
        if family.kind != "numbered" or (is_counted and len(table.families) > 1):
            head = columns[first]
            columns[first] = replace(head, name=family.name, label=label, unit=unit or head.unit)
            for name in others:
                columns.pop(name, None)
    return list(columns.values())


def mention_at(words: Sequence[str], columns: Iterable[Column]) -> Mention | None:
    """The columns that best fit the first of these words, and as many as follow."""
    said = tuple(word.casefold().replace("₂", "2") for word in words)
    found = [
        (rank, column)
        for column in columns
        for name in _names(column.name, column.label)
        if any(word[0] == said[0][0] for word in name) and (rank := _follow(said, name))
    ]
    if not found:
        return None
    best = max(rank for rank, _ in found)
    length, is_exact, fit = best
    return Mention(length, fit, is_exact, tuple(dict.fromkeys(c for x, c in found if x == best)))


def named(phrase: str, columns: Iterable[Column]) -> list[Column]:
    """The columns that a phrase means. Other words may stand beside a whole name only."""
    columns = list(columns)
    if exact := [c for c in columns if c.name.casefold() == phrase.strip(" \"'“”`").casefold()]:
        return exact
    words = words_of(re.sub(r"\([^)]*\)|\[[^\]]*\]", " ", phrase))
    found = [x for at in range(len(words)) if (x := mention_at(words[at:], columns))]
    found = [x for x in found if x.fit == Fit.WHOLE or x.length == len(words)]
    longest = max((x.length for x in found), default=0)
    return list(dict.fromkeys(c for x in found if x.length == longest for c in x.columns))


def is_subject(column: Column) -> bool:
    """Whether it says who or what each row was measured on."""
    return names_a_subject(column.label) and not column.unit


def words_of(text: str) -> list[str]:
    words = WORD.findall(text.casefold().replace("₂", "2"))
    kept = [word for word in words if word not in _SMALL_WORDS]
    # The A of "Drug A" is no article.
    return [*kept, "a"] if kept and text.rstrip().endswith((" A", "_a", "_A")) else kept or words


def singular(word: str) -> str:
    return re.sub(r"(?<=\w\w)(ies|ie|y|(?<=[sxho])es|(?<!s)s)$", "", _PLURALS.get(word, word))


def is_slip(word: str, meant: str) -> bool:
    """A real word is never taken for another: nitrite is not nitrate."""
    if word[0] != meant[0] or len(meant) < 5 or not (word + meant).isalpha():
        return False
    most = 1 + (len(meant) >= 9)
    distance = min(OSA.distance(word, meant), OSA.distance(singular(word), singular(meant)))
    return distance <= most and not is_correct(word)


@lru_cache(maxsize=65536)
def _names(name: str, label: str) -> list[tuple[str, ...]]:
    """A logger adds to a short name: "Temp, °C (serial 2045)"."""
    spellings = label, name, re.split(r"[,(\[]", name)[0]
    return list(
        dict.fromkeys(tuple(WORD.findall(x.casefold().replace("₂", "2"))) for x in spellings)
    )


def _follow(said: tuple[str, ...], name: tuple[str, ...]) -> tuple[int, bool, Fit] | None:
    """Ticks off the words of a name, in any order, for as long as the words said are among them."""
    needed = [word for word in name[:-1] if word not in _SMALL_WORDS] + list(name[-1:])
    left, at, length, is_exact, is_sure = needed, 0, 0, True, False
    while left and at < len(said):
        if step := _step(said[at : at + 4], tuple(left)):
            count, first, last, likeness = step
            at = length = at + count
            left = left[:first] + left[last:]
            is_exact &= likeness == _SAME
            is_sure |= likeness != _BEGUN
        elif said[at] in _SMALL_WORDS and (said[at] in name or (at and said[at] in {"of", "the"})):
            at += 1
        else:
            break
    if not length or not (is_sure or not left):
        return None
    if left and said[0] in _SMALL_WORDS:
        return None
    head = next((x for x, after in pairwise(name) if after in {"of", "to", "per"}), needed[-1])
    return length, is_exact, Fit.MODIFIER if head in left else Fit.HEAD if left else Fit.WHOLE


_SAME, _ALIKE, _BEGUN = range(3)


@lru_cache(maxsize=4096)
def _step(said: tuple[str, ...], own: tuple[str, ...]) -> tuple[int, int, int, int] | None:
    """How many of the words said stand for which run of a name's own, and how surely."""
    steps = [
        (likeness, -count - size, count, at, at + size)
        for at, word in enumerate(own)
        if word[0] == said[0][0]
        for count, size in ((1, 1), (2, 1), (3, 1), (4, 1), (1, 2), (1, 3))
        if count <= len(said) and at + size <= len(own)
        if (likeness := _likeness(said[:count], own[at : at + size])) is not None
    ]
    if not steps:
        return None
    likeness, _, count, first, last = min(steps)
    return count, first, last, likeness


def _likeness(said: tuple[str, ...], own: tuple[str, ...]) -> int | None:
    word, name = "".join(said), "".join(own)
    if singular(word) == singular(name):
        return _SAME
    if own[1:]:  # RT for "rotten tomatoes", and runtime for "running time"
        is_joined = word.endswith(own[-1]) and own[0].startswith(word.removesuffix(own[-1]))
        is_initials = word == "".join(x[0] for x in own) and word not in _SMALL_WORDS
        return _ALIKE if is_initials or (is_joined and len(word) > len(own[-1]) + 2) else None
    if min(len(word), len(name)) < _SHORTEST_STEM or not name.isalpha():
        return None
    if said[1:]:  # "Per capita" for percap, and "body mass index" for BMI
        is_cut = word.startswith(name) and len("".join(said[:-1])) + 1 < len(name)
        return _ALIKE if is_cut or name == "".join(x[0] for x in said) else None
    if _ENDING.sub("", word) == _ENDING.sub("", name) or is_slip(word, name):
        return _ALIKE
    if word.startswith(name) and (len(name) < 5 or not is_correct(name)):
        return _BEGUN  # "Population" for pop, but never "country" for count
    if name.startswith(word) and len(name) > len(word) + 2:
        return _BEGUN if len(word) > 3 or not is_correct(word) else None
    return None


def _spaced(text: str) -> str:
    return " " + " ".join(WORD.findall(text.casefold())) + " "
