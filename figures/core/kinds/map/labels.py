"""The labels of the points or regions, with the leaders and backing that keep them legible."""

from dataclasses import replace

import numpy as np
import shapely

from figures.core.arrays import Floats
from figures.core.graphics.color import Color, ink_for
from figures.core.graphics.geometry import Box
from figures.core.graphics.svg.writer import Paint, Tag
from figures.core.graphics.text import markup
from figures.core.graphics.text.typeset import Label
from figures.core.kinds.map.ground import DOT_RADIUS, middle_of
from figures.core.kinds.map.label_placement import Target, place_labels
from figures.core.kinds.map.plan import Plan
from figures.core.kinds.map.sketch import Mark, Piece, closed, strokes


def item_labels(plan: Plan, taken: list[Box]) -> tuple[list[Piece], list[Piece]]:
    """The labels, and the veils that go under the markers to fade a border behind a label."""
    content, main, theme = plan.content, plan.grounds[0], plan.theme
    pieces: list[Piece] = []
    veils: list[Piece] = []
    if not content.labels:
        return pieces, veils
    targets, discs = _regions(plan) if content.is_choropleth else _points(plan)
    regions = np.array([*main.regions.values()], object)
    borders = shapely.STRtree(shapely.boundary(main.rest))
    for each in place_labels(targets, discs, taken, main.view.outline, regions, theme):
        if each.leader is not None:
            pieces.append(Mark(strokes(each.leader), theme.thin(1), Tag("leader")))
        backing = closed(each.label.box.padded(0.7).corners)
        if each.needs_plate:
            pieces += [Mark(backing, Paint(theme.paper), Tag("label-plate")), each.label]
            continue
        pieces.append(legible(each.label, plan))
        if not content.is_choropleth and _is_struck_through(each.label.box, borders):
            is_ashore = shapely.intersects_xy(main.rest, *each.label.box.center).any()
            color = main.land_color(theme) if is_ashore else main.sea_color(theme)
            veils.append(Mark(backing, Paint(color.faded(0.75)), Tag("label-veil")))
    return pieces, veils


def legible(label: Label, plan: Plan) -> Label:
    """In black or white, whichever reads better on the region under it."""
    regions = {item: shape for ground in plan.grounds for item, shape in ground.regions.items()}
    under = shapely.intersects_xy(np.array([*regions.values()], object), *label.box.center)
    if not under.any():
        return label
    fill = plan.colors[np.array([*regions])[under][-1]] / 255
    style = replace(label.block.style, color=ink_for(Color(*fill.tolist())))
    return replace(label, block=replace(label.block, style=style))


def _points(plan: Plan) -> tuple[list[Target], Floats]:
    """What to label, and the x, y and radius of every marker."""
    content, view, shading = plan.content, plan.grounds[0].view, plan.shading
    shown, points = view.shows(content.places), view.place(content.places)
    widest = max(swatch.marker_scale for swatch in [*shading.swatches, shading.absent])
    radii = plan.sizing.of(content) * widest
    labels = content.labels.items()
    targets = [Target(text, points[item], radii[item]) for item, text in labels if shown[item]]
    return targets, np.column_stack([points, radii])[shown]


def _regions(plan: Plan) -> tuple[list[Target], Floats]:
    main, targets = plan.grounds[0], []
    for item, text in plan.content.labels.items():
        ground = next((each for each in plan.grounds if item in each.regions), None)
        if item in main.dots:
            targets.append(Target(text, main.dots[item], DOT_RADIUS))
        # An inset's title may name it already.
        elif ground and (ground is main or markup.plain(text) not in ground.scope.name):
            region = ground.regions[item]
            targets.append(Target(text, middle_of(region), 0, region))
    discs = [(*point, DOT_RADIUS) for point in main.dots.values()]
    return targets, np.array(discs).reshape(-1, 3)


def _is_struck_through(label: Box, borders: shapely.STRtree) -> bool:
    box = shapely.box(*label.edges)
    crossing = borders.geometries[borders.query(box, "intersects")]
    return bool(shapely.length(shapely.intersection(crossing, box)).sum() > label.height * 2)
