"""Finds words that a file holds only as paths, with no trace that they were ever text."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from matplotlib.path import Path

from figures.core.arrays import Floats
from figures.core.graphics.color import Color
from figures.core.graphics.geometry import Box, pieces
from figures.core.scene.foreign.lettering import ROLE
from figures.core.scene.model import Scene, Shape

FEWEST_LETTERS = 3
_LARGEST_SHARE = 0.2
"""Of the page's longer side."""
_POINTS_IN_A_LETTER = range(4, 250)
_WIDEST_GAP = 0.6
"""Of a letter's size."""
_MOST_CONTOURS = 60_000


@dataclass(frozen=True)
class _Mark:
    """A small filled contour."""

    box: Box
    color: Color
    points: Floats
    is_curved: bool
    has_hole: bool = False

    @property
    def size(self) -> float:
        return max(self.box.width, self.box.height)

    @property
    def is_a_stroke(self) -> bool:
        """As a pen leaves it: hollow or bent, where a marker, a bar or a wedge is solid."""
        steps = np.diff(self.points, axis=0, append=self.points[:1])
        area = abs(self.points[:, 0] @ steps[:, 1] - self.points[:, 1] @ steps[:, 0]) / 2
        return self.has_hole or bool(np.hypot(*steps.T).sum() ** 2 > 32 * area)

    @property
    def form(self) -> tuple[int, bool]:
        """The same for one marker at any size or angle."""
        return len(self.points), self.has_hole


def plain_words(scene: Scene) -> list[Box]:
    """Rows of small, unlike, pen-shaped marks of one colour, painted one after another."""
    known = [text.box for text in [*scene.texts, *scene.outlined]]
    words = [Box.union(mark.box for mark in row) for row in _rows(scene) if _is_a_word(row)]
    # A halo may be drawn as paths behind the text itself.
    return [
        word
        for word in words
        if scene.page.overlaps(word) and not any(_is_same_place(word, box) for box in known)
    ]


def _is_same_place(word: Box, text: Box) -> bool:
    slack = min(text.width, text.height) * 0.3
    return text.padded(slack).contains(word)


def _rows(scene: Scene) -> Iterator[list[_Mark]]:
    row: list[_Mark] = []
    for _, mark in zip(range(_MOST_CONTOURS), _marks(scene), strict=False):
        last = row[-1] if row and row[-1].color == mark.color else None
        if last and (last.box.contains(mark.box) or mark.box.contains(last.box)):
            row[-1] = replace(max(last, mark, key=lambda each: each.size), has_hole=True)
        elif last and last.box.padded(_WIDEST_GAP * max(last.size, mark.size)).overlaps(mark.box):
            row.append(mark)
        else:
            yield row
            row = [mark]
    yield row


def _marks(scene: Scene) -> Iterator[_Mark]:
    largest = max(scene.page.width, scene.page.height) * _LARGEST_SHARE
    for shape in scene.find(Shape):
        if not shape.fill or shape.role == ROLE or shape.path.codes is None:
            continue
        if shape.copies is not None and len(shape.copies) > 1:
            continue
        parts = pieces(shape.path)
        kinds = np.split(np.asarray(shape.path.codes), np.cumsum([len(x) for x in parts])[:-1])
        for part, codes in zip(parts, kinds, strict=True):
            points = part[codes != Path.CLOSEPOLY]
            if len(points) not in _POINTS_IN_A_LETTER:
                continue
            points = points if shape.copies is None else points + shape.copies[0]
            is_curved = bool(((codes == Path.CURVE3) | (codes == Path.CURVE4)).any())
            mark = _Mark(Box.around(points), shape.fill, points, is_curved)
            if mark.box.width and mark.box.height and mark.size < largest:
                yield mark


def _is_a_word(row: list[_Mark]) -> bool:
    if len(row) < FEWEST_LETTERS or len({mark.form for mark in row}) < 2:
        return False
    strokes = [mark for mark in row if mark.is_a_stroke]
    # Islands and filled contours are as ragged, but they have no curves.
    if len(strokes) < max(2, len(row) * 0.4) or not any(mark.is_curved for mark in strokes):
        return False
    centers = np.array([mark.box.center for mark in strokes])
    along, across = np.linalg.svd(centers - centers.mean(axis=0), compute_uv=False)
    size = float(np.median([mark.size for mark in strokes])) * len(strokes) ** 0.5
    return bool(across < 0.35 * size < along * 1.4)
