"""Where everything goes, worked out from measured text so that the chart is drawn only once."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from figures.core.arrays import Floats
from figures.core.graphics.geometry import POINTS_PER_MM, Box
from figures.core.graphics.page import Page
from figures.core.graphics.text.typeset import Label, typeset
from figures.core.kinds.chart.cuts import Cuts, cuts_of
from figures.core.kinds.chart.drawing import legend as legends
from figures.core.kinds.chart.drawing.brackets import SetBracket, set_brackets
from figures.core.kinds.chart.drawing.legend import Legend
from figures.core.kinds.chart.drawing.pens import Pens, as_path
from figures.core.kinds.chart.drawing.risk_table import has_long_names, risk_table
from figures.core.kinds.chart.drawing.row_table import height_for_rows, row_ruler
from figures.core.kinds.chart.drawing.rulers import Ruler, height_for_names, ruler
from figures.core.kinds.chart.drawing.scale import Extent, extent_of
from figures.core.kinds.chart.layers import Areas, Bubbles, Cells, Layer, Markers, PointLabels, xy
from figures.core.kinds.chart.plot import Plot
from figures.core.spec.chart import Chart, LegendPlace

EDGE = 2.0
SMALLEST_FRAME = 24.0
_WIDEST_IN_PROPORTION = 82 / 0.62 * POINTS_PER_MM
"""A wider chart grows no taller: 82 mm for most."""
CORNERS: tuple[LegendPlace, ...] = ("upper left", "upper right", "lower right", "lower left")


@dataclass(frozen=True)
class Layout:
    height: float
    frame: Box
    x: Ruler
    y: Ruler
    color_bar: tuple[Box, Ruler] | None
    title: Label | None
    legend: Legend | None = None
    brackets: list[SetBracket] = field(default_factory=list)
    printed: list[Label] = field(default_factory=list)
    """Numbers at risk and the results of tests."""
    cuts: list[Cuts] = field(default_factory=list)

    def place(self, points: Floats) -> Floats:
        return xy(self.x.place(points[:, 0]), self.y.place(points[:, 1]))

    @property
    def additions(self) -> list[Box]:
        """The room that brackets and printed numbers take."""
        return [*(each.box for each in self.brackets), *(label.box for label in self.printed)]

    @property
    def rulers(self) -> list[Ruler]:
        return [self.x, self.y, *([self.color_bar[1]] if self.color_bar else [])]


def lay_out(
    plot: Plot, page: Page, pens: Pens, chart: Chart, margins: Sequence[float] | None
) -> Layout:
    """`margins` is the least room between each side of the frame and the page's edge."""
    sheet = _Sheet(plot, page, np.array(margins or (0, 0, 0, 0), dtype=float))
    layout = _with_legend(sheet, pens, chart)
    if not plot.remarks:
        return layout
    for corner in ("lower left", "upper right", "lower right", "upper left"):
        remarks = _in_corner(sheet.remarks(), layout.frame, corner, page.font_size * 0.8)
        if _is_clear(remarks.box, layout, plot.layers, pens):
            return replace(layout, printed=[*layout.printed, *remarks.labels])
    sheet.has_remarks_above = True
    return _with_legend(sheet, pens, chart)


def _with_legend(sheet: "_Sheet", pens: Pens, chart: Chart) -> Layout:
    plot, page, place = sheet.plot, sheet.page, chart.legend
    is_asked = place != "auto" or bool(chart.legend_title and not plot.size)
    sections = legends.sections_of(plot, pens, always=is_asked) if place != "none" else []
    if plot.category_colors and not is_asked:
        sections = [section for section in sections if section.entries[0].radius]
    if not sections or (not is_asked and has_long_names(plot, page)):
        return sheet.settle()
    column = legends.stacked(sections, page, page.width * 0.42, spread=False)
    if place == "auto" or place in CORNERS:
        layout = sheet.settle()
        for corner in CORNERS if place == "auto" else [place]:
            inside = _in_corner(column, layout.frame, corner, page.font_size * 0.6)
            if place != "auto" or _is_clear(inside.box, layout, plot.layers, pens):
                return replace(layout, legend=inside)

    row = legends.stacked(sections, page, page.width - 2 * EDGE, spread=True)
    if place == "auto":
        is_narrow = column.box.width <= page.width * 0.27 and not plot.color
        if row.box.height <= page.font_size * 1.5 and page.width < 100 * POINTS_PER_MM:
            place = "top"
        elif is_narrow and column.box.height <= layout.frame.height:
            place = "right"
        else:
            place = "top" if row.box.height <= page.font_size * 1.5 else "bottom"
    return sheet.settle_beside(column if place == "right" else row, place)


