"""Draws a Plot as an SVG."""

from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from figures.core.arrays import Floats
from figures.core.graphics.color import WHITE
from figures.core.graphics.geometry import Box
from figures.core.graphics.page import Page
from figures.core.graphics.palette import LONGEST_DASHED, color_ramp
from figures.core.graphics.svg.backend import SvgBackend
from figures.core.graphics.svg.writer import MAX_VECTOR_MARKERS, Paint, SvgWriter, Tag
from figures.core.graphics.text import markup
from figures.core.kinds.chart.coloring import as_painted
from figures.core.kinds.chart.cuts import Sign
from figures.core.kinds.chart.drawing.annotations import annotate
from figures.core.kinds.chart.drawing.cells import MAX_VECTOR_CELLS, draw_cells
from figures.core.kinds.chart.drawing.keys import draw_legend
from figures.core.kinds.chart.drawing.layout import Layout, lay_out
from figures.core.kinds.chart.drawing.pens import Pens, as_path
from figures.core.kinds.chart.drawing.risk_table import risk_keys
from figures.core.kinds.chart.drawing.signs import draw_signs
from figures.core.kinds.chart.drawing.styles import series_styles
from figures.core.kinds.chart.layers import (
    Areas,
    Bubbles,
    Cells,
    ErrorBars,
    Layer,
    Lines,
    Markers,
    Squares,
    strokes,
    xy,
)
from figures.core.kinds.chart.plot import Plot
from figures.core.spec.limits import at_most
from figures.core.spec.normalised import Spec
from proofplate import limits

_FEW_MARKERS = 1000
_DENSE_LINE = 20
"""Values for each point of the frame's width."""
_IMAGE_LAYERS = 3
"""How many images of the largest allowed size one figure may hold in memory."""
_LINE_RESOLUTION = 0.25
"""In points: thinner than any line that we draw."""


@dataclass(frozen=True)
class Drawn:
    svg: bytes
    notes: list[str]
    frame: Box


def draw_chart(plot: Plot, spec: Spec, page: Page) -> Drawn:
    plot = as_painted(plot)
    pens = Pens(plot, series_styles(plot, spec, page), page)
    layout = lay_out(plot, page, pens, spec.chart, spec.look.margins)
    megapixels = layout.frame.width * layout.frame.height * (page.dpi / 72) ** 2 / 1e6
    at_most(
        sum(_is_dense(layer, pens) for layer in plot.layers),
        int(limits.IMAGE_MEGAPIXELS.value * _IMAGE_LAYERS / megapixels),
        f"dense series to draw as pixels at {page.dpi} dpi",
        "chart.group",
    )
    easel = _Easel(layout, page, pens)
    writer = easel.writer
    ramp = []
    if plot.color:
        ramp = color_ramp(spec.chart.colors, "chart.colors", diverges=plot.color.diverges)

    with writer.group("stripes"):
        for stripe in layout.y.stripes:
            writer.rectangle(
                stripe, Paint(page.ink.faded(0.05).over(page.paper.over(WHITE))), Tag("y-stripe")
            )
    with writer.group("data"):
        layers = _largest_first(plot.layers, pens)
        last_bars = next((x for x in reversed(layers) if x.role == "bar"), None)
        for layer in layers:
            easel.draw_layer(layer)
            if layer is last_bars:  # before the points and error bars, which a break must not hide
                easel.draw_cuts("break")
            if isinstance(layer, Cells):
                draw_cells(writer, layer, layout, ramp, page.dpi)
    with writer.group("axes"):
        if layout.color_bar:
            writer.gradient(layout.color_bar[0], ramp, Tag("color-bar"))
        easel.draw_rulers()
    with writer.group("cuts"):
        easel.draw_cuts("head", "arrow")
    with writer.group("annotations"):
        easel.draw_annotations(plot)
    if layout.legend:
        draw_legend(layout.legend, writer, page)
    if layout.title:
        writer.text(layout.title)

    svg = writer.finish(title=markup.with_powers(plot.title), description=spec.caption)
    notes = [*easel.notes, *(note for ruler in layout.rulers for note in ruler.notes)]
    return Drawn(svg, list(dict.fromkeys(notes)), layout.frame)


