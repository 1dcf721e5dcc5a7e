"""Where marks leave the frame. Drawing puts a sign at each such place, and the gate looks for it.

Whether a value lies beyond an axis is decided in the data, so that rounding cannot change it.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from figures.core.arrays import Floats, Mask
from figures.core.graphics.geometry import Box
from figures.core.kinds.chart.layers import GUIDES, Areas, Bubbles, Layer, Lines, Markers, Squares
from figures.core.kinds.chart.plot import Axis, Frame

Place = Callable[[Floats], Floats]
Sign = Literal["head", "arrow", "break"]
"""An arrowhead ends a line, an arrow stands for what is out of view, and a break crosses a bar."""

SPREADS = frozenset({"error-bar", "band"})
SPACING = 3.0
"""In points. Arrows of one layer that would stand closer together are drawn as one."""
# Each lies on or within another mark, whose sign serves for both.
_UNMARKED = GUIDES | {"censor", "median", "outline", "no-data"}


@dataclass(frozen=True, eq=False)
class Cuts:
    layer: Layer
    sign: Sign
    tips: Floats
    """On the frame's edge."""
    ways: Floats
    """Outwards. For a break, as long as half its bar is wide; otherwise of length 1."""


def shows_zero(axis: Axis) -> bool:
    """Whether a log axis has a tick for zero, which needs its low end to be free."""
    return axis.bounds[0] == -np.inf and not axis.from_zero


def sides(axis: Axis, values: Floats) -> Floats:
    """-1 for each value below the axis, 1 for one above it, and otherwise 0."""
    low, high = axis.bounds
    # Shares that add up to 100.00000000000001 are not cut by an axis that ends at 100.
    below = (values < low - abs(low) * 1e-12) | (values == -np.inf)
    above = (values > high + abs(high) * 1e-12) | (values == np.inf)
    if axis.kind == "log" and not shows_zero(axis):
        below |= values == 0
    signs: Floats = above.astype(float) - below
    return signs


def sides_of(frame: Frame, points: Floats) -> Floats:
    return np.column_stack([sides(frame.x, points[:, 0]), sides(frame.y, points[:, 1])])


def bar_corners(layer: Layer) -> tuple[Floats, Floats]:
    """A corner of each bar's base, and the opposite one of its end."""
    return layer.points[0::5], layer.points[2::5]


def piece_numbers(points: Floats) -> Floats:
    """Which stroke or polygon each row belongs to."""
    return np.isnan(points).any(axis=1).cumsum().astype(float)


def off_the_line(frame: Frame, layer: Layer, among: Mask) -> Mask:
    """Those of these markers that are not also corners of their series' line."""
    lines = [x.points for x in frame.layers if x.role == "line" and x.series == layer.series]
    found = among.copy()
    if lines and among.any():
        as_one = np.array([1, 1j])
        found[among] = ~np.isin(layer.points[among] @ as_one, np.concatenate(lines) @ as_one)
    return found


def cuts_of(frame: Frame, place: Place, box: Box) -> list[Cuts]:
    found: list[Cuts] = []
    is_open = all(axis.range == (None, None) and axis.kind != "log" for axis in (frame.x, frame.y))
    for layer in (x for x in frame.layers if x.role in SPREADS or not is_open):
        if layer.role in _UNMARKED or not (beyond := sides_of(frame, layer.points)).any():
            continue
        edges = _Edges(layer, beyond, place, box)
        if layer.role == "bar":
            found += edges.of_bars(0 if frame.x.from_zero else 1)
        elif isinstance(layer, Markers | Bubbles | Squares):
            rows = off_the_line(frame, layer, np.asarray(beyond.any(axis=1)))
            found.append(edges.arrows(edges.places[rows], edges.outwards[rows]))
        elif isinstance(layer, Lines):
            found += edges.of_lines()
        elif isinstance(layer, Areas):
            found += edges.of_areas()
    return [_spaced(cuts) for cuts in found if len(cuts.tips)]


