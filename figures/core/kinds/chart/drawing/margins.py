"""Sizes the frames so that all their labels fit on the page, and between them."""

import math
from dataclasses import replace

import numpy as np

from figures.core.arrays import Floats
from figures.core.graphics.geometry import POINTS_PER_MM, Box
from figures.core.graphics.page import Page
from figures.core.graphics.text.typeset import Label, typeset
from figures.core.kinds.chart.drawing.attachments import with_attachments
from figures.core.kinds.chart.drawing.axes import (
    PlacedAxis,
    Side,
    axis_title,
    height_for_names,
    place_axis,
)
from figures.core.kinds.chart.drawing.bar_labels import ROLE as BAR_LABEL
from figures.core.kinds.chart.drawing.bar_labels import bar_labels
from figures.core.kinds.chart.drawing.brackets import place_brackets
from figures.core.kinds.chart.drawing.grid import Cell, Grid
from figures.core.kinds.chart.drawing.legend import Legend
from figures.core.kinds.chart.drawing.placed import Guide, Layout, PlacedFrame, Texts
from figures.core.kinds.chart.drawing.risk_table import risk_table
from figures.core.kinds.chart.drawing.row_table import height_for_rows, row_axis
from figures.core.kinds.chart.drawing.scale import Extent, extents_of
from figures.core.kinds.chart.drawing.series_labels import series_labels
from figures.core.kinds.chart.layers import Areas
from figures.core.kinds.chart.plot import Frame, Plot
from figures.core.spec.chart import LegendPlace

EDGE = 2.0
SMALLEST_FRAME = 24.0
_WIDEST_IN_PROPORTION = 82 / 0.62 * POINTS_PER_MM
"""A wider chart grows no taller: 82 mm for most."""
_LOWEST_FACET, _USUAL_FACET = 20 * POINTS_PER_MM, 38 * POINTS_PER_MM
_OUTWARDS: dict[Side, Cell] = {"bottom": (1, 0), "left": (0, -1), "right": (0, 1)}
"""The step to the neighbour on each side."""


