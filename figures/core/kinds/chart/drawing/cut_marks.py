"""Draws the arrowheads, arrows and breaks that show where a mark is cut off."""

import numpy as np

from figures.core.arrays import Floats
from figures.core.graphics.color import WHITE
from figures.core.graphics.page import Page
from figures.core.graphics.svg.writer import Paint, SvgWriter, Tag
from figures.core.kinds.chart.cuts import Cuts
from figures.core.kinds.chart.drawing.artists import Artists, as_path
from figures.core.kinds.chart.layers import strokes

ARROW_LENGTH = 1.0
BREAK_DEPTH = 1.5
"""How far inside the frame a break stands, clear of any arrow. All sizes here are in ems."""
_HEAD_LENGTH, _HEAD_WIDTH, _GAP, _SLANT, _OVERHANG = 0.52, 0.44, 0.4, 0.25, 0.15


def middles(cuts: Cuts, em: float) -> Floats:
    """Where the middle of each sign stands."""
    depth = {"head": _HEAD_LENGTH / 2, "arrow": ARROW_LENGTH / 2, "break": BREAK_DEPTH}[cuts.sign]
    lengths: Floats = np.linalg.norm(cuts.ways, axis=1, keepdims=True)
    return cuts.tips - cuts.ways / lengths * depth * em


def draw_cut_marks(writer: SvgWriter, cuts: Cuts, artists: Artists, page: Page) -> None:
    tag = Tag("cut-sign", cuts.layer.series)
    if cuts.sign == "break":
        _draw_breaks(writer, cuts, page, tag)
        return
    back, aside = -cuts.ways * page.font_size, cuts.ways[:, ::-1] * (1, -1)
    neck, half = cuts.tips + back * _HEAD_LENGTH, aside * page.font_size * _HEAD_WIDTH / 2
    stem = []
    if cuts.sign == "arrow":
        tail, side = cuts.tips + back * ARROW_LENGTH, aside * page.line_width * 0.7
        stem = [neck + side, tail + side, tail - side, neck - side]
    outline = strokes(cuts.tips, neck + half, *stem, neck - half)
    writer.path(as_path(outline, closed=True), Paint(artists.cut_mark_color(cuts.layer)), tag)


def _draw_breaks(writer: SvgWriter, cuts: Cuts, page: Page, tag: Tag) -> None:
    """A slanted gap between two strokes."""
    em, halves = page.font_size, np.linalg.norm(cuts.ways, axis=1, keepdims=True)
    out, middle = cuts.ways / halves, middles(cuts, em)
    reach = out[:, ::-1] * (1, -1) * (halves + np.minimum(em * _OVERHANG, halves * 0.08))
    reach += out * np.minimum(em * _SLANT, halves * 0.6)
    outer, inner = middle + out * em * _GAP / 2, middle - out * em * _GAP / 2
    gap = strokes(outer - reach, outer + reach, inner + reach, inner - reach)
    writer.path(as_path(gap, closed=True), Paint(page.paper.over(WHITE)), Tag("cut-gap"))
    for line in (outer, inner):
        path = as_path(strokes(line - reach, line + reach))
        writer.path(path, Paint(stroke=page.ink, width=page.line_width), tag)
