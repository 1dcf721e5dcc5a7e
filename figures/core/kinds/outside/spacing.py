"""How close labels stand, letter by letter and at any slant."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from figures.core.arrays import Floats
from figures.core.kinds.outside.labels import NARROWEST_SPACE, Label

MOST_NEIGHBOURS = 10
_MOST_LETTERS = 300


@dataclass(frozen=True)
class Pair:
    labels: tuple[Label, Label]
    overlap: float
    """In ems, how far a letter would have to move to clear the other label; negative for a gap."""
    runs_together: bool
    """They stand in a row with less than a space between them, and so read as one."""


def close_pairs(labels: list[Label]) -> Iterator[Pair]:
    edges = np.array([label.box.edges for label in labels])
    for place, first in enumerate(labels):
        near = first.box.padded(NARROWEST_SPACE * first.size)
        left, top, right, bottom = edges[place + 1 :].T
        meets = (left < near.right) & (right > near.left)
        meets &= (top < near.bottom) & (bottom > near.top)
        for step in np.flatnonzero(meets)[:MOST_NEIGHBOURS].tolist():
            second = labels[place + 1 + step]
            overlap = _deepest_overlap(first, second) / min(first.size, second.size)
            # Pieces of one label may be drawn in any order, but a row is drawn one by one.
            yield Pair((first, second), overlap, step == 0 and _run_together(first, second))


def _deepest_overlap(first: Label, second: Label) -> float:
    axes = np.concatenate([first.axes, second.axes]).T
    mine, theirs = _facing(first, second) @ axes, _facing(second, first) @ axes
    reach = mine.max(axis=1)[:, None] - theirs.min(axis=1)
    reach_back = theirs.max(axis=1) - mine.min(axis=1)[:, None]
    return float(np.minimum(reach, reach_back).min(axis=2).max(initial=-np.inf))


def _facing(label: Label, other: Label) -> Floats:
    is_near = other.box.padded(2 * label.size).holds(label.letters.mean(axis=1))
    return label.letters[is_near][:_MOST_LETTERS]


def _run_together(first: Label, second: Label) -> bool:
    mine, theirs = first.seen_along(first), second.seen_along(first)
    shared = min(mine.bottom, theirs.bottom) - max(mine.top, theirs.top)
    if shared < 0.7 * max(mine.height, theirs.height):
        return False
    gaps = [gap for gap in (first.gap_to(second), second.gap_to(first)) if gap is not None]
    return bool(gaps) and max(gaps) < NARROWEST_SPACE and first.is_size_known
