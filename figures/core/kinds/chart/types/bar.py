"""A bar for each category and series, side by side or stacked. With no `y`, bars count rows.

With no `x`, there is a bar for each `y` column.
"""

import numpy as np

from figures.core.arrays import Floats
from figures.core.kinds.chart import positions
from figures.core.kinds.chart.data import sorting
from figures.core.kinds.chart.data.samples import Arrangement
from figures.core.kinds.chart.data.source import Series, Source
from figures.core.kinds.chart.layers import AreaLook, Areas, Layer, Markers, rectangles, xy
from figures.core.kinds.chart.plot import Axis, Plot
from figures.core.kinds.chart.reading import individuals
from figures.core.kinds.chart.statistics import aggregates, comparisons, estimates
from figures.core.kinds.chart.statistics.estimates import Estimates
from figures.core.kinds.chart.types import ON_NUMBER_AXES
from figures.core.spec.limits import at_most
from proofplate.errors import Refusal

OPTIONS = ON_NUMBER_AXES | estimates.UNCERTAINTY_OPTIONS | comparisons.OPTIONS
OPTIONS |= {"stacked", "points", "aggregate", "sort"}
MAX_BARS = 10_000


def build(source: Source) -> Plot:
    chart = source.chart
    source.take_categories()
    arranged = comparisons.complete_pairs(source, _arranged(source))
    if chart.sort:
        how = aggregates.chosen(source) if source.ys else "count"
        arranged = sorting.by_value(source, arranged, how)
    x_axis, x, all_series = arranged.axis, arranged.x, arranged.all_series
    shifts, width = arranged.shifts, arranged.width
    if source.ys:
        heights = estimates.per_x(source, all_series, x, x_axis)
    else:
        heights = [_counts(source, series, x, x_axis) for series in all_series]
    y_axis = aggregates.value_axis(source, from_zero=True)
    if y_axis.kind == "date":
        raise Refusal("A date has no zero for a bar to start from.", field=f"chart.{y_axis.key}")
    if y_axis.kind == "log" and chart.stacked and len(all_series) > 1:
        raise Refusal(
            "On a log axis, the length of a stacked bar's part would not show its value.",
            field="chart.stacked",
            suggestion="Use a linear axis, or put the bars side by side.",
        )

    # Positive and negative values stack away from zero separately.
    stacks = np.zeros((2, len(x_axis.categories)))
    look: AreaLook = "tiled" if chart.stacked else "light" if chart.points else "solid"
    bars: list[Layer] = []
    marks: list[Layer] = []
    for series, shift, found in zip(all_series, shifts, heights, strict=True):
        source.record_marks(series.name, found.x, found.y)
        stack = ((found.y < 0).astype(int), found.x.astype(int))
        base = stacks[stack]
        if chart.stacked:
            stacks[stack] += found.y
        half = width / 2 * (1 if chart.stacked else 0.92)
        outlines = rectangles(found.x + shift - half, found.x + shift + half, base, base + found.y)
        bars.append(Areas("bar", series.index, outlines, look=look, keyed=True))
        if chart.points:
            y = source.values(series)
            across = positions.jitter(x[series.rows], y, width * 0.6) + shift
            marks.append(Markers("points", series.index, xy(across, y), look="observation"))
        marks += found.error_bars(series, shift=shift, inked=True)
    brackets = comparisons.brackets(source, arranged)
    return source.plot(x_axis, y_axis, [*bars, *marks], brackets=brackets)


def _arranged(source: Source) -> Arrangement:
    chart = source.chart
    has_given_spread = chart.error_column or chart.se or chart.lower or chart.upper
    has_spread = has_given_spread or chart.error or chart.points or chart.compare
    if has_spread and (chart.stacked or not source.ys):
        kind = "Stacked bars" if chart.stacked else "Bars that count rows"
        raise Refusal(f"{kind} cannot show error bars, single points or tests.", field="chart")
    if chart.aggregate not in (None, "count"):
        source.required_y()
    if not source.ys:
        individuals.ask_about_tallies(source)
    all_series = source.series(average="at each x")
    if source.x is None and source.ys and not (chart.stacked or has_given_spread):
        axis, x, whole = source.series_as_categories()
        all_series = [whole]
    else:
        axis, x = source.category_axis(source.x_key, source.required(source.x, "x"))
    at_most(len(axis.categories) * len(all_series), MAX_BARS, "bars", "chart")
    if chart.stacked:
        return Arrangement(axis, x, all_series, np.zeros(len(all_series)), 0.68)
    return Arrangement(axis, x, all_series, *positions.dodge(all_series, x))


def _counts(source: Source, series: Series, x: Floats, axis: Axis) -> Estimates:
    places, counts = np.unique(x[series.rows], return_counts=True)
    source.record_n(series.name, series.rows, "rows counted")
    if len(places) <= estimates.MAX_REPORTED:
        for place, count in zip(places, counts, strict=True):
            group = ", ".join(filter(None, [series.name, axis.categories[int(place)]]))
            source.record("count", group, count, "subjects" if source.subject else "rows")
    return Estimates(places, counts.astype(float))
