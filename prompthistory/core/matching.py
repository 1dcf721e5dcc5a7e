"""Which tag of an edited text is which of the old one, so that its history follows it."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property
from itertools import product

from prompthistory.core.diff import overlap, words_of
from prompthistory.core.tags import prompts_in, split_at_tags

CONTEXT_CHARACTERS = 40
ALIKE = 0.4
MOST_COMPARISONS = 2_500


@dataclass(frozen=True)
class _Place:
    prompt: str
    before: str
    after: str

    @cached_property
    def words(self) -> set[str]:
        return words_of(self.prompt)


def follow_tags(old_text: str, new_text: str) -> dict[int, int]:
    """For each tag of `new_text` that was there before, its index in `old_text`."""
    old, new = _places(old_text), _places(new_text)
    found: dict[int, int] = {}

    def take(new_index: int, old_index: int) -> None:
        found[new_index] = old_index
        del new[new_index], old[old_index]

    def pair_by(key: Callable[[_Place], Hashable]) -> None:
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        for index, place in old.items():
            waiting[key(place)].append(index)
        for index, place in list(new.items()):
            if same := waiting.get(key(place)):
                take(index, same.popleft())

    counts = len(old), len(new)
    pair_by(lambda place: place)
    pair_by(lambda place: (place.prompt, place.before))
    pair_by(lambda place: place.prompt)
    if len(old) * len(new) <= MOST_COMPARISONS:
        scored = [(-_likeness(new[n], old[o]), n, o) for n, o in product(new, old)]
        for score, new_index, old_index in sorted(scored):
            if -score >= ALIKE and new_index in new and old_index in old:
                take(new_index, old_index)
    if counts[0] == counts[1]:
        for index in sorted(new.keys() & old.keys()):
            take(index, index)
    return found


def _places(text: str) -> dict[int, _Place]:
    story = [piece.strip() for piece in split_at_tags(text)]
    return {
        index: _Place(
            prompt, story[index][-CONTEXT_CHARACTERS:], story[index + 1][:CONTEXT_CHARACTERS]
        )
        for index, prompt in enumerate(prompts_in(text))
    }


def _likeness(one: _Place, other: _Place) -> float:
    """Standing between the same words counts for as much as a similar prompt."""
    sides = [(one.before, other.before), (one.after, other.after)]
    neighbours = sum(bool(ours) and ours == theirs for ours, theirs in sides)
    return overlap(one.words, other.words) + ALIKE * neighbours
