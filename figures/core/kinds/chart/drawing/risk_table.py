"""The numbers at risk, under each tick of a survival plot's time axis."""

import numpy as np

from figures.core.arrays import Floats
from figures.core.graphics.geometry import Box
from figures.core.graphics.page import Page
from figures.core.graphics.text.typeset import Label, typeset
from figures.core.kinds.chart.drawing.axes import PlacedAxis
from figures.core.kinds.chart.layers import xy
from figures.core.kinds.chart.plot import Frame, Plot
from figures.core.stats.survival import at_risk

HEADING = "Number at risk"
_WIDEST_BESIDE = 0.24
"""Of the page. A longer name goes above its numbers, so that the curves keep their width."""
_KEY = 1.4
"""In ems: the room before each name for a stroke of its curve's colour."""


def has_long_names(plot: Plot, page: Page) -> bool:
    """Then each has a line of its own in the table, which serves as the legend."""
    names = plot.series if plot.follow_up else []
    style, most = page.text(small=True), page.width * _WIDEST_BESIDE
    return any(typeset(name, style, page.width).width > most for name in names)


def risk_table(plot: Plot, frame: Frame, axis: PlacedAxis, box: Box, page: Page) -> list[Label]:
    style, ticks = page.text(small=True), np.array(axis.scale.ticks, dtype=float)
    em, places = style.size, axis.place(ticks).tolist()
    rows = [
        [typeset(f"{count:,.0f}", style) for count in at_risk(times, ticks)]
        for times in frame.follow_up
    ]
    key = em * _KEY * (len(plot.series) > 1)
    names = [typeset(plot.series[series], style, box.width - key) for series in frame.series]
    widest = max(name.width for name in names)
    is_beside = widest > 0 and not has_long_names(plot, page)
    first = min(box.left, min(places) - max(block.width for row in rows for block in row) / 2)
    left = first - (key + widest + em * 1.2) * is_beside

    top = max(label.box.bottom for label in axis.labels) + em * 0.5
    labels = [Label(typeset(HEADING, page.text(small=True, bold=True)), "risk-title", left, top)]
    top += em * 1.35
    for name, counts in zip(names, rows, strict=True):
        if name.width:
            labels.append(Label(name, "risk-name", left + key, top))
            top += 0 if is_beside else name.height + em * 0.2
        labels += [
            Label(count, "risk-count", x, top, "middle")
            for count, x in zip(counts, places, strict=True)
        ]
        top += max(name.height * is_beside, em) + em * (0.25 if is_beside else 0.45)
    return labels


def risk_keys(labels: list[Label]) -> list[Floats]:
    """A stroke before each name."""
    names = [label for label in labels if label.role == "risk-name"]
    return [
        xy(name.x - em * np.array([_KEY, 0.4]), name.y + name.block.baselines[0] - em * 0.35)
        for name in names
        for em in [name.block.style.size]
    ]
