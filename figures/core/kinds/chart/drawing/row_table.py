"""A forest plot's rows, set as a table: names, then the frame, then the estimates."""

from dataclasses import replace

import numpy as np

from figures.core.graphics.geometry import Box
from figures.core.graphics.page import Page
from figures.core.graphics.text.typeset import Block, Label, typeset
from figures.core.kinds.chart.drawing.axes import PlacedAxis
from figures.core.kinds.chart.drawing.scale import Scale
from figures.core.kinds.chart.plot import Frame, Plot
from figures.core.kinds.chart.printed import EstimateStyle, Row, RowTable

LEFT_OUT = (
    "There is no room to print the estimates beside their rows; a wider column would make it."
)
_NARROWEST_FRAME = 0.27
"""Of the page."""
_GAP, _INDENT, _AROUND_ROWS = 0.9, 0.8, 6
"""In ems."""
_WAYS_TO_FIT: tuple[tuple[int, EstimateStyle], ...] = (
    (2, "one line"),
    (2, "two lines"),
    (3, "one line"),
    (3, "two lines"),
    (0, "left out"),
)
"""The most lines that a name may take, and how the estimates are set; the best first."""


def fitted_to_page(plot: Plot, page: Page) -> Plot:
    """Share the width. Names wrap first, then the estimates, which are left out only at last."""
    if plot.table is None:
        return plot
    em, table = page.text(small=True).size, plot.table
    height = (page.height or page.max_height) - _AROUND_ROWS * page.font_size
    frame = max(page.width * _NARROWEST_FRAME, em * 6)
    for lines, estimates in _WAYS_TO_FIT:
        table = replace(table, estimates=estimates)
        room = page.width - frame - _width(_estimates(table, page)) - em * (2 * _GAP + 1)
        table = replace(table, name_width=min(room, page.width * 0.5) if lines else room)
        names = _names(table, page)
        is_tidy = max(len(block.lines) for _, block in names) <= lines
        fits = max(indent + block.width for indent, block in names) <= room
        if is_tidy and fits and _least_pitch(table, page) * len(names) <= height:
            break
    return plot.with_frames(lambda frame: replace(frame, table=table))


def height_for_rows(table: RowTable, page: Page) -> float:
    em = page.text(small=True).size
    return max(_least_pitch(table, page) + em * 0.25, em * 1.65) * len(table.rows) * page.stretch


def row_axis(frame: Frame, box: Box, page: Page) -> PlacedAxis:
    """In place of an axis and its ticks, every other row has a stripe."""
    table, bold = frame.table, page.text(small=True, bold=True)
    assert table
    em, count = bold.size, len(table.rows)
    scale = Scale(frame.y, count - 0.5, -0.5, list(map(float, range(count))), frame.y.categories)
    bare = PlacedAxis(scale, "left", box.bottom, box.top)
    places = bare.place(np.arange(count, dtype=float)).tolist()

    names = _names(table, page)
    title = typeset(frame.y.title.text, bold, table.name_width)
    widest = max(title.width, *(indent + block.width for indent, block in names))
    left, above = box.left - em * _GAP - widest, box.top - em * 0.35
    labels = [
        Label(block, "y-tick-label", left + indent, y, align="middle")
        for (indent, block), y in zip(names, places, strict=True)
    ]
    if frame.y.title.text:
        labels.append(Label(title, "y-label", left, above, align="bottom"))
    right = box.right
    if estimates := _estimates(table, page):
        right += em * _GAP + _width(estimates)
        heading, *blocks = estimates
        filled = [y for y, row in zip(places, table.rows, strict=True) if row.values]
        labels.append(Label(heading, "estimate-title", right, above, "end", "bottom"))
        labels += [
            Label(block, "estimate", right, y, "end", "middle")
            for block, y in zip(blocks, filled, strict=True)
        ]
    half = box.height / count / 2
    stripes = [Box(left - 1, y - half, right + 1, y + half) for y in places[::2]]
    return replace(bare, labels=labels, stripes=stripes, notes=[] if estimates else [LEFT_OUT])


def _names(table: RowTable, page: Page) -> list[tuple[float, Block]]:
    def set_name(row: Row) -> tuple[float, Block]:
        style = page.text(small=True, bold=row.style == "bold")
        indent = style.size * _INDENT * (row.style == "indented")
        return indent, typeset(row.name, style, table.name_width - indent)

    return [set_name(row) for row in table.rows]


def _estimates(table: RowTable, page: Page) -> list[Block]:
    """The heading, then one for each row that has values."""
    if table.estimates == "left out":
        return []
    blocks = [
        typeset(table.estimate(row), page.text(small=True, bold=row.style == "bold"))
        for row in table.rows
        if row.values
    ]
    heading = (
        table.heading.replace(" (", "\n(") if table.estimates == "two lines" else table.heading
    )
    return [typeset(heading, page.text(small=True, bold=True)), *blocks]


def _width(blocks: list[Block]) -> float:
    return max((block.width for block in blocks), default=0)


def _least_pitch(table: RowTable, page: Page) -> float:
    blocks = [*(block for _, block in _names(table, page)), *_estimates(table, page)[1:]]
    return max(block.height for block in blocks) + 1.5
