"""Sets each bracket just clear of what it spans.

Brackets are placed on the page, not in the data, so an axis keeps its range and they may rise
into the margin.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from figures.core.arrays import Floats
from figures.core.graphics.geometry import Box
from figures.core.graphics.page import Page
from figures.core.graphics.text.typeset import Label, typeset
from figures.core.kinds.chart.layers import Areas, Layer, Lines, PointLabels, xy
from figures.core.kinds.chart.plot import Frame

Place = Callable[[Floats], Floats]


@dataclass(frozen=True)
class PlacedBracket:
    line: Floats | None
    label: Label

    @property
    def box(self) -> Box:
        if self.line is None:
            return self.label.box
        return Box.union([Box.around(self.line), self.label.box])


def place_brackets(
    frame: Frame, place: Place, marks: Mapping[Layer, Floats], box: Box, page: Page
) -> list[PlacedBracket]:
    """`marks` are all that they must clear, on the page."""
    if not frame.brackets:
        return []
    style, is_upright = page.text(small=True), frame.x.kind == "category"
    gap, leg = style.size * 0.6, style.size * 0.35

    def turned(points: Floats) -> Floats:
        """From the page to (along the categories, away from them), and back again."""
        return points * (1, -1) if is_upright else points[:, ::-1]

    room = Box.around(turned(box.corners))
    starts, ends = (turned(points) for points in _segments(marks))
    for points in (starts, ends):
        # What lies under the axis's range has an arrow, which the bracket has to clear.
        is_under = points[:, 1] < room.top - 0.01
        points[:, 1] = points[:, 1].clip(room.top, room.bottom) + is_under * page.font_size
    rules = [turned(points) for layer, points in marks.items() if layer.role == "reference"]
    levels = sorted(float(rule[0, 1]) for rule in rules if rule[0, 1] == rule[1, 1])

    ticks = np.arange(2.0)
    step = np.ptp(turned(place(xy(ticks, np.inf) if is_upright else xy(np.inf, ticks)))[:, 0])

    taken: list[tuple[float, float, float]] = []
    found = []
    for bracket in sorted(frame.brackets, key=lambda b: round(abs(b.end - b.start), 6)):
        places = np.array(sorted((bracket.start, bracket.end)))
        feet = xy(places, np.inf) if is_upright else xy(np.inf, places)
        first, last = turned(place(feet))[:, 0].tolist()
        # Asterisks are small for their size, and sit high in their line.
        are_stars = bracket.text.endswith("*") and not bracket.subject
        block = typeset(bracket.text, page.text() if are_stars else style, room.width * 0.9)
        half = block.width / 2
        middle = max((first + last) / 2, room.left + half + 1.5)
        low, high = min(first, middle - half) - 1.5, max(last, middle + half) + 1.5

        under = [top for left, right, top in taken if left < high and low < right]
        reach = step * bracket.reach
        span = min(low, first - reach), max(high, last + reach)
        is_joined = bracket.start != bracket.end
        level = max([_highest(starts, ends, *span, room.top) + gap, *under]) + leg * is_joined
        for rule in levels:
            if level - leg - 1 < rule < level + block.height + 2:
                level = rule + gap + leg
        taken.append((low, high, level + block.height + style.size * 0.4))
        line = turned(xy([first, first, last, last], level - np.array([leg, 0, 0, leg])))
        x, y = turned(xy(middle, level + 0.8 - are_stars * page.font_size * 0.4))[0].tolist()
        label = Label(block, "p-value", x, y, "middle", "bottom", 0 if is_upright else -90)
        found.append(PlacedBracket(line if is_joined else None, label))
    return found


def _segments(marks: Mapping[Layer, Floats]) -> tuple[Floats, Floats]:
    """Both ends of every stroke and edge. A marker is a stroke of no length."""
    starts, ends = [], []
    for layer, points in marks.items():
        if layer.role != "reference" and not isinstance(layer, PointLabels):
            is_joined = isinstance(layer, Lines | Areas)
            starts.append(points[:-1] if is_joined else points)
            ends.append(points[1:] if is_joined else points)
    first, last = np.concatenate(starts), np.concatenate(ends)
    drawn = ~np.isnan(first + last).any(axis=1)
    return first[drawn], last[drawn]


def _highest(starts: Floats, ends: Floats, low: float, high: float, floor: float) -> float:
    """How far the marks reach between two places along the categories."""
    along = np.column_stack([starts[:, 0], ends[:, 0]])
    within = (along.min(axis=1) <= high) & (along.max(axis=1) >= low)
    along, starts, change = along[within], starts[within], (ends - starts)[within]
    shares = np.tile([0.0, 1.0], (len(along), 1))
    slanted = change[:, 0] != 0
    shares[slanted] = (along.clip(low, high) - starts[:, :1])[slanted] / change[slanted, :1]
    return float((starts[:, 1:] + shares * change[:, 1:]).max(initial=floor))
