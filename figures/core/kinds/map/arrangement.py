"""Fits the map to its space, showing more of the world until the insets and the rest have room."""

from copy import copy
from dataclasses import dataclass, replace

import numpy as np
import shapely

from figures.core.graphics.geometry import Box
from figures.core.graphics.text import markup
from figures.core.graphics.text.typeset import Block, typeset
from figures.core.kinds.map.compass import north_arrow_size, scale_bar_size
from figures.core.kinds.map.content import Content
from figures.core.kinds.map.framing import Framing, Scope
from figures.core.kinds.map.free_space import Corner, Room
from figures.core.kinds.map.theme import Theme
from figures.core.kinds.map.view import View

_GROWTH = (0, 0.06, 0.12, 0.19, 0.27, 0.36, 0.48, 0.65, 0.9)
_LOWER_LEFT: list[Corner] = [(0, 1), (1, 1), (0, 0), (1, 0)]
_UPPER_RIGHT: list[Corner] = [(1, 0), (0, 0), (1, 1), (0, 1)]
_UPPER_LEFT: list[Corner] = [(0, 0), (1, 1), (1, 0), (0, 1)]


@dataclass(frozen=True)
class Wanted:
    scale_bar: bool
    north_arrow: bool
    locator: bool


@dataclass(frozen=True)
class Spot:
    box: Box
    is_clear: bool


@dataclass(frozen=True)
class Arrangement:
    view: View
    room: Room
    insets: list[View]
    spots: dict[str, Spot]
    """Of what was wanted, and of each inset by its number."""

    def moved(self, x: float, y: float) -> "Arrangement":
        view, *insets = (replace(v, frame=v.frame.moved(x, y)) for v in (self.view, *self.insets))
        room = copy(self.room)
        room.frame = view.frame
        spots = {name: Spot(s.box.moved(x, y), s.is_clear) for name, s in self.spots.items()}
        return Arrangement(view, room, insets, spots)


def frame_size(scope: Scope, width: float, height: float, growth: float = 0) -> tuple[Box, float]:
    """The window to show in at most this width and height, and its points for each metre."""
    bounds = scope.bounds
    if bounds.width / width >= bounds.height / height * 0.9:
        more = growth * bounds.width
        bounds = Box(bounds.left, bounds.top - more * 0.1, bounds.right, bounds.bottom + more * 0.5)
    else:
        bounds = Box(bounds.left - growth * bounds.height * 0.6, *bounds.edges[1:])
    scale = min(width / bounds.width, height / bounds.height)
    if scope.is_fixed:
        return bounds, scale
    across = min(width, max(bounds.width * scale * 1.6, bounds.height * scale * 0.8)) / scale
    down = min(height, max(bounds.height * scale, across * scale * 0.4)) / scale
    x, y = bounds.center
    return Box(x - across / 2, y - down / 2, x + across / 2, y + down / 2), scale


def arrange(
    framing: Framing, content: Content, space: Box, wanted: Wanted, clearance: float, theme: Theme
) -> Arrangement:
    """The frame stands at the top left of `space`, and may not fill it."""
    scope = framing.main
    parts = shapely.get_parts(scope.subject)
    parts = shapely.simplify(parts[~shapely.is_empty(parts)], scope.span.km / 30_000)
    points = scope.projection.forward(content.places[scope.projection.shows(content.places)])
    tried = []
    for growth in _GROWTH[:1] if scope.is_fixed else _GROWTH:
        window, scale = frame_size(scope, space.width, space.height, growth)
        right, bottom = space.left + window.width * scale, space.top + window.height * scale
        view = View(scope.projection, window, Box(space.left, space.top, right, bottom))
        if not growth:
            rings = shapely.get_exterior_ring(shapely.get_parts(view.shapes(parts)))
            drawn = [shapely.get_coordinates(ring) for ring in rings if ring]
            metres = [(ring - view.frame.center) / scale + window.center for ring in drawn]
        room = Room(view.frame, theme.gap * 1.4, is_round=scope.projection.rim is not None)
        room.take_areas([view.on_page(ring) for ring in metres])
        room.take_points(view.on_page(points), clearance)
        if not view.is_filled:
            rings = shapely.get_exterior_ring(shapely.get_parts(view.outline))
            room.take_areas([shapely.get_coordinates(ring) for ring in rings], outside=True)
        tried.append(_furnished(view, room, framing, wanted, theme))
        if all(spot.is_clear for spot in tried[-1].spots.values()):
            break
    return min(tried, key=lambda each: sum(not spot.is_clear for spot in each.spots.values()))


def inset_title(scope: Scope, theme: Theme) -> Block:
    return typeset(markup.escape(scope.name), theme.small, theme.small.size * 9)


def _furnished(
    view: View, room: Room, framing: Framing, wanted: Wanted, theme: Theme
) -> Arrangement:
    frame, em = view.frame, theme.small.size
    spots, insets = {}, []

    def claim(name: str, size: tuple[float, float], corners: list[Corner], slide: float) -> Box:
        spots[name] = Spot(*room.find(*size, corners, slide))
        room.take(spots[name].box)
        return spots[name].box

    for number, scope in enumerate(framing.insets):
        window, scale = _inset_window(scope, view, theme)
        size = window.width * scale, window.height * scale
        # The first few stand in a row along the bottom; any more take what corners there are.
        box = claim(str(number), size, *(([(0, 1)], 1) if number < 3 else (_LOWER_LEFT, 0.45)))
        insets.append(View(scope.projection, window, box))
    if wanted.scale_bar:
        size = scale_bar_size(framing.main, min(frame.width * 0.22, em * 11), theme)
        claim("scale bar", size, [(1, 1), (0, 0)] if insets else _LOWER_LEFT, 1 if insets else 0.05)
    if wanted.north_arrow:
        claim("north arrow", north_arrow_size(theme), _UPPER_RIGHT, 0.2)
    if wanted.locator:
        side = float(np.clip(np.sqrt(frame.width * frame.height) * 0.19, em * 3.5, em * 9))
        spots["locator"] = Spot(*room.find(side, side, _UPPER_LEFT, 0.12))
    return Arrangement(view, room, insets, spots)


def _inset_window(scope: Scope, main: View, theme: Theme) -> tuple[Box, float]:
    """At the main map's scale unless that is too large or too small, with two lines of text."""
    bounds, title = scope.bounds, inset_title(scope, theme)
    side, whole = max(bounds.width, bounds.height), max(main.frame.width, main.frame.height)
    scale = float(np.clip(side * main.scale, whole * 0.1, whole * 0.22)) / side
    bar_width, bar_height = scale_bar_size(scope, 0, theme)
    across = max(bounds.width * scale, title.width + theme.gap, bar_width + theme.gap) + theme.gap
    above, below = title.height + theme.gap * 1.2, bar_height + theme.gap * 1.2
    x, half = bounds.center[0], across / scale / 2
    return Box(x - half, bounds.top - above / scale, x + half, bounds.bottom + below / scale), scale
