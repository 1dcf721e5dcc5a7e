"""One marker for each row; with `error`, one for the mean at each x."""

from dataclasses import replace

import numpy as np

from figures.charts import comparisons, estimates, slots
from figures.charts.fits import fit_layers
from figures.charts.layers import Bubbles, Layer, Markers, PointLabels, xy
from figures.charts.plot import Plot
from figures.charts.samples import Arrangement
from figures.charts.source import Series, Source, at_most
from figures.charts.types import ON_NUMBER_AXES
from figures.geometry import Floats
from figures.tables import Column
from proofplate.errors import Refusal

OPTIONS = ON_NUMBER_AXES | estimates.UNCERTAINTY_OPTIONS | comparisons.OPTIONS
OPTIONS |= {"size", "label", "fit"}
MAX_BUBBLES = 3000
MAX_LABELS = 300


def build(source: Source) -> Plot:
    # Names down the side suit intervals and tests; otherwise text in y is likelier a slip.
    if any(getattr(source.chart, option) for option in {*estimates.UNCERTAINTY_OPTIONS, "compare"}):
        source.turn_if_categories_are_y()
    size, label = source.column("size"), source.column("label")
    if source.chart.error and (size or label):
        raise Refusal("A mean of several rows has no one size or label.", field="chart.error")
    all_series = source.series(size)
    x_axis, x = source.x_axis()
    if size:
        at_most(sum(len(s.rows) for s in all_series), MAX_BUBBLES, "sized points", "chart.size")
    is_strip = x_axis.kind == "category"
    shifts, width = slots.dodge(all_series, x) if is_strip else (np.zeros(len(all_series)), 0)

    layers: list[Layer] = []
    for series, shift in zip(all_series, shifts, strict=True):
        source.record("n", series.name, len(series.rows), "rows plotted")
        if source.chart.error:
            found = estimates.per_x(source, series, x, x_axis)
        else:
            found = estimates.as_tabled(source, series, x)
        is_cloud = found.lower is None
        across = slots.jitter(found.x, found.y, width * 0.6) if is_strip and is_cloud else found.x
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
    y_axis = source.number_axis(source.y_key, source.ys)
    if source.chart.compare and not is_strip:
        raise Refusal(
            "A test compares groups, and a scatter plot has them only if x holds names.",
            field="chart.compare",
            suggestion="Draw a bar, box or violin chart.",
        )
    brackets = comparisons.brackets(source, Arrangement(x_axis, x, all_series, shifts, width))
    key = size and source.titles.of(None, [size])
    return source.plot(x_axis, y_axis, layers, size=key, brackets=brackets)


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
