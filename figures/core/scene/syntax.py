"""SVG's small languages: lengths, transforms and outlines."""

import math
import re
from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from figures.core.arrays import Floats

IDENTITY: Floats = np.eye(3)
SHAPES = frozenset({"path", "rect", "circle", "ellipse", "line", "polyline", "polygon"})
ANCHOR_SHARE = {"middle": 0.5, "end": 1}
"""By `text-anchor`, how much of a line lies left of its place."""
POINTS_PER_PIXEL = 0.75
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
_PIXELS_PER = {"": 1, "px": 1, "pt": 4 / 3, "pc": 16, "in": 96, "mm": 96 / 25.4, "cm": 96 / 2.54}
_STRAIGHT = re.compile(r"(?:[ML]-?[\d.]+ -?[\d.]+Z?)+")
_CODES = {"M": Path.MOVETO, "L": Path.LINETO, "Z": Path.CLOSEPOLY}


def numbers(text: str) -> list[float]:
    return [float(number) for number in _NUMBER.findall(text)]


def length(text: str | None, default: float = 0) -> float:
    """In user units. Raises ValueError for a length that depends on its context, such as `2em`."""
    if not text:
        return default
    number = text.strip().rstrip("abcdefghijklmnopqrstuvwxyz")
    unit = text.strip()[len(number) :]
    if unit not in _PIXELS_PER:
        raise ValueError(f"the length {text!r}")
    return float(number) * _PIXELS_PER[unit]


def transform(text: str) -> Floats:
    matrix = IDENTITY
    for name, arguments in re.findall(r"(\w+)\s*\(([^)]*)\)", text):
        step = Affine2D()
        match name, numbers(arguments):
            case "matrix", [a, b, c, d, e, f]:
                step = Affine2D.from_values(a, b, c, d, e, f)
            case "translate", [x, *y]:
                step.translate(x, y[0] if y else 0)
            case "scale", [x, *y]:
                step.scale(x, y[0] if y else x)
            case "rotate", [angle, *center]:
                x, *y = center or (0, 0)
                step.rotate_deg_around(x, y[0] if y else 0, angle)
            case "skewX" | "skewY", [angle]:
                step.skew_deg(*((angle, 0) if name == "skewX" else (0, angle)))
            case _:
                raise ValueError(f"the transform {name}({arguments})")
        matrix = matrix @ step.get_matrix()
    return matrix


def applied(matrix: Floats, points: Any) -> Floats:
    moved: Floats = np.asarray(points, dtype=float) @ matrix[:2, :2].T + matrix[:2, 2]
    return moved


def magnification(matrix: Floats) -> float:
    return math.sqrt(abs(matrix[0, 0] * matrix[1, 1] - matrix[0, 1] * matrix[1, 0]))


def outline(tag: str, attributes: Mapping[str, str]) -> Path | None:
    """The path of any of SVG's shapes, or None if it is empty."""

    def get(*names: str) -> list[float]:
        return [length(attributes.get(name)) for name in names]

    match tag:
        case "rect":
            x, y, width, height = get("x", "y", "width", "height")
            corners = [(x, y), (x + width, y), (x + width, y + height), (x, y + height), (x, y)]
            return Path(corners, closed=True) if width > 0 and height > 0 else None
        case "circle" | "ellipse":
            x, y, *radii = get("cx", "cy", *(("r", "r") if tag == "circle" else ("rx", "ry")))
            return Path.unit_circle().transformed(Affine2D().scale(*radii).translate(x, y))
        case "line":
            return _path("M{} {}L{} {}".format(*get("x1", "y1", "x2", "y2")))
        case "polyline" | "polygon":
            return _path(f"M{attributes.get('points', '')}{'Z' * (tag == 'polygon')}")
    return _path(attributes.get("d", ""))


def _path(data: str) -> Path | None:
    if _STRAIGHT.fullmatch(data) and data[0] == "M":
        return _straight_path(data)
    from fontTools.pens.recordingPen import RecordingPen
    from fontTools.svgLib.path import parse_path

    pen = RecordingPen()
    parse_path(data, pen)
    kinds = {"moveTo": Path.MOVETO, "lineTo": Path.LINETO, "qCurveTo": Path.CURVE3}
    vertices, codes, start = [], [], (0, 0)
    for operation, points in pen.value:
        start = points[0] if operation == "moveTo" else start
        if operation == "closePath":
            vertices.append(start)
            codes.append(Path.CLOSEPOLY)
        vertices += points
        codes += [kinds.get(operation, Path.CURVE4)] * len(points)
    return Path(vertices, codes) if vertices else None


def _straight_path(data: str) -> Path:
    """Lines only, in absolute coordinates: most of any chart, and worth reading in bulk."""
    codes = np.array([_CODES[letter] for letter in re.findall("[MLZ]", data)])
    closes = codes == Path.CLOSEPOLY
    vertices = np.empty((len(codes), 2))
    vertices[~closes] = np.array(re.sub("[MLZ]", " ", data).split(), dtype=float).reshape(-1, 2)
    starts = np.maximum.accumulate(np.where(codes == Path.MOVETO, np.arange(len(codes)), 0))
    vertices[closes] = vertices[starts[closes]]
    return Path(vertices, codes)
