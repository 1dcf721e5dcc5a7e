from collections.abc import Iterator

import numpy as np

from figures.geometry import Box, Floats
from figures.preflight.labels import NARROWEST_SPACE, Label
from figures.preflight.subject import ForeignSubject
from figures.qa.check import Check, Finding, combined, failed, gettext_noop, passed, quoted, warned

UNSEEN_OVERLAP, HARMFUL_OVERLAP = 0.05, 0.25
"""In ems. Letters do not fill the corners of their boxes, so boxes may touch where no ink does."""
MOST_NEIGHBOURS = 10
_MOST_LETTERS = 300

Pair = tuple[Label, Label]


def find(subject: ForeignSubject) -> Finding:
    if not subject.labels:
        return subject.textless
    colliding: list[Pair] = []
    grazing: list[Pair] = []
    for first, second, is_next in _neighbours(subject.labels):
        depth = _deepest_overlap(first, second) / min(first.size, second.size)
        if depth > HARMFUL_OVERLAP or (is_next and _run_together(first, second)):
            colliding.append((first, second))
        elif depth > UNSEEN_OVERLAP:
            grazing.append((first, second))
    findings = []
    if colliding:
        findings.append(failed(f"Text runs into other text: {_named(colliding)}.", _at(colliding)))
    if grazing:
        findings.append(warned(f"Text grazes other text: {_named(grazing)}.", _at(grazing)))
    return combined(findings, passed("No text runs into other text."))


def _neighbours(labels: list[Label]) -> Iterator[tuple[Label, Label, bool]]:
    """Each pair that is near enough to matter, and whether one was drawn right after the other."""
    edges = np.array([label.box.edges for label in labels])
    for place, first in enumerate(labels):
        near = first.box.padded(NARROWEST_SPACE * first.size)
        left, top, right, bottom = edges[place + 1 :].T
        meets = (
            (left < near.right) & (right > near.left) & (top < near.bottom) & (bottom > near.top)
        )
        for step in np.flatnonzero(meets)[:MOST_NEIGHBOURS].tolist():
            yield first, labels[place + 1 + step], step == 0


def _deepest_overlap(first: Label, second: Label) -> float:
    """How far one letter would have to move to clear another, at the worst; negative for a gap."""
    axes = np.concatenate([first.axes, second.axes]).T
    mine, theirs = _facing(first, second) @ axes, _facing(second, first) @ axes
    reach = mine.max(axis=1)[:, None] - theirs.min(axis=1)
    reach_back = theirs.max(axis=1) - mine.min(axis=1)[:, None]
    return float(np.minimum(reach, reach_back).min(axis=2).max(initial=-np.inf))


def _facing(label: Label, other: Label) -> Floats:
    is_near = other.box.padded(2 * label.size).holds(label.letters.mean(axis=1))
    return label.letters[is_near][:_MOST_LETTERS]


def _run_together(first: Label, second: Label) -> bool:
    """Two labels on a line, with less than a space between them, read as one."""
    mine, theirs = first.seen_along(first), second.seen_along(first)
    shared = min(mine.bottom, theirs.bottom) - max(mine.top, theirs.top)
    if shared < 0.7 * max(mine.height, theirs.height):
        return False
    gaps = [gap for gap in (first.gap_to(second), second.gap_to(first)) if gap is not None]
    return bool(gaps) and max(gaps) < NARROWEST_SPACE and first.is_size_known


def _named(pairs: list[Pair]) -> str:
    return quoted(label.name for pair in pairs for label in pair)


def _at(pairs: list[Pair]) -> list[Box]:
    return list(dict.fromkeys(label.box for pair in pairs for label in pair))


CHECK = Check(
    "text_collision",
    "hard",
    gettext_noop("No colliding text"),
    f"Letter by letter and at any slant, outlined text included: an overlap of {HARMFUL_OVERLAP} "
    "em fails, as do labels in a row with no space between them. A slighter overlap warns.",
    repair="None.",
    find=find,
)
