"""Places for the text inside the frame: each label takes the nearby spot that covers least."""

from dataclasses import replace
from typing import Literal

import numpy as np
from matplotlib.path import Path

from figures.charts.layers import Areas, Bubbles, Lines, Markers, PointLabels
from figures.charts.layout import Layout
from figures.charts.pens import Pens, as_path
from figures.charts.plot import Plot
from figures.charts.source import Rows
from figures.color import ink_for
from figures.geometry import Box, Floats
from figures.page import Page
from figures.text.typeset import Anchor, Block, Label, typeset

_ANCHORS: dict[int, Anchor] = {1: "start", 0: "middle", -1: "end"}
_ALIGNS: dict[int, Literal["top", "middle", "bottom"]] = {1: "top", 0: "middle", -1: "bottom"}
_AROUND = ((1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1))
_BEARINGS = [np.array([np.cos(turn), np.sin(turn)]) for turn in np.arange(16) * np.pi / 8]
_LEADERS = (0.8, 1.6, 2.6, 4, 6)
"""Their lengths, in ems."""
_LEADER_COST = 0.2
"""For each em; a covered point costs 2."""


def annotate(
    plot: Plot, layout: Layout, page: Page, pens: Pens
) -> tuple[list[Label], list[Floats]]:
    """The labels, and a line to each one that had to stand away from its point."""
    point_labels = [layer for layer in plot.layers if isinstance(layer, PointLabels)]
    if not (point_labels or plot.reference_labels):
        return [], []
    style, frame = page.text(small=True), layout.frame
    crowd = _Crowd(plot, layout, pens)
    for text, line in plot.reference_labels:
        span = Box.around(layout.place(line.points))
        if frame.padded(0.01).contains(span):
            crowd.add(_along(typeset(text, style, frame.width / 2), span))
    for layer in point_labels:
        for text, (x, y) in zip(layer.texts, layout.place(layer.points).tolist(), strict=True):
            if frame.contains(Box.at(x, y, 0)):
                crowd.add_at(typeset(text, style, frame.width / 2), layer.role, x, y)
    return crowd.labels, crowd.leaders


