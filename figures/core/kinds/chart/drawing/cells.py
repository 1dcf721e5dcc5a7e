"""Draws a heatmap's grid: as shapes, or as pixels once there are too many for a vector file.

Also the numbers in its cells, and in other filled shapes.
"""

import math
from dataclasses import replace

import numpy as np
from PIL import Image

from figures.core.arrays import Floats
from figures.core.graphics.color import Color, ink_for
from figures.core.graphics.geometry import Box
from figures.core.graphics.page import Page
from figures.core.graphics.palette import along_ramp
from figures.core.graphics.svg.writer import Paint, SvgWriter, Tag
from figures.core.graphics.text.typeset import Label, typeset
from figures.core.kinds.chart.drawing.artists import as_path
from figures.core.kinds.chart.drawing.placed import PlacedFrame
from figures.core.kinds.chart.drawing.scale import Scale
from figures.core.kinds.chart.layers import Areas, Cells, rectangles, runs, xy

MAX_VECTOR_CELLS = 5000
LEVELS = 256
# Cells that only touch let the paper show between them in most viewers.
_OVERLAP = 0.12


def draw_cells(
    writer: SvgWriter,
    cells: Cells,
    placed: PlacedFrame,
    scale: Scale,
    ramp: list[Color],
    page: Page,
) -> None:
    """`scale` is that of the colour bar."""
    known = ~np.isnan(cells.values)
    fractions = scale.fraction(np.where(known, cells.values, 0))
    levels = np.rint(fractions.clip(0, 1) * (LEVELS - 1)).astype(int)
    colors = along_ramp(ramp, np.linspace(0, 1, LEVELS))
    frame, (height, width) = placed.box, cells.values.shape

    if cells.values.size > MAX_VECTOR_CELLS:
        pixels = np.dstack([np.rint(colors * 255).astype(np.uint8)[levels], known * np.uint8(255)])
        is_downwards = placed.y.scale.start > placed.y.scale.end
        picture = Image.fromarray(pixels if is_downwards else pixels[::-1])
        # Whole pixels for each cell, or a viewer blurs one into the next.
        sides = ((frame.width, width), (frame.height, height))
        across, down = (math.ceil(side * page.dpi / 72 / count) * count for side, count in sides)
        writer.image(picture.resize((across, down), Image.Resampling.NEAREST), frame, Tag("cells"))
        return

    half = np.array([frame.width / width, frame.height / height]) / 2
    half += np.minimum(_OVERLAP, half / 5)
    for level in np.unique(levels[known]):
        rows, columns = np.nonzero(known & (levels == level))
        centers = placed.place(xy(columns, rows))
        (left, top), (right, bottom) = (centers - half).T, (centers + half).T
        path = as_path(rectangles(left, right, bottom, top), closed=True)
        writer.path(path, Paint(Color(*colors[level])), Tag("cells"))

    centers, style = placed.place(np.argwhere(known)[:, ::-1].astype(float)), page.text(small=True)
    for text, (x, y), level in zip(cells.texts, centers.tolist(), levels[known], strict=False):
        block = typeset(text, replace(style, color=ink_for(Color(*colors[level]))))
        writer.text(Label(block, "cell-label", x, y, "middle", "middle"))


def label_areas(writer: SvgWriter, layer: Areas, places: Floats, fill: Color, page: Page) -> None:
    style = replace(page.text(small=True), color=ink_for(fill))
    for text, run in zip(layer.texts, runs(places[:, 0]), strict=True):
        box, block = Box.around(places[run]), typeset(text, style)
        if block.width + style.size * 0.4 <= box.width and block.height <= box.height:
            writer.text(Label(block, f"{layer.role}-label", *box.center, "middle", "middle"))
