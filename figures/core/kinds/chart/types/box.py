"""Tukey's box plot, for each category and series; with no `x`, for each `y` column."""

import numpy as np
from matplotlib.cbook import boxplot_stats

from figures.core.kinds.chart import positions
from figures.core.kinds.chart.claims import Quartiles, Values
from figures.core.kinds.chart.data import sorting
from figures.core.kinds.chart.data.samples import Arrangement, arrange
from figures.core.kinds.chart.data.source import Series, Source
from figures.core.kinds.chart.layers import (
    Areas,
    Layer,
    Lines,
    Markers,
    joined,
    rectangles,
    strokes,
    xy,
)
from figures.core.kinds.chart.plot import Plot
from figures.core.kinds.chart.statistics import comparisons, estimates
from figures.core.kinds.chart.types import ON_NUMBER_AXES
from figures.core.spec.limits import at_most

OPTIONS = ON_NUMBER_AXES | comparisons.OPTIONS | {"points", "error", "sort"}
MAX_BOXES = 1000


def build(source: Source) -> Plot:
    source.take_categories()
    source.required_y()
    source.series(average="at each x")
    y_axis = source.number_axis(source.y_key, source.ys)
    source.notes.append(
        "Boxes span the quartiles, with a line at the median; whiskers reach the furthest value "
        "within 1.5 times the interquartile range."
    )
    arranged = comparisons.complete_pairs(source, arrange(source))
    arranged = sorting.by_value(source, arranged, "median")
    at_most(len(arranged.axis.categories) * len(arranged.all_series), MAX_BOXES, "boxes", "chart")
    layers = [layer for series in arranged.all_series for layer in _boxes(source, arranged, series)]
    # Off the centre, where it would be taken for a whisker.
    layers += estimates.means_beside(source, arranged, arranged.width * 0.22)
    return source.plot(
        arranged.axis, y_axis, layers, brackets=comparisons.brackets(source, arranged)
    )


def _boxes(source: Source, arranged: Arrangement, series: Series) -> list[Layer]:
    samples, width = arranged.samples(source, series), arranged.width * 0.8
    boxes = boxplot_stats([sample.values for sample in samples])
    for sample in samples:
        estimates.quartiles(source, sample)
        if len(sample.values) < 5:
            source.notes.append(f"The box for {sample.quoted} has only n = {len(sample.values)}.")

    low, q1, median, q3, high = (
        np.array([box[key] for box in boxes]) for key in ("whislo", "q1", "med", "q3", "whishi")
    )
    center = np.array([sample.place for sample in samples])
    left, right = center - width / 2, center + width / 2
    whiskers = joined(strokes(xy(center, a), xy(center, b)) for a, b in ((q1, low), (q3, high)))
    claim = Quartiles(source.table_rows(series))
    if source.chart.points:
        y = source.values(series)
        across = positions.jitter(arranged.x[series.rows], y, width * 0.7)
        points = xy(across + arranged.shifts[series.index], y)
        dots = Markers("points", series.index, points, look="observation", claim=Values(claim.rows))
    else:
        outliers = [xy(at, box["fliers"]) for at, box in zip(center, boxes, strict=True)]
        dots = Markers(
            "points", series.index, np.concatenate(outliers), look="outlier", claim=claim
        )
    return [
        Areas(
            "box",
            series.index,
            rectangles(left, right, q1, q3),
            look="light",
            keyed=True,
            claim=claim,
        ),
        dots,
        Lines("whisker", series.index, whiskers, look="ink", claim=claim),
        Lines(
            "median",
            series.index,
            strokes(xy(left, median), xy(right, median)),
            look="heavy ink",
            claim=claim,
        ),
    ]
