"""When a chart of named categories reads better on its side."""

from figures.core.graphics.page import Page
from figures.core.graphics.text.typeset import typeset
from figures.core.kinds.chart.drawing.axes import MOST_LINES, height_for_names
from figures.core.kinds.chart.drawing.grid import Grid
from figures.core.kinds.chart.plot import Plot
from figures.core.kinds.chart.types import chart_type
from figures.core.spec.chart import Chart

TURNED = "The names on x are too long to stand side by side, so the chart lies on its side."
_LONGEST_SLANTED = 0.25
"""Of the page's width."""
_SHORT_NAME, _BESIDE_FRAME, _UNDER_FRAME = 8, 5, 4
"""In ems."""


def can_turn(plot: Plot, chart: Chart) -> bool:
    is_upright = plot.x.kind == "category" and plot.y.kind != "category" and plot.x.key == "x"
    return is_upright and not chart.layers and chart_type(chart.type).has_categories


def should_turn(plot: Plot, chart: Chart, page: Page) -> bool:
    """Short names may slant. Long ones would take the room of the data, and be hard to read."""
    if not can_turn(plot, chart) or plot.x.sequence:
        return False
    style, names = page.text(small=True), plot.x.categories
    longest = max(typeset(name, style).width for name in names)
    if longest <= max(page.width * _LONGEST_SLANTED, style.size * _SHORT_NAME):
        return False
    width = (page.width - page.font_size * _BESIDE_FRAME) / Grid(plot, page).columns
    slot = width / (len(names) + 0.2) - style.size * 0.6
    blocks = (typeset(name, style, slot) for name in names)
    if all(block.width <= slot and len(block.lines) <= MOST_LINES for block in blocks):
        return False
    room = (page.height or page.max_height) - page.font_size * _UNDER_FRAME
    return height_for_names(plot.x, page) * Grid(plot.on_its_side(), page).rows <= room
