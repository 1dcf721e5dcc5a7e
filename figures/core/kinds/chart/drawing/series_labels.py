"""Each series' name at the end of its line, or on its cluster."""

from dataclasses import replace
from itertools import accumulate

import numpy as np

from figures.core.arrays import Floats
from figures.core.graphics.color import WHITE, Color
from figures.core.graphics.geometry import Box
from figures.core.graphics.page import Page
from figures.core.graphics.text.typeset import Block, Label, typeset
from figures.core.kinds.chart.drawing.placed import PlacedFrame
from figures.core.kinds.chart.drawing.point_labels import beside
from figures.core.kinds.chart.plot import Plot

AT_END, ON_CLUSTER = "line-label", "cluster-label"
_CELLS = 24
_READABLE = 4.6
_WAYS = ((0, 0), (0, -1), (0, 1), (1, 0), (-1, 0), (1, -1), (-1, -1), (1, 1), (-1, 1))


def series_labels(plot: Plot, frames: list[PlacedFrame], page: Page) -> dict[int, Label]:
    """By series, for the frames that are drawn in one place."""
    box = frames[0].box
    lines: dict[int, Floats] = {}
    clouds: dict[int, Floats] = {}
    for layer, places in (pair for each in frames for pair in each.marks.items()):
        seen = places[box.padded(0.01).holds(places)]
        if layer.keyed and layer.series is not None and len(seen):
            (lines if layer.role == "line" else clouds)[layer.series] = seen
    style = page.text(small=True)
    blocks = {at: typeset(plot.series[at], style, page.width * 0.3) for at in lines | clouds}
    clouds = {at: places for at, places in clouds.items() if at not in lines}
    return _at_ends(lines, blocks, box) | _on_clusters(clouds, blocks, box)


def in_color(label: Label, color: Color, page: Page) -> Label:
    """In its series' colour, with as much ink mixed in as it takes to be read."""
    paper = page.paper.over(WHITE)
    mixed = (page.ink.faded(share / 20).over(color.over(paper)) for share in range(21))
    color = next((each for each in mixed if each.contrast(paper) >= _READABLE), page.ink)
    return replace(label, block=replace(label.block, style=replace(label.block.style, color=color)))


def _at_ends(lines: dict[int, Floats], blocks: dict[int, Block], box: Box) -> dict[int, Label]:
    """In a column beyond the longest line, each as near the height of its own end as it can be."""
    if not lines:
        return {}
    # Of a staircase's two corners at its last x, the later.
    ends = {at: each[::-1][each[::-1, 0].argmax()] for at, each in lines.items()}
    order = sorted(ends, key=lambda at: ends[at][1])
    heights = np.array([blocks[at].height + 1 for at in order])
    stacked = np.array([0, *accumulate((heights[:-1] + heights[1:]) / 2)])
    wanted = np.array([ends[at][1] for at in order]) - stacked
    middles = (np.maximum.accumulate(wanted) + np.minimum.accumulate(wanted[::-1])[::-1]) / 2
    middles = np.minimum(middles, box.bottom - heights[-1] / 2 - stacked[-1]) + stacked
    left = max(end[0] for end in ends.values()) + 3.5
    return {
        at: Label(blocks[at], AT_END, float(left), float(y), "start", "middle")
        for at, y in zip(order, middles, strict=True)
    }


def _on_clusters(clouds: dict[int, Floats], blocks: dict[int, Block], box: Box) -> dict[int, Label]:
    """At each one's median, unless it is clearly more on its own elsewhere."""
    corner, size = np.array(box.edges[:2]), np.array([box.width, box.height])

    def cells(places: Floats) -> tuple[np.ndarray, ...]:
        return tuple(((places - corner) / size * _CELLS).astype(int).clip(0, _CELLS - 1).T)

    shares = {}
    for at, places in clouds.items():
        counts = np.zeros((_CELLS, _CELLS))
        np.add.at(counts, cells(places), 1 / len(places))
        windows = np.lib.stride_tricks.sliding_window_view(np.pad(counts, 1), (3, 3))
        shares[at] = windows.sum(axis=(2, 3)) + counts
    labels: dict[int, Label] = {}
    for at, places in clouds.items():
        others = np.max([0 * shares[at], *(x for key, x in shares.items() if key != at)], axis=0)
        lead, middle = shares[at] - others, np.median(places, axis=0)
        own = lead[cells(places)]
        if lead[cells(middle[None])][0] < own.max() * 0.6:
            middle = np.median(places[own == own.max()], axis=0)
        spots = [beside(blocks[at], ON_CLUSTER, middle[0], middle[1], way, 0) for way in _WAYS]
        labels[at] = min(
            spots,
            key=lambda spot: (
                sum(spot.box.padded(1.5).overlaps(other.box) for other in labels.values()),
                not box.contains(spot.box.padded(1)),
            ),
        )
    return labels
