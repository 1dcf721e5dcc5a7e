"""Which messages of a file that is imported again are those that the document already has."""

from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any

from prompthistory.core.diff import similarity
from prompthistory.core.elements import lift_images
from prompthistory.core.records import inactive_swipes, story_fingerprint

LOOK_AHEAD = 20
RIVALS = 3
ALIKE = 0.5


@dataclass(frozen=True)
class Line:
    text: str
    fields: dict[str, Any]
    stories: list[str]
    """The fingerprint of every wording that it has had."""

    def is_among(self, other: "Line") -> bool:
        return self.speaker == other.speaker and self.stories[-1] in other.stories

    @property
    def speaker(self) -> str:
        return str(self.fields.get("name", ""))

    @property
    def sent(self) -> str:
        return str(self.fields.get("send_date") or "")

    def has_swiped(self, stories: list[str]) -> bool:
        """Whether one of its inactive swipes has one of these wordings."""
        swipes = inactive_swipes(self.fields).values()
        return any(story_fingerprint(lift_images(swipe)[0]) in stories for swipe in swipes)


def align(ours: list[Line], theirs: list[Line]) -> dict[int, int]:
    """For each of `theirs` that we have, its index in `ours`. The order is kept."""
    start = 0
    # A chat that has only grown is settled here, in linear time.
    while start < min(len(ours), len(theirs)) and theirs[start].is_among(ours[start]):
        start += 1
    pairs = {index: index for index in range(start)}
    latest = {story: line.stories[-1] for line in ours[start:] for story in line.stories}
    old = [(line.speaker, line.stories[-1]) for line in ours[start:]]
    new = [(line.speaker, latest.get(line.stories[-1], "")) for line in theirs[start:]]
    for kind, *edges in SequenceMatcher(None, old, new).get_opcodes():
        old_start, old_end, new_start, new_end = (start + edge for edge in edges)
        for index in range(new_start, new_end):
            for candidate in range(old_start, min(old_end, old_start + LOOK_AHEAD)):
                rivals = theirs[index + 1 : min(new_end, index + 1 + RIVALS)]
                if kind == "equal" or _is_reworded(ours[candidate], theirs[index], rivals):
                    pairs[index], old_start = candidate, candidate + 1
                    break
    return pairs


def is_another_chat(ours: list[Line], theirs: list[Line], pairs: dict[int, int]) -> bool:
    """All chats with one character open alike, and any two may have an "ok" in common."""
    shared = 0
    for index, own in pairs.items():
        old, new = ours[own], theirs[index]
        if index and own and (new.is_among(old) or similarity(old.text, new.text) >= ALIKE):
            if old.sent and old.sent == new.sent and new.is_among(old):
                return False
            shared += old.sent == new.sent or not (old.sent and new.sent)
        shared += bool(index) and new.has_swiped(old.stories)
    # A message written here has a time in UTC with an offset, which SillyTavern never writes.
    imported = sum(not line.sent.endswith("+00:00") for line in ours)
    return 2 * shared < min(imported, len(theirs)) - 1


def _is_reworded(ours: Line, theirs: Line, rivals: list[Line]) -> bool:
    if ours.speaker != theirs.speaker:
        return False
    if theirs.is_among(ours) or theirs.has_swiped(ours.stories):
        return True
    if ours.sent and ours.sent == theirs.sent:
        return True
    has_grown = not theirs.fields and theirs.text.startswith(ours.text.rstrip())
    if not (has_grown or similarity(ours.text, theirs.text) >= ALIKE):
        return False

    def likeness(other: Line) -> tuple[bool, float]:
        heading = ours.text.partition("\n")[0]
        return other.text.startswith(f"{heading}\n"), similarity(ours.text, other.text)

    # Two chapters of one story share many words, so a new one may look like the next.
    return max([theirs, *rivals], key=likeness) is theirs
