"""The paths of SVG's shapes, and what is worked out from them."""

import math
from collections.abc import Iterator

import numpy as np
from matplotlib.path import Path

from figures.core.arrays import Floats
from figures.core.graphics.geometry import Box, pieces
from figures.core.scene import syntax
from figures.core.scene.foreign.css import Declarations
from figures.core.scene.foreign.document import Unread
from figures.core.scene.foreign.style import Style

FARTHEST = 1e9
_MOST_NESTED_PARTS = 300
_PAIRS = (("x", "y"), ("width", "height"), ("cx", "cy"), ("rx", "ry"), ("x1", "y1"), ("x2", "y2"))


def outline(tag: str, own: Declarations, style: Style) -> Path | None:
    """In the element's own coordinates."""
    plain = {"d": own.get("d", "").strip(), "points": own.get("points", "").strip()}
    if tag in {"path", "polyline", "polygon"}:
        if plain["d" if tag == "path" else "points"] in {"", "none"}:
            return None
    else:
        radius = own.get("rx") or own.get("ry", "")
        own = {"rx": radius, "ry": radius} | own
        sizes = {"r": style.length(own.get("r"))}
        for pair in _PAIRS:
            if pair[0] in own or pair[1] in own:
                sizes |= zip(pair, style.pair(own, *pair).tolist(), strict=True)
        if tag == "rect" and all(sizes.get(key, 0) > 0 for key in ("rx", "ry", "width", "height")):
            tag, plain["d"] = "path", _rounded(sizes)
        plain |= {name: f"{size:f}" for name, size in sizes.items()}
    try:
        return syntax.outline(tag, plain)
    except (ValueError, IndexError, TypeError, ArithmeticError, AssertionError):
        raise Unread("a damaged path") from None


def _rounded(sizes: dict[str, float]) -> str:
    x, y, width, height = (sizes.get(key, 0) for key in ("x", "y", "width", "height"))
    rx, ry = min(sizes["rx"], width / 2), min(sizes["ry"], height / 2)
    arc, right, bottom = f"A{rx} {ry} 0 0 1", x + width, y + height
    return (
        f"M{x + rx} {y}H{right - rx}{arc} {right} {y + ry}V{bottom - ry}{arc} {right - rx} {bottom}"
        f"H{x + rx}{arc} {x} {bottom - ry}V{y + ry}{arc} {x + rx} {y}Z"
    )


def placed(matrix: Floats, points: object) -> Floats:
    moved = syntax.applied(matrix, points)
    if not (np.abs(moved) < FARTHEST).all():
        raise Unread("a coordinate that is out of range")
    return moved


def moved(path: Path, matrix: Floats) -> Path:
    return Path(placed(matrix, path.vertices), path.codes)


def bounds(path: Path) -> Box:
    return Box.around(np.asarray(path.vertices, dtype=float))


def is_rectangle(path: Path) -> bool:
    """Whether it is one upright rectangle."""
    box, points = bounds(path), np.asarray(path.vertices, dtype=float)
    return len(points) <= 7 and abs(_area(points)) >= 0.9999 * box.width * box.height


def wound_for_holes(path: Path) -> Path:
    """The same area under the non-zero rule as `path` has under the even-odd one."""
    parts = pieces(path)
    if not 1 < len(parts) <= _MOST_NESTED_PARTS:
        return path
    starts = np.array([part[0] for part in parts])
    inside = np.array([Path(part).contains_points(starts) for part in parts])
    np.fill_diagonal(inside, False)
    codes = np.split(np.asarray(path.codes), np.cumsum([len(part) for part in parts])[:-1])
    turned = []
    for part, kinds, depth in zip(parts, codes, inside.sum(axis=0), strict=True):
        if (_area(part) < 0) != bool(depth % 2):
            end = len(part) - int(kinds[-1] == Path.CLOSEPOLY)
            part, kinds = part.copy(), kinds.copy()
            part[:end], kinds[1:end] = part[:end][::-1], kinds[1:end][::-1]
            part[end:] = part[0]
        turned.append(Path(part, kinds))
    return Path.make_compound_path(*turned)


def _area(points: Floats) -> float:
    x, y = (points - points[0]).T
    return float(x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2


def marker_places(path: Path) -> Iterator[tuple[str, Floats, float]]:
    """Each corner's kind (`start`, `mid` or `end`), place, and heading in degrees."""
    points, codes = np.asarray(path.vertices, dtype=float), np.asarray(path.codes)
    steps = {int(Path.CURVE3): 2, int(Path.CURVE4): 3}
    corners = [0]
    while corners[-1] + 1 < len(points):
        corners.append(corners[-1] + steps.get(int(codes[corners[-1] + 1]), 1))
    for corner in corners:
        here = points[corner]
        arriving = _direction(here - points[max(corner - 3, 0) : corner][::-1])
        x, y = arriving + _direction(points[corner + 1 : corner + 4] - here)
        kind = "start" if corner == 0 else "end" if corner == corners[-1] else "mid"
        yield kind, here, math.degrees(math.atan2(y, x))


def _direction(steps: Floats) -> Floats:
    """Of the first step that goes anywhere; a control point may lie on its corner."""
    return next((step / math.hypot(*step) for step in steps if step.any()), np.zeros(2))
