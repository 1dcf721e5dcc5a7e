"""Which row and column each facet takes, and the titles that name them."""

import math
from collections.abc import Iterator, Mapping

from figures.core.graphics.geometry import POINTS_PER_MM, Box
from figures.core.graphics.page import Page
from figures.core.graphics.text.typeset import Label, typeset
from figures.core.kinds.chart.drawing.placed import Texts
from figures.core.kinds.chart.plot import Plot

EMPTY = "No data"
_NARROWEST_FACET = 26 * POINTS_PER_MM
_NARROWEST_CATEGORY = 1.3
"""In ems: a name that stands on end, and a gap."""

Cell = tuple[int, int]
"""A row and a column."""


class Grid:
    """A chart without facets has one cell."""

    def __init__(self, plot: Plot, page: Page) -> None:
        self._plot, self._page = plot, page
        places = [frame.facet.places if frame.facet else (0,) for frame in plot.frames]
        values = [sorted(set(each)) for each in zip(*places, strict=True)]
        self._is_crossed = len(values) == 2
        self.columns = len(values[1]) if self._is_crossed else self._wrapped(len(values[0]))
        self.frames: dict[Cell, list[int]] = {}
        """Those of each cell that has any, in reading order."""
        for index, own in enumerate(places):
            ranks = [known.index(place) for known, place in zip(values, own, strict=True)]
            row, column = ranks if self._is_crossed else divmod(ranks[0], self.columns)
            self.frames.setdefault((row, column), []).append(index)
        self.rows = max(row for row, _ in self.frames) + 1

    def box(self, cell: Cell, area: Box, gaps: tuple[float, float]) -> Box:
        (row, column), (across, down) = cell, gaps
        step_x, step_y = (area.width + across) / self.columns, (area.height + down) / self.rows
        return Box(
            area.left + step_x * column,
            area.top + step_y * row,
            area.right - step_x * (self.columns - 1 - column),
            area.bottom - step_y * (self.rows - 1 - row),
        )

    def labels(
        self, area: Box, gaps: tuple[float, float], reach: Mapping[Cell, Box], right: float
    ) -> dict[Cell, list[Texts]]:
        """The facets' titles, by the cell that each stands at.

        They clear each cell's `reach`, and a row's title stands beyond `right`.
        """
        found: dict[Cell, list[Texts]] = {}
        if self._plot.frames[0].facet:
            for cell, texts in self._titles(area, gaps, reach, right):
                found.setdefault(cell, []).append(texts)
        return found

    def _titles(
        self, area: Box, gaps: tuple[float, float], reach: Mapping[Cell, Box], right: float
    ) -> Iterator[tuple[Cell, Texts]]:
        style, gap = self._page.text(bold=True), self._page.font_size * 0.45

        def above(cell: Cell, frames: list[int]) -> tuple[Cell, Texts]:
            box = self.box(cell, area, gaps)
            top = min(each.top for (row, _), each in reach.items() if row == cell[0])
            block = typeset(self._label(frames, -1), style, box.width)
            label = Label(block, "facet-label", box.center[0], top - gap, "middle", "bottom")
            return cell, Texts([label], frames)

        if not self._is_crossed:
            yield from (above(cell, frames) for cell, frames in self.frames.items())
            return
        for column in range(self.columns):
            yield above((0, column), self._along(1, column))
        for row in range(self.rows):
            frames, box = self._along(0, row), self.box((row, 0), area, gaps)
            block = typeset(self._label(frames, 0), style, box.height)
            label = Label(block, "facet-label", right + gap, box.center[1], "middle", "bottom", -90)
            yield (row, self.columns - 1), Texts([label], frames)
            for cell in ((row, column) for column in range(self.columns)):
                if cell not in self.frames:
                    block, middle = (
                        typeset(EMPTY, self._page.text(small=True)),
                        self.box(cell, area, gaps).center,
                    )
                    yield (
                        cell,
                        Texts([Label(block, "facet-empty", *middle, "middle", "middle")], []),
                    )

    def _along(self, dimension: int, at: int) -> list[int]:
        """The frames of a row (dimension 0) or of a column."""
        return [i for cell, frames in self.frames.items() if cell[dimension] == at for i in frames]

    def _label(self, frames: list[int], which: int) -> str:
        facet = self._plot.frames[frames[0]].facet
        assert facet
        return facet.labels[which]

    def _wrapped(self, count: int) -> int:
        """How many facets stand side by side: as many as fit, in rows that are evenly filled."""
        if self._plot.stacks_facets:
            return 1
        page, x = self._page, self._plot.x
        names = 0 if x.sequence else max(len(frame.x.categories) for frame in self._plot.frames)
        least = max(_NARROWEST_FACET, names * page.font_size * _NARROWEST_CATEGORY)
        # Numbers at risk, and ticks of its own, take room beside each frame.
        least *= 1.5 if self._plot.follow_up else 1.2 if self._plot.free_axes else 1
        # A repair asks for a taller figure, which is better spent on fewer columns.
        most = max(1, int(page.width / least / math.sqrt(max(page.stretch, 1))))
        return math.ceil(count / math.ceil(count / most))
