"""Draws the points: as copies of a few markers, or as pixels when there are very many."""

import math

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from figures.core.arrays import Floats
from figures.core.graphics.color import Color
from figures.core.graphics.geometry import Box
from figures.core.graphics.svg.writer import MAX_VECTOR_MARKERS, Paint, SvgWriter, Tag
from figures.core.kinds.map.content import Content
from figures.core.kinds.map.shading import Shading
from figures.core.kinds.map.sizing import Sizing
from figures.core.kinds.map.theme import Theme, marker
from figures.core.kinds.map.view import View

FEW_MARKERS = 100
COLOR_STEPS = 32
RADIUS_STEP = 0.25
"""Beyond FEW_MARKERS, colours and radii go in these steps: each kind slows the PDF."""
_OUTLINED = 2500


def draw_points(
    writer: SvgWriter, content: Content, view: View, shading: Shading, sizing: Sizing, theme: Theme
) -> list[str]:
    shown = view.shows(content.places)
    places, radii = view.place(content.places[shown]), sizing.of(content)[shown]
    is_few = len(places) <= FEW_MARKERS
    colors = shading.colors(content.values, steps=1024 if is_few else COLOR_STEPS)[shown]
    notes = []
    if len(places) > MAX_VECTOR_MARKERS:
        scale = theme.page.dpi / 72
        reach = Box.around(places).padded(sizing.largest + 1)
        left, top, right, bottom = map(round, reach.clamped(_page(writer)).edges)
        shape = math.floor((bottom - top) * scale), math.floor((right - left) * scale)
        box = Box(left, top, left + shape[1] / scale, top + shape[0] / scale)
        pixels = stamped((places - (left, top)) * scale, radii * scale, colors, shape)
        writer.image(Image.fromarray(pixels), box, Tag("points"))
        return [
            f"The {len(places):,} points are drawn as pixels at {theme.page.dpi} dpi, later rows "
            "over earlier ones; all else stays vectors."
        ]
    if content.size and not is_few:
        radii = np.rint(radii / RADIUS_STEP) * RADIUS_STEP
    if shading.bar and not is_few:
        notes.append(f"The markers' colours go in {COLOR_STEPS} steps along the colour bar.")

    codes = shading.codes[shown]
    kinds, first, kind_of, counts = np.unique(
        np.column_stack([radii.round(2), codes, colors]),
        axis=0,
        return_index=True,
        return_inverse=True,
        return_counts=True,
    )
    # Large markers lie under small ones, and common colours under rare ones.
    for kind in np.lexsort((-counts, -kinds[:, 0])):
        radius, code = float(kinds[kind, 0]), int(codes[first[kind]])
        swatch = shading.swatches[code] if code >= 0 else None
        outline = (
            marker(swatch.marker, radius * swatch.marker_scale) if swatch else marker("o", radius)
        )
        fill = Color(*(kinds[kind, 2:] / 255).tolist())
        paint = theme.thin(0.85, fill) if len(places) <= _OUTLINED else Paint(fill)
        tag = Tag("points", code if swatch else None)
        writer.markers(outline, places[kind_of.ravel() == kind].round(2), paint, tag)
    return notes


def stamped(
    centers: Floats, radii: Floats, colors: Floats, shape: tuple[int, int]
) -> NDArray[np.uint8]:
    """Rows of RGBA with a disc at each centre; smaller and later discs lie on top."""
    order = np.argsort(-radii, kind="stable")
    columns, rows = np.floor(centers[order]).astype(np.int32).T
    reach = np.maximum(radii[order], 1)
    margin = math.ceil(reach[0]) + 1
    height, width = shape[0] + 2 * margin, shape[1] + 2 * margin
    cells = (rows.clip(0, shape[0] - 1) + margin) * width + columns.clip(0, shape[1] - 1) + margin
    ranks = np.arange(1, len(order) + 1, dtype=np.int32)
    topmost = np.zeros(height * width, dtype=np.int32)
    for down in range(-margin, margin + 1):
        for across in range(-margin, margin + 1):
            count = np.searchsorted(-reach, -math.hypot(down, across), side="right")
            np.maximum.at(topmost, cells[:count] + (down * width + across), ranks[:count])
    inks = np.vstack(
        [(255, 255, 255, 0), np.column_stack([colors[order], np.full(len(order), 255)])]
    )
    pixels = inks.astype(np.uint8)[topmost].reshape(height, width, 4)
    return np.ascontiguousarray(pixels[margin:-margin, margin:-margin])


def _page(writer: SvgWriter) -> Box:
    return Box(0, 0, math.floor(writer.width), math.floor(writer.height))
