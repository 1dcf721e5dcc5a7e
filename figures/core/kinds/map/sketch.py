"""Shapes and text that are put together first, and moved into place and written later."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely
from matplotlib.path import Path

from figures.core.arrays import Floats
from figures.core.graphics.color import Color
from figures.core.graphics.geometry import Box
from figures.core.graphics.svg.writer import Paint, SvgWriter, Tag
from figures.core.graphics.text.typeset import Label
from figures.core.kinds.map.sphere import Geometry


@dataclass(frozen=True)
class Mark:
    path: Path
    paint: Paint
    tag: Tag


@dataclass(frozen=True)
class Ramp:
    """A colour bar, which runs along its longer side."""

    box: Box
    colors: list[Color]


Piece = Mark | Label | Ramp


def moved(pieces: Sequence[Piece], x: float, y: float) -> list[Piece]:
    def move(piece: Piece) -> Piece:
        if isinstance(piece, Label):
            return piece.moved(x, y)
        if isinstance(piece, Ramp):
            return replace(piece, box=piece.box.moved(x, y))
        return replace(piece, path=Path(np.add(piece.path.vertices, (x, y)), piece.path.codes))

    return [move(piece) for piece in pieces]


def extent(pieces: Sequence[Piece]) -> Box:
    return Box.union(
        Box.around(np.asarray(piece.path.vertices)) if isinstance(piece, Mark) else piece.box
        for piece in pieces
    )


def at_origin(pieces: Sequence[Piece]) -> list[Piece]:
    box = extent(pieces)
    return moved(pieces, -box.left, -box.top)


def path_of(shapes: Geometry) -> Path:
    """Holes are wound against their shells, so that either rule of filling leaves them open."""
    parts = shapely.get_parts(shapely.orient_polygons(shapes))
    is_area = bool((shapely.get_dimensions(parts) == 2).any())
    points, index = shapely.get_coordinates(
        shapely.get_rings(parts) if is_area else parts, return_index=True
    )
    codes = np.where(np.diff(index, prepend=-1) != 0, Path.MOVETO, Path.LINETO)
    if is_area:
        codes[np.diff(index, append=-1) != 0] = Path.CLOSEPOLY
    return Path(points.round(2), codes)


def closed(points: Floats) -> Path:
    return Path(np.vstack([points, points[:1]]), closed=True)


def strokes(ends: Floats) -> Path:
    """A line between each pair of points."""
    points = np.reshape(ends, (-1, 2))
    return Path(points, [Path.MOVETO, Path.LINETO] * (len(points) // 2))


class MapWriter(SvgWriter):
    def write(self, layer: str, pieces: Sequence[Piece]) -> None:
        with self.group(layer):
            for piece in pieces:
                if isinstance(piece, Label):
                    self.text(piece)
                elif isinstance(piece, Mark):
                    self.path(piece.path, piece.paint, piece.tag)
                else:
                    across = piece.box.width >= piece.box.height
                    self.gradient(piece.box, piece.colors, Tag("color-bar"), across=across)
