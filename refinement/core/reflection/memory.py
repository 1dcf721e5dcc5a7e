"""Lessons from earlier runs, and finding those whose task was like this one."""

from collections.abc import Iterable, Sequence, Set
from itertools import pairwise
from typing import TypeVar
from uuid import UUID

import regex

from proofplate.schema import Schema
from refinement.core.reflection.words import UNSPACED, folded
from refinement.core.similarity import jaccard

DEFAULT_SIMILARITY = 0.7
MOST_EXAMPLES = 3

_ENGLISH = (
    "a about an and are as at be been but by can could did do does for from had has have how i if "
    "in into is it its me my of on or our please s should so than that the their them then there "
    "these they this those to us was we were what when where which who will with would you your"
)
STOP_WORDS = frozenset(_ENGLISH.split())
_RUN = regex.compile(rf"([{UNSPACED}]+)|([[\p{{L}}\p{{N}}\p{{M}}]--[{UNSPACED}]]+)", regex.V1)

Item = TypeVar("Item")


class RecalledLesson(Schema):
    """A lesson, as a reviser is shown it."""

    id: UUID
    task: str
    problem: str
    before: str
    after: str
    similarity: float
    """The Jaccard index of its task's keywords and those of the present task."""


def keywords(text: str) -> frozenset[str]:
    """A script without spaces gives its pairs of neighbouring characters."""
    found: set[str] = set()
    for unspaced, word in _RUN.findall(folded(text)):
        found.update(["".join(pair) for pair in pairwise(unspaced)] or [unspaced or word])
    return frozenset(found - STOP_WORDS)


def closest(
    task: str, entries: Iterable[tuple[Set[str], Item]], floor: float
) -> list[tuple[float, Item]]:
    """The entries whose keywords are most like the task's. Equals keep their order."""
    wanted = keywords(task)
    scored = [(jaccard(wanted, words), item) for words, item in entries]
    alike = [(share, item) for share, item in scored if share and share >= floor]
    return sorted(alike, key=lambda pair: -pair[0])[:MOST_EXAMPLES]


def as_examples(lessons: Sequence[RecalledLesson]) -> str:
    return "\n\n".join(
        f"<example>\nTask: {lesson.task}\nBefore: {lesson.before}\n"
        f"What was wrong: {lesson.problem}\nAfter: {lesson.after}\n</example>"
        for lesson in lessons
    )
