"""Draws an annotation's arrow."""

import numpy as np

from figures.core.arrays import Floats
from figures.core.graphics.page import Page
from figures.core.graphics.svg.writer import Paint, SvgWriter, Tag
from figures.core.kinds.chart.drawing.artists import as_path


def draw_arrow(writer: SvgWriter, ends: Floats, page: Page) -> None:
    """From the first of `ends` to the second."""
    tail, tip = ends
    length = float(np.linalg.norm(tail - tip))
    back = (tail - tip) / (length or 1) * min(page.font_size * 0.48, length * 0.7)
    neck, aside = tip + back, back[::-1] * (0.36, -0.36)
    shaft = Paint(stroke=page.ink, width=page.line_width)
    writer.path(as_path(np.array([tail, neck])), shaft, Tag("annotation-shaft"))
    head = as_path(np.array([tip, neck + aside, neck - aside]), closed=True)
    writer.path(head, Paint(page.ink), Tag("annotation-head"))
