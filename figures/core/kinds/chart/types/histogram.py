import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from figures.core.arrays import Floats
from figures.core.graphics.axes.title import unit_of
from figures.core.graphics.text.prose import with_unit
from figures.core.kinds.chart.caption import alt_text, symbols, topics
from figures.core.kinds.chart.caption.facts import Facts
from figures.core.kinds.chart.chart_type import SERIES_ON_AXES, ChartType, Icon
from figures.core.kinds.chart.choosing.shape import Reason, Shape, Weight
from figures.core.kinds.chart.data.axes import number_axis
from figures.core.kinds.chart.data.distribution import Distribution
from figures.core.kinds.chart.data.source import Source
from figures.core.kinds.chart.grammar import LayerSpec, draw
from figures.core.kinds.chart.marks.areas import Bars
from figures.core.kinds.chart.marks.lines import Outline
from figures.core.kinds.chart.plot import Axis, Plot
from figures.core.kinds.chart.positions.fill import stacking
from figures.core.kinds.chart.statistics.bins import Bin, edges_for, widths_of
from figures.core.kinds.chart.statistics.percentages import percent_axis
from figures.core.qa.check import gettext_noop

_STEP = {"log": "decade", "date": "day"}
_EVEN_ENOUGH = 0.04
"""Edges are typed to a few digits, as 0.33 and 0.67 are."""
_PER_WIDTH = re.compile(r"(?i)\bper\b|/|density")
_MOST_TILED = 80
"""Of edges. Between more, the lines that part the bars would hide them."""


class Histogram(ChartType):
    """How many rows fall in each bin of `x`. A bin holds its lower edge, and the last one both."""

    label = gettext_noop("Histogram")
    noun = "Histogram"
    rank = 40
    icon = Icon(
        fills="M5 22h5.5v5H5zM11.5 13H17v14h-5.5zM18 4h5.5v23H18zM24.5 11H30v16h-5.5z"
        "M31 20h5.5v7H31z"
    )
    words = "histograms?"
    options = SERIES_ON_AXES | {"bins", "stacked", "aggregate"}
    counts_rows = is_distribution = True

    def suits(self, shape: Shape) -> Reason | None:
        if shape.lone and not shape.lone.holds_names:
            text = f"{shape.lone.name!r} holds numbers with nothing to plot them against"
            return Reason(Weight.USUAL, text)
        return None

    def plot(self, source: Source) -> Plot:
        distribution = Distribution.of(source)
        edges = edges_for(distribution)
        y_axis, divisors = _heights(source, distribution.axis, edges)
        counts = Bin(distribution, edges, divisors)
        layers = draw(self.layers(source, counts))
        if source.chart.stacked == "percent":
            y_axis = percent_axis(source, distribution.axis, y_axis, counts.results)
        return source.plot(distribution.axis, y_axis, layers)

    def layers(self, source: Source, counts: Bin) -> list[LayerSpec]:
        if len(source.all_series) > 1 and not source.chart.stacked:
            return [LayerSpec(counts, Bars("overlaid")), LayerSpec(counts, Outline())]
        bars = Bars("tiled" if len(counts.edges) <= _MOST_TILED else "solid")
        return [LayerSpec(counts, bars, [stacking(source.chart)])]

    def topic(self, facts: Facts) -> str:
        return topics.distribution(facts)

    def marks(self, facts: Facts) -> Iterable[str]:
        yield from symbols.stacks(facts)
        width, axis = facts.value("bin_width"), facts.plot.x
        if width is not None:
            step = _STEP.get(axis.kind)
            unit = step + "s" * (width != 1) if step else unit_of(axis.title)
            yield f"Bins are {with_unit(f'{width:.4g}', unit)} wide"

    def heading(self, facts: Facts) -> str:
        return f"Histogram of the {self.topic(facts)}"

    def describe(self, facts: Facts) -> Iterable[str]:
        edges = alt_text.known_points(facts, facts.layers("bar"))[:, 0]
        yield f"The filled bins run from {alt_text.between(facts.along, edges.min(), edges.max())}"
        what = "The share" if facts.chart.stacked == "percent" else "The count"
        yield from alt_text.bars(facts, what, lowest=False)


def _heights(source: Source, x_axis: Axis, edges: Floats) -> tuple[Axis, Floats]:
    """The y axis, and what each bin's count is divided by. A wide bin must not look a full one."""
    axis, widths = number_axis(source, "y", [], from_zero=True), widths_of(edges, x_axis)
    step = _STEP.get(x_axis.kind)
    if np.ptp(widths) <= np.median(widths) * _EVEN_ENOUGH:
        width = f"{widths.mean():.4g}" + (f" {step}s" if step else "")
        source.record("bin_width", "", widths.mean(), f"in {step}s" if step else "in the unit of x")
        source.notes.append(
            f"Bins: {len(widths)}, of width {width}; each holds its lower edge, and the last both."
        )
        return axis, np.ones(len(widths))
    if source.chart.stacked == "percent":  # A share is the same, whatever the bin's width.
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
