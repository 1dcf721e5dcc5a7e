"""Which column a phrase such as "life expectancy" means."""

import re
from collections.abc import Iterable
from dataclasses import replace

from figures.core.tables import Column, Table
from figures.core.tables.names.labels import label_and_unit
from figures.core.tables.names.roles import names_a_subject

_SMALL_WORDS = frozenset(["the", "a", "an", "of", "each", "every", "their", "its", "in", "and"])
_SHORTEST_STEM = 3
_STEPS = re.compile(r"(?i)day|week|month|year|time|visit|dose|[dtq]|pc|umap|t-?sne|dim")
_PLURALS = {"mice": "mouse", "people": "person", "children": "child"}
# How surely a phrase means a column, from least to most.
_PART_OF_NAME, _SPELLED_OUT, _HOLDS_NAME, _SAME_WORDS, _EXACT = range(1, 6)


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


def named(phrase: str, columns: Iterable[Column]) -> list[Column]:
    """The columns that fit the phrase best. Several mean that it is ambiguous."""
    words = words_of(re.sub(r"\([^)]*\)|\[[^\]]*\]", " ", phrase))
    scores = [(_score(words, phrase, column), column) for column in columns]
    best = max((score for score, _ in scores), default=(0, 0))
    return [column for score, column in scores if score == best] if best[0] else []


def is_whole_name(phrase: str, column: Column) -> bool:
    """Whether the phrase is the column's name and no more: "species", not "species richness"."""
    return _score(words_of(phrase), phrase, column)[0] >= _SAME_WORDS


def is_subject(column: Column) -> bool:
    """Whether it says who or what each row was measured on."""
    return names_a_subject(column.label) and not column.unit


def words_meaning(column: Column, words: list[str]) -> set[int]:
    """The places of the words that spell, or spell out, a part of the column's name."""
    words = ["".join(words_of(word)) for word in words]
    places = set()
    for own in {*words_of(column.label), *words_of(column.name), *words_of(column.unit or "")}:
        for start, word in enumerate(words):
            if _singular(word) == _singular(own):
                places.add(start)
            elif len(own) >= _SHORTEST_STEM and "".join(words[start : start + 4]).startswith(own):
                following = range(start, min(start + 4, len(words)))
                places |= {at for at in following if len("".join(words[start:at])) < len(own)}
    return places


def words_of(text: str) -> list[str]:
    words = re.findall(r"[^\W_]+", text.casefold().replace("₂", "2"))
    kept = [word for word in words if word not in _SMALL_WORDS]
    # The A of "Drug A" is no article.
    return [*kept, "a"] if kept and text.rstrip().endswith((" A", "_a", "_A")) else kept or words


def _spaced(text: str) -> str:
    return " " + " ".join(re.findall(r"[^\W_]+", text.casefold())) + " "


def _score(words: list[str], phrase: str, column: Column) -> tuple[int, int]:
    """How surely the column is meant, and then how much of the phrase it accounts for."""
    if phrase.strip(" \"'“”`").casefold() == column.name.casefold():
        return _EXACT, 0
    best = 0, 0
    for own in map(words_of, (column.label, column.name)):
        size = len("".join(own))
        if not (own and words):
            continue
        if list(map(_singular, own)) == list(map(_singular, words)):
            return _SAME_WORDS, size
        if size > 1 and set(map(_singular, own)) <= set(map(_singular, words)):
            best = max(best, (_HOLDS_NAME, size))
        elif size > 1 and all(_is_abbreviated(word, words) for word in own):
            best = max(best, (_SPELLED_OUT, size))
        elif set(map(_singular, words)) < set(map(_singular, own)):
            best = max(best, (_PART_OF_NAME, 0))
    # A logger adds to a short name: "Temp, °C (serial 2045)".
    head = words_of(re.split(r"[,(\[]", column.name)[0])
    if head and len(head) == len(words) and all(_is_abbreviated(word, words) for word in head):
        best = max(best, (_PART_OF_NAME, 0))
    return best


def _is_abbreviated(short: str, words: list[str]) -> bool:
    """`exp` stands for "expectancy", and `percap` for "per capita"."""
    if len(short) < _SHORTEST_STEM:
        return short in words
    return any("".join(words[start:]).startswith(short) for start in range(len(words)))


def _singular(word: str) -> str:
    return re.sub(r"(?<=\w\w)(ies|y|(?<=[sxh])es|(?<!s)s)$", "", _PLURALS.get(word, word))
