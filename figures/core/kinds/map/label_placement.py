"""Puts each label by its point or on its region, clear of all else; further off, with a leader."""

from dataclasses import dataclass

import numpy as np
import shapely

from figures.core.arrays import Floats
from figures.core.graphics.geometry import Box
from figures.core.graphics.text.typeset import Block, Label, typeset
from figures.core.kinds.map.ground import largest_part
from figures.core.kinds.map.sphere import Geometries, Geometry, lattice
from figures.core.kinds.map.theme import Theme

# In the order that cartographers prefer: right, the corners, left, above and below.
_WAYS = np.array([(1, 0), (1, -1), (-1, -1), (1, 1), (-1, 1), (-1, 0), (0, -1), (0, 1)], float)
_REACHES = (0, 1, 1.8, 2.8, 4, 5.5, 7.5)
"""In ems beyond the marker."""
_LONGEST_LINE = 12


@dataclass(frozen=True)
class Target:
    """A point or a region that is to be labelled."""

    text: str
    point: Floats
    radius: float
    area: Geometry | None = None
    """The region, on which the label goes if it fits."""


@dataclass(frozen=True)
class Placed:
    label: Label
    leader: Floats | None
    needs_plate: bool = False
    """Whether it had to go on regions other than its own."""


def place_labels(
    targets: list[Target],
    discs: Floats,
    taken: list[Box],
    outline: Geometry,
    regions: Geometries,
    theme: Theme,
) -> list[Placed]:
    """`discs` holds the x, y and radius of each marker. A label with no room is still placed."""
    boxes, placed, waiting = list(taken), [], []
    for target in targets:
        block = typeset(target.text, theme.small, theme.small.size * _LONGEST_LINE)
        if label := _on_its_region(target, block, boxes, theme):
            placed.append(Placed(label, None))
            boxes.append(label.box)
        else:
            waiting.append((target, block))

    em = theme.small.size
    anchors = np.array([target.point for target, _ in waiting]).reshape(-1, 2)
    neighbours = (np.abs(anchors[:, None] - anchors) < (em * 5, em * 2)).all(axis=2).sum(axis=1)
    discs = np.vstack([discs, np.column_stack([anchors, np.ones(len(anchors))])])
    leaders: list[Geometry] = []
    tree, outline = shapely.STRtree(regions), outline.buffer(-1)
    for index in np.argsort(-neighbours, kind="stable"):
        target, block = waiting[index]
        placed.append(best := _beside(target, block, discs, boxes, leaders, outline, tree, em))
        boxes.append(best.label.box)
        if best.leader is not None:
            leaders.append(shapely.LineString(best.leader))
    return placed


def _on_its_region(target: Target, block: Block, taken: list[Box], theme: Theme) -> Label | None:
    if target.area is None:
        return None
    part = largest_part(target.area)
    middle = shapely.get_coordinates(part.centroid)
    centers = np.vstack([middle, target.point, lattice(*Box(*part.bounds).edges, 15)])
    centers = centers[np.argsort(np.hypot(*(centers - middle).T), kind="stable")]
    shapely.prepare(part)
    wrapped = typeset(target.text, theme.small, block.width * 0.7)
    for each, clearance in ((block, theme.gap), (block, 0), (wrapped, 0)):
        # Letters do not reach the corners of their box.
        half = np.array((each.width, each.height * 0.7)) / 2 + clearance
        fits = shapely.contains(part, shapely.box(*(centers - half).T, *(centers + half).T))
        for x, y in centers[fits].tolist():
            label = Label(each, "point-label", x, y, "middle", "middle")
            if not any(label.box.padded(0.6).overlaps(other) for other in taken):
                return label
    return None


def _beside(
    target: Target,
    block: Block,
    discs: Floats,
    taken: list[Box],
    leaders: list[Geometry],
    outline: Geometry,
    regions: shapely.STRtree,
    em: float,
) -> Placed:
    half = np.array((block.width, block.height)) / 2
    ways = np.tile(_WAYS, (len(_REACHES), 1))
    reaches = np.repeat(_REACHES, len(_WAYS)) * em
    units = ways / np.hypot(*ways.T)[:, None]
    touching = target.point + units * (target.radius + em * 0.25 + reaches)[:, None]
    centers = touching + ways * half
    boxes = shapely.box(*(centers - half).T, *(centers + half).T)
    starts = target.point + units * target.radius
    has_leader = (reaches > 0) | (target.area is not None)
    lines = shapely.linestrings(np.stack([starts, touching], axis=1))

    others = np.array([box.edges for box in taken]).reshape(-1, 4)
    depths = np.minimum(centers[:, None] + half + 0.8, others[:, 2:]) - np.maximum(
        centers[:, None] - half - 0.8, others[:, :2]
    )
    overlap = depths.clip(0).prod(axis=2).sum(axis=1)
    near = discs[(np.abs(discs[:, :2] - target.point) < half * 2 + em * 11).all(axis=1)]
    near = near[:: len(near) // 2000 + 1]
    covered = (np.abs(centers[:, None] - near[:, :2]) < half + near[:, 2:] - 0.3).all(axis=2)
    crossings = sum(shapely.intersects(boxes, leader) for leader in leaders) + has_leader * (
        shapely.intersects(lines[:, None], shapely.box(*others.T)).sum(axis=1)
        + sum(shapely.intersects(lines, leader) for leader in leaders)
    )
    # A label with no leader is taken for that of whichever marker is nearest.
    gaps = np.hypot(*(np.abs(centers[:, None] - near[:, :2]) - half).clip(0).T).T - near[:, 2]
    is_other = np.hypot(*(near[:, :2] - target.point).T) > target.radius
    ambiguous = ~has_leader & ((gaps < em * 0.3) & is_other).any(axis=1)
    on_regions = np.isin(np.arange(len(boxes)), regions.query(boxes, "intersects")[0])
    cost = (
        on_regions * 80
        + ~shapely.within(boxes, outline) * 3000
        + ~shapely.within(boxes, outline.envelope) * 30000
        + (overlap > 0) * (5000 + overlap)
        + np.minimum(covered.sum(axis=1), 9) * 100
        + crossings * 30
        + ambiguous * 6
        + reaches / em * 4
        + np.tile(np.arange(len(_WAYS)), len(_REACHES)) * 0.2
        + ((reaches == 0) & has_leader) * 5
    )
    best = int(cost.argmin())
    x, y = (centers[best] - (0, half[1])).tolist()
    leader = np.array([starts[best], touching[best]]) if has_leader[best] else None
    return Placed(Label(block, "point-label", x, y, "middle"), leader, bool(on_regions[best]))
