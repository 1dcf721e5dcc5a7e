"""Runs a chart type, then does what all of them share: log axes, ranges and reference lines."""

from dataclasses import replace
from importlib import import_module

import numpy as np

from figures.charts import options
from figures.charts.layers import GUIDES, Layer, PointLabels, rule
from figures.charts.options import options_of as options_of
from figures.charts.plot import Axis, Plot
from figures.charts.source import Source, is_called, position
from figures.engine import Evidence
from figures.spec.chart import ReferenceLine
from figures.spec.normalised import Spec
from figures.tables import Table
from figures.text import markup
from proofplate.errors import Refusal

_SPREADS = frozenset({"error-bar", "band", "fit", "fit-band"})
_BARS = frozenset({"bar", "outline"})


def build_plot(spec: Spec, table: Table) -> tuple[Plot, Evidence]:
    """`spec.chart` must have its type, as `complete_chart` gives it."""
    chart = options.without_unused_options(spec.chart)
    source = Source(spec.model_copy(update={"chart": chart}), table)
    plot: Plot = import_module(f"figures.charts.types.{spec.chart.type}").build(source)
    title = spec.chart.title if spec.chart.title is not None else spec.data.metadata.get("title")
    plot = replace(plot, title=title[:500] if isinstance(title, str) else "")
    options.refuse_options_of_numbers(chart, plot)
    plot = options.with_legend_options(chart, plot)
    for dimension, axis in enumerate((plot.x, plot.y)):
        if axis.kind == "log":
            layers = [_on_log_axis(source, layer, axis, dimension) for layer in plot.layers]
            plot = replace(plot, layers=layers)
        _note_unused_or_hidden(source, plot, axis, dimension)
    for index, line in enumerate(source.chart.reference_lines):
        plot = _with_reference(plot, line, f"chart.referenceLines.{index}")
    return plot, source.evidence()


def _on_log_axis(source: Source, layer: Layer, axis: Axis, dimension: int) -> Layer:
    values = layer.points[:, dimension]
    if (values > 0).all():
        return layer
    if layer.role not in _SPREADS and (values < 0).any():
        raise Refusal(
            f"A log axis cannot show negative values, and {axis.key} goes down to "
            f"{np.nanmin(values):g}.",
            field=f"chart.{axis.key}Scale",
            suggestion="Use a linear axis, or leave those rows out with data.where.",
        )
    if not (values <= 0).any():
        return layer
    if layer.role in _SPREADS:
        source.notes.append("What reaches zero or below on a log axis runs to the axis's end.")
    elif layer.role in _BARS and axis.from_zero:
        if layer.role == "bar" and (values[2::5] == 0).any():
            source.notes.append("A bar whose value is zero has no height on the log axis.")
    else:
        source.notes.append(f"Zero has a tick of its own on the log {axis.key} axis, past a break.")
        return layer
    points = layer.points.copy()
    points[values <= 0, dimension] = -np.inf
    return replace(layer, points=points)


def _note_unused_or_hidden(source: Source, plot: Plot, axis: Axis, dimension: int) -> None:
    if axis.kind == "category":
        return
    start, end = axis.range
    low, high = sorted((-np.inf if start is None else start, np.inf if end is None else end))
    for layer in plot.layers:
        values = layer.points[:, dimension]
        is_data = layer.role not in GUIDES and not isinstance(layer, PointLabels)
        if is_data and (np.isfinite(values) & ((values < low) | (values > high))).any():
            source.notes.append(f"chart.{axis.key}Range leaves some of the data out of view.")
            return


def _with_reference(plot: Plot, line: ReferenceLine, field: str) -> Plot:
    if (line.x is None) == (line.y is None):
        raise Refusal("A reference line needs either x or y.", field=field)
    key, value = ("x", line.x) if line.x is not None else ("y", line.y)
    assert value is not None
    dimension, axis = (0, plot.x) if plot.x.key == key else (1, plot.y)
    if axis.kind == "category":
        names = [markup.plain(name) for name in axis.categories]
        # A name spelled exactly comes first: AA and Aa are two genotypes.
        places = [place for place, name in enumerate(names) if name == value]
        places += [place for place, name in enumerate(axis.categories) if is_called(name, value)]
        if not places:
            raise Refusal(f"{value!r} is not one of the categories on {key}.", field=field)
        at = float(places[0])
    else:
        at = position(value, field, is_date=axis.kind == "date")
    if axis.kind == "log" and at <= 0:
        raise Refusal("A reference line on a log axis must be above zero.", field=field)
    layer = rule(dimension, at)
    labels = [*plot.reference_labels, *([(line.label, layer)] if line.label else [])]
    return replace(plot, layers=[*plot.layers, layer], reference_labels=labels)
