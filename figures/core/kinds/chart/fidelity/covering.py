"""How much of each series' ink still shows once the later ones are painted over it."""

from collections.abc import Sequence

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from numpy.typing import NDArray
from PIL import Image

from figures.core.graphics.geometry import Box
from figures.core.scene.model import Element, Raster, Shape

LEAST_SHOWING = 0.05
"""The share of a series' ink."""
_SCALE = 2
"""Pixels for each point."""


def hidden_series(marks: Sequence[Element]) -> set[int]:
    """Of lines and markers. Bars and boxes stand side by side, and other areas are see-through."""
    marks = [mark for mark in marks if mark.role in {"line", "points"}]
    if len({mark.series for mark in marks}) < 2:
        return set()
    area = Box.union(mark.box.clamped(mark.clip or mark.box) for mark in marks).padded(2)
    size = int(area.width * _SCALE), int(area.height * _SCALE)
    runs: list[tuple[int, list[Element]]] = []
    for mark in marks:
        if not runs or runs[-1][0] != mark.series:
            runs.append((mark.series or 0, []))
        runs[-1][1].append(mark)

    clear = np.ones(size[::-1], dtype=np.float32)
    whole: dict[int, float] = {}
    showing: dict[int, float] = {}
    for series, own in reversed(runs):
        ink = _ink(own, area, size)
        whole[series] = whole.get(series, 0) + float(ink.sum())
        showing[series] = showing.get(series, 0) + float((ink * clear).sum())
        clear *= 1 - ink
    return {series for series in whole if showing[series] < whole[series] * LEAST_SHOWING}


def _ink(marks: list[Element], area: Box, size: tuple[int, int]) -> NDArray[np.float32]:
    """The opacity of each pixel, by rows from the top."""
    agg = RendererAgg(*size, 72 * _SCALE)  # type: ignore[no-untyped-call]
    upright = Affine2D().scale(_SCALE, -_SCALE)
    to_pixels = Affine2D().translate(-area.left, -area.top - size[1] / _SCALE) + upright
    pasted = Image.new("L", size)
    for mark in marks:
        if isinstance(mark, Raster):
            box = mark.area.moved(-area.left, -area.top)
            left, top, right, bottom = (round(edge * _SCALE) for edge in box.edges)
            fitted = max(right - left, 1), max(bottom - top, 1)
            alpha = Image.fromarray(mark.pixels[:, :, 3]).resize(fitted, Image.Resampling.BOX)
            pasted.paste(alpha, (left, top))
        elif isinstance(mark, Shape):
            pen = agg.new_gc()
            pen.set_snap(False)
            pen.set_linewidth(mark.stroke_width if mark.stroke else 0)
            if mark.copies is not None:
                fill = (0, 0, 0, mark.fill.alpha if mark.fill else 0)
                agg.draw_markers(pen, mark.path, upright, Path(mark.copies), to_pixels, fill)
            else:
                pen.set_dashes(0, list(mark.dash) or None)
                agg.draw_path(pen, mark.path, to_pixels)  # type: ignore[no-untyped-call]
    drawn = np.asarray(agg.buffer_rgba())[:, :, 3]  # type: ignore[no-untyped-call]
    return np.asarray(np.maximum(drawn, np.asarray(pasted)) / np.float32(255), dtype=np.float32)
