"""Each shape of node: how large it must be to hold its text, and its outline."""

import math
from dataclasses import replace

import numpy as np
from matplotlib.path import Path

from figures.core.graphics.geometry import Box
from figures.core.kinds.diagram.curves import Point
from figures.core.kinds.diagram.graph import Node
from figures.core.kinds.diagram.typesetting import EM, PAD_X, PAD_Y, Setting

BOXES = frozenset({"box", "rounded"})
ROUND = frozenset({"ellipse", "circle", "double-circle"})
COMPACT = ROUND | {"diamond", "triangle", "inverted-triangle"}
"""These grow quickly with a long line, so their text is wrapped sooner."""

SLANT, LIP, SHEET = 7.0, 3.0, 2.5
_KAPPA = 0.5523
# Room to the left, above, to the right and below, beyond that of a box.
_MARGINS: dict[str, tuple[float, float, float, float]] = {
    "stadium": (3, 0, 3, 0),
    "hexagon": (5, 0, 5, 0),
    "octagon": (2, 1, 2, 1),
    **dict.fromkeys(("parallelogram", "lean-left"), (5, 0, 5, 0)),
    **dict.fromkeys(("trapezium", "inverted-trapezium"), (5, 0, 5, 0)),
    "house": (0, SLANT, 0, 0),
    "inverted-house": (0, 0, 0, SLANT),
    "subroutine": (LIP, 0, LIP, 0),
    "cylinder": (0, 2 * LIP, 0, LIP - 1),
    "document": (0, 0, 0, LIP + 1),
    "documents": (0, SHEET, SHEET, LIP + 1),
    "processes": (0, SHEET, SHEET, 0),
    "manual-input": (0, 4, 0, 0),
    "flag": (SLANT, 0, 0, 0),
    "pointer": (0, 0, 5, 0),
    "text": (-2.5, -1.5, -2.5, -1.5),
}


def size_of(node: Node, text: Setting) -> tuple[float, float]:
    width, height, shape = text.width, text.height, node.shape
    if shape == "point" and not node.label:
        return (0.4, 0.4) if node.style.hidden else (4, 4)
    if not node.label:
        return (EM, EM) if shape in COMPACT else (2 * EM, 1.4 * EM)
    if shape == "ellipse":
        tall = max(height * 1.45, height + 11)
        return max((width + 3) / math.sqrt(1 - (height / tall) ** 2), 1.3 * tall), tall
    if shape in ROUND:
        side = math.hypot(width, height) + (10 if shape == "double-circle" else 5)
        return side, side
    if shape == "diamond":
        aspect = min(max(width / height, 1.4), 2.2)
        wide = width + 4 + (height + 3) * aspect
        return wide, wide / aspect
    if shape in COMPACT:
        return 2 * width + 10, 2 * height + 8
    left, top, right, bottom = _margins(shape, text)
    return width + left + right, height + top + bottom


def text_area(shape: str, box: Box, text: Setting) -> Box:
    if shape in COMPACT:
        x, y = box.center
        y += {"triangle": 1, "inverted-triangle": -1}.get(shape, 0) * (box.height / 4 - 1)
        return Box(x - text.width / 2, y - text.height / 2, x + text.width / 2, y + text.height / 2)
    left, top, right, bottom = _margins(shape, text)
    return Box(box.left + left, box.top + top, box.right - right, box.bottom - bottom)


def _margins(shape: str, text: Setting) -> tuple[float, float, float, float]:
    x, y = (0, 0) if text.ruled else (PAD_X, PAD_Y)
    left, top, right, bottom = _MARGINS.get(shape, (0, 0, 0, 0))
    return left + x, top + y, right + x, bottom + y


def outline(shape: str, box: Box) -> Path:
    left, top, right, bottom = box.edges
    if shape in ROUND | {"point"}:
        return _rounded(box, box.width / 2, box.height / 2)
    if shape in {"rounded", "stadium", "frame"}:
        radius = min(
            {"stadium": 14, "rounded": 4, "frame": 3}[shape], box.height / 2, box.width / 2
        )
        return _rounded(box, radius, radius)
    if shape == "cylinder":
        return _rounded(box, box.width / 2, LIP)
    if shape in {"documents", "processes"}:
        return outline("box" if shape == "processes" else "document", _front(box))
    if shape == "document":
        low, wave = bottom - LIP, (right - left) / 3
        curve = [(right - wave, low - 2.5 * LIP), (left + wave, low + 2.5 * LIP), (left, low)]
        vertices = [(left, top), (right, top), (right, low), *curve, (left, top)]
        codes = [Path.MOVETO, *[Path.LINETO] * 2, *[Path.CURVE4] * 3, Path.CLOSEPOLY]
        return Path(vertices, codes)
    return polygon(_corners(shape, box))


