"""One shape's fill, stroke, pattern and markers, as elements of a Scene."""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import product

import numpy as np
from matplotlib.path import Path

from figures.core.arrays import Floats
from figures.core.graphics.color import Color
from figures.core.graphics.geometry import Box
from figures.core.scene import syntax
from figures.core.scene.foreign import outlines
from figures.core.scene.foreign.clips import SHAPED_CLIP
from figures.core.scene.foreign.css import Declarations
from figures.core.scene.foreign.document import Document, Node, name_of
from figures.core.scene.foreign.gradients import average, read_gradient, with_templates
from figures.core.scene.foreign.style import Style, fitting, share, shift, transform, view_box
from figures.core.scene.model import Gradient, Shape

Visit = Callable[[Node, Style], None]

FLAT_GRADIENT = "a gradient that is radial or on a line"
FINE_PATTERN = "a fine pattern"
MOST_TILES = 400
_MARKERS = ("marker-start", "marker-mid", "marker-end")


def painted(document: Document, path: Path, own: Declarations, style: Style) -> Shape | None:
    fill = _paint(document, "fill", path, style)
    stroke = _paint(document, "stroke", path, style)
    is_unscaled = own.get("vector-effect") == "non-scaling-stroke"
    scale = syntax.POINTS_PER_PIXEL if is_unscaled else style.scale
    width = style.length(style.get("stroke-width"), 1) * scale
    if not 0 < width < outlines.FARTHEST:
        stroke = None
    if not (fill or stroke):
        return None
    if fill and style.get("fill-rule") == "evenodd":
        path = outlines.wound_for_holes(path)
    steps = style.get("stroke-dasharray").replace(",", " ").split()
    dash = tuple(round(style.length(step) * scale, 2) for step in steps)
    cap, join = style.get("stroke-linecap"), style.get("stroke-linejoin")
    return Shape(
        role=style.role,
        series=None,
        clip=style.clip,
        clip_outline=style.clip_outline,
        path=outlines.moved(path, style.matrix),
        fill=fill if isinstance(fill, Color) else None,
        gradient=fill if isinstance(fill, Gradient) else None,
        stroke=average(stroke) if isinstance(stroke, Gradient) else stroke,
        stroke_width=width if stroke else 0,
        dash=dash if 0 < sum(dash) < outlines.FARTHEST and min(dash) >= 0 else (),
        cap=cap if cap in {"round", "square"} else "butt",
        join=join if join in {"round", "bevel"} else "miter",
    )


def is_plain(style: Style) -> bool:
    """Whether a shape in this style looks the same wherever it is put."""
    return not any(style.get(name).startswith("url(") for name in ("fill", "stroke", *_MARKERS))


def _paint(document: Document, name: str, path: Path, style: Style) -> Color | Gradient | None:
    paint = style.get(name, "black" if name == "fill" else "none")
    opacity = style.get(f"{name}-opacity")
    if paint.startswith("context-"):
        paint = style.get(f"--{paint}", "none")
    if not paint.startswith("url("):
        return style.color(paint, opacity)
    server = document.target(paint)
    if server is None:
        return style.color(paint.partition(")")[2].strip() or "none", opacity)
    if name_of(server) == "pattern":
        if name == "stroke":
            document.note(FINE_PATTERN)
        return None
    gradient = read_gradient(document, server, style, outlines.bounds(path), opacity)
    if gradient is None:
        return None
    if len(set(gradient.colors)) == 1:
        return gradient.colors[0]
    if name == "stroke" or name_of(server) != "linearGradient":
        document.note(FLAT_GRADIENT)
        return average(gradient)
    return gradient


def draw_pattern(document: Document, path: Path, style: Style, visit: Visit) -> None:
    """Draw each tile of a pattern fill, clipped to the shape."""
    node = document.target(style.get("fill")) if style.get("fill").startswith("url(") else None
    if node is None or name_of(node) != "pattern":
        return
    own, children = with_templates(document, node)
    box, on_page = outlines.bounds(path), outlines.moved(path, style.matrix)
    sides = np.array([box.width, box.height])
    is_relative = own.get("patternUnits") != "userSpaceOnUse"
    ruler = replace(style, viewport=(1, 1)) if is_relative else style
    origin, size = ruler.pair(own, "x", "y"), ruler.pair(own, "width", "height")
    if is_relative:
        origin, size = origin * sides + box.edges[:2], size * sides
    if not (size > 0).all():
        return
    turn = transform(own.get("patternTransform", ""))
    reach = (syntax.applied(np.linalg.inv(turn).astype(float), box.corners) - origin) / size
    first, last = np.floor(reach.min(axis=0)), np.ceil(reach.max(axis=0) - 1e-6)
    if not (last - first).prod() <= MOST_TILES:
        document.note(FINE_PATTERN)
        return
    opacity = style.opacity * share(style.get("fill-opacity"))
    inner = replace(style, properties={}, opacity=opacity, role="pattern").moved(turn)
    inner = inner.clipped(outlines.bounds(on_page))
    if not outlines.is_rectangle(on_page):
        document.note(SHAPED_CLIP)
        inner = replace(inner, clip_outline=on_page)
    tile, content = Box(0, 0, *size), syntax.IDENTITY
    if view := view_box(own):
        content = fitting(view, tile, own)
    elif own.get("patternContentUnits") == "objectBoundingBox":
        content = shift(0, 0, sides)
    for place in product(*(range(int(a), int(b)) for a, b in zip(first, last, strict=True))):
        here = inner.moved(shift(*(origin + size * place)))
        here = here.clipped(Box.around(outlines.placed(here.matrix, tile.corners)))
        for child in children:
            visit(child, here.moved(content))


def draw_markers(document: Document, path: Path, style: Style, visit: Visit) -> None:
    """Arrowheads and the like."""
    references = {name: style.get(name) for name in _MARKERS if style.get(name).startswith("url(")}
    for kind, place, heading in outlines.marker_places(path) if references else ():
        reference = references.get(f"marker-{kind}")
        if not reference or (node := document.target(reference)) is None:
            continue
        own = document.sheets.properties(node)
        own.pop("transform", None)
        context = {f"--context-{name}": style.get(name, "none") for name in ("fill", "stroke")}
        inner = replace(style, properties=context).within(own)
        heading += 180 if kind == "start" and own.get("orient") == "auto-start-reverse" else 0
        inner = inner.moved(shift(*place) @ _marker_frame(own, style, heading))
        for child in node:
            visit(child, inner)


def _marker_frame(own: Declarations, style: Style, heading: float) -> Floats:
    orient = own.get("orient", "0")
    if not orient.startswith("auto"):
        heading = next(iter(syntax.numbers(orient)), 0)
        heading = math.degrees(heading) if orient.endswith("rad") else heading
    scale = style.length(style.get("stroke-width"), 1)
    scale = 1 if own.get("markerUnits") == "userSpaceOnUse" else scale
    port = Box(0, 0, *style.pair(own, "markerWidth", "markerHeight", "3"))
    fit = fitting(view, port, own) if (view := view_box(own)) else syntax.IDENTITY
    tip = syntax.applied(fit, style.pair(own, "refX", "refY"))
    return syntax.transform(f"rotate({heading}) scale({scale})") @ shift(*-tip) @ fit
