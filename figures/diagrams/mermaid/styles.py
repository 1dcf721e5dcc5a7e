"""The CSS of `style`, `classDef` and `linkStyle`."""

import re
from dataclasses import dataclass, replace
from typing import TypeVar

from figures.color import Color, parse_color
from figures.diagrams.graph import Edge, Group, Node, Style
from figures.diagrams.scanner import Scanner
from proofplate.errors import Refusal

HEAVY_PIXELS = 2
_COLORS = {"fill": "fill", "stroke": "stroke", "color": "ink"}
_DECLARATION = re.compile(r"(?<![\w-])([\w-]++)\s*:\s*((?:\([^()]*\)|[^,;])*+)")
_RGBA = re.compile(r"rgba\(([^()]+),\s*(0?\.\d+|[01](?:\.0*)?)\s*\)")

Styled = TypeVar("Styled", Node, Edge, Group)


@dataclass(frozen=True)
class Css:
    text: str
    line: int


def styled(thing: Styled, rules: list[Css], scanner: Scanner) -> Styled:
    for css in rules:
        for name, written in _DECLARATION.findall(css.text):
            value = written.replace("!important", "").strip().lower()
            if name == "font-weight" and value in {"bold", "bolder", "600", "700", "800", "900"}:
                thing = replace(thing, label=thing.label.in_bold())
            elif name == "text-align" and value == "left":
                label = thing.label.changed(lambda each: replace(each, align="start"))
                thing = replace(thing, label=label)
            elif style := _declared(thing.style, name, value):
                thing = replace(thing, style=style)
            else:
                scanner.skip(f"the style `{name}:{value}`", css.line)
    return thing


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
