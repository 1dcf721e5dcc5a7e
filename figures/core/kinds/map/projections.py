"""The projections, each set up for a part of the world, and the choice among them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyproj
import shapely

from figures.core.arrays import Floats, Mask
from figures.core.kinds.map.sphere import (
    Geometry,
    Span,
    arc_degrees,
    polygon,
    within_a_turn,
    wrapped,
)
from figures.core.spec.map import ProjectionName

EARTH = pyproj.Geod(ellps="WGS84")
WIDEST_REGION = 62
"""Degrees from the middle to the farthest place. What is wider needs a projection of the world."""

_KINDS = {
    "equal_earth": ("eqearth", "Equal Earth"),
    "robinson": ("robin", "Robinson"),
    "mollweide": ("moll", "Mollweide"),
    "albers": ("aea", "Albers equal-area"),
    "lambert_conformal": ("lcc", "Lambert conformal conic"),
    "lambert_azimuthal": ("laea", "Lambert azimuthal equal-area"),
    "stereographic": ("stere", "Stereographic"),
    "transverse_mercator": ("tmerc", "Transverse Mercator"),
    "mercator": ("merc", "Mercator"),
    "plate_carree": ("eqc", "Equirectangular"),
    "orthographic": ("ortho", "Orthographic"),
}
FOR_THE_WORLD = ("equal_earth", "robinson", "mollweide", "mercator", "plate_carree")
AZIMUTHAL = ("lambert_azimuthal", "stereographic", "orthographic")


@dataclass(frozen=True)
class Projection:
    name: str
    lon: float
    lat: float = 0
    spread: float = 0
    """For a cone, how far its standard parallels are from `lat`."""
    rim: float | None = None
    """For a round map of a pole, the latitude at which it ends."""

    @property
    def title(self) -> str:
        return _KINDS[self.name][1]

    @cached_property
    def definition(self) -> str:
        """As PROJ writes it."""
        terms = {"proj": _KINDS[self.name][0], "lon_0": f"{self.lon:g}"}
        if self.name in {"albers", "lambert_conformal"}:
            # A cone that is centred on the equator would be a cylinder.
            lat = float(np.copysign(np.clip(abs(self.lat), 1, 88 - self.spread), self.lat))
            terms |= {"lat_1": f"{lat - self.spread:g}", "lat_2": f"{lat + self.spread:g}"}
        elif self.name == "plate_carree":
            terms["lat_ts"] = f"{np.clip(self.lat, -85, 85):g}"
        elif self.name in AZIMUTHAL:
            terms["lat_0"] = f"{self.lat:g}"
        return " ".join(f"+{key}={value}" for key, value in terms.items()) + " +ellps=WGS84"

    def forward(self, places: Floats) -> Floats:
        """Metres, with y running down as it does on a page."""
        return self.as_cut(np.column_stack([wrapped(places[:, 0], self.lon), places[:, 1]]))

    def as_cut(self, places: Floats) -> Floats:
        """For places already within 180° of `lon`, so that each edge of the world stays its own."""
        x, y = self._proj(places[:, 0], places[:, 1])
        return np.column_stack([x, np.negative(y)])

    def inverse(self, points: Floats) -> Floats:
        """NaN for a point that is off the map."""
        lons, lats = self._proj(points[:, 0], -points[:, 1], inverse=True)
        with np.errstate(invalid="ignore"):
            places = np.column_stack([wrapped(lons, self.lon), lats])
            is_true = np.hypot(*(self.forward(places) - points).T) < 2000
        return np.where((is_true & self.shows(places))[:, None], places, np.nan)

    def shows(self, places: Floats) -> Mask:
        inside: Mask = shapely.intersects_xy(
            self.domain, wrapped(places[:, 0], self.lon), places[:, 1]
        )
        return inside

    @cached_property
    def domain(self) -> Geometry:
        """What it can show, in degrees."""
        reach, south, north = 180.0, -90.0, 90.0
        if self.name in AZIMUTHAL and abs(self.lat) < 90:
            bearings = np.linspace(1, 361, 121)
            start = np.full(121, self.lon), np.full(121, self.lat)
            lons, lats, _ = EARTH.fwd(*start, bearings, np.full(121, 9.9e6))
            ring = np.column_stack([lons, lats])
            return within_a_turn(polygon([np.vstack([ring[:-1], ring[:1]])]), self.lon)
        if self.name in AZIMUTHAL:
            south, north = sorted((self.lat, self.rim or 0))
        elif self.name == "lambert_conformal":
            south, north = (-45, 90) if self.lat >= 0 else (-90, 45)
        elif self.name == "mercator":
            south, north = -85, 85
        elif self.name == "transverse_mercator":
            reach = 60
        return shapely.box(self.lon - reach, south, self.lon + reach, north)

    @cached_property
    def edge(self) -> Geometry:
        """The same, in metres."""
        ring = self.as_cut(shapely.get_coordinates(shapely.segmentize(self.domain, 2)))
        if self.name in AZIMUTHAL:
            return shapely.multipoints(ring).convex_hull
        return shapely.Polygon(ring).buffer(0)

    @cached_property
    def _proj(self) -> pyproj.Proj:
        return pyproj.Proj(f"{self.definition} +over")


def projection_for(name: ProjectionName, places: Floats, *, equal_area: bool) -> Projection:
    """The projection of this name, or the best for these places, centred on them."""
    span = Span.around(places)
    lon, lat = span.center
    digits = 0 if span.km > 1000 else 3
    if is_polar(span) and name in {"auto", *AZIMUTHAL}:
        polar = "lambert_azimuthal" if equal_area else "stereographic"
        # Greenwich is at the bottom of the Arctic, and at the top of the Antarctic.
        return Projection(polar if name == "auto" else name, 0, 90 if lat > 0 else -90)
    if is_global(places) and name in {"auto", *FOR_THE_WORLD}:
        # The world is cut in the Atlantic only if the data gather round the Pacific.
        is_pacific = span.east > 185 and span.width < 240
        middle = (160 if is_pacific else 0) if fills_the_world(span) else round(wrapped(lon))
        return Projection("equal_earth" if name == "auto" else name, middle)
    if name == "auto":
        name = "lambert_azimuthal"
        if span.width > 60 and max(-span.south, span.north) <= 20:
            name = "plate_carree"
        elif 25 <= abs(lat) <= 70 and span.width > max(15, span.height * 1.5) and span.height < 35:
            name = "albers"
    spread = min(round(span.height / 3, digits), 40)
    return Projection(name, round(wrapped(lon), digits), round(lat, digits), spread)


def is_polar(span: Span) -> bool:
    nearest, farthest = sorted((abs(span.south), abs(span.north)), reverse=True)
    if span.south * span.north <= 0:
        return False
    return (
        (span.width > 190 and farthest >= 35)
        or (farthest >= 55 and nearest > 89.5)
        or (span.width > 120 and farthest >= 60)
    )


def fills_the_world(span: Span) -> bool:
    """Of places that are global: those of one hemisphere, such as the Americas, get only that."""
    return span.width > 170 or span.height > 150


def is_global(places: Floats) -> bool:
    span = Span.around(places)
    return not is_polar(span) and arc_degrees(span.center, places).max() > WIDEST_REGION