class _Easel:
    """A matplotlib Axes on the layout's frame, drawing into an SVG."""

    def __init__(self, layout: Layout, page: Page, pens: Pens) -> None:
        self.layout, self.page, self.pens = layout, page, pens
        self.notes: list[str] = []
        self.writer = SvgWriter(page.width, layout.height, page.family, page.paper)
        self.backend = SvgBackend(self.writer, page.dpi)
        self.rule = Paint(stroke=page.ink, width=page.line_width)

        frame, width, height = layout.frame, page.width, layout.height
        figure = Figure(figsize=(width / 72, height / 72), dpi=72)
        place = (frame.left / width, 1 - frame.bottom / height)
        self.axes = Axes(figure, (*place, frame.width / width, frame.height / height))
        x, y = layout.x.scale, layout.y.scale
        if x.axis.kind == "log":
            self.axes.set_xscale("log")
        if y.axis.kind == "log":
            self.axes.set_yscale("log")
        self.axes.set_xlim(x.start, x.end)
        self.axes.set_ylim(y.start, y.end)

    def draw_layer(self, layer: Layer) -> None:
        layout, points = self.layout, layer.points
        places = layout.place(points)
        in_view = layout.frame.padded(0.01).holds(places) | np.isnan(places).any(axis=1)
        tag = Tag(layer.role, layer.series, None if in_view.all() else layout.frame)
        if isinstance(layer, Cells) and layer.values.size > MAX_VECTOR_CELLS:
            self._note_pixels(f"{layer.values.size:,} cells")
        if isinstance(layer, Bubbles):
            for center, radius in zip(places, self.pens.radii(layer.values), strict=True):
                self.backend.draw_on_page(self.pens.bubble(layer.series, center, radius), tag)
        if isinstance(layer, Squares):
            row_height = layout.frame.height / len(layout.y.scale.ticks)
            self.backend.draw_on_page(self.pens.squares(layer, places, row_height), tag)
        if not isinstance(layer, Markers | Lines | Areas):
            return

        as_image = _is_dense(layer, self.pens)
        if as_image:
            self._note_pixels("dense markers")
            if layer.series:
                self.notes.append("Where dense series overlap, the smaller is drawn on top.")
        elif layer.role in {"line", "band"} and len(points) > _DENSE_LINE * layout.frame.width:
            points = points[_turning_points(places)]
            self.notes.append(
                f"Dense lines keep their first, last, highest and lowest value in every "
                f"{_LINE_RESOLUTION} pt, which looks the same in print."
            )
        drawn = xy(layout.x.scale.drawn(points[:, 0]), layout.y.scale.drawn(points[:, 1]))
        artist = self.pens.artist(layer, drawn)
        artist.set_clip_on(False)
        self.backend.draw(self.axes.add_artist(artist), tag, as_image=as_image)
        if isinstance(layer, ErrorBars):
            self._draw_caps(layer, places, Tag("error-cap", layer.series, tag.clip))

    def draw_cuts(self, *signs: Sign) -> None:
        for cuts in self.layout.cuts:
            if cuts.sign in signs:
                draw_signs(self.writer, cuts, self.pens, self.page)

    def draw_rulers(self) -> None:
        square_ended = Paint(stroke=self.page.ink, width=self.page.line_width, cap="square")
        for ruler in self.layout.rulers:
            for role, points in ruler.rules.items():
                paint = square_ended if role.endswith("-axis") else self.rule
                self.writer.path(as_path(points), paint, Tag(role))
            for label in ruler.labels:
                self.writer.text(label)
            if ruler.scale.axis.from_zero and ruler.scale.start < 0 <= ruler.scale.end:
                zero = np.array([(-np.inf, 0), (np.inf, 0)])
                ends = self.layout.place(zero if ruler is self.layout.y else zero[:, ::-1])
                self.writer.path(as_path(ends), self.rule, Tag("zero-line"))

    def draw_annotations(self, plot: Plot) -> None:
        labels, leaders = annotate(plot, self.layout, self.page, self.pens)
        for leader in leaders:
            self.writer.path(as_path(leader), self.rule, Tag("leader"))
        for bracket in self.layout.brackets:
            self.writer.path(as_path(bracket.line), self.rule, Tag("bracket"))
            self.writer.text(bracket.label)
        for series, key in enumerate(risk_keys(self.layout.printed)):
            curve = next(x for x in plot.layers if isinstance(x, Lines) and x.series == series)
            artist = self.pens.artist(Lines("risk-key", series, key, look=curve.look), key)
            self.backend.draw_on_page(artist, Tag("risk-key", series))
        for label in [*labels, *self.layout.printed]:
            self.writer.text(label)

    def _draw_caps(self, layer: ErrorBars, places: Floats, tag: Tag) -> None:
        """An end that lies off the axis has an arrowhead instead."""
        ends = places[np.isfinite(layer.points).all(axis=1)]
        is_upright = bool((layer.points[0::3, 0] == layer.points[1::3, 0]).all())
        reach = np.array((1, 0) if is_upright else (0, 1)) * self.page.font_size * 0.22
        self.backend.draw_on_page(self.pens.artist(layer, strokes(ends - reach, ends + reach)), tag)

    def _note_pixels(self, what: str) -> None:
        self.notes.append(
            f"The {what} are drawn as pixels at {self.page.dpi} dpi; axes and text stay vectors."
        )


def _largest_first(layers: list[Layer], pens: Pens) -> list[Layer]:
    """A dense cloud or trace goes under the smaller ones, which it would otherwise hide."""
    traces = [x for x in layers if x.role == "line" and len(x.points) > LONGEST_DASHED]
    if traces:
        movable, sizes = traces, [float(np.nanstd(np.diff(x.points[:, 1]))) for x in traces]
    elif any(_is_dense(layer, pens) for layer in layers):
        movable = [x for x in layers if isinstance(x, Markers) and x.keyed]
        sizes = [len(x.points) for x in movable]
    else:
        return layers
    by_size = iter(np.argsort(np.negative(sizes), kind="stable").tolist())
    return [movable[next(by_size)] if layer in movable else layer for layer in layers]


def _is_dense(layer: Layer, pens: Pens) -> bool:
    is_crowded = pens.marker_count > MAX_VECTOR_MARKERS
    return isinstance(layer, Markers) and is_crowded and len(layer.points) > _FEW_MARKERS


def _turning_points(places: Floats) -> NDArray[np.intp]:
    """The rows that decide how a line looks: the ends and extremes of each narrow column."""
    columns = np.floor(places[:, 0] / _LINE_RESOLUTION)
    starts_run = np.concatenate([[True], columns[1:] != columns[:-1]])
    firsts = np.flatnonzero(starts_run)
    lasts = np.append(firsts[1:], len(places)) - 1
    by_height = np.lexsort((places[:, 1], starts_run.cumsum()))
    return np.unique(np.concatenate([firsts, lasts, by_height[firsts], by_height[lasts]]))
