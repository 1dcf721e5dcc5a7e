"""Arrowheads, as plain shapes: svglib drops `<marker>`."""

from dataclasses import dataclass

import numpy as np
from matplotlib.path import Path

from figures.core.arrays import Floats, Mask
from figures.core.graphics.geometry import Box
from figures.core.kinds.diagram.curves import Curve, backwards, leaving
from figures.core.kinds.diagram.graph import Head
from figures.core.kinds.diagram.shapes import outline, polygon


@dataclass(frozen=True)
class HeadShape:
    """With its tip at the origin, and its line coming from the right."""

    path: Path
    reach: float
    """How far from the tip the line stops."""
    is_solid: bool = True


_ARROW = polygon([(0, 0), (5.5, 2.2), (5.5, -2.2)])
_DISC = outline("circle", Box(0, -2.2, 4.4, 2.2))
_DIAMOND = outline("diamond", Box(0, -2.3, 7, 2.3))
_CROW = Path([(0, 3), (6, 0), (0, -3), (6, 0), (0, 0), (6, 0)], [Path.MOVETO, Path.LINETO] * 3)
_CROSS = Path([(1, -2.2), (5.4, 2.2), (1, 2.2), (5.4, -2.2)], [Path.MOVETO, Path.LINETO] * 2)
HEADS: dict[Head, HeadShape] = {
    "arrow": HeadShape(_ARROW, 5),
    "open": HeadShape(_ARROW, 5.5, is_solid=False),
    "inverted": HeadShape(polygon([(5.5, 0), (0, 2.2), (0, -2.2)]), 4),
    "crow": HeadShape(_CROW, 6, is_solid=False),
    "circle": HeadShape(_DISC, 4),
    "ring": HeadShape(_DISC, 4.4, is_solid=False),
    "cross": HeadShape(_CROSS, 3.2, is_solid=False),
    "bar": HeadShape(outline("box", Box(1.5, -3.6, 2.8, 3.6)), 2.4),
    "diamond": HeadShape(_DIAMOND, 6.3),
    "open-diamond": HeadShape(_DIAMOND, 7, is_solid=False),
    "box": HeadShape(outline("box", Box(0, -2, 4, 2)), 3.6),
}


def with_head(curve: Curve, head: HeadShape, *, is_heavy: bool) -> tuple[Curve, Path]:
    """The curve shortened to make room at its end, and the head that stands there."""
    tip, scale = curve[-1, 3], 1.25 if is_heavy else 1

    def is_near(points: Floats) -> Mask:
        distances: Floats = np.hypot(*(points - tip).T)
        return distances < head.reach * scale

    shortened = backwards(leaving(backwards(curve), is_near))
    back = shortened[-1, 3] - tip
    back = back if back.any() else curve[0, 0] - tip
    x, y = back / (np.hypot(*back) or 1) * scale
    vertices = np.asarray(head.path.vertices) @ np.array([(x, y), (-y, x)]) + tip
    return shortened, Path(vertices, head.path.codes)
