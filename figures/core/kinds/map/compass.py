"""The scale bar and the north arrow, each made true for the spot where it stands."""

import numpy as np

from figures.core.graphics.geometry import Box
from figures.core.graphics.svg.writer import Paint, Tag
from figures.core.graphics.text.typeset import Label, typeset
from figures.core.kinds.map.degrees import write_latitude
from figures.core.kinds.map.distortion import measured
from figures.core.kinds.map.framing import Scope
from figures.core.kinds.map.rounding import round_down
from figures.core.kinds.map.sketch import Mark, Piece, closed, extent, moved, strokes
from figures.core.kinds.map.theme import Theme
from figures.core.kinds.map.view import View

_NAMES_ITS_PARALLEL = 1.05
_DART = np.array([(0, 1.25), (0.4, -0.55), (0, -0.15), (-0.4, -0.55)])
"""About the mean of its corners, which is where it points north."""


def scale_bar_size(scope: Scope, length: float, theme: Theme) -> tuple[float, float]:
    sample = typeset("2,000 km" + " at 55°N" * _is_for_one_parallel(scope), theme.small)
    return max(length, sample.width), sample.height + theme.gap * 1.1


def scale_bar(
    view: View, scope: Scope, box: Box, theme: Theme, inset: int | None = None
) -> list[Piece]:
    """The longest round distance that fits the box, at the side of it that is nearer the frame."""
    y, way = box.bottom, 1 if box.center[0] <= view.frame.center[0] + 1 else -1
    start = box.left if way > 0 else box.right

    def metres(length: float) -> float:
        ends = view.unplace(np.array([(start, y), (start + way * length, y)]))
        return float(measured(ends[:1], ends[1:])[1][0])

    length = box.width
    if not metres(length) > 0:
        return []
    distance = round_down(metres(length), (1, 2, 3, 5))
    for _ in range(3):
        length *= distance / metres(length)
    text = f"{distance / 1000:,g} km" if distance >= 1000 else f"{distance:g} m"
    if _is_for_one_parallel(scope):
        text += f" at {write_latitude(round(view.unplace(np.array([(start, y)]))[0, 1]))}"

    end, rise = start + way * length, theme.gap * 0.8
    block = typeset(text, theme.small)
    middle = start + way * max(length, block.width) / 2
    line = [(start, y), (end, y), (start, y), (start, y - rise), (end, y), (end, y - rise)]
    paint = Paint(stroke=theme.page.ink, width=theme.page.line_width, cap="square")
    return [
        Mark(strokes(np.array(line)), paint, Tag("scale-bar", inset)),
        Label(block, "scale-label", middle, y - theme.gap * 1.1, "middle", "bottom"),
    ]


def north_arrow_size(theme: Theme) -> tuple[float, float]:
    return theme.small.size * 2.2, theme.small.size * 3


def north_arrow(view: View, box: Box, theme: Theme) -> list[Piece]:
    size, center = theme.small.size, np.array(box.center)
    pieces: list[Piece] = []
    # The letter pushes the arrow off the middle of the box, so north is taken again there.
    for _ in range(4):
        here = view.unplace(center[None])
        if np.isnan(here).any():
            return []
        step = view.place(here + np.array((0, 1e-5)))[0] - view.place(here)[0]
        north = step / np.hypot(*step)
        east = np.array((-north[1], north[0]))
        dart = _DART * size @ (east, north)
        x, y = (north * size * 1.85).tolist()
        pieces = [
            Mark(closed(dart), Paint(theme.page.ink), Tag("north-arrow")),
            Label(typeset("N", theme.small), "north-label", x, y, "middle", "middle"),
        ]
        center = np.subtract(box.center, extent(pieces).center)
    return moved(pieces, *center.tolist())


def _is_for_one_parallel(scope: Scope) -> bool:
    is_cylinder = scope.projection.name in {"mercator", "plate_carree"}
    return is_cylinder and scope.distortion.stretch > _NAMES_ITS_PARALLEL