class _Crowd:
    def __init__(self, plot: Plot, layout: Layout, pens: Pens) -> None:
        self.labels: list[Label] = []
        self._frame = layout.frame
        self.leaders: list[Floats] = []
        self._taken = [*layout.additions, *([layout.legend.box] if layout.legend else [])]
        self._paths = [
            (as_path(layout.place(layer.points)), fill)
            for layer in plot.layers
            if isinstance(layer, Lines | Areas) and layer.role != "reference"
            for fill in [pens.area_colors(layer)[0] if isinstance(layer, Areas) else None]
        ]
        rules = [layer.points for layer in plot.layers if layer.role == "reference"]
        self._rules = [Box.around(layout.place(points)).padded(0.5) for points in rules]
        centers, radii = [np.empty((0, 2))], [np.empty(0)]
        for layer in plot.layers:
            if isinstance(layer, Bubbles):
                radii.append(pens.radii(layer.values))
            elif isinstance(layer, Markers):
                radii.append(np.full(len(layer.points), pens.marker_size(layer) * 0.6))
            else:
                continue
            centers.append(layout.place(layer.points))
        self._centers, self._radii = np.concatenate(centers), np.concatenate(radii)
        self._everyone = np.arange(len(self._radii))

    def add(self, candidates: list[Label]) -> None:
        self._take(min(candidates, key=lambda label: self._cost(label.box, self._everyone)))

    def add_at(self, block: Block, role: str, x: float, y: float) -> None:
        """Beside the point if there is room, or else at the end of the shortest clear leader."""
        point, em = np.array([x, y]), block.style.size
        distances = np.abs(self._centers - point).max(axis=1)
        gap = float(self._radii[distances.argmin()]) + 1
        near = np.flatnonzero(distances < gap + em * _LEADERS[-1] + block.width + block.height)
        beside = [_beside(block, role, x, y, way, gap) for way in _AROUND]
        options: list[tuple[float, Label, Floats | None]] = [
            (self._cost(label.box, near) + self._doubt(label.box, point, near), label, None)
            for label in beside
        ]
        for length in _LEADERS:
            if min(cost for cost, *_ in options) <= length * _LEADER_COST:
                break
            for way in _BEARINGS:
                leader = point + np.outer([gap - 1, gap + em * length], way)
                side = int(np.sign(round(way[0], 1))), round(way[1] * 0.6)
                label = _beside(block, role, *leader[1].tolist(), side, 0.8)
                cost = self._cost(label.box, near) + self._leader_cost(leader, near)
                options.append((cost + length * _LEADER_COST, label, leader))
        _, label, line = min(options, key=lambda option: option[0])
        self._take(label)
        if line is not None:
            self.leaders.append(line)

    def _take(self, label: Label) -> None:
        self.labels.append(self._legible(label))
        self._taken.append(label.box.padded(0.6))

    def _legible(self, label: Label) -> Label:
        """A label that has to lie on a bar takes the ink that reads on it."""
        middle, block = Box.at(*label.box.center, 0.05), label.block
        for path, fill in reversed(self._paths):
            if fill and fill.alpha == 1 and middle.touches(path, filled=True):
                style = replace(block.style, color=ink_for(fill))
                return replace(label, block=replace(block, style=style))
        return label

    def _cost(self, box: Box, near: Rows) -> float:
        if not self._frame.contains(box):
            return 1000 + 100 * sum(box.overlaps(other) for other in self._taken)
        covered = np.count_nonzero(self._gaps(box, near) < self._radii[near])
        covered += sum(box.touches(path, filled=bool(fill)) for path, fill in self._paths)
        rules = sum(box.overlaps(rule) for rule in self._rules)
        collisions = sum(box.overlaps(other) for other in self._taken)
        crossed = sum(_crosses(leader, box.padded(0.5)) for leader in self.leaders)
        return 100 * collisions + 5 * crossed + min(2 * int(covered), 90) + 0.6 * rules

    def _doubt(self, box: Box, point: Floats, near: Rows) -> float:
        """A label with no leader is misread if another point is about as close as its own."""
        gaps = self._gaps(box, near)
        own = gaps[np.abs(self._centers[near] - point).max(axis=1).argmin()]
        return 0.5 * (np.count_nonzero(gaps < own + 1) > 1)

    def _leader_cost(self, leader: Floats, near: Rows) -> float:
        start, along = leader[0], leader[1] - leader[0]
        offsets = self._centers[near] - start
        shares = (offsets @ along / (along @ along)).clip(0.15, 1)
        grazed = np.hypot(*(offsets - np.outer(shares, along)).T) < self._radii[near]
        through = sum(_crosses(leader, box) for box in self._taken)
        tangled = sum(_meet(leader, other) for other in self.leaders)
        return 5 * through + tangled + 0.15 * min(int(grazed.sum()), 6)

    def _gaps(self, box: Box, near: Rows) -> Floats:
        away = np.abs(self._centers[near] - box.center) - (box.width / 2, box.height / 2)
        gaps: Floats = away.max(axis=1)
        return gaps


def _crosses(line: Floats, box: Box) -> bool:
    return Box.around(line).padded(0.01).overlaps(box) and box.touches(Path(line), filled=False)


def _meet(first: Floats, second: Floats) -> bool:
    return bool(Path(first).intersects_path(Path(second), filled=False))


def _beside(block: Block, role: str, x: float, y: float, way: tuple[int, int], gap: float) -> Label:
    dx, dy = way
    gap *= 0.75 if dx and dy else 1
    return Label(block, role, x + dx * gap, y + dy * gap, _ANCHORS[dx], _ALIGNS[dy])


def _along(block: Block, line: Box) -> list[Label]:
    """Either side of either end of a rule."""
    if line.width > line.height:
        ends = [(line.right, line.top, -1, side) for side in (-1, 1)]
        ends += [(line.left + 2, line.top, 1, side) for side in (-1, 1)]
    else:
        ends = [(line.left, line.top, side, 1) for side in (1, -1)]
        ends += [(line.left, line.bottom, side, -1) for side in (1, -1)]
    return [_beside(block, "reference-label", x, y, (dx, dy), 2.5) for x, y, dx, dy in ends]
