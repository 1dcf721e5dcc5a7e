"""Meridians and parallels at round degrees, labelled where they leave the map."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, islice

import numpy as np
import shapely

from figures.core.arrays import Floats
from figures.core.graphics.geometry import Box
from figures.core.graphics.text.typeset import Label, typeset
from figures.core.kinds.map.degrees import write_latitude, write_longitude
from figures.core.kinds.map.free_space import Room
from figures.core.kinds.map.sphere import Geometry, lattice
from figures.core.kinds.map.theme import Theme
from figures.core.kinds.map.view import View

_STEPS = [
    *(float(f"{digit}e{power}") for power in range(-6, 1) for digit in (1, 2, 5)),
    *(10, 15, 20, 30, 60),
]


@dataclass(frozen=True)
class Line:
    is_meridian: bool
    rank: int
    """How many steps it is from 0°."""
    text: str
    shape: Geometry


def step_for(degrees: float, count: float) -> float:
    """The finest round step that crosses these degrees with at most `count` lines."""
    return next((step for step in _STEPS if degrees / step <= count), _STEPS[-1])


def graticule(view: View, theme: Theme) -> list[Line]:
    west, south, east, north = _in_view(view)
    spacing = theme.small.size * 6
    lon_step = step_for(
        _across_the_middle(view) or east - west, np.clip(view.frame.width / spacing, 4.5, 8)
    )
    lat_step = step_for(north - south, np.clip(view.frame.height / spacing * 1.2, 4.2, 6))
    reach, is_round = view.reach, view.projection.rim is not None
    if is_round:
        lon_step, lat_step = 30, step_for(north - south, 4)
    elif east - west > 300:
        lat_step = min(lat_step, 30)

    found, along = [], np.linspace(0, 1, 41)
    for rank in _ranks(reach.west, reach.east, lon_step):
        lon = rank * lon_step
        if lon - reach.west < 360 and (is_round or abs(lon - view.projection.lon) < 180):
            points = np.column_stack([np.full(41, lon), reach.south + along * reach.height])
            found.append((True, rank, write_longitude(lon, _decimals(lon_step)), points))
    for rank in _ranks(reach.south, reach.north, lat_step):
        lat = rank * lat_step
        if abs(lat) < 90 and lat != view.projection.rim:
            points = np.column_stack([reach.west + along * reach.width, np.full(41, lat)])
            found.append((False, rank, write_latitude(lat, _decimals(lat_step)), points))
    shapes = view.shapes(np.array([shapely.LineString(each[3]) for each in found], dtype=object))
    return [
        Line(*each[:3], shapely.line_merge(shape))
        for each, shape in zip(found, shapes, strict=True)
        if shape.length > 1
    ]


def label_lines(
    lines: list[Line], view: View, allowed: Box, room: Room, theme: Theme
) -> list[Label]:
    """At the left and the bottom; a kind of line that does not get there is labelled inside."""
    labels: list[Label] = []
    for is_meridian in (False, True):
        kin = [line for line in lines if line.is_meridian == is_meridian]
        outside = [
            (line.rank, label)
            for line in kin
            for label in islice(_at_the_edge(line, view, theme), 1)
            if allowed.contains(label.box)
        ]
        kept = _spaced(outside, labels, theme.gap)
        if len(kept) < min(2, len(kin)):
            kept = _spaced(_inside(kin, view, room, theme), labels, theme.gap / 4) or kept
        labels += kept
    return labels


def _in_view(view: View) -> tuple[float, float, float, float]:
    places = view.unplace(lattice(*view.frame.edges, 21))
    if view.reach.width == 360 and not view.is_filled and view.projection.lat in {0, 90, -90}:
        return view.reach.west, view.reach.south, view.reach.east, view.reach.north
    return (*np.nanmin(places, axis=0).tolist(), *np.nanmax(places, axis=0).tolist())


def _across_the_middle(view: View) -> float:
    """Degrees of longitude, or 0. The edge that is nearer a pole crosses many more."""
    frame = view.frame
    row = np.column_stack([np.linspace(frame.left, frame.right, 9), np.full(9, frame.center[1])])
    return float(np.nan_to_num(np.ptp(view.unplace(row)[:, 0]))) if view.is_filled else 0


def _decimals(step: float) -> int:
    return max(0, -math.floor(math.log10(step)))


def _ranks(low: float, high: float, step: float) -> range:
    return range(math.ceil(low / step), math.floor(high / step) + 1)


def _at_the_edge(line: Line, view: View, theme: Theme) -> Iterator[Label]:
    border, block = view.outline.boundary, typeset(line.text, theme.small)
    for end in shapely.get_parts(line.shape.boundary):
        if border.distance(end) > 0.3:
            continue
        point = shapely.get_coordinates(end)[0]
        normal = _outward(border, end, view)
        if view.projection.rim is not None:
            way = normal
        elif normal[1] > 0.6 if line.is_meridian else normal[0] < -0.3:
            way = np.array((0, 1) if line.is_meridian else (-1, 0))
        else:
            continue
        clear = theme.gap * 0.7 + np.abs(normal) @ (block.width / 2, block.height / 2)
        x, y = (point + way * clear / (normal @ way)).tolist()
        yield Label(block, "graticule-label", x, y, "middle", "middle")


def _outward(border: Geometry, point: Geometry, view: View) -> Floats:
    at = border.project(point)
    nearby = [border.interpolate((at + step) % border.length) for step in (-0.7, 0.7)]
    (x, y), here = np.diff(shapely.get_coordinates(nearby), axis=0)[0], (point.x, point.y)
    normal: Floats = np.array((y, -x)) / math.hypot(x, y)
    return -normal if shapely.contains_xy(view.outline, *(here + normal)) else normal


def _inside(lines: list[Line], view: View, room: Room, theme: Theme) -> list[tuple[int, Label]]:
    """At the same share of each line's length, so that the labels stand in a row."""

    def at(share: float) -> list[tuple[int, Label]]:
        points = [line.shape.interpolate(share, normalized=True) for line in lines]
        blocks = [typeset(line.text, theme.small) for line in lines]
        labels = [
            Label(block, "graticule-label", point.x, point.y, "middle", "middle")
            for block, point in zip(blocks, points, strict=True)
        ]
        pairs = zip(lines, labels, strict=True)
        return [(line.rank, label) for line, label in pairs if room.is_free(label.box)]

    rows = [at((0.5 + turn * 5 / 12 + 1 / 24) % 1) for turn in range(12)]
    return max(rows, key=lambda row: len(_spaced(row, [], theme.gap / 4)))


def _spaced(ranked: list[tuple[int, Label]], others: list[Label], gap: float) -> list[Label]:
    """Every label if there is room, or else those of every second or third line."""
    clear = [
        (rank, label)
        for rank, label in ranked
        if not any(label.box.padded(1).overlaps(other.box) for other in others)
    ]
    for stride in (1, 2, 3, 4, 6):
        kept = [label for rank, label in clear if rank % stride == 0]
        if not any(a.box.padded(gap).overlaps(b.box) for a, b in combinations(kept, 2)):
            return kept
    return []
