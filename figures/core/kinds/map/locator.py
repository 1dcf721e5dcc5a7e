"""A small globe that shows where the map is."""

import math

import numpy as np
import shapely

from figures.core.graphics.geometry import Box
from figures.core.graphics.svg.writer import Paint, Tag
from figures.core.kinds.map.countries import outlines
from figures.core.kinds.map.projections import Projection
from figures.core.kinds.map.sketch import Mark, Piece, moved, path_of
from figures.core.kinds.map.sphere import wrapped
from figures.core.kinds.map.theme import Theme, marker
from figures.core.kinds.map.view import View

_SMALLEST_OUTLINE = 3
"""In points. A map that would be smaller on the globe is marked with a dot."""


def locator(view: View, center: tuple[float, float], box: Box, theme: Theme) -> list[Piece]:
    lon, lat = center
    # Always a little tilted, since a horizon that grazes a pole is hard to cut along.
    tilt = math.copysign(max(round(abs(lat) * 0.8), 12), lat)
    projection = Projection("orthographic", round(wrapped(lon)), tilt)
    globe = View(projection, Box(*projection.edge.bounds), box)
    land = shapely.get_parts(shapely.simplify(globe.shapes(outlines("land")), 0.15))
    disc = marker("o", box.width / 2)
    pieces = [
        *moved([Mark(disc, Paint(theme.paper), Tag("locator-sea"))], *box.center),
        Mark(
            path_of(land[shapely.area(land) > 0.15]), Paint(theme.grey(0.27)), Tag("locator-land")
        ),
        *moved([Mark(disc, theme.frame, Tag("inset-frame"))], *box.center),
    ]
    border = shapely.get_coordinates(view.outline.segmentize(view.frame.width / 6))
    places = view.unplace(border)
    places = places[~np.isnan(places).any(axis=1)]
    points = globe.place(places[projection.shows(places)])
    if len(points) > 3 and np.ptp(points, axis=0).max() >= _SMALLEST_OUTLINE:
        outline = path_of(shapely.Polygon(points))
        return [*pieces, Mark(outline, theme.locator, Tag("locator-extent"))]
    dot = Mark(marker("o", 1.5), Paint(theme.locator.stroke), Tag("locator-extent"))
    return [*pieces, *moved([dot], *globe.place(np.array([center]))[0].tolist())]
