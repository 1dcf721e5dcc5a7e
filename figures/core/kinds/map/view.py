"""A part of a projection, in a frame on the page."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from figures.core.arrays import Floats, Mask
from figures.core.graphics.geometry import Box
from figures.core.kinds.map.projections import AZIMUTHAL, Projection
from figures.core.kinds.map.sphere import Geometries, Geometry, Span, lattice

DETAIL = 0.15
"""In points: no outline strays further than this, which the line that draws it covers."""


@dataclass(frozen=True)
class View:
    projection: Projection
    window: Box
    """In the projection's metres."""
    frame: Box

    @property
    def scale(self) -> float:
        """Points for each of the projection's metres."""
        return self.frame.width / self.window.width

    def on_page(self, metres: Floats) -> Floats:
        return (metres - self.window.center) * self.scale + self.frame.center

    def place(self, places: Floats) -> Floats:
        return self.on_page(self.projection.forward(places))

    def unplace(self, points: Floats) -> Floats:
        """The longitude and latitude at each point of the page; NaN off the map."""
        metres = (points - self.frame.center) / self.scale + self.window.center
        return self.projection.inverse(metres)

    def shows(self, places: Floats) -> Mask:
        with np.errstate(invalid="ignore"):
            framed = self.frame.padded(0.01).holds(self.place(places))
        return np.logical_and(framed, self.projection.shows(places))

    @cached_property
    def is_filled(self) -> bool:
        """Whether the map reaches into every corner of its frame."""
        return bool(self.projection.edge.contains(shapely.box(*self.window.edges)))

    @cached_property
    def outline(self) -> Geometry:
        frame = shapely.box(*self.frame.edges)
        if self.is_filled:
            return frame
        edge = shapely.transform(self.projection.edge, self.on_page)
        return (edge & frame).simplify(0.02)

    @cached_property
    def reach(self) -> Span:
        """All that is in view, and a little more."""
        west, south, east, north = self.projection.domain.bounds
        places = self.unplace(lattice(*self.frame.edges, 31))
        if not self.is_filled or np.isnan(places).all():
            return Span(west, south, east, north)
        low, high = np.nanmin(places, axis=0), np.nanmax(places, axis=0)
        low, high = low - (high - low) * 0.03, high + (high - low) * 0.03
        at_south, at_north = self.shows(np.array([(0.0, -90), (0, 90)]))
        if not (at_south or at_north):
            west, east = max(west, low[0]), min(east, high[0])
        south = south if at_south else max(south, low[1])
        return Span(west, south, east, north if at_north else min(north, high[1]))

    def shapes(self, shapes: Geometries) -> Geometries:
        """Each as it is drawn: cut to the view, projected, and no finer than print can show."""
        parts, owners = self._cut(shapes)
        west, _, east, _ = shapely.bounds(parts).T
        at_a_cut = (west % 180 == 0) | (east % 180 == 0) | (east - west > 359)
        if self.projection.name in AZIMUTHAL:
            at_a_cut |= (west <= self.projection.lon - 180) | (east >= self.projection.lon + 180)
        parts = shapely.segmentize(parts, min(2, max(self.reach.width, self.reach.height) / 30))
        parts = shapely.transform(
            parts, lambda places: self.on_page(self.projection.as_cut(places))
        )
        parts = shapely.simplify(parts, DETAIL)

        is_area = shapely.get_dimensions(parts) == 2
        if is_area.any():
            parts, owners = _welded(parts, owners, at_a_cut)
        parts, index = _parts(_cropped(parts, self.frame.edges), 2 if is_area.any() else 1)
        order = np.argsort(owners[index], kind="stable")
        gather = shapely.multipolygons if is_area.any() else shapely.multilinestrings
        drawn = np.full(len(shapes), shapely.Polygon())
        if len(parts):
            gather(parts[order], indices=owners[index][order], out=drawn)
        return drawn

    def _cut(self, shapes: Geometries) -> tuple[Geometries, np.ndarray]:
        """Every part within reach, on this map's turn of the world, and the shape that it is of."""
        reach, domain = self.reach, self.projection.domain
        dimensions = int(shapely.get_dimensions(shapes).max(initial=1))
        west, south, east, north = shapely.bounds(shapes).reshape(-1, 4).T
        found, owners = [], []
        for shift in (-360, 0, 360):
            edges = (reach.west - shift, reach.south, reach.east - shift, reach.north)
            near = np.flatnonzero(
                (west <= edges[2]) & (east >= edges[0]) & (south <= edges[3]) & (north >= edges[1])
            )
            parts, index = _parts(shapes[near], dimensions)
            parts = shapely.transform(_cropped(parts, edges), lambda xy, by=shift: xy + (by, 0))  # noqa: RUF005
            if not self.is_filled:
                astride = ~shapely.covers(domain, parts)
                parts[astride] = shapely.intersection(parts[astride], domain)
            parts, inner = _parts(parts, dimensions)
            found.append(parts)
            owners.append(near[index][inner])
        return np.concatenate(found), np.concatenate(owners)


def _cropped(parts: Geometries, edges: tuple[float, float, float, float]) -> Geometries:
    """Only what lies astride the edge needs cutting, which is slow."""
    bounds, box = shapely.bounds(parts).reshape(-1, 4), shapely.box(*edges)
    within = (bounds[:, :2] >= edges[:2]).all(axis=1) & (bounds[:, 2:] <= edges[2:]).all(axis=1)
    apart = (bounds[:, :2] > edges[2:]).any(axis=1) | (bounds[:, 2:] < edges[:2]).any(axis=1)
    astride, cropped = ~within & ~apart, parts.copy()
    cropped[apart] = shapely.Polygon()
    cropped[astride] = shapely.intersection(_mended(parts[astride]), box)
    return cropped


def _mended(parts: Geometries) -> Geometries:
    broken, mended = ~shapely.is_valid(parts), parts.copy()
    mended[broken] = shapely.make_valid(parts[broken], method="structure", keep_collapsed=False)
    return mended


def _parts(shapes: Geometries, dimensions: int) -> tuple[Geometries, np.ndarray]:
    parts, index = shapely.get_parts(shapes, return_index=True)
    kept = (shapely.get_dimensions(parts) == dimensions) & ~shapely.is_empty(parts)
    return parts[kept], index[kept]


def _welded(parts: Geometries, owners: np.ndarray, at_a_cut: Mask) -> tuple[Geometries, np.ndarray]:
    """Join what the cut at 180° parted, or its line would be drawn as a border."""
    cut_owners = np.unique(owners[at_a_cut])
    whole = [
        shapely.union_all(
            shapely.buffer(_mended(parts[at_a_cut & (owners == owner)]), 0.02, join_style="bevel")
        )
        for owner in cut_owners
    ]
    parts = np.concatenate([parts[~at_a_cut], shapely.simplify(np.array(whole, object), 0.04)])
    return parts, np.concatenate([owners[~at_a_cut], cut_owners])