class Fitter:
    def __init__(self, plot: Plot, page: Page, least_margins: Floats) -> None:
        self.plot, self.page, self.least_margins = plot, page, least_margins
        self.grid = Grid(plot, page)
        self.extents = extents_of(plot)
        self.title = None
        self.top = EDGE
        if plot.title:
            block = typeset(plot.title, page.text(bold=True), page.width - 2 * EDGE)
            self.title = Label(block, "title", EDGE, EDGE)
            self.top += block.height + page.font_size * 0.7
        self.natural_height = self._frame_height() * self.grid.rows
        self.has_remarks_above = False
        self.has_keyed_readouts = False
        """Whether the legend holds the estimates."""

    def has_remarks(self, frame: Frame) -> bool:
        return bool(frame.remarks or (frame.readouts and not self.has_keyed_readouts))

    def remarks(self, frame: Frame) -> Legend:
        """The results of tests, one under another, like a legend without keys."""
        style, labels, top = self.page.text(small=True), [], 0.0
        width = self.page.width * 0.7 / self.grid.columns
        texts = [(remark.text, "remark") for remark in frame.remarks]
        texts += [(x.named, "readout") for x in frame.readouts if not self.has_keyed_readouts]
        for text, role in texts:
            labels.append(Label(typeset(text, style, width), role, 0, top))
            top = labels[-1].box.bottom + style.size * 0.25
        return Legend(Box.union(label.box for label in labels), labels)

    def fit_beside(self, legend: Legend, side: LegendPlace) -> Layout:
        gap, size = self.page.font_size * 0.7, legend.box
        if side == "right":
            self.natural_height = max(self.natural_height, size.height)
            layout = self.fit(right=size.width + gap)
            left = self.page.width - EDGE - size.width
            return replace(layout, legend=legend.moved_to(left, layout.area.top))
        room = size.height + gap
        layout = self.fit(top=room) if side == "top" else self.fit(bottom=room)
        left = max(EDGE, min(layout.area.left, self.page.width - EDGE - size.width))
        under = max(layout.height - EDGE - size.height, layout.reach.bottom + gap)
        return replace(layout, legend=legend.moved_to(left, self.top if side == "top" else under))

    def fit(self, *, top: float = 0, right: float = 0, bottom: float = 0) -> Layout:
        """Shrink the frames until their labels fit. Ticks change with them, so it is repeated."""
        reserved = np.array([EDGE, self.top + top, EDGE + right, EDGE + bottom])
        # Beyond the left, top, right and bottom of the frames; then between columns and rows.
        room = np.array([4.0, 0.4, 0.5, 3.0, 0, 0]) * self.page.font_size
        for turn in range(8):
            wanted, least = reserved + room[:4], self.least_margins
            # Labels may reach a little into the page's edge, if that keeps panels in line.
            margins = np.where(wanted <= least + 0.6, least, wanted)
            layout, gaps = self._arrange(margins, (float(room[4]), float(room[5])))
            overhang = (np.array(layout.reach.edges) - layout.area.edges) * (-1, -1, 1, 1)
            needed = np.append(overhang, gaps)
            if turn and (needed <= room + 0.5).all():
                break
            room = np.maximum(needed, room) if turn > 1 else needed
        return layout

    def _frame_height(self) -> float:
        plot, page, grid = self.plot, self.page, self.grid
        if plot.table:
            return height_for_rows(plot.table, page)
        usual = min(page.width, _WIDEST_IN_PROPORTION) * plot.shape
        if grid.rows * grid.columns > 1:
            width = (page.width - page.font_size * 5) / grid.columns
            least = min(width * 1.3, _USUAL_FACET) if grid.rows == 1 else _LOWEST_FACET
            usual = max(min(usual / grid.rows**0.7, width * 0.8), least, _LOWEST_FACET)
        names = max(height_for_names(frame.y, page) for frame in plot.frames)
        return max(usual * page.stretch, names)

    def _arrange(self, margins: Floats, gaps: tuple[float, float]) -> tuple[Layout, list[float]]:
        """The layout within these margins, and the gaps that it needs between its frames."""
        page, grid = self.page, self.grid
        left, top, right, bottom = margins.tolist()
        across, down = gaps[0] * (grid.columns - 1), gaps[1] * (grid.rows - 1)
        wanted_mm = math.ceil((top + self.natural_height + down + bottom) / POINTS_PER_MM)
        height = page.height or min(wanted_mm * POINTS_PER_MM, page.max_height)
        area = Box(
            left,
            top,
            max(page.width - right, left + SMALLEST_FRAME * grid.columns + across),
            max(height - bottom, top + SMALLEST_FRAME * grid.rows + down),
        )
        cells = {cell: self._frames_in(cell, grid.box(cell, area, gaps)) for cell in grid.frames}
        guides = {side: self._guides(side, cells) for side in _OUTWARDS}
        reach = {
            cell: Box.union([frames[0].box, *(box for each in frames for box in each.additions)])
            for cell, frames in cells.items()
        }
        for cell, guide in (pair for own in guides.values() for pair in own.items()):
            reach[cell] = _around(reach[cell], guide.texts)
        # Between rows of survival curves, numbers at risk reach out to where the title would be.
        between = [x for own in cells.values() for x in own[0].printed if grid.rows > 1]
        titled = [x for side, own in guides.items() for x in self._titled(side, own, between, area)]
        edge = _around(area, [x for guide in titled for x in guide.texts if guides["right"]]).right
        facet_labels = grid.labels(area, gaps, reach, edge)
        for cell, texts in facet_labels.items():
            reach[cell] = _around(reach.get(cell, grid.box(cell, area, gaps)), texts)
        named = [texts for own in facet_labels.values() for texts in own]
        attached = [piece.box for own in cells.values() for piece in own[0].pieces]
        color_bar = self._color_bar(area, Box.union([_around(area, named), *attached]).right)
        frames = sorted((each for own in cells.values() for each in own), key=lambda x: x.index)
        titled += [color_bar] if color_bar else []
        layout = Layout(height, area, frames, titled, color_bar, named, self.title)
        return layout, self._gaps(reach, area, gaps)

    def _frames_in(self, cell: Cell, box: Box) -> list[PlacedFrame]:
        plot, page, indices = self.plot, self.page, self.grid.frames[cell]
        first = plot.frames[indices[0]]
        x = place_axis(first.x, self.extents[indices[0]][0], box, "bottom", page)
        ys: dict[bool, PlacedAxis] = {}
        placed = []
        for index in indices:
            frame = plot.frames[index]
            if frame.table:
                ys[False] = row_axis(frame, box, page)
            elif frame.y.is_right not in ys:
                side: Side = "right" if frame.y.is_right else "left"
                ys[frame.y.is_right] = place_axis(frame.y, self.extents[index][1], box, side, page)
            printed = []
            if frame.follow_up:
                # The numbers at risk stand under the title, so every such frame has its own.
                x = replace(
                    x, labels=[*x.labels, *axis_title(frame.x, x.labels, box, "bottom", page)]
                )
                printed = risk_table(plot, frame, x, box, page)
            y = ys[frame.y.is_right]
            placed.append(PlacedFrame(index, frame, box, x, y, page.font_size, printed=printed))
        placed = [
            replace(each, printed=[*each.printed, *labels])
            if (labels := bar_labels(each, page))
            else each
            for each in placed
        ]
        if plot.names_directly:
            placed[-1] = replace(placed[-1], names=series_labels(plot, placed, page))
        placed = [with_attachments(each, page) for each in placed]
        if any(each.frame.brackets for each in placed):
            marks = {layer: places for each in placed for layer, places in each.marks.items()}
            for label in (x for each in placed for x in each.printed if x.role == BAR_LABEL):
                marks[Areas(BAR_LABEL, None, label.box.corners)] = label.box.corners
            placed = [
                replace(each, brackets=place_brackets(each.frame, each.place, marks, box, page))
                for each in placed
            ]
        return [self._with_remarks_above(each) for each in placed]

    def _with_remarks_above(self, placed: PlacedFrame) -> PlacedFrame:
        if not (self.has_remarks_above and self.has_remarks(placed.frame)):
            return placed
        remarks, box = self.remarks(placed.frame), placed.box
        width, gap = remarks.box.width, self.page.font_size / 2

        def floor(left: float) -> float:
            """Above the brackets that would be under the text or close beside it."""
            boxes = (each.box.padded(gap) for each in placed.brackets)
            return min(
                [box.top, *(x.top for x in boxes if left < x.right and x.left < left + width)]
            )

        left = max([box.right - width, *[box.left + gap] * (width + gap < box.width)], key=floor)
        labels = remarks.moved_to(left, floor(left) - gap - remarks.box.height).labels
        return replace(placed, printed=[*placed.printed, *labels])

    def _guides(self, side: Side, cells: dict[Cell, list[PlacedFrame]]) -> dict[Cell, Guide]:
        """A shared axis has tick labels only where no neighbour stands on that side."""
        served = {
            cell: own
            for cell, frames in cells.items()
            if (own := [x for x in frames if side in ("bottom", x.y.side)])
        }
        guides = {}
        down, across = _OUTWARDS[side]
        for cell, frames in served.items():
            axis = frames[0].x if side == "bottom" else frames[0].y
            indices = [each.index for each in frames]
            is_shared = axis.scale.axis.key not in self.plot.free_axes
            is_shared &= not (side == "bottom" and self.plot.follow_up)
            texts = []
            if not (is_shared and (cell[0] + down, cell[1] + across) in served):
                texts, inner = [Texts(axis.labels, [*indices])], cell
                while is_shared and (inner := (inner[0] - down, inner[1] - across)) in served:
                    texts[0].frames.extend(each.index for each in served[inner])
            guides[cell] = Guide(axis, frames[0].box, indices, texts)
        return guides

    def _titled(
        self, side: Side, guides: dict[Cell, Guide], printed: list[Label], area: Box
    ) -> list[Guide]:
        """The guides of one side, the last with the title of them all."""
        found = list(guides.values())
        has_own = self.plot.follow_up if side == "bottom" else side == "left" and self.plot.table
        if not found or has_own:
            return found
        ticks = [label for guide in found for texts in guide.texts for label in texts.labels]
        title = axis_title(found[0].axis.scale.axis, [*ticks, *printed], area, side, self.page)
        frames = [index for guide in found for index in guide.frames]
        return [*found[:-1], replace(found[-1], texts=[*found[-1].texts, Texts(title, frames)])]

    def _color_bar(self, area: Box, left: float) -> Guide | None:
        color, em = self.plot.color, self.page.font_size
        if color is None:
            return None
        ends = [end or 0.0 for end in color.range]
        # A key to sizes stands under it.
        height = min(area.height * (0.5 if self.plot.size else 1), em * 26)
        bar = Box(left + em, area.top, left + em * 2, area.top + height)
        axis = place_axis(color, Extent(min(ends), max(ends)), bar, "right", self.page)
        title = axis_title(color, axis.labels, bar, "right", self.page)
        return Guide(axis, bar, [], [Texts([*axis.labels, *title], [])])

    def _gaps(self, reach: dict[Cell, Box], area: Box, gaps: tuple[float, float]) -> list[float]:
        """What lies beyond one frame and before the next, and some air."""
        em, grid = self.page.font_size, self.grid
        cells = np.array(list(reach))
        beyond = np.array([box.edges for box in reach.values()])
        beyond = (beyond - [grid.box(cell, area, gaps).edges for cell in reach]) * (-1, -1, 1, 1)
        # The last number at risk must not seem to lead into the next facet's table.
        needed, air = [], em * (2 if self.plot.follow_up else 0.8)
        for way, places, count in ((0, cells[:, 1], grid.columns), (1, cells[:, 0], grid.rows)):
            before = beyond[places > 0, way].max(initial=0)
            after = beyond[places < count - 1, way + 2].max(initial=0)
            needed.append(max(before + after + air, em * 1.3) if count > 1 else 0)
        return needed


def _around(box: Box, texts: list[Texts]) -> Box:
    return Box.union([box, *(label.box for each in texts for label in each.labels)])
