"""How many rows fall in each interval of x. Every series shares the same intervals."""

import math

import numpy as np

from figures.charts.layers import AreaLook, Areas, Layer, Lines, rectangles, xy
from figures.charts.numerals import linear_ticks
from figures.charts.plot import Axis, Plot
from figures.charts.source import Source
from figures.charts.types import ON_NUMBER_AXES
from figures.geometry import Floats
from proofplate.errors import Refusal

OPTIONS = ON_NUMBER_AXES | {"bins", "stacked"}


def build(source: Source) -> Plot:
    if source.x and source.ys:
        raise Refusal(
            "A histogram counts the rows itself, so it takes x or y, not both.",
            field="chart.y",
            suggestion="For counts that are already in the table, draw a bar chart.",
        )
    columns = source.ys or [source.required(source.x, "x")]
    all_series = source.series()
    samples = [
        source.values(series) if series.y else source.numbers(columns[0], "x")[series.rows]
        for series in all_series
    ]
    x_axis = source.number_axis("x", columns)
    edges = _edges(source, np.concatenate(samples), x_axis)

    layers: list[Layer] = []
    base = np.zeros(len(edges) - 1)
    is_overlaid = len(all_series) > 1 and not source.chart.stacked
    for series, sample in zip(all_series, samples, strict=True):
        counts = np.histogram(sample, edges)[0]
        source.record("n", series.name, counts.sum(), "rows counted")
        filled = counts > 0
        bars = rectangles(
            edges[:-1][filled], edges[1:][filled], base[filled], (base + counts)[filled]
        )
        is_coarse = len(edges) <= 80
        look: AreaLook = "overlaid" if is_overlaid else "tiled" if is_coarse else "solid"
        layers.append(Areas("bar", series.index, bars, look=look, keyed=True))
        if is_overlaid and filled.any():
            outline = _outline(edges, counts.astype(float))
            layers.append(Lines("outline", series.index, outline, look="dashed", keyed=True))
        if source.chart.stacked:
            base = base + counts
    return source.plot(x_axis, source.number_axis("y", [], from_zero=True), layers)


def _outline(edges: Floats, counts: Floats) -> Floats:
    first, last = np.flatnonzero(counts)[[0, -1]]
    heights = np.pad(counts[first : last + 1].repeat(2), 1)
    return xy(edges[first : last + 2].repeat(2), heights)


def _edges(source: Source, values: Floats, axis: Axis) -> Floats:
    bins, is_log = source.chart.bins, axis.kind == "log"
    if is_log and min([values.min(), *(bins if isinstance(bins, list) else [])]) <= 0:
        raise Refusal(
            "A histogram on a log axis has no bin for zero or negative values.",
            field="chart.xScale",
            suggestion="Use a linear axis, or leave those rows out with data.where.",
        )
    if isinstance(bins, list):
        return _given_edges(source, np.array(bins), values)
    scaled = np.log10(values) if is_log else values
    low, high = float(scaled.min()), float(scaled.max())
    if high - low <= abs(high) * 1e-9:
        half = max(0.5, abs(high) * 1e-6)
        edges = np.array([low - half, high + half])
    elif bins:
        edges = np.linspace(low, high, bins + 1)
    elif not is_log and high - low <= 30 and (values == values.round()).all():
        edges = np.arange(low - 0.5, high + 1)
    else:
        count = min(max(math.ceil(2 * len(values) ** (1 / 3)), 6), 50)  # the Rice rule
        edges = np.array(linear_ticks(low, high, round(count * 1.5)))
    width = f"{edges[1] - edges[0]:.4g}" + {"log": " decades", "date": " days"}.get(axis.kind, "")
    source.notes.append(
        f"Bins: {len(edges) - 1}, of width {width}; each holds its lower edge, and the last both."
    )
    edges = 10**edges if is_log else edges
    edges[0], edges[-1] = min(edges[0], values.min()), max(edges[-1], values.max())
    return edges


def _given_edges(source: Source, edges: Floats, values: Floats) -> Floats:
    widths = np.diff(edges)
    if (widths <= 0).any():
        raise Refusal("The edges in chart.bins must rise.", field="chart.bins")
    outside = int(((values < edges[0]) | (values > edges[-1])).sum())
    if outside == len(values):
        raise Refusal("No value lies between the edges in chart.bins.", field="chart.bins")
    if outside:
        source.notes.append(f"Outside chart.bins, and so not counted: {outside:,} values.")
    if not np.allclose(widths, widths[0]):
        source.notes.append("The bins differ in width; heights are counts, not densities.")
    return edges
