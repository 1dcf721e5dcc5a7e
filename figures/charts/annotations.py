"""Places for the text inside the frame: each label takes the nearby spot that covers least."""

from dataclasses import replace
from typing import Literal

import numpy as np

from figures.charts.layers import Areas, Bubbles, Lines, Markers, PointLabels
from figures.charts.layout import Layout
from figures.charts.pens import Pens, as_path
from figures.charts.plot import Plot
from figures.color import ink_for
from figures.geometry import Box
from figures.page import Page
from figures.text.typeset import Anchor, Block, Label, typeset

_ANCHORS: dict[int, Anchor] = {1: "start", 0: "middle", -1: "end"}
_ALIGNS: dict[int, Literal["top", "middle", "bottom"]] = {1: "top", 0: "middle", -1: "bottom"}
_AROUND = ((1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1))


def annotate(plot: Plot, layout: Layout, page: Page, pens: Pens) -> list[Label]:
    point_labels = [layer for layer in plot.layers if isinstance(layer, PointLabels)]
    if not (point_labels or plot.reference_labels):
        return []
    style, frame = page.text(small=True), layout.frame
    crowd = _Crowd(plot, layout, pens)
    for text, line in plot.reference_labels:
        span = Box.around(layout.place(line.points))
        if frame.padded(0.01).contains(span):
            crowd.add(_along(typeset(text, style, frame.width / 2), span))
    for layer in point_labels:
        for text, (x, y) in zip(layer.texts, layout.place(layer.points).tolist(), strict=True):
            if frame.contains(Box.at(x, y, 0)):
                block, gap = typeset(text, style, frame.width / 2), crowd.radius_at(x, y) + 1
                crowd.add([_beside(block, layer.role, x, y, way, gap) for way in _AROUND])
    return crowd.labels


class _Crowd:
    def __init__(self, plot: Plot, layout: Layout, pens: Pens) -> None:
        self.labels: list[Label] = []
        self._frame = layout.frame
        self._taken = [layout.legend.box] if layout.legend else []
        self._paths = [
            (as_path(layout.place(layer.points)), fill)
            for layer in plot.layers
            if isinstance(layer, Lines | Areas)
            for fill in [pens.area_colors(layer)[0] if isinstance(layer, Areas) else None]
        ]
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

    def radius_at(self, x: float, y: float) -> float:
        return float(self._radii[np.abs(self._centers - (x, y)).sum(axis=1).argmin()])

    def add(self, candidates: list[Label]) -> None:
        best = min(candidates, key=lambda label: self._cost(label.box))
        self.labels.append(self._legible(best))
        self._taken.append(best.box.padded(0.6))

    def _legible(self, label: Label) -> Label:
        """A label that has to lie on a bar takes the ink that reads on it."""
        middle, block = Box.at(*label.box.center, 0.05), label.block
        for path, fill in reversed(self._paths):
            if fill and fill.alpha == 1 and middle.touches(path, filled=True):
                style = replace(block.style, color=ink_for(fill))
                return replace(label, block=replace(block, style=style))
        return label

    def _cost(self, box: Box) -> float:
        away = np.abs(self._centers - box.center) - (box.width / 2, box.height / 2)
        covered = np.count_nonzero(away.max(axis=1) < self._radii)
        covered += sum(box.touches(path, filled=bool(fill)) for path, fill in self._paths)
        collisions = sum(box.overlaps(other) for other in self._taken)
        return 1000 * (not self._frame.contains(box)) + 100 * collisions + min(int(covered), 99)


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
