"""One marker for each row; with `error`, one for the mean at each x."""

from dataclasses import replace

import numpy as np

from figures.core.arrays import Floats
from figures.core.kinds.chart import positions
from figures.core.kinds.chart.data import sorting
from figures.core.kinds.chart.data.samples import Arrangement
from figures.core.kinds.chart.data.source import Series, Source
from figures.core.kinds.chart.layers import Bubbles, Layer, Markers, PointLabels, xy
from figures.core.kinds.chart.plot import Plot
from figures.core.kinds.chart.statistics import aggregates, comparisons, estimates
from figures.core.kinds.chart.statistics.fits import fit_layers, without_unfitted_subjects
from figures.core.kinds.chart.types import ON_NUMBER_AXES
from figures.core.spec.limits import at_most
from figures.core.tables import Column
from figures.core.tables.sampling import MarkKind
from figures.core.tables.traits import combinations, distinct, is_time
from proofplate.errors import Refusal

OPTIONS = ON_NUMBER_AXES | estimates.UNCERTAINTY_OPTIONS | comparisons.OPTIONS
OPTIONS |= {"size", "label", "fit", "points", "aggregate", "sort"}
MAX_BUBBLES = 3000
MAX_LABELS = 300


def build(source: Source) -> Plot:
    chart = source.chart
    # Names down the side suit intervals and tests; otherwise text in y is likelier a slip.
    options = {*estimates.UNCERTAINTY_OPTIONS, "compare", "aggregate", "sort"}
    if any(getattr(chart, option) for option in options):
        source.turn_if_categories_are_y()
    size, label = source.column("size"), source.column("label")
    combines = bool(chart.error or chart.aggregate)
    if combines and (size or label):
        raise Refusal(
            "A mean of several rows has no one size or label.",
            field="chart.error" if chart.error else "chart.aggregate",
        )
    if chart.points is False and not combines:
        raise Refusal("A scatter plot of rows is made of its points.", field="chart.points")
    arranged = _arranged(source, size)
    x_axis, x, all_series = arranged.axis, arranged.x, arranged.all_series
    is_strip, width = x_axis.kind == "category", arranged.width
    if combines:
        estimated = estimates.per_x(source, all_series, x, x_axis)
    else:
        estimated = [estimates.as_tabled(source, series, x) for series in all_series]

    layers: list[Layer] = []
    for series, shift, found in zip(all_series, arranged.shifts, estimated, strict=True):
        source.record_n(series.name, source.table_rows(series), "rows plotted")
        kind: MarkKind = "value" if source.sampling.aggregate else "observation"
        source.record_marks(series.name, found.x, found.y, kind)
        if chart.compare and not source.sampling.aggregate:
            for sample in arranged.samples(source, series):
                source.record_n(sample.name, sample.rows, "rows", summarised=True)
        if chart.points and source.sampling.aggregate:
            spread = positions.jitter(x[series.rows], source.values(series), width * 0.6)
            layers.append(estimates.observations(source, series, spread + shift))
        is_cloud = found.lower is None and not source.sampling.aggregate
        across = (
            positions.jitter(found.x, found.y, width * 0.6) if is_strip and is_cloud else found.x
        )
        points = xy(across + shift, found.y)
        layers += found.error_bars(series, shift=shift)
        if size:
            layers.append(_bubbles(source, series, size, points))
        else:
            markers = Markers("points", series.index, points, look="cloud", keyed=True)
            layers.append(markers if is_cloud else replace(markers, look="solid"))
        if label:
            layers.append(_labels(source, series, label, points))
    at_most(
        sum(len(layer.points) for layer in layers if isinstance(layer, PointLabels)),
        MAX_LABELS,
        "labelled points",
        "chart.label",
    )
    if source.chart.fit:
        layers += [part for series in all_series for part in fit_layers(source, series, x, x_axis)]
        layers.sort(key=lambda layer: layer.role != "fit-band")
    y_axis = aggregates.value_axis(source)
    brackets = comparisons.brackets(source, arranged)
    key = size and source.titles.of(None, [size])
    return source.plot(x_axis, y_axis, layers, size=key, brackets=brackets)


def _arranged(source: Source, size: Column | None) -> Arrangement:
    all_series = source.series(size, average="over x" if _measures_x(source) else "at each x")
    if size and source.subject and any(source.n_of(s.rows) < len(s.rows) for s in all_series):
        raise Refusal("A subject has several sizes, and can be drawn once.", field="chart.size")
    if source.x is None and len(source.ys) > 1 and not (size or source.chart.label):
        axis, x, whole = source.series_as_categories()
        all_series = [whole]
    else:
        axis, x = source.x_axis()
    if size:
        at_most(sum(len(s.rows) for s in all_series), MAX_BUBBLES, "sized points", "chart.size")
    if axis.kind == "category":
        arranged = Arrangement(axis, x, all_series, *positions.dodge(all_series, x))
        arranged = comparisons.complete_pairs(source, arranged)
    elif source.chart.compare:
        raise Refusal(
            "A test compares groups, and a scatter plot has them only if x holds names.",
            field="chart.compare",
            suggestion="Draw a bar, box or violin chart.",
        )
    else:
        all_series = without_unfitted_subjects(source)
        arranged = Arrangement(axis, x, all_series, np.zeros(len(all_series)), 0)
    return sorting.by_value(source, arranged, source.chart.aggregate or "mean")


def _measures_x(source: Source) -> bool:
    """Whether x was measured with each row, and is not a time or a dose that subjects share."""
    x, chart = source.x, source.chart
    if not (x and source.subject) or x.kind != "number" or x.holds_names:
        return False
    if chart.error or chart.aggregate or chart.fit in {"logistic4", "michaelis_menten"}:
        return False
    visits = combinations([x, source.subject], source.table)
    if visits < 1.5 * distinct(source.subject):
        return True
    return not is_time(x) and distinct(x) > visits / 2


def _bubbles(source: Source, series: Series, size: Column, points: Floats) -> Bubbles:
    values = source.numbers(size, "size")
    if np.nanmin(values[series.rows]) < 0 or np.nanmax(values[series.rows]) == 0:
        raise Refusal(
            f"A marker's area cannot show the values of {size.name!r}, which are not positive.",
            field="chart.size",
        )
    values = values[series.rows]
    largest_first = np.argsort(-values, kind="stable")
    return Bubbles(
        "bubble", series.index, points[largest_first], values=values[largest_first], keyed=True
    )


def _labels(source: Source, series: Series, label: Column, points: Floats) -> PointLabels:
    categories = label.categories()
    codes = categories.codes[series.rows]
    at_most(int((codes >= 0).sum()), MAX_LABELS, "labelled points", "chart.label")
    texts = [source.value_name(label, categories.names[code]) for code in codes[codes >= 0]]
    return PointLabels("point-label", series.index, points[codes >= 0], texts=texts)
