"""Writes a planned map as an SVG, layer by layer."""

import numpy as np
import shapely

from figures.core.graphics.geometry import Box
from figures.core.graphics.svg.writer import Paint, Tag
from figures.core.graphics.text import markup
from figures.core.graphics.text.typeset import Label
from figures.core.kinds.map.arrangement import inset_title
from figures.core.kinds.map.compass import north_arrow, scale_bar, scale_bar_size
from figures.core.kinds.map.graticule import graticule, label_lines
from figures.core.kinds.map.ground import Ground
from figures.core.kinds.map.labels import item_labels, legible
from figures.core.kinds.map.locator import locator
from figures.core.kinds.map.markers import draw_points
from figures.core.kinds.map.plan import Plan
from figures.core.kinds.map.sketch import MapWriter, Mark, Piece, closed, extent, path_of


def draw_map(plan: Plan, description: str) -> tuple[bytes, list[str]]:
    """The SVG, and notes on how its markers are drawn."""
    content, layout, theme, page = plan.content, plan.layout, plan.theme, plan.theme.page
    (main, *insets), room = plan.grounds, layout.arrangement.room
    furniture = _furniture(plan)
    taken = [*(inset.view.frame for inset in insets), *map(extent, furniture)]
    for box in taken:
        room.take(box)
    lines = graticule(main.view, theme) if plan.has_graticule else []
    degrees = label_lines(lines, main.view, layout.gutters, room, theme)
    names, veils = item_labels(plan, [*taken, *(label.box for label in degrees)])
    sea, land = main.backdrop(plan.shading, theme)
    net_path = path_of(np.array([line.shape for line in lines], object))
    net = Mark(net_path, theme.thin(0.2), Tag("graticule"))

    writer, notes = MapWriter(page.width, layout.height, page.family, page.paper), []
    writer.write("basemap", [sea, net, land] if content.is_choropleth else [sea, land, net])
    if content.is_choropleth:
        writer.write("regions", main.filled_regions(plan.colors, theme))
    writer.write("lines", [*main.lines(theme), *veils])
    writer.write("frame", [Mark(path_of(main.view.outline), theme.frame, Tag("map-frame"))])
    for number, inset in enumerate(insets):
        writer.write(f"inset-{number + 1}", _inset(plan, number, inset))
    writer.write("furniture", [piece for pieces in furniture for piece in pieces])
    if not content.is_choropleth:
        with writer.group("points"):
            notes = draw_points(writer, content, main.view, plan.shading, plan.sizing, theme)
    writer.write("labels", [*(legible(label, plan) for label in degrees), *names])
    writer.write("legend", layout.keys)
    writer.write("text", layout.texts)
    title = markup.with_powers(plan.options.title or "")
    return writer.finish(title=title, description=description), notes


def _furniture(plan: Plan) -> list[list[Piece]]:
    """The scale bar, the north arrow and the locator, of those that the map has."""
    spots, theme, main = plan.layout.arrangement.spots, plan.theme, plan.grounds[0]

    def backed(pieces: list[Piece], *, is_clear: bool) -> list[Piece]:
        # A region that runs off the map, as Russia off Europe, has no room kept for it.
        if not pieces or (is_clear and not _is_on_a_region(extent(pieces), main)):
            return pieces
        plate = closed(extent(pieces).padded(theme.gap * 0.6).corners)
        return [Mark(plate, Paint(theme.paper.faded(0.85)), Tag("plate")), *pieces]

    made = []
    if spot := spots.get("scale bar"):
        bar = scale_bar(main.view, main.scope, spot.box, theme)
        made.append(backed(bar, is_clear=spot.is_clear))
    if spot := spots.get("north arrow"):
        made.append(backed(north_arrow(main.view, spot.box, theme), is_clear=spot.is_clear))
    if plan.has_locator:
        made.append(locator(main.view, main.scope.span.center, spots["locator"].box, theme))
    return [pieces for pieces in made if pieces]


def _is_on_a_region(box: Box, ground: Ground) -> bool:
    regions = np.array([*ground.regions.values()], object)
    return bool(shapely.intersects(regions, shapely.box(*box.edges)).any())


def _inset(plan: Plan, number: int, ground: Ground) -> list[Piece]:
    theme, scope, frame = plan.theme, ground.scope, ground.view.frame
    inner = frame.padded(-theme.gap * 0.8)
    width, height = scale_bar_size(scope, inner.width * 0.55, theme)
    corner = Box(inner.left, inner.bottom - height, inner.left + width, inner.bottom)
    has_bar = not scope.distortion.no_scale_bar
    return [
        *ground.backdrop(plan.shading, theme),
        *ground.filled_regions(plan.colors, theme),
        Mark(closed(frame.corners), theme.frame, Tag("inset-frame", number)),
        Label(inset_title(scope, theme), "inset-label", inner.left, inner.top),
        *(scale_bar(ground.view, scope, corner, theme, number) if has_bar else []),
    ]
