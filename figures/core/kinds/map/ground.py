"""The outlines in one frame: the basemap, and a choropleth's regions."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from figures.core.arrays import Floats, Mask
from figures.core.graphics.color import Color
from figures.core.graphics.geometry import Box
from figures.core.graphics.svg.writer import Paint, Tag
from figures.core.kinds.map.content import Content
from figures.core.kinds.map.framing import Scope
from figures.core.kinds.map.shading import Shading
from figures.core.kinds.map.sketch import Mark, Piece, moved, path_of
from figures.core.kinds.map.sphere import Geometries, Geometry
from figures.core.kinds.map.theme import Theme, marker
from figures.core.kinds.map.view import View

LEAST_BASEMAP_KM = 100
"""On a smaller map the bundled coasts, which stray by kilometres, would put places in the sea."""
_COARSE_METRES_PER_POINT = 30_000
_SPECK = 0.04
"""In square points: an island of the basemap that would print as dust."""
_TOO_SMALL_ALONE = 4
_TOO_SMALL_AMONG_OTHERS = 0.7
"""In square points. A dot is larger than either, so it would hide a small neighbour."""
DOT_RADIUS = 1.3
_MANY = 250
"""More regions than there are countries."""


def has_basemap(content: Content, scope: Scope) -> bool:
    is_wide = max(scope.bounds.width, scope.bounds.height) >= LEAST_BASEMAP_KM * 1000
    return content.features is None and (is_wide or content.is_choropleth)


@dataclass(frozen=True)
class Ground:
    content: Content
    scope: Scope
    view: View

    @cached_property
    def outlines(self) -> Geometries:
        """Every outline, in degrees."""
        if self.scope.areas is not None:
            return self.scope.areas
        if not has_basemap(self.content, self.scope):
            return np.empty(0, object)
        is_coarse = 1 / self.view.scale > _COARSE_METRES_PER_POINT
        return self.content.outlines("110m" if is_coarse else "50m")

    @cached_property
    def shapes(self) -> Geometries:
        """The same, on the page."""
        return self.view.shapes(self.outlines) if len(self.outlines) else self.outlines

    @cached_property
    def regions(self) -> dict[int, Geometry]:
        """By item, those that are in view; the large come first, so that none hides another."""
        shapes = self.shapes[self.content.regions]
        order = np.argsort(-shapely.area(shapely.envelope(shapes)), kind="stable").tolist()
        return {item: shapes[item] for item in order if not shapes[item].is_empty}

    @cached_property
    def dots(self) -> dict[int, Floats]:
        """Where a dot stands for each country that is too small for its colour to be seen."""
        tree = shapely.STRtree([s for s in self.regions.values() if s.area < _TOO_SMALL_ALONE * 8])
        small = {item: s for item, s in self.regions.items() if self._is_too_small(s, tree)}
        # Among thousands of districts, dots would hide more than they show.
        is_crowded = self.content.features is not None and len(small) > 10
        return {} if is_crowded else {item: middle_of(shape) for item, shape in small.items()}

    @cached_property
    def rest(self) -> Geometries:
        """The parts of every outline that has no row: the land, or the regions without data."""
        parts = shapely.get_parts(np.delete(self.shapes, self.content.regions))
        return np.asarray(parts[shapely.area(parts) > _SPECK])

    def sea_color(self, theme: Theme) -> Color:
        return theme.sea if has_basemap(self.content, self.scope) else theme.paper

    def land_color(self, theme: Theme) -> Color:
        return theme.land if has_basemap(self.content, self.scope) else theme.grey(0.07)

    def backdrop(self, shading: Shading, theme: Theme) -> list[Piece]:
        if self.content.is_choropleth:
            sea = Paint(theme.paper)
            land, role = theme.basemap(shading.absent.color), "no-data"
        else:
            sea = Paint(self.sea_color(theme))
            land, role = theme.basemap(self.land_color(theme)), "land"
        return [
            Mark(path_of(self.view.outline), sea, Tag("sea")),
            Mark(path_of(self.rest), land, Tag(role)),
        ]

    def filled_regions(self, colors: Floats, theme: Theme) -> list[Piece]:
        fills = [Color(*row) for row in (colors / 255).tolist()]
        areas = shapely.area([*self.regions.values()])
        is_crowded = len(areas) > _MANY and bool(np.median(areas) < (theme.hairline * 18) ** 2)
        pieces: list[Piece] = [
            Mark(
                path_of(shape),
                theme.region(fills[item], is_crowded=is_crowded),
                Tag("region", item),
            )
            for item, shape in self.regions.items()
        ]
        for item, (x, y) in self.dots.items():
            dot = Mark(
                marker("o", DOT_RADIUS), theme.thin(0.85, fills[item]), Tag("region-dot", item)
            )
            pieces += moved([dot], x, y)
        return pieces

    def lines(self, theme: Theme) -> list[Piece]:
        if not (self.content.features and len(self.content.features.lines)):
            return []
        shapes = self.view.shapes(self.content.features.lines)
        path = path_of(shapes[~shapely.is_empty(shapes)])
        return [
            Mark(path, Paint(stroke=theme.grey(0.55), width=theme.page.line_width), Tag("line"))
        ]

    def _is_too_small(self, shape: Geometry, small: shapely.STRtree) -> bool:
        part = largest_part(shape)
        if part.area >= _TOO_SMALL_ALONE:
            return False
        is_cut_off = not self.view.frame.padded(-0.1).contains(Box(*part.bounds))
        return not is_cut_off and (
            part.area < _TOO_SMALL_AMONG_OTHERS or len(small.query(part, "dwithin", 0.5)) <= 1
        )


def items_in_view(grounds: list[Ground]) -> Mask:
    """Whether each point or region is in the main frame, which comes first, or in an inset."""
    content = grounds[0].content
    if not content.is_choropleth:
        return grounds[0].view.shows(content.places)
    shown = [item for ground in grounds for item in ground.regions]
    return np.isin(np.arange(len(content.regions)), shown)


def largest_part(shape: Geometry) -> Geometry:
    parts = shapely.get_parts(shape)
    return parts[shapely.area(parts).argmax()]


def middle_of(shape: Geometry) -> Floats:
    """The point of its largest part that is farthest from the edge."""
    largest = largest_part(shape)
    radius = shapely.maximum_inscribed_circle(largest, np.sqrt(largest.envelope.area) / 50 + 1e-3)
    point: Floats = shapely.get_coordinates(radius)[0]
    return point
