"""Tells the main body of some regions from their far-flung parts."""

from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import NDArray

from figures.core.graphics.geometry import Box
from figures.core.kinds.map.sphere import Geometries, Span, vertices, wrapped

MOST_INSETS = 6
_GAP = 0.16
"""What parts two clusters, as a share of the side of a square with all the regions' area."""
_STRAIT = 2.5
"""In degrees. Islands this far apart are one cluster; the user's, if that square is as wide."""
_FARTHEST_COUNTRY = 30
"""In degrees. One that is further off belongs to another part of the world, not in an inset."""
_CHEAP = 1.45
"""A cluster that enlarges the main map no more than this stays in it."""

Indices = NDArray[np.intp]


@dataclass(frozen=True)
class Division:
    parts: Geometries
    owners: Indices
    """The region that each part is of."""
    main: Indices
    insets: list[Indices]
    left_out: Indices
    """Small parts of regions that are shown."""

    def regions(self, chosen: Indices, count: int) -> Geometries:
        """Each region, with only these of its parts."""
        chosen, shapes = np.sort(chosen), np.full(count, shapely.Polygon())
        shapely.multipolygons(self.parts[chosen], indices=self.owners[chosen], out=shapes)
        return shapes


def divide(regions: Geometries, *, are_countries: bool) -> Division:
    """Countries lie among others on the basemap, so there only small ones are moved to insets."""
    parts, owners = shapely.get_parts(regions, return_index=True)
    kept = ~shapely.is_empty(parts)
    parts, owners = parts[kept], owners[kept]
    everything, nothing = np.arange(len(parts)), np.arange(0)
    bounds = shapely.bounds(parts)
    areas = shapely.area(parts) * np.cos(np.radians(bounds[:, 1::2].mean(axis=1)))
    boxes = _flattened(bounds, areas)
    side = float(np.sqrt(areas.sum()))
    gap = max(side * _GAP, _STRAIT if are_countries else min(side, _STRAIT))

    def owns_most(cluster: Indices) -> int:
        """How many regions have their largest part in it."""
        return int(np.isin(cluster, largest).sum())

    by_size = np.lexsort((-areas, owners))
    largest = by_size[np.unique(owners[by_size], return_index=True)[1]]
    clusters = _clusters(boxes, everything, gap)
    clusters.sort(key=lambda c: -areas[c].sum() * max(owns_most(c), 0.5))
    main, others = clusters[0], clusters[1:]
    weighty = areas[main].sum() * (0.02 if are_countries else 0.35)
    peers = [c for c in others if areas[c].sum() > weighty and (owns_most(c) or not are_countries)]
    main = np.concatenate([main, *peers])
    main = _absorbed(boxes, main, [c for c in others if c[0] not in main])

    far = _clusters(
        boxes, np.setdiff1d(everything, main), max(gap * 2, _box(boxes, main).width / 8)
    )
    far.sort(key=lambda c: (not owns_most(c), -areas[c].sum()))
    needed = sum(bool(owns_most(cluster)) for cluster in far)
    is_scattered = needed > (2 if are_countries else MOST_INSETS)
    if are_countries:
        near = _box(boxes, main).padded(_FARTHEST_COUNTRY)
        is_scattered |= not all(near.overlaps(_box(boxes, cluster)) for cluster in far[:needed])
    if is_scattered and are_countries:
        main, far, needed = np.concatenate([main, *far[:needed]]), far[needed:], 0
    elif is_scattered or Span.around(vertices(shapely.envelope(parts[main]))).width > 200:
        return Division(parts, owners, everything, [], nothing)
    shown = needed if are_countries else MOST_INSETS
    return Division(parts, owners, main, far[:shown], np.concatenate([nothing, *far[shown:]]))


def _flattened(bounds: np.ndarray, areas: np.ndarray) -> np.ndarray:
    """Each part's box in degrees of about equal length, with the largest part in the middle."""
    west, south, east, north = bounds.T
    middle = (west + east)[areas.argmax()] / 2
    shift = wrapped((west + east) / 2, middle) - (west + east) / 2
    narrowing = max(np.cos(np.radians(np.average((south + north) / 2, weights=areas))), 0.2)
    return np.column_stack([(west + shift) * narrowing, south, (east + shift) * narrowing, north])


def _clusters(boxes: np.ndarray, among: Indices, gap: float) -> list[Indices]:
    if not len(among):
        return []
    grown = shapely.box(*(boxes[among] + np.array([-1, -1, 1, 1]) * gap / 2).T)
    blobs = shapely.get_parts(shapely.union_all(grown))
    members, blob = shapely.STRtree(blobs).query(shapely.centroid(grown), "intersects")
    return [among[members[blob == each]] for each in np.unique(blob)]


def _absorbed(boxes: np.ndarray, main: Indices, others: list[Indices]) -> Indices:
    """The main cluster, with each other that costs little room, the cheapest first."""
    frame = _box(boxes, main)
    waiting = [(_box(boxes, cluster), cluster) for cluster in others]
    waiting.sort(key=lambda each: _room(Box.union([frame, each[0]])))
    taken, most = [main], _room(frame) * _CHEAP**2
    for box, cluster in waiting:
        grown = Box.union([frame, box])
        if _room(grown) <= min(_room(frame) * _CHEAP, most):
            frame = grown
            taken.append(cluster)
    return np.concatenate(taken)


def _box(boxes: np.ndarray, chosen: Indices) -> Box:
    return Box.around(boxes[chosen].reshape(-1, 2))


def _room(box: Box) -> float:
    """A map is never drawn as a sliver, so a thin box takes more room than its area."""
    return max(box.width, box.height / 1.5) * max(box.height, box.width / 2)