class _Edges:
    def __init__(self, layer: Layer, beyond: Floats, place: Place, box: Box) -> None:
        self.layer = layer
        self.low, self.high = np.array(box.edges[:2]), np.array(box.edges[2:])
        least, most = place(np.array([(-np.inf, -np.inf), (np.inf, np.inf)]))
        self.outwards = beyond * np.sign(most - least)
        """As `beyond`, but on the page."""
        places = place(layer.points)
        self.places = np.select(
            [self.outwards < 0, self.outwards > 0],
            [np.minimum(places, self.low - 0.1), np.maximum(places, self.high + 0.1)],
            places.clip(self.low, self.high),
        )

    def arrows(self, places: Floats, ways: Floats) -> Cuts:
        return Cuts(self.layer, "arrow", places.clip(self.low, self.high), _unit(ways))

    def of_lines(self) -> Iterator[Cuts]:
        """A head wherever a line crosses the edge, and an arrow for one that never comes in."""
        is_out, lifted = self.outwards.any(axis=1), np.isnan(self.places).any(axis=1)
        rows = np.flatnonzero((is_out[:-1] | is_out[1:]) & ~lifted[:-1] & ~lifted[1:])
        start, along = self.places[rows], self.places[rows + 1] - self.places[rows]
        steps = np.where(along == 0, 1e-12, along)
        first, last = (self.low - 1e-6 - start) / steps, (self.high + 1e-6 - start) / steps
        enters = np.minimum(first, last).max(axis=1).clip(min=0)
        leaves = np.maximum(first, last).min(axis=1).clip(max=1)
        crosses = enters <= leaves
        for share, end, way in ((enters, rows, -along), (leaves, rows + 1, along)):
            cut = crosses & is_out[end]
            tips = start[cut] + share[cut, None] * along[cut]
            yield Cuts(self.layer, "head", tips, _unit(way[cut]))
        if self.layer.role == "line":
            pieces = piece_numbers(self.places)
            seen = np.concatenate([pieces[rows[crosses]], pieces[~is_out & ~lifted]])
            unseen = np.flatnonzero(~lifted & ~np.isin(pieces, seen))
            firsts = unseen[np.unique(pieces[unseen], return_index=True)[1]]
            yield self.arrows(self.places[firsts], self.outwards[firsts])

    def of_areas(self) -> Iterator[Cuts]:
        """An arrow in the middle of each part that lies beyond an edge."""
        is_band = self.layer.role == "band"
        # A band runs along x with its line, whose own head shows where the two leave.
        for dimension in (1,) if is_band else (0, 1):
            ways = self.outwards * np.eye(2)[dimension]
            ways[is_band & (self.outwards[:, 0] != 0)] = 0
            parts = piece_numbers(self.places)
            if is_band:
                parts += (np.diff(ways[:, dimension], prepend=0) != 0).cumsum()
            for side in (-1, 1):
                rows = np.flatnonzero(ways[:, dimension] == side)
                if len(rows):
                    starts = np.unique(parts[rows], return_index=True)[1]
                    ends = [f.reduceat(self.places[rows], starts) for f in (np.minimum, np.maximum)]
                    yield self.arrows((ends[0] + ends[1]) / 2, ways[rows[starts]])

    def of_bars(self, up: int) -> Iterator[Cuts]:
        """`up` is the dimension in which they grow."""
        across = 1 - up
        # On a log axis a bar starts at the axis's end, which cuts nothing off.
        ways = np.where(np.isinf(self.layer.points), 0, self.outwards)
        base, end = ways[0::5], ways[2::5]
        corners = np.stack([self.places[0::5], self.places[2::5]]).clip(self.low, self.high)
        middles, halves = corners.mean(axis=0), np.ptp(corners[:, :, across], axis=0) / 2
        is_hidden = (base[:, up] == end[:, up]) & (end[:, up] != 0) & (halves > 0)
        yield self.arrows(middles[is_hidden], end[is_hidden] * np.eye(2)[up])
        for way, corner in ((base, corners[0]), (end, corners[1])):
            cut = (way[:, up] != 0) & ~is_hidden & (halves > 0)
            tips = np.where(np.eye(2)[up], corner, middles)[cut]
            yield Cuts(self.layer, "break", tips, way[cut] * np.eye(2)[up] * halves[cut, None])
        for side in (-1, 1):
            bins = np.flatnonzero((base[:, across] == side) | (end[:, across] == side))
            if len(bins):
                tip = middles[bins[np.ptp(corners[:, bins, up], axis=0).argmax()]].copy()
                tip[across] = side * np.inf
                yield self.arrows(tip[None], np.eye(2)[across][None] * side)


def _unit(ways: Floats) -> Floats:
    lengths: Floats = np.linalg.norm(ways, axis=1, keepdims=True)
    return ways / lengths


def _spaced(cuts: Cuts) -> Cuts:
    squares = (cuts.tips / (0.5 if cuts.sign == "break" else SPACING)).round() @ np.array([1, 1j])
    kept = np.sort(np.unique(squares, return_index=True)[1])
    return Cuts(cuts.layer, cuts.sign, cuts.tips[kept], cuts.ways[kept])
