"""Draws markers whose colours show numbers."""

import numpy as np
from matplotlib.path import Path

from figures.core.arrays import Floats
from figures.core.graphics.color import WHITE, Color
from figures.core.graphics.page import Page
from figures.core.graphics.palette import along_ramp
from figures.core.graphics.svg.writer import Paint, SvgWriter, Tag

_LEVELS = 255
_MOST_OUTLINED = 500
_FAINT = 1.25
"""A contrast with the paper at which a marker needs its outline, however many there are."""


def draw_tinted(
    writer: SvgWriter,
    places: Floats,
    radii: Floats,
    fractions: Floats,
    ramp: list[Color],
    page: Page,
    tag: Tag,
) -> None:
    """`fractions` are of the colour bar. Large ones go under small, and low under high."""
    levels = np.rint(fractions.clip(0, 1) * _LEVELS)
    kinds, owners = np.unique(np.column_stack([-radii, levels]), axis=0, return_inverse=True)
    colors = along_ramp(ramp, kinds[:, 1] / _LEVELS).tolist()
    for index, (radius, channels) in enumerate(zip(-kinds[:, 0], colors, strict=True)):
        fill = Color(*channels)
        is_outlined = (
            len(places) <= _MOST_OUTLINED or fill.contrast(page.paper.over(WHITE)) < _FAINT
        )
        paint = Paint(fill, page.ink.faded(0.7) if is_outlined else None, page.line_width)
        writer.markers(Path.circle((0, 0), radius), places[owners.ravel() == index], paint, tag)
