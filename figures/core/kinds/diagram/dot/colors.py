"""DOT's colours: hexadecimal, HSV, X11's names and Brewer's schemes."""

import colorsys
import re
from contextlib import suppress

from figures.core.graphics.color import Color, parse_color
from figures.core.kinds.diagram import graphviz
from proofplate.errors import Refusal

_HSV = re.compile(r"[, ]+".join([r"(\d*\.?\d+)"] * 3))


def read_color(text: str, scheme: str = "") -> Color | None:
    name = text.strip().lower()
    if hsv := _HSV.fullmatch(name):
        return Color(*colorsys.hsv_to_rgb(*(min(float(part), 1) for part in hsv.groups())))
    if name.isdecimal():
        name = f"/{scheme}/{name}"
    # X11's grey and green are lighter than CSS's, so names go to Graphviz first.
    if name not in {"black", "white", "none"} and (known := graphviz.color(name.replace(" ", ""))):
        name = known
    with suppress(Refusal):
        return parse_color(name)
    return None
