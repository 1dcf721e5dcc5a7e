"""Places what stands outside a frame: trees, annotation bars, a second scale, sets."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from matplotlib.path import Path

from figures.core.arrays import Floats
from figures.core.graphics.geometry import Box
from figures.core.graphics.page import Page
from figures.core.graphics.palette import absent_color, style_at
from figures.core.graphics.svg.writer import Paint, SvgWriter, Tag
from figures.core.graphics.text.typeset import Label, typeset
from figures.core.kinds.chart.attachments import DifferenceAxis, Memberships, Side, Strip, Tree
from figures.core.kinds.chart.drawing.artists import as_path
from figures.core.kinds.chart.drawing.axes import axis_title, place_axis
from figures.core.kinds.chart.drawing.placed import Piece, PlacedFrame
from figures.core.kinds.chart.drawing.scale import Extent
from figures.core.kinds.chart.layers import rectangles, strokes, xy
from figures.core.kinds.chart.plot import Axis

_GAP, _STRIP, _TREE, _SET_BAR, _SET_ROW = 0.25, 0.8, 3.2, 4.0, 1.4
"""In ems."""
_FIRST_COLOR = 2
"""The palette's first two are too like the ends of a diverging colour bar."""

Parts = Iterator[Piece | Label]


def with_attachments(placed: PlacedFrame, page: Page) -> PlacedFrame:
    parts: list[Piece | Label] = []
    taken: dict[Side, float] = {"rows": _GAP, "columns": _GAP}
    for each in placed.frame.attachments:
        if isinstance(each, Strip):
            parts += _strip(each, placed, taken[each.side], page)
            taken[each.side] += _STRIP + _GAP
        elif isinstance(each, Tree):
            parts += _tree(each, placed, taken[each.side], page)
            taken[each.side] += _TREE + _GAP
        elif isinstance(each, DifferenceAxis):
            parts += _difference_axis(each, placed, page)
        else:
            parts += _memberships(each, placed, page)
    for strip in (each for each in placed.frame.attachments if isinstance(each, Strip)):
        parts += _key(strip, placed.box, taken["columns"], page)
    labels = [*placed.printed, *(each for each in parts if isinstance(each, Label))]
    pieces = [each for each in parts if isinstance(each, Piece) and len(each.points)]
    return replace(placed, printed=labels, pieces=pieces)


def draw_pieces(writer: SvgWriter, pieces: list[Piece]) -> None:
    for role, points, paint, radius in pieces:
        if radius:
            writer.markers(Path.circle(radius=radius), points, paint, Tag(role))
        else:
            writer.path(as_path(points, closed=paint.fill is not None), paint, Tag(role))


def _rule(page: Page) -> Paint:
    return Paint(stroke=page.ink, width=page.line_width)


def _beside(placed: PlacedFrame, side: Side, at: Floats, ems: Floats | float, page: Page) -> Floats:
    """Points at these categories, so far above the frame or to its right."""
    if side == "columns":
        return xy(placed.x.place(at), placed.box.top - ems * page.font_size)
    return xy(placed.box.right + ems * page.font_size, placed.y.place(at))


def _tree(tree: Tree, placed: PlacedFrame, start: float, page: Page) -> Parts:
    ems = start + _TREE * tree.heights / (tree.heights.max() or 1)
    corners = zip(tree.places.T, ems.T, strict=True)
    points = strokes(*(_beside(placed, tree.side, at, out, page) for at, out in corners))
    yield Piece(f"tree-{tree.side}", points, _rule(page))


def _strip(strip: Strip, placed: PlacedFrame, start: float, page: Page) -> Parts:
    outline = ((-0.5, start), (0.5, start), (0.5, start + _STRIP), (-0.5, start + _STRIP))
    for group in range(len(strip.names)):
        at = np.flatnonzero(strip.groups == group).astype(float)
        points = strokes(*(_beside(placed, strip.side, at + by, out, page) for by, out in outline))
        yield Piece(f"strip-{strip.side}", points, _color(group, page))


