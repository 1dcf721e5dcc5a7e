"""Dividing a plain text into messages."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

from prompthistory.core.tags import find_tags
from prompthistory.core.transfer.rewording import sentences

# A longer text becomes one message for each chapter, so that it can be paged and edited.
LONGEST_UNDIVIDED = 20_000

_HEADING = re.compile(r"^#{1,2} ", re.MULTILINE)


def divide(text: str, messages: list[list[str]]) -> list[str]:
    """As the document is divided, whatever its length. `messages` has the wordings of each."""
    if not messages:
        return _chapters(text) if len(text) > LONGEST_UNDIVIDED else [text]
    owners = _owners(messages)
    groups: list[list[str]] = []
    last_owner, last_group = None, 0
    for chapter in _chapters(text):
        owner = _owner(chapter, owners)
        if owner is not None and owner == last_owner:
            between = [other for group in groups[last_group + 1 :] for other in group]
            groups[last_group:] = [[*groups[last_group], *between, chapter]]
        else:
            groups.append([chapter])
        if owner is not None:
            last_owner, last_group = owner, len(groups) - 1
    return ["".join(group) for group in groups]


def _chapters(text: str) -> list[str]:
    gaps = [0, *(edge for tag in find_tags(text) for edge in (tag.start, tag.end)), len(text)]
    starts = {
        heading.start()
        for start, end in zip(gaps[::2], gaps[1::2], strict=True)
        for heading in _HEADING.finditer(text, start, end)
    }
    return [text[start:end] for start, end in pairwise(sorted({0, *starts, len(text)}))]


def _owners(messages: list[list[str]]) -> dict[str, int]:
    """The message of each sentence, and of each first line, that only one message has."""
    found: dict[str, set[int]] = defaultdict(set)
    for number, wordings in enumerate(messages):
        for wording in wordings:
            clues = Counter(clue for chapter in _chapters(wording) for clue in _clues(chapter))
            for clue, chapters in clues.items():
                # A refrain says nothing about where a chapter belongs.
                found[clue] |= {number} if chapters == 1 else {number, -1}
    return {clue: min(numbers) for clue, numbers in found.items() if len(numbers) == 1}


def _owner(chapter: str, owners: dict[str, int]) -> int | None:
    if (first := _first_line(chapter)) in owners:
        return owners[first]
    clues = _clues(chapter)
    votes = Counter(owners[clue] for clue in clues if clue in owners)
    return next((owner for owner, count in votes.most_common(1) if 3 * count >= len(clues)), None)


def _clues(chapter: str) -> set[str]:
    return {_first_line(chapter), *sentences(chapter)}


def _first_line(chapter: str) -> str:
    return chapter.partition("\n")[0].strip()
