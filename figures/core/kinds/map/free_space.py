"""Finds where in a frame something can stand without covering the data."""

import math
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw

from figures.core.arrays import Floats
from figures.core.graphics.geometry import Box

Corner = tuple[int, int]
"""0 for left or top, and 1 for right or bottom."""
_CELLS = 160


class Room:
    def __init__(self, frame: Box, margin: float, *, is_round: bool) -> None:
        self.frame, self.margin = frame, margin
        # A round map has no corners, so those of the square within it serve.
        self._edge = margin + is_round * frame.width * (1 - math.sqrt(0.5)) / 2
        self.cell = max(frame.width, frame.height) / _CELLS
        shape = (math.ceil(frame.height / self.cell) + 1, math.ceil(frame.width / self.cell) + 1)
        self._taken = np.zeros(shape)

    def take_areas(self, rings: Sequence[Floats], *, outside: bool = False) -> None:
        """With `outside`, all but these areas, and as something that must never be covered."""
        picture = Image.new("1", self._taken.shape[::-1])
        pen = ImageDraw.Draw(picture)
        for ring in rings:
            pen.polygon(self._cells(ring).ravel().tolist(), fill=1, outline=1)
        self._taken += ~np.asarray(picture) * 1000 if outside else np.asarray(picture)

    def take_points(self, points: Floats, radius: float) -> None:
        columns, rows = self._cells(points[self.frame.holds(points)]).T
        marked = np.zeros(self._taken.shape)
        marked[rows, columns] = 1
        reach = math.ceil(radius / self.cell)
        self._taken += _sums(np.pad(marked, reach), 2 * reach + 1, 2 * reach + 1) > 0

    def take(self, box: Box) -> None:
        (left, top), (right, bottom) = self._cells(box.corners[::2]).clip(0)
        self._taken[top : bottom + 1, left : right + 1] += 1000

    def is_free(self, box: Box) -> bool:
        (left, top), (right, bottom) = self._cells(box.corners[::2]).clip(0)
        return (
            self.frame.contains(box) and not self._taken[top : bottom + 1, left : right + 1].any()
        )

    def find(
        self, width: float, height: float, corners: Sequence[Corner], slide: float
    ) -> tuple[Box, bool]:
        """A place on the edge, at most `slide` of it from one of `corners`, and if it is clear."""
        inner = self.frame.padded(-self._edge)
        spare = np.maximum((inner.width - width, inner.height - height), 0)
        along = np.linspace(0, 1, 61)
        along = along[np.minimum(along, 1 - along) <= slide]
        ends = np.zeros(len(along)), np.ones(len(along))
        sides = [(along, ends[row]) for row in sorted({row for _, row in corners})]
        if slide < 0.5:
            sides += [(end, along) for end in ends]
        shares = np.concatenate([np.column_stack(side) for side in sides])
        starts = shares * spare + (inner.left, inner.top)

        columns, rows = (
            math.ceil((side + self.margin) / self.cell) + 1 for side in (width, height)
        )
        sums = _sums(np.pad(self._taken, ((0, rows), (0, columns))), rows, columns)
        x, y = self._cells(starts - self.margin / 2).T
        covered = sums[y, x]
        detours = [
            np.abs((shares - corner) * spare).sum(axis=1) + rank * inner.width / 8
            for rank, corner in enumerate(corners)
        ]
        best = np.lexsort((np.min(detours, axis=0), covered))[0]
        left, top = starts[best].tolist()
        box = Box(left, top, left + width, top + height)
        return box, bool(covered[best] == 0) and self.frame.contains(box)

    def _cells(self, points: Floats) -> np.ndarray:
        return np.floor((points - self.frame.edges[:2]) / self.cell).astype(np.intp)


def _sums(grid: np.ndarray, rows: int, columns: int) -> np.ndarray:
    """The total of every block of this size, by its top left cell."""
    total = np.pad(grid, ((1, 0), (1, 0))).cumsum(axis=0).cumsum(axis=1)
    return np.asarray(
        total[rows:, columns:]
        - total[:-rows, columns:]
        - total[rows:, :-columns]
        + total[:-rows, :-columns]
    )
