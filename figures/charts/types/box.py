"""Tukey's box plot, for each category and series; with no `x`, for each `y` column."""

import numpy as np
from matplotlib.cbook import boxplot_stats

from figures.charts import slots
from figures.charts.layers import Areas, Layer, Lines, Markers, joined, rectangles, strokes, xy
from figures.charts.plot import Axis, Plot
from figures.charts.source import Series, Source, at_most
from figures.charts.types import ON_NUMBER_AXES
from figures.geometry import Floats
from figures.text import markup

OPTIONS = ON_NUMBER_AXES | {"points"}
MAX_BOXES = 1000
_METHOD = "quartiles by linear interpolation"


def build(source: Source) -> Plot:
    source.turn_if_categories_are_y()
    source.required(source.ys[0] if source.ys else None, source.y_key)
    all_series = source.series()
    y_axis = source.number_axis(source.y_key, source.ys)
    source.notes.append(
        "Boxes span the quartiles, with a line at the median; whiskers reach the furthest value "
        "within 1.5 times the interquartile range."
    )
    if source.x is None:
        x_axis, x, whole = source.series_as_categories()
        boxes = _boxes(source, whole, x, source.values(whole), x_axis, 0, 0.55)
        return source.plot(x_axis, y_axis, boxes)
    x_axis, x = source.category_axis(source.x_key, source.x)
    at_most(len(x_axis.categories) * len(all_series), MAX_BOXES, "boxes", "chart")
    shifts, width = slots.dodge(all_series, x)
    layers = [
        layer
        for series, shift in zip(all_series, shifts, strict=True)
        for layer in _boxes(
            source, series, x[series.rows], source.values(series), x_axis, shift, width * 0.8
        )
    ]
    return source.plot(x_axis, y_axis, layers)


def _boxes(
    source: Source, series: Series, x: Floats, y: Floats, axis: Axis, shift: float, width: float
) -> list[Layer]:
    order = np.argsort(x, kind="stable")
    places, starts = np.unique(x[order], return_index=True)
    samples = np.split(y[order], starts[1:])
    boxes = boxplot_stats(samples)
    for place, sample, box in zip(places, samples, boxes, strict=True):
        group = ", ".join(filter(None, [series.name, axis.categories[int(place)]]))
        source.record("n", group, len(sample), "rows")
        for name, key in (("q1", "q1"), ("median", "med"), ("q3", "q3")):
            source.record(name, group, box[key], _METHOD)
        if len(sample) < 5:
            source.notes.append(f"The box for {markup.plain(group)!r} has only n = {len(sample)}.")

    low, q1, median, q3, high = (
        np.array([box[key] for box in boxes]) for key in ("whislo", "q1", "med", "q3", "whishi")
    )
    center = places + shift
    left, right = center - width / 2, center + width / 2
    whiskers = joined(strokes(xy(center, a), xy(center, b)) for a, b in ((q1, low), (q3, high)))
    if source.chart.points:
        across = slots.jitter(x, y, width * 0.7) + shift
        dots = Markers("points", series.index, xy(across, y), look="observation")
    else:
        outliers = [xy(at, box["fliers"]) for at, box in zip(center, boxes, strict=True)]
        dots = Markers("points", series.index, np.concatenate(outliers), look="outlier")
    return [
        Areas("box", series.index, rectangles(left, right, q1, q3), look="light", keyed=True),
        dots,
        Lines("whisker", series.index, whiskers, look="ink"),
        Lines(
            "median", series.index, strokes(xy(left, median), xy(right, median)), look="heavy ink"
        ),
    ]