class _Sheet:
    def __init__(self, plot: Plot, page: Page, least_margins: Floats) -> None:
        self.plot, self.page, self.least_margins = plot, page, least_margins
        self.extents = [extent_of(plot.x, plot.layers, 0), extent_of(plot.y, plot.layers, 1)]
        self.title = None
        self.top = EDGE
        if plot.title:
            block = typeset(plot.title, page.text(bold=True), page.width - 2 * EDGE)
            self.title = Label(block, "title", EDGE, EDGE)
            self.top += block.height + page.font_size * 0.7
        usual = min(page.width, _WIDEST_IN_PROPORTION) * plot.shape
        self.natural_height = max(usual * page.stretch, height_for_names(plot.y, page))
        if plot.table:
            self.natural_height = height_for_rows(plot.table, page)
        self.has_remarks_above = False

    def remarks(self) -> Legend:
        """One under another, like a legend without keys."""
        style, labels, top = self.page.text(small=True), [], 0.0
        for remark in self.plot.remarks:
            labels.append(
                Label(typeset(remark.text, style, self.page.width * 0.7), "remark", 0, top)
            )
            top = labels[-1].box.bottom + style.size * 0.25
        return Legend(Box.union(label.box for label in labels), labels)

    def settle_beside(self, legend: Legend, side: LegendPlace) -> Layout:
        gap, size = self.page.font_size * 0.7, legend.box
        if side == "right":
            self.natural_height = max(self.natural_height, size.height)
            layout = self.settle(right=size.width + gap)
            left = self.page.width - EDGE - size.width
            return replace(layout, legend=legend.moved_to(left, layout.frame.top))
        room = size.height + gap
        layout = self.settle(top=room) if side == "top" else self.settle(bottom=room)
        left = max(EDGE, min(layout.frame.left, self.page.width - EDGE - size.width))
        lowest = max(label.box.bottom for label in [*layout.x.labels, *layout.printed])
        top = self.top if side == "top" else max(layout.height - EDGE - size.height, lowest + gap)
        return replace(layout, legend=legend.moved_to(left, top))

    def settle(self, *, top: float = 0, right: float = 0, bottom: float = 0) -> Layout:
        """Shrink the frame until its labels fit. Ticks change with it, so it takes turns."""
        reserved = np.array([EDGE, self.top + top, EDGE + right, EDGE + bottom])
        overhang = np.array([4.0, 0.4, 0.5, 3.0]) * self.page.font_size
        for turn in range(8):
            wanted, least = reserved + overhang, self.least_margins
            # Labels may reach a little into the page's edge, if that keeps panels in line.
            layout = self._arrange(np.where(wanted <= least + 0.6, least, wanted))
            frame = layout.frame
            labels = [label.box for each in layout.rulers for label in each.labels]
            reach = Box.union([frame, *labels, *layout.additions])
            needed = (np.array(reach.edges) - frame.edges) * (-1, -1, 1, 1)
            if turn and (needed <= overhang + 0.5).all():
                break
            overhang = np.maximum(needed, overhang) if turn > 1 else needed
        return replace(layout, cuts=cuts_of(self.plot, layout.place, layout.frame))

    def _arrange(self, margins: Floats) -> Layout:
        plot, page = self.plot, self.page
        left, top, right, bottom = margins.tolist()
        wanted_mm = math.ceil((top + self.natural_height + bottom) / POINTS_PER_MM)
        height = page.height or min(wanted_mm * POINTS_PER_MM, page.max_height)
        frame = Box(
            left,
            top,
            max(page.width - right, left + SMALLEST_FRAME),
            max(height - bottom, top + SMALLEST_FRAME),
        )
        color_bar = None
        if plot.color:
            em, ends = page.font_size, [end or 0.0 for end in plot.color.range]
            bar_height = min(frame.height, em * 26)
            bar = Box(frame.right + em, top, frame.right + em * 2, top + bar_height)
            color_bar = bar, ruler(plot.color, Extent(min(ends), max(ends)), bar, "right", page)
        x = ruler(plot.x, self.extents[0], frame, "bottom", page)
        if plot.table:
            y = row_ruler(plot, frame, page)
        else:
            y = ruler(plot.y, self.extents[1], frame, "left", page)
        printed = risk_table(plot, x, frame, page)
        if self.has_remarks_above:
            remarks = self.remarks()
            corner = frame.right - remarks.box.width, top - remarks.box.height - page.font_size / 2
            printed += remarks.moved_to(*corner).labels
        layout = Layout(height, frame, x, y, color_bar, self.title, printed=printed)
        return replace(layout, brackets=set_brackets(plot, layout.place, frame, page))


def _in_corner(legend: Legend, frame: Box, corner: str, inset: float) -> Legend:
    left = frame.left + inset if "left" in corner else frame.right - legend.box.width - inset / 3
    top = frame.top + inset / 3 if "upper" in corner else frame.bottom - inset - legend.box.height
    return legend.moved_to(left, top)


def _is_clear(box: Box, layout: Layout, layers: list[Layer], pens: Pens) -> bool:
    """Whether a legend here would stand well apart from the data."""
    if not layout.frame.contains(box) or box.height > layout.frame.height * 0.62:
        return False
    taken = [*layout.additions, *([layout.legend.box] if layout.legend else [])]
    if any(box.padded(4).overlaps(other) for other in taken):
        return False
    if any(box.padded(12).holds(cuts.tips).any() for cuts in layout.cuts):
        return False
    for layer in layers:
        if isinstance(layer, Cells | PointLabels):
            return False
        points = layout.place(layer.points)
        if isinstance(layer, Markers | Bubbles):
            radius = pens.radii(layer.values).max() if isinstance(layer, Bubbles) else 2
            if box.padded(radius + 4).holds(points).any():
                return False
        elif box.padded(4).touches(as_path(points), filled=isinstance(layer, Areas)):
            return False
    return True
