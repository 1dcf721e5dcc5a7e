"""Puts a picture on its page with its label beneath. It is neither cropped nor stretched."""

import math
from dataclasses import dataclass

from PIL.Image import Image

from figures.core.graphics.geometry import POINTS_PER_MM, Box
from figures.core.graphics.page import Page
from figures.core.graphics.svg.writer import SvgWriter, Tag
from figures.core.graphics.text.typeset import Label, typeset
from figures.core.spec.journals import PRINT_DPI
from figures.core.spec.normalised import Spec

OWN_WIDTH_MM = (50, 183)
"""The narrowest and widest page for a picture that was given no size."""
MARGIN = 2
HAIR = 0.003
"""PDFium rounds an image's edges outwards, and would stretch it by a pixel."""


@dataclass(frozen=True)
class Mounted:
    svg: bytes
    dpi: float
    """For the PNG and TIFF: the page's, or the picture's own if that is less."""
    notes: list[str]


def mount(picture: Image, label: str, spec: Spec, page: Page) -> Mounted:
    is_sized = bool(spec.journal or spec.column or spec.dimensions or spec.height_mm)
    width, height = (page.width, page.height) if is_sized else (_own_width(picture), None)
    block = typeset(label, page.text(small=True), width - 2 * MARGIN)
    strip = block.height + 2 * MARGIN
    room = max((height or page.max_height) - strip, 1)
    scale = min(width / picture.width, room / picture.height)
    shown = (picture.width * scale, picture.height * scale)
    own_dpi = 72 / scale
    # A whole number of the picture's pixels, so that the PNG need not resample it.
    height = height or min(shown[1] + math.ceil(strip / scale) * scale, page.max_height)
    left, top = (width - shown[0]) / 2, max(height - strip - shown[1], 0) / 2 // scale * scale

    writer = SvgWriter(width, height, page.family, page.paper)
    with writer.group("picture"):
        place = Box(left, top, left + shown[0], top + shown[1])
        writer.image(picture, place.padded(-HAIR), Tag("picture"))
    with writer.group("label"):
        x = min(max(left, MARGIN), width - MARGIN - block.width)
        writer.text(Label(block, "ai-label", x, top + shown[1] + MARGIN))
    svg = writer.finish(title=" ".join(spec.prompt.split())[:200], description=spec.caption)

    notes = []
    if is_sized and own_dpi < page.dpi - 1:
        notes.append(
            f"The picture's {picture.width} × {picture.height} pixels give {own_dpi:.0f} dpi at "
            f"this size. The PNG and TIFF have that, and are not enlarged to {page.dpi} dpi."
        )
    return Mounted(svg, min(own_dpi, page.dpi) if is_sized else own_dpi, notes)


def _own_width(picture: Image) -> float:
    narrowest, widest = (side * POINTS_PER_MM for side in OWN_WIDTH_MM)
    return min(max(picture.width * 72 / PRINT_DPI, narrowest), widest)
