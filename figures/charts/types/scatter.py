"""One marker for each row; with `error`, one for the mean at each x."""

from dataclasses import replace

import numpy as np

from figures.charts import estimates, slots
from figures.charts.layers import Areas, Bubbles, Layer, Lines, Markers, PointLabels, ribbon, xy
from figures.charts.plot import Axis, Plot
from figures.charts.source import Series, Source, at_most
from figures.charts.types import ON_NUMBER_AXES
from figures.geometry import Floats
from figures.tables import Column
from figures.text import markup
from proofplate.errors import Refusal

OPTIONS = ON_NUMBER_AXES | estimates.UNCERTAINTY_OPTIONS | {"size", "label", "fit"}
MAX_BUBBLES = 3000
MAX_LABELS = 300


def build(source: Source) -> Plot:
    # Names down the side suit estimates with intervals; otherwise text in y is likelier a slip.
    if any(getattr(source.chart, option) for option in estimates.UNCERTAINTY_OPTIONS):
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
        layers += [part for series in all_series for part in _fit(source, series, x, x_axis)]
        layers.sort(key=lambda layer: layer.role != "fit-band")
    y_axis = source.number_axis(source.y_key, source.ys)
    return source.plot(x_axis, y_axis, layers, size=size and source.titles.of(None, [size]))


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


def _fit(source: Source, series: Series, all_x: Floats, axis: Axis) -> list[Layer]:
    if axis.kind == "category":
        raise Refusal("A line cannot be fitted across categories.", field="chart.fit")
    x, y = all_x[series.rows], source.values(series)
    if len(x) < 3 or x.min() == x.max():
        name = f" to {markup.plain(series.name)!r}" if series.name else ""
        source.notes.append(
            f"No line is fitted{name}: that needs three points and two values of x."
        )
        return []
    from scipy.stats import linregress  # slow to import, and seldom needed

    line = linregress(x, y)
    method = "ordinary least squares on the untransformed values"
    method += ", with x in days since 1970" if axis.kind == "date" else ""
    source.record("slope", series.name, line.slope, method)
    source.record("intercept", series.name, line.intercept, method)
    source.record("r_squared", series.name, line.rvalue**2, method)
    source.record("p", series.name, line.pvalue, "two-sided t test that the slope is zero")
    source.notes.append(f"Lines are fitted by {method}; bands are their 95% confidence intervals.")

    if axis.kind == "log" and x.max() > 0:
        grid = np.geomspace(x[x > 0].min(), x.max(), 48)
    else:
        grid = np.linspace(x.min(), x.max(), 48)
    fitted = line.intercept + line.slope * grid
    half = estimates.t_975(len(x) - 2) * line.stderr * np.sqrt(x.var() + (grid - x.mean()) ** 2)
    return [
        Areas("fit-band", series.index, ribbon(grid, fitted - half, fitted + half), look="wash"),
        Lines("fit", series.index, xy(grid, fitted)),
    ]
