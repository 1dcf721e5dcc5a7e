"""How many rows fall in each interval of x. Every series shares the same intervals."""

import re
from dataclasses import replace

import numpy as np

from figures.core.arrays import Floats
from figures.core.kinds.chart.data.source import Source
from figures.core.kinds.chart.layers import AreaLook, Areas, Layer, Lines, rectangles, xy
from figures.core.kinds.chart.plot import Axis, Plot
from figures.core.kinds.chart.reading.individuals import counts_of_rows
from figures.core.kinds.chart.statistics.bins import bin_of, edges_for, widths_of
from figures.core.kinds.chart.types import ON_NUMBER_AXES
from figures.core.tables.caveats import Caveat
from figures.core.tables.wording import counted
from proofplate.errors import Refusal

OPTIONS = ON_NUMBER_AXES | {"bins", "stacked", "aggregate"}
_STEP = {"log": "decade", "date": "day"}
_EVEN_ENOUGH = 0.04
"""Edges are typed to a few digits, as 0.33 and 0.67 are."""
_PER_WIDTH = re.compile(r"(?i)\bper\b|/|density")


def build(source: Source) -> Plot:
    if not source.ys:
        source.required(source.x, "x")
    weights = counts_of_rows(source, *filter(None, [source.x]))
    all_series = source.series(average="over x")
    x = source.x
    samples = [source.numbers(x, "x")[s.rows] if x else source.values(s) for s in all_series]
    x_axis = source.number_axis("x", [x] if x else source.ys)
    edges = edges_for(source, np.concatenate(samples), x_axis, is_counted=weights is not None)
    y_axis, divisors = _heights(source, x_axis, edges)

    layers: list[Layer] = []
    base, outside, inside = np.zeros(len(edges) - 1), 0, 0
    is_overlaid = len(all_series) > 1 and not source.chart.stacked
    for series, sample in zip(all_series, samples, strict=True):
        places = bin_of(sample, edges)
        each = np.ones(len(sample)) if weights is None else weights[series.rows]
        tally = np.bincount(places + 1, each, len(edges))
        outside, inside = outside + int(tally[0]), inside + int(tally[1:].sum())
        if weights is None:
            source.record_n(series.name, series.rows[places >= 0], "rows counted")
        else:
            source.record("n", series.name, tally[1:].sum(), "the sum of the table's counts")
        heights = tally[1:] / divisors
        filled = heights > 0
        source.record_marks(series.name, edges[:-1], heights, "bin", ends=edges[1:])
        if weights is None:
            source.record_marks(series.name, sample, sample, "binned")
        bars = rectangles(
            edges[:-1][filled], edges[1:][filled], base[filled], (base + heights)[filled]
        )
        is_coarse = len(edges) <= 80
        look: AreaLook = "overlaid" if is_overlaid else "tiled" if is_coarse else "solid"
        layers.append(Areas("bar", series.index, bars, look=look, keyed=True))
        if is_overlaid and filled.any():
            outline = _outline(edges, heights)
            layers.append(Lines("outline", series.index, outline, look="dashed", keyed=True))
        if source.chart.stacked:
            base = base + heights
    if not inside and not outside:
        raise Refusal("There is nothing to plot: every count is zero.", field="chart.y")
    if not inside:
        raise Refusal("No value lies between the edges in chart.bins.", field="chart.bins")
    if outside:
        verbs = "lies outside the bins and is" if outside == 1 else "lie outside the bins and are"
        source.notes.append(f"Outside chart.bins, and so not counted: {counted(outside, 'value')}.")
        text = f"Of {inside + outside:,} values, {outside:,} {verbs} not counted"
        source.caveats.append(Caveat("cut_off", text, outside))
    return source.plot(x_axis, y_axis, layers)


def _heights(source: Source, x_axis: Axis, edges: Floats) -> tuple[Axis, Floats]:
    """The y axis, and what each bin's count is divided by. A wide bin must not look a full one."""
    axis, widths = source.number_axis("y", [], from_zero=True), widths_of(edges, x_axis)
    step = _STEP.get(x_axis.kind)
    if np.ptp(widths) <= np.median(widths) * _EVEN_ENOUGH:
        width = f"{widths.mean():.4g}" + (f" {step}s" if step else "")
        source.record("bin_width", "", widths.mean(), f"in {step}s" if step else "in the unit of x")
        source.notes.append(
            f"Bins: {len(widths)}, of width {width}; each holds its lower edge, and the last both."
        )
        return axis, np.ones(len(widths))
    label = source.chart.y_label
    if label and not _PER_WIDTH.search(label):
        source.disclose("assumed", "The bins differ in width; heights are counts, not densities")
        return axis, np.ones(len(widths))
    source.disclose(
        "replaced",
        "The bins differ in width, so a bar's area shows its count, and its height the count "
        "divided by its width",
    )
    unit = re.sub(r"(?<=[a-z]{2}[^\Wus])s$", "", step or x_axis.title.unit or "unit")
    title = source.titles.computed("y", f"Count per {unit}", "a rate")
    return replace(axis, title=title, whole_numbers=False), widths


def _outline(edges: Floats, counts: Floats) -> Floats:
    first, last = np.flatnonzero(counts)[[0, -1]]
    heights = np.pad(counts[first : last + 1].repeat(2), 1)
    return xy(edges[first : last + 2].repeat(2), heights)
