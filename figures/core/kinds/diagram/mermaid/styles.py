"""The CSS of `style`, `classDef` and `linkStyle`."""

import re
from dataclasses import replace
from typing import TypeVar

from figures.core.graphics.color import Color, parse_color
from figures.core.kinds.diagram.graph import Edge, Group, Node, Style
from figures.core.kinds.diagram.scanner import Scanner
from proofplate.errors import Refusal

HEAVY_PIXELS = 2
_COLORS = {"fill": "fill", "stroke": "stroke", "color": "ink"}
_OF_TEXT = {
    "font-weight": {"normal", "bold", "bolder", "600", "700", "800", "900"},
    "text-align": {"left", "center"},
}
_DECLARATION = re.compile(r"(?<![\w-])([\w-]++)\s*:\s*((?:\([^()]*\)|[^,;])*+)")
_RGBA = re.compile(r"rgba\(([^()]+),\s*(0?\.\d+|[01](?:\.0*)?)\s*\)")

Styled = TypeVar("Styled", Node, Edge, Group)
Css = dict[str, str]
"""The value of each property that is drawn."""


def read_css(text: str, scanner: Scanner, line: int) -> Css:
    css = {}
    for name, written in _DECLARATION.findall(text):
        value = written.replace("!important", "").strip().lower()
        if value in _OF_TEXT.get(name, ()) or _declared(Style(), name, value):
            css[name] = value
        else:
            scanner.skip(f"the style `{name}:{value}`", line)
    return css


def styled(thing: Styled, css: Css) -> Styled:
    label, style = thing.label, thing.style
    for name, value in css.items():
        style = _declared(style, name, value) or style
    if css.get("font-weight", "normal") != "normal":
        label = label.in_bold()
    if css.get("text-align") == "left":
        label = label.changed(lambda each: replace(each, align="start"))
    return replace(thing, label=label, style=style)


def _declared(style: Style, name: str, value: str) -> Style | None:
    number = re.match(r"\d*\.?\d+", value)
    if name in _COLORS and (color := _color(value)):
        return replace(style, **{_COLORS[name]: color})  # type: ignore[arg-type]
    if name == "stroke-width" and number:
        stroke = style.stroke if float(number[0]) else parse_color("none")
        return replace(style, heavy=float(number[0]) >= HEAVY_PIXELS, stroke=stroke)
    if name == "stroke-dasharray":
        return replace(style, dash="dashed" if re.search("[1-9]", value) else None)
    return None


def _color(value: str) -> Color | None:
    translucent = _RGBA.fullmatch(value)
    try:
        if translucent:
            return parse_color(f"rgb({translucent[1]})").faded(float(translucent[2]))
        return parse_color(value)
    except Refusal:
        return None
