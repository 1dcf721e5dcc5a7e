"""One of a PDF's text objects as texts. It may hold a whole row of labels."""

import math
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from figures.core.arrays import Floats
from figures.core.graphics.color import Color
from figures.core.graphics.geometry import Box
from figures.core.scene import faces, syntax
from figures.core.scene.model import Run, Text

# In ems, between the ink of one letter and the next.
_TIGHTEST_KERN, _WIDEST_GAP, _WIDEST_SPACE = -0.2, 0.45, 0.9
_SIDE_BEARING = 0.05


def read_texts(record: dict[str, Any], matrix: Floats, clip: Box | None) -> Iterator[Text]:
    stretch = math.hypot(*matrix[:2, 0])
    size = abs(record["size"]) * syntax.magnification(matrix) ** 2 / (stretch or 1)
    if not 0 < size < math.inf:
        return
    cos, sin = matrix[:2, 0] / stretch * math.copysign(1, record["size"])
    turn = np.array([(cos, sin), (-sin, cos)])
    labels: list[list[tuple[str, Box]]] = []
    for characters, origin, bounds in record["letters"]:
        ink = _ink(np.array(origin), Box(*bounds), turn, size)
        if not (labels and _follows(*labels[-1][-1], ink, size)):
            labels.append([])
        labels[-1].append((characters, ink))
    font = re.sub(r"^[A-Z]{6}\+", "", record["font"])
    bold, italic = "bold" in font.lower(), bool(re.search("italic|oblique", font.lower()))
    for label in labels:
        words = "".join(characters for characters, _ in label)
        run = Run(
            " ".join(_printable(words).split()),
            faces.nearest_face(font, bold, italic),
            size,
            Color(*(channel / 255 for channel in record["color"])),
            line=0,
            rise=0,
            corners=Box.union(ink for _, ink in label).corners @ turn,
            font=font,
            bold=bold,
            italic=italic,
            embedded=record["isEmbedded"] or record["isType3"],
            is_type3=record["isType3"],
            letters=np.array([ink.corners for _, ink in label]) @ turn,
        )
        if run.color.alpha:
            yield Text(role="", series=None, clip=clip, runs=[run])


def _ink(origin: Floats, bounds: Box, turn: Floats, size: float) -> Box:
    """A letter's box along its own baseline. PDFium gives only the upright box around that."""
    x, y = turn @ bounds.center
    cos, sin = np.abs(turn[0])
    if abs(cos - sin) > 0.1:
        width, height = np.linalg.solve([(cos, sin), (sin, cos)], (bounds.width, bounds.height))
    else:  # Near 45° that box gives only their sum, but a letter starts close to its origin.
        width = max(2 * (x - (turn @ origin)[0] - _SIDE_BEARING * size), 0)
        height = max((bounds.width + bounds.height) / (cos + sin) - width, 0)
    return Box(x - width / 2, y - height / 2, x + width / 2, y + height / 2)


def _follows(characters: str, before: Box, ink: Box, size: float) -> bool:
    widest = _WIDEST_SPACE if characters.endswith(" ") else _WIDEST_GAP
    # The letters of a ligature share one box.
    return before == ink or _TIGHTEST_KERN <= (ink.left - before.right) / size <= widest


def _printable(words: str) -> str:
    """PDFium gives a character beyond the first plane in two halves."""
    whole = words.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return "".join(each if each.isprintable() or each.isspace() else "\ufffd" for each in whole)
