"""Lays out an SVG `<text>` with the fonts that the PDF will embed."""

from collections.abc import Iterator
from dataclasses import dataclass

from lxml import etree

from figures.core.graphics.geometry import Box
from figures.core.graphics.text.typeset import ASCENT, DESCENT
from figures.core.scene import syntax
from figures.core.scene.model import Run, Text
from figures.core.scene.style import Style, own_properties
from proofplate.pdf.fonts import find_family


@dataclass
class _Cursor:
    x: float = 0
    y: float = 0
    baseline: float = 0
    line: int = 0


def read_text(element: etree._Element, style: Style) -> Text | None:
    cursor = _Cursor()
    placed = []
    spans: dict[int, tuple[float, float]] = {}
    for text, run_style in _pieces(element, style, cursor):
        bold = run_style.get("font-weight") in {"bold", "bolder", "600", "700", "800", "900"}
        italic = run_style.get("font-style", "normal") != "normal"
        face = find_family(run_style.get("font-family")).face(bold=bold, italic=italic)
        size = syntax.length(run_style.get("font-size"), 16)
        right = cursor.x + face.width(text, size)
        box = Box(cursor.x, cursor.y - ASCENT * size, right, cursor.y + DESCENT * size)
        placed.append((text, run_style, face, size, box, cursor.line, cursor.baseline - cursor.y))
        spans[cursor.line] = (spans.get(cursor.line, (cursor.x, 0))[0], right)
        cursor.x = right

    runs, scale = [], syntax.magnification(style.matrix)
    for text, run_style, face, size, box, line, rise in placed:
        left, right = spans[line]
        shift = (right - left) * syntax.ANCHOR_SHARE.get(run_style.get("text-anchor"), 0)
        corners = syntax.applied(style.matrix, box.corners - (shift, 0))
        if color := run_style.color("fill"):
            runs.append(Run(text, face, size * scale, color, line, round(rise, 2), corners))
    if not any(run.text.strip() for run in runs):
        return None
    return Text(**style.marking, runs=runs)


def _pieces(element: etree._Element, style: Style, cursor: _Cursor) -> Iterator[tuple[str, Style]]:
    """Each stretch of text with its style, moving the cursor to where it starts."""
    if element.get("x") or element.get("y"):
        cursor.x = syntax.length(element.get("x"), cursor.x)
        cursor.y = cursor.baseline = syntax.length(element.get("y"), cursor.y)
        cursor.line += 1
    cursor.x += syntax.length(element.get("dx"))
    cursor.y += syntax.length(element.get("dy"))
    if element.text:
        yield element.text, style
    for child in element:
        if etree.QName(child).localname != "tspan":
            raise ValueError(f"<{etree.QName(child).localname}> within text")
        yield from _pieces(child, style.within(own_properties(child)), cursor)
        if child.tail:
            yield child.tail, style
