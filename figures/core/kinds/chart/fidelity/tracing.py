"""Compares one layer of the data with the marks that stand for it in the picture."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from figures.core.arrays import Floats, Mask
from figures.core.graphics.axes.numerals import read_numeral
from figures.core.graphics.geometry import Box, pieces
from figures.core.graphics.text import markup
from figures.core.kinds.chart.drawing.artists import SMALLEST_BUBBLE, SMALLEST_SQUARE
from figures.core.kinds.chart.fidelity.readback import TOLERANCE, ReadAxis
from figures.core.kinds.chart.layers import Bubbles, Cells, Layer, Markers, PointLabels, Squares, xy
from figures.core.qa.check import Unreadable
from figures.core.scene.model import Element, Raster, Scene, Shape, Text

COLOR_TOLERANCE = 4 / 255


class Untrue(Unreadable):
    """The picture says something other than the table."""


@dataclass(frozen=True)
class Tracer:
    scene: Scene
    axes: dict[str, ReadAxis]
    marker_reach: float
    """The furthest that a marker's ink lies from its centre."""

    @property
    def frame(self) -> Box:
        (left, right), (top, bottom) = self.axes["x"].ends, self.axes["y"].ends
        return Box(left, top, right, bottom)

    def place(self, points: Floats) -> Floats:
        return xy(self.axes["x"].place(points[:, 0]), self.axes["y"].place(points[:, 1]))

    def trace(self, layer: Layer, drawn: list[Element], name: str) -> None:
        """Raise Untrue unless `drawn` shows the layer, all of it and nothing else."""
        expected = self.place(layer.points[~np.isnan(layer.points).any(axis=1)])
        shapes = [element for element in drawn if isinstance(element, Shape)]
        rasters = [element for element in drawn if isinstance(element, Raster)]
        if isinstance(layer, PointLabels):
            self._labels(layer, expected)
        elif not drawn:
            raise Untrue(f"The {name} are not drawn.", [Box.around(expected)])
        elif isinstance(layer, Cells):
            self._cells(layer, shapes, rasters)
        elif isinstance(layer, Markers) and len(rasters) == len(drawn) == 1:
            self._pixels(expected, rasters[0], name)
        elif len(shapes) < len(drawn):
            raise Untrue(f"The {name} include what is not a shape.", [drawn[0].box])
        elif isinstance(layer, Markers | Bubbles | Squares):
            self._same(expected, np.concatenate([shape.centers for shape in shapes]), name)
            if isinstance(layer, Bubbles):
                self._sizes(layer, shapes, name)
            if isinstance(layer, Squares) and layer.weights is not None:
                self._weights(layer.weights, shapes, name)
        else:
            found = np.concatenate([shape.vertices for shape in shapes])
            if len(found) < len(expected) and len(expected) > 10 * self.frame.width:
                self._same_envelope(expected, found, name)
            else:
                self._same(expected, found, name)

    def _same(self, expected: Floats, found: Floats, name: str) -> None:
        if len(found) != len(expected):
            raise Untrue(
                f"The {name} have {len(found):,} points where the table gives {len(expected):,}.",
                [Box.around(found)],
            )
        # The ticks' own rounding grows with the distance from them.
        slack = TOLERANCE + np.abs(expected - self.frame.center) * 1e-4
        wrong = np.flatnonzero(~(np.abs(found - expected) <= slack).all(axis=1))
        if len(wrong):
            raise Untrue(
                f"One of the {name} reads {self._read(found[wrong[0]])} where the table gives "
                f"{self._read(expected[wrong[0]])}; {len(wrong):,} of {len(found):,} differ.",
                _spots(found[wrong]),
            )

    def _same_envelope(self, expected: Floats, found: Floats, name: str) -> None:
        """A thinned line must reach as high and as low as the data in every point of its width."""
        for points, other in ((expected, found), (found, expected)):
            points = points[self.frame.holds(xy(points[:, 0], self.frame.top))]
            count = int(self.frame.width) + 5
            columns = [
                (p[:, 0] - self.frame.left + 2).clip(0, count - 1).astype(int)
                for p in (points, other)
            ]
            for sign in (1, -1):
                reach = np.full(count + 2, -np.inf)
                np.maximum.at(reach, columns[1] + 1, other[:, 1] * sign)
                nearby = np.maximum.reduce([reach[:-2], reach[1:-1], reach[2:]])
                beyond = points[:, 1] * sign > nearby[columns[0]] + TOLERANCE
                if beyond.any():
                    where = self._read(points[beyond][0])
                    raise Untrue(f"The {name} leave the data near {where}.", _spots(points[beyond]))

    def _pixels(self, expected: Floats, raster: Raster, name: str) -> None:
        """Every point must lie on ink, and all ink near a point."""
        ink = raster.pixels[:, :, 3] > 0
        visible = expected[self.frame.holds(expected)]
        bare = ~(raster.area.holds(visible) & _spread(ink, 1)[raster.pixel_at(visible)])
        if bare.any():
            raise Untrue(f"{int(bare.sum()):,} of the {name} are not drawn.", _spots(visible[bare]))
        near = expected[raster.area.padded(self.marker_reach).holds(expected)]
        centers = np.zeros_like(ink)
        centers[raster.pixel_at(near)] = True
        stray = ink & ~_spread(centers, int(self.marker_reach * raster.pixels_per_point[0]) + 2)
        if stray.any():
            spots = np.argwhere(stray)[:, ::-1] / raster.pixels_per_point + raster.area.edges[:2]
            raise Untrue(f"The {name} have ink where the table has no row.", [Box.around(spots)])

    def _sizes(self, layer: Bubbles, shapes: list[Shape], name: str) -> None:
        keys = self.scene.find(Shape, "key-size")
        if not keys:
            return  # the `legend` check reports it
        key = max(keys, key=lambda shape: shape.box.width)
        label = label_beside(key, self.scene.find(Text, "legend-label"))
        value = read_numeral(label.with_powers) if label else None
        if not value:
            raise Untrue("The key to the markers' sizes states no number.", [key.box])
        expected = np.maximum(key.box.width * np.sqrt(layer.values / value), 2 * SMALLEST_BUBBLE)
        wrong = np.abs([shape.box.width for shape in shapes] - expected) > TOLERANCE
        if wrong.any():
            boxes = [shapes[index].box for index in np.flatnonzero(wrong)]
            raise Untrue(f"{len(boxes)} of the {name} are not the size that the key gives.", boxes)

    def _weights(self, weights: Floats, shapes: list[Shape], name: str) -> None:
        boxes = [Box.around(piece) for shape in shapes for piece in pieces(shape.path)]
        sides = np.array([box.width for box in boxes])
        expected = np.maximum(sides.max() * np.sqrt(weights / weights.max()), SMALLEST_SQUARE)
        if wrong := [boxes[i] for i in np.flatnonzero(np.abs(sides - expected) > TOLERANCE)]:
            raise Untrue(f"{len(wrong)} of the {name} are not the size of their weight.", wrong)

    def _labels(self, layer: PointLabels, expected: Floats) -> None:
        drawn, leaders = self.scene.find(Text, layer.role), self.scene.find(Shape, "leader")
        for text, point in zip(layer.texts, expected, strict=True):
            words = markup.squeezed(markup.plain(text))
            if not (words and self.frame.padded(-TOLERANCE).holds(point[None])[0]):
                continue
            reach = Box.at(point[0], point[1], self.marker_reach * 8)
            tips = [
                Box.at(leader.vertices[-1, 0], leader.vertices[-1, 1], 2.5)
                for leader in leaders
                if reach.holds(leader.vertices[:1])[0] and _points_at(leader, point)
            ]
            fitting = [
                text
                for text in drawn
                if any(map(text.box.overlaps, [reach, *tips]))
                and markup.squeezed(text.words) == words
            ]
            if not fitting:
                raise Untrue(f"The label “{markup.plain(text)}” is not at its point.", [reach])
            drawn.remove(fitting[0])

    def _cells(self, layer: Cells, shapes: list[Shape], rasters: list[Raster]) -> None:
        bars = [shape.gradient for shape in self.scene.find(Shape, "color-bar") if shape.gradient]
        if not bars:
            raise Untrue("There is no colour bar to read the cells by.", [self.frame])
        bar, values = bars[0], layer.values.ravel()
        rows, columns = np.indices(layer.values.shape).reshape(2, -1)
        centers = self.place(xy(columns, rows))
        along = (self.axes["value"].place(values) - bar.start[1]) / (bar.end[1] - bar.start[1])
        found = np.zeros((len(values), 4), dtype=np.float32)
        for raster in rasters:
            found = (raster.pixels[raster.pixel_at(centers)] / 255).astype(np.float32)
        for shape in shapes:
            found[self._cell_at(shape.centers, layer)] = shape.fill or 0

        known = ~np.isnan(values)
        wrong = known != (found[:, 3] > 0.99)
        for band, stops in enumerate(np.array(bar.colors).T[:3]):
            # A steep or stepped colour map changes a lot within one of its 256 levels.
            slack = COLOR_TOLERANCE + np.abs(np.diff(stops) / np.diff(bar.offsets)).max() / 500
            wrong |= known & (np.abs(np.interp(along, bar.offsets, stops) - found[:, band]) > slack)
        if wrong.any():
            raise Untrue(
                f"{int(wrong.sum()):,} cells lack the colour that the bar gives their value, "
                f"such as {self._read(centers[wrong][0])}.",
                _spots(centers[wrong]),
            )

    def _cell_at(self, centers: Floats, layer: Cells) -> NDArray[np.intp]:
        origin, diagonal = self.place(np.array([(0.0, 0.0), (1.0, 1.0)]))
        places = (centers - origin) / (diagonal - origin)
        cells = places.round()
        inside = (cells >= 0) & (cells < layer.values.shape[::-1]) & (np.abs(places - cells) < 0.1)
        if not inside.all():
            raise Untrue("Some cells lie off the grid.", _spots(centers[~inside.all(axis=1)]))
        return np.asarray(cells[:, 1] * layer.values.shape[1] + cells[:, 0], dtype=np.intp)

    def _read(self, place: Floats) -> str:
        return f"({self.axes['x'].describe(place[0])}, {self.axes['y'].describe(place[1])})"


def label_beside(key: Element, labels: list[Text]) -> Text | None:
    """The nearest text to the right of a legend key and level with it."""
    x, y = key.box.center
    level = [t for t in labels if t.box.left > x and t.box.top - 1 <= y <= t.box.bottom + 1]
    return min(level, key=lambda text: text.box.left, default=None)


def _points_at(leader: Shape, point: Floats) -> bool:
    (dx, dy), (px, py) = leader.vertices[-1] - leader.vertices[0], point - leader.vertices[0]
    return bool(abs(dx * py - dy * px) <= np.hypot(dx, dy) * 0.5)


def _spread(mask: Mask, pixels: int) -> Mask:
    """True wherever `mask` is true within so many pixels."""
    for axis in (0, 1):
        padded = np.pad(mask, [(pixels, pixels) if a == axis else (0, 0) for a in (0, 1)])
        windows = np.lib.stride_tricks.sliding_window_view(padded, 2 * pixels + 1, axis=axis)
        mask = np.logical_or.reduce([windows[..., shift] for shift in range(2 * pixels + 1)])
    return mask


def _spots(points: Floats) -> list[Box]:
    return [Box.at(x, y, 3) for x, y in points[:20].tolist()]
