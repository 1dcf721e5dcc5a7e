"""Where coordinates belong on the page, and whether the basemap and the graticule are there."""

from collections.abc import Iterator

import numpy as np
import pyproj
import shapely

from figures.core.arrays import Floats, Mask
from figures.core.graphics.geometry import pieces
from figures.core.kinds.map.degrees import read_degrees
from figures.core.kinds.map.ground import Ground
from figures.core.kinds.map.readback import TOLERANCE, enclosed_area
from figures.core.kinds.map.sphere import Geometry, wrapped
from figures.core.kinds.map.subject import MapSubject
from figures.core.kinds.map.view import View
from figures.core.qa.check import Finding, failed
from figures.core.scene.model import Shape, Text

_OUTLINE_TOLERANCE = 0.5


def on_page(view: View, places: Floats) -> tuple[Floats, Mask]:
    """By the projection's definition alone; and whether each place is in view."""
    projection, frame, window = view.projection, view.frame, view.window
    lon, lat = wrapped(places[:, 0], projection.lon), places[:, 1]
    east, north = pyproj.Proj(f"{projection.definition} +over")(lon, lat)
    metres = np.column_stack([east, np.negative(north)])
    points = (metres - window.center) * frame.width / window.width + frame.center
    with np.errstate(invalid="ignore"):
        return points, frame.padded(0.01).holds(points) & projection.shows(places)


def astray_basemap(subject: MapSubject) -> Iterator[Finding]:
    """Points are read against the coast, so it has to be in its place too."""
    drawn = subject.scene.find(Shape, "land", "no-data")
    for ground, meant in zip(subject.grounds, subject.meant, strict=True):
        if len(meant.rest):
            outline = carried(shapely.multipolygons(meant.rest), meant, ground)
            if not any(is_drawn_as(shape, outline) for shape in drawn):
                yield failed("The basemap is missing or misplaced.", [ground.view.frame])
        known = np.flatnonzero(~shapely.is_empty(meant.shapes))
        inside = shapely.get_coordinates(shapely.point_on_surface(meant.outlines[known]))
        points, is_shown = on_page(meant.view, inside)
        gaps = shapely.distance(meant.shapes[known][is_shown], shapely.points(points[is_shown]))
        if (gaps > _OUTLINE_TOLERANCE * 4).sum() * 2 > len(gaps):
            yield failed("The outlines are not where their coordinates are.", [ground.view.frame])


def astray_graticule(subject: MapSubject) -> Iterator[Finding]:
    """Each label must stand at a line that runs along the degrees which it states."""
    view = subject.grounds[0].view
    lines = [line for net in subject.scene.find(Shape, "graticule") for line in pieces(net.path)]
    shapes = [shapely.LineString(line) for line in lines]
    # Halfway along each piece, since the very edge of the world has no place on it.
    middles = [(line[1:] + line[:-1]) / 2 for line in lines]
    places = [view.unplace(points) for points in middles]
    for label in subject.scene.find(Text, "graticule-label"):
        gaps = shapely.distance(shapes, shapely.box(*label.box.edges))
        readings = [read_degrees(label.words, option) for option in ("lon", "lat")]
        if not any(
            _runs_along(subject.grounds[0], middles[index], places[index], axis, degrees)
            for index in np.flatnonzero(gaps <= label.runs[0].size * 1.5)
            for axis, degrees in enumerate(readings)
            if degrees is not None
        ):
            yield failed(f"The graticule's “{label.words}” stands at no such line.", [label.box])


def _runs_along(ground: Ground, points: Floats, places: Floats, axis: int, degrees: float) -> bool:
    stated = places.copy()
    stated[:, axis] = degrees
    errors = np.hypot(*(on_page(ground.view, stated)[0] - points).T)
    return bool(np.isfinite(errors).any() and np.nanmax(errors) <= _OUTLINE_TOLERANCE)


def carried(outline: Geometry, meant: Ground, read: Ground) -> Geometry:
    """From the frame that was meant to the one that the file has."""
    source, target = meant.view.frame, read.view.frame
    return shapely.transform(
        outline, lambda xy: (xy - source.center) * target.width / source.width + target.center
    )


def is_drawn_as(shape: Shape, outline: Geometry) -> bool:
    is_in_place = np.allclose(shape.box.edges, shapely.bounds(outline), atol=TOLERANCE, rtol=0)
    slack = shapely.length(outline) * 0.01 + 0.01
    return is_in_place and bool(abs(enclosed_area(shape) - shapely.area(outline)) <= slack)