def _color(group: int, page: Page) -> Paint:
    return Paint(style_at(_FIRST_COLOR + group, page).color)


def _key(strip: Strip, frame: Box, above: float, page: Page) -> Parts:
    """In lines across the top, as many as it needs."""
    style = page.text(small=True)
    em, left, line, entries = style.size, frame.left, 0, []
    title = typeset(strip.title, page.text(small=True, bold=True))
    left += title.width + em * bool(strip.title)
    for name in strip.names:
        block = typeset(name, style)
        if left > frame.left and left + em * 1.3 + block.width > frame.right:
            left, line = frame.left, line + 1
        entries.append((block, left, line))
        left += block.width + em * 2.3
    top = frame.top - above * page.font_size - em * (0.8 + 1.3 * line)
    if strip.title:
        yield Label(title, "strip-title", frame.left, top, align="middle")
    for group, (block, left, line) in enumerate(entries):
        x, y = np.array([left]), top + em * 1.3 * line
        swatch = rectangles(x, x + em * 0.9, y - em * 0.4, y + em * 0.4)
        yield Piece("strip-key", swatch, _color(group, page))
        yield Label(block, "strip-name", left + em * 1.3, y, align="middle")


def _difference_axis(shift: DifferenceAxis, placed: PlacedFrame, page: Page) -> Parts:
    ends = placed.y.scale.start - shift.zero, placed.y.scale.end - shift.zero
    axis = Axis("y", "linear", shift.title, ends)
    drawn = place_axis(axis, Extent(min(ends), max(ends)), placed.box, "right", page)
    for role, points in drawn.rules.items():
        yield Piece(role.replace("y", "difference", 1), points, _rule(page))
    for label in [*drawn.labels, *axis_title(axis, drawn.labels, placed.box, "right", page)]:
        yield replace(label, role=label.role.replace("y", "difference", 1))


def _memberships(sets: Memberships, placed: PlacedFrame, page: Page) -> Parts:
    style, box, em = page.text(small=True), placed.box, page.font_size
    tops = placed.place(xy(np.arange(len(sets.counts)), sets.counts))
    blocks = [typeset(f"{count:.0f}", style) for count in sets.counts]
    is_tight = max(block.width for block in blocks) + em * 0.25 > box.width / (len(tops) + 0.2)
    for (x, y), block in zip(tops.tolist(), blocks, strict=True):
        label = Label(block, "intersection-size", x, y - em * 0.2, "middle", "bottom")
        yield replace(label, anchor="start", align="middle", angle=90) if is_tight else label

    rows = box.bottom + em * _SET_ROW * (np.arange(len(sets.names)) + 0.9)
    dots = np.stack(np.broadcast_arrays(tops[:, :1], rows), axis=-1)
    radius, ink = min(em * 0.4, box.width / len(tops) * 0.35), Paint(page.ink)
    yield Piece("non-member", dots[~sets.members], Paint(absent_color(page).faded(0.5)), radius)
    links = np.array([own[kept][[0, -1]] for own, kept in zip(dots, sets.members, strict=True)])
    links = links[sets.members.sum(axis=1) > 1]
    yield Piece("member-link", strokes(links[:, 0], links[:, 1]), replace(_rule(page), width=1))
    yield Piece("member", dots[sets.members], ink, radius)

    names = [typeset(name, style) for name in sets.names]
    base = box.left - max(name.width for name in names) - em
    ends = base - em * _SET_BAR * sets.sizes / sets.sizes.max()
    bars = rectangles(ends, np.full_like(ends, base), rows - em * 0.4, rows + em * 0.4)
    yield Piece("set-bar", bars, Paint(absent_color(page)))
    for name, size, end, y in zip(names, sets.sizes, ends.tolist(), rows.tolist(), strict=True):
        yield Label(name, "set-name", box.left - em * 0.5, y, "end", "middle")
        yield Label(typeset(f"{size:.0f}", style), "set-size", end - em * 0.25, y, "end", "middle")
    yield Label(typeset("Set size", style), "set-title", base, float(rows[-1]) + em * 0.8, "end")
