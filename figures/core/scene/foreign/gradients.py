"""Gradients: a linear one as it is, any other as its average colour."""

import numpy as np

from figures.core.graphics.color import TRANSPARENT, Color
from figures.core.graphics.geometry import Box
from figures.core.scene import syntax
from figures.core.scene.foreign.css import Declarations
from figures.core.scene.foreign.document import Document, Node, link_of, name_of
from figures.core.scene.foreign.style import Style, share, shift, transform
from figures.core.scene.model import Gradient

_MOST_TEMPLATES = 8


def with_templates(document: Document, node: Node) -> tuple[Declarations, list[Node]]:
    """A gradient or pattern takes the attributes and children it lacks from one it links to."""
    own: Declarations = {}
    children: list[Node] = []
    for _ in range(_MOST_TEMPLATES):
        own = document.sheets.properties(node) | own
        children = children or [child for child in node if name_of(child)]
        if not link_of(node) or (template := document.target(link_of(node))) is None:
            break
        node = template
    return own, children


def read_gradient(
    document: Document, node: Node, style: Style, box: Box, opacity: str
) -> Gradient | None:
    """`box` is around the painted shape, in its own coordinates."""
    own, children = with_templates(document, node)
    document.spend("elements", len(children))
    stops = [document.sheets.properties(child) for child in children if name_of(child) == "stop"]
    if not stops:
        return None
    colors = [
        style.color(stop.get("stop-color", "black"), stop.get("stop-opacity")) or TRANSPARENT
        for stop in stops
    ]
    offsets = np.maximum.accumulate([share(stop.get("offset"), 0) for stop in stops])
    if own.get("gradientUnits") != "userSpaceOnUse":
        style = Style(style.matrix @ shift(box.left, box.top, (box.width, box.height)), (1, 1))
    own = {"x2": "100%"} | own
    matrix = style.matrix @ transform(own.get("gradientTransform", ""))
    start, end = syntax.applied(matrix, [style.pair(own, "x1", "y1"), style.pair(own, "x2", "y2")])
    return Gradient(start, end, offsets.tolist(), [color.faded(share(opacity)) for color in colors])


def average(gradient: Gradient) -> Color:
    return Color(*np.mean(gradient.colors, axis=0).tolist())
