"""Dividing a plain text into messages."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

from prompthistory.core.limits import MESSAGE_CHARACTERS, TAGS_PER_MESSAGE
from prompthistory.core.tags import find_tags
from prompthistory.core.transfer.rewording import sentences

# A longer text becomes one message for each chapter, so that it can be paged and edited.
LONGEST_UNDIVIDED = 20_000

_HEADING = re.compile(r"^#{1,2} ", re.MULTILINE)
# Not one that may be a picture, which must stay with its tag.
_LINE = re.compile(r"^(?=<(?:!--)?img[-_]prompt=|[^\s<!])", re.MULTILINE)
_TAG_OPENING = len("<!--img-prompt=")


def divide(text: str, messages: list[list[str]]) -> list[str]:
    """As the document is divided, whatever its length. `messages` has the wordings of each."""
    if not messages:
        return _chapters(text) if len(text) > LONGEST_UNDIVIDED else _within_limits(text)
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
    return [part for chapter in _cut(text, _HEADING) for part in _within_limits(chapter)]


def _within_limits(chapter: str) -> list[str]:
    """A chapter that no message could hold is cut between lines, into parts with room to grow."""
    characters, tags = MESSAGE_CHARACTERS.value, TAGS_PER_MESSAGE.value
    if len(chapter) <= characters and len(find_tags(chapter)) <= tags:
        return [chapter]
    parts: list[list[str]] = []
    fullness = 1.0
    for line in _cut(chapter, _LINE):
        share = max(len(line) / characters, len(find_tags(line)) / tags)
        if (fullness := fullness + share) > 0.5:
            parts.append([])
            fullness = share
        parts[-1].append(line)
    return ["".join(part) for part in parts]


def _cut(text: str, before: re.Pattern[str]) -> list[str]:
    """Never inside a tag."""
    gaps = [0, *(edge for tag in find_tags(text) for edge in (tag.start, tag.end)), len(text)]
    starts = {
        found.start()
        for start, end in zip(gaps[::2], gaps[1::2], strict=True)
        for found in before.finditer(text, start, min(end + _TAG_OPENING, len(text)))
        if found.start() <= end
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
