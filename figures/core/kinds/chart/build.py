"""Runs a chart type, then does what all of them share: options, colours, axes and rules."""

from dataclasses import replace
from functools import partial
from importlib import import_module

import numpy as np

from figures.core.evidence import Evidence
from figures.core.kinds.chart import options
from figures.core.kinds.chart.coloring import place_of, with_colors
from figures.core.kinds.chart.cuts import sides
from figures.core.kinds.chart.data.source import Source, position
from figures.core.kinds.chart.layers import rule
from figures.core.kinds.chart.overlaps import overlap_caveats
from figures.core.kinds.chart.plot import Plot
from figures.core.kinds.chart.ranges import within_axes
from figures.core.spec.chart import ReferenceLine
from figures.core.spec.normalised import Spec
from figures.core.tables import Table
from proofplate.errors import Refusal


def build_plot(spec: Spec, table: Table) -> tuple[Plot, Evidence]:
    """`spec.chart` must have its type, as `complete_chart` gives it."""
    chart = options.without_unused_options(spec.chart)
    source = Source(spec.model_copy(update={"chart": chart}), table)
    plot: Plot = import_module(f"figures.core.kinds.chart.types.{spec.chart.type}").build(source)
    title = spec.chart.title if spec.chart.title is not None else spec.data.metadata.get("title")
    plot = replace(plot, title=title[:500] if isinstance(title, str) else "")
    options.refuse_options_of_numbers(chart, plot)
    plot = options.with_legend_options(chart, plot)
    plot = within_axes(source, with_colors(chart, plot))
    source.caveats += overlap_caveats(plot)
    for index, line in enumerate(source.chart.reference_lines):
        plot = _with_reference(plot, line, f"chart.referenceLines.{index}")
    return plot, source.evidence()


def _with_reference(plot: Plot, line: ReferenceLine, field: str) -> Plot:
    if (line.x is None) == (line.y is None):
        raise Refusal("A reference line needs either x or y.", field=field)
    key, value = ("x", line.x) if line.x is not None else ("y", line.y)
    assert value is not None
    dimension, axis = (0, plot.x) if plot.x.key == key else (1, plot.y)
    if axis.kind == "category":
        if (place := place_of(axis, value)) is None:
            raise Refusal(f"{value!r} is not one of the categories on {key}.", field=field)
        at = float(place)
    else:
        at = position(value, field, is_date=axis.kind == "date")
    if axis.kind == "log" and at <= 0:
        raise Refusal("A reference line on a log axis must be above zero.", field=field)
    if sides(axis, np.array([at]))[0]:
        raise Refusal(
            f"The reference line at {key} = {value} lies outside chart.{key}Range, so it would not "
            "be seen.",
            field=field,
            suggestion="Widen the range, or leave out the range or the line.",
        )
    layer = rule(dimension, at)
    labels = [*plot.reference_labels, *([(line.label, layer)] if line.label else [])]
    layers = [*plot.layers, layer]
    return plot.with_frames(partial(replace, layers=layers, reference_labels=labels))
