"""Longitudes go round, and polygons in degrees do not know it. This is where that is dealt with."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.affinity import translate

from figures.core.arrays import Floats

Geometry = Any
"""One of shapely's, which has no types."""
Geometries = NDArray[np.object_]
KM_PER_DEGREE = 111.2


@dataclass(frozen=True)
class Span:
    """In degrees. `east` is never less than `west`, so it may be over 180."""

    west: float
    south: float
    east: float
    north: float

    @classmethod
    def around(cls, places: Floats) -> Self:
        """The narrowest that holds these places: it leaves out their widest gap in longitude."""
        lons = np.unique(wrapped(places[:, 0]))
        gaps = np.diff(lons, prepend=lons[-1] - 360)
        west = float(lons[gaps.argmax()])
        south, north = float(places[:, 1].min()), float(places[:, 1].max())
        return cls(west, south, west + max(360 - float(gaps.max()), 0), north)

    @property
    def width(self) -> float:
        return self.east - self.west

    @property
    def height(self) -> float:
        return self.north - self.south

    @property
    def center(self) -> tuple[float, float]:
        return (self.west + self.east) / 2, (self.south + self.north) / 2

    @property
    def km(self) -> float:
        """Roughly, along its longer side."""
        across = self.width * float(np.cos(np.radians(self.center[1])))
        return max(across, self.height) * KM_PER_DEGREE

    def grid(self, steps: int = 25) -> Floats:
        return lattice(self.west, self.south, self.east, self.north, steps)


def lattice(left: float, low: float, right: float, high: float, steps: int) -> Floats:
    axes = np.meshgrid(np.linspace(left, right, steps), np.linspace(low, high, steps))
    return np.stack(axes, axis=-1).reshape(-1, 2)


def wrapped(lons: Any, center: float = 0) -> Any:
    """The same meridians, within 180° of `center`."""
    return (lons - center + 180) % 360 - 180 + center


def arc_degrees(center: tuple[float, float], places: Floats) -> Floats:
    """How far each place is from `center`, as an angle at the middle of the Earth."""
    (lon, lat), (lons, lats) = np.radians(center), np.radians(places).T
    cosine = np.sin(lat) * np.sin(lats) + np.cos(lat) * np.cos(lats) * np.cos(lons - lon)
    angles: Floats = np.degrees(np.arccos(cosine.clip(-1, 1)))
    return angles


def vertices(shapes: Any) -> Floats:
    """With more along any long edge, which a projection would bend."""
    points: Floats = shapely.get_coordinates(shapely.segmentize(shapes, 2))
    return points


def polygon(rings: list[Floats]) -> Geometry:
    """A valid area between -180° and 180°, from rings wound either way that may cross 180°."""
    lons = np.concatenate([ring[:, 0] for ring in rings])
    steps = np.concatenate([np.abs(np.diff(ring[:, 0])) for ring in rings])
    # An edge from -180 to 180 is the side of a band or a cap, not a crossing.
    if np.abs(lons).max() <= 180 and (steps[steps > 180] == 360).all():
        plain = shapely.Polygon(rings[0], rings[1:])
        if plain.is_valid or steps.max() <= 180:
            return _valid(plain)
    area = shapely.Polygon()
    for ring in rings:
        area = area.symmetric_difference(within_a_turn(_enclosed(ring)))
    return area


def line(points: Floats) -> Geometry:
    return within_a_turn(shapely.LineString(_unwrapped(points)))


def within_a_turn(shape: Geometry, center: float = 0) -> Geometry:
    """Cut at the meridian opposite `center`, with what lay beyond it brought round."""
    if shape.is_empty:
        return shape
    west, _, east, _ = shape.bounds
    turns = range(int((west - center + 180) // 360), int((east - center + 180) // 360) + 1)
    world = shapely.box(center - 180, -90, center + 180, 90)
    parts = shapely.get_parts([translate(shape, -360 * turn) & world for turn in turns])
    return shapely.union_all(parts[shapely.get_dimensions(parts) == shapely.get_dimensions(shape)])


def _enclosed(ring: Floats) -> Geometry:
    ring = _unwrapped(ring)
    if abs(ring[-1, 0] - ring[0, 0]) > 180:
        # A ring round the world encloses the smaller of its two sides.
        heights, steps = np.sin(np.radians(ring[:, 1])), np.diff(ring[:, 0])
        pole = 90 if (heights[1:] + heights[:-1]) @ steps / steps.sum() > 0 else -90
        ring = np.vstack([ring, (ring[-1, 0], pole), (ring[0, 0], pole)])
    return _valid(shapely.Polygon(ring))


def _unwrapped(points: Floats) -> Floats:
    turns = np.cumsum(np.round(np.diff(points[:, 0], prepend=points[0, 0]) / 360))
    return np.column_stack([points[:, 0] - 360 * turns, points[:, 1]])


def _valid(area: Geometry) -> Geometry:
    if area.is_valid:
        return area
    return shapely.make_valid(area, method="structure", keep_collapsed=False)