def detail(shape: str, box: Box) -> Path | None:
    """The further lines by which a shape is known."""
    left, top, right, bottom = box.edges
    match shape:
        case "double-circle":
            return outline("circle", box.padded(-min(2.5, box.width / 5)))
        case "subroutine":
            sides = [(x, y) for x in (left + LIP, right - LIP) for y in (top, bottom)]
            return Path(sides, [Path.MOVETO, Path.LINETO] * 2)
        case "cylinder":
            lid = np.asarray(outline("ellipse", replace(box, bottom=top + 2 * LIP)).vertices)
            return Path(lid[3:10], [Path.MOVETO, *[Path.CURVE4] * 6])
        case "documents" | "processes":
            low = bottom - SHEET - LIP * (shape == "documents")
            corners = [(left + SHEET, top + SHEET), (left + SHEET, top), (right, top), (right, low)]
            return Path([*corners, (right - SHEET, low)], [Path.MOVETO, *[Path.LINETO] * 4])
    return None


def polygon(corners: list[Point]) -> Path:
    return Path([*corners, corners[0]], closed=True)


def _front(box: Box) -> Box:
    return replace(box, top=box.top + SHEET, right=box.right - SHEET)


def _corners(shape: str, box: Box) -> list[Point]:
    (w, n, e, s), (x, y) = box.edges, box.center
    d, c = SLANT, 5
    return {
        "diamond": [(x, n), (e, y), (x, s), (w, y)],
        "hexagon": [(w + d, n), (e - d, n), (e, y), (e - d, s), (w + d, s), (w, y)],
        "octagon": [
            *[(w + c, n), (e - c, n), (e, n + c), (e, s - c)],
            *[(e - c, s), (w + c, s), (w, s - c), (w, n + c)],
        ],
        "parallelogram": [(w + d, n), (e, n), (e - d, s), (w, s)],
        "lean-left": [(w, n), (e - d, n), (e, s), (w + d, s)],
        "trapezium": [(w + d, n), (e - d, n), (e, s), (w, s)],
        "inverted-trapezium": [(w, n), (e, n), (e - d, s), (w + d, s)],
        "triangle": [(x, n), (e, s), (w, s)],
        "inverted-triangle": [(w, n), (e, n), (x, s)],
        "house": [(x, n), (e, n + d), (e, s), (w, s), (w, n + d)],
        "inverted-house": [(w, n), (e, n), (e, s - d), (x, s), (w, s - d)],
        "card": [(w + c, n), (e, n), (e, s), (w, s), (w, n + c)],
        "note": [(w, n), (e - c, n), (e, n + c), (e, s), (w, s)],
        "manual-input": [(w, n + c), (e, n), (e, s), (w, s)],
        "flag": [(w, n), (e, n), (e, s), (w, s), (w + d, y)],
        "pointer": [(w, n), (e - d, n), (e, y), (e - d, s), (w, s)],
    }.get(shape, [(w, n), (e, n), (e, s), (w, s)])


def _rounded(box: Box, rx: float, ry: float) -> Path:
    """Clockwise from the top, with a quarter of an ellipse at each corner."""
    (w, n, e, s), kx, ky = box.edges, rx * (1 - _KAPPA), ry * (1 - _KAPPA)
    quarters = [
        [(e - rx, n), (e - kx, n), (e, n + ky), (e, n + ry)],
        [(e, s - ry), (e, s - ky), (e - kx, s), (e - rx, s)],
        [(w + rx, s), (w + kx, s), (w, s - ky), (w, s - ry)],
        [(w, n + ry), (w, n + ky), (w + kx, n), (w + rx, n)],
    ]
    vertices, codes = quarters[0][:1], [Path.MOVETO]
    for start, *curve in quarters:
        is_joined = math.dist(start, vertices[-1]) < 1e-6
        vertices += curve if is_joined else [start, *curve]
        codes += [Path.LINETO] * (not is_joined) + [Path.CURVE4] * 3
    return Path([*vertices, vertices[0]], [*codes, Path.CLOSEPOLY])
