"""Which messages of a file that is imported again are those that the document already has."""

from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any

from prompthistory.diff import similarity
from prompthistory.elements import lift_images
from prompthistory.records import story_fingerprint

LOOK_AHEAD = 20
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
                if kind == "equal" or _is_reworded(ours[candidate], theirs[index]):
                    pairs[index], old_start = candidate, candidate + 1
                    break
    return pairs


def _is_reworded(ours: Line, theirs: Line) -> bool:
    if ours.speaker != theirs.speaker:
        return False
    sent, swipes = ours.fields.get("send_date"), theirs.fields.get("swipes")
    return (
        theirs.is_among(ours)
        or (bool(sent) and sent == theirs.fields.get("send_date"))
        or similarity(ours.text, theirs.text) >= ALIKE
        or any(
            isinstance(swipe, str) and story_fingerprint(lift_images(swipe)[0]) in ours.stories
            for swipe in (swipes if isinstance(swipes, list) else [])
        )
    )
