"""A bar for each category and series, side by side or stacked. With no `y`, bars count rows.

With no `x`, there is a bar for each `y` column.
"""

import numpy as np

from figures.charts import comparisons, estimates, slots
from figures.charts.estimates import Estimates
from figures.charts.layers import AreaLook, Areas, Layer, Markers, rectangles, xy
from figures.charts.plot import Plot
from figures.charts.samples import Arrangement
from figures.charts.source import Series, Source, at_most
from figures.charts.types import ON_NUMBER_AXES
from figures.geometry import Floats
from proofplate.errors import Refusal

OPTIONS = ON_NUMBER_AXES | estimates.UNCERTAINTY_OPTIONS | comparisons.OPTIONS
OPTIONS |= {"stacked", "points"}
MAX_BARS = 10_000


def build(source: Source) -> Plot:
    chart = source.chart
    source.turn_if_categories_are_y()
    has_spread = any(
        getattr(chart, o) for o in {*estimates.UNCERTAINTY_OPTIONS, "points", "compare"}
    )
    if has_spread and (chart.stacked or not source.ys):
        kind = "Stacked bars" if chart.stacked else "Bars that count rows"
        raise Refusal(f"{kind} cannot show error bars, single points or tests.", field="chart")
    all_series = source.series()
    has_given_spread = chart.error_column or chart.se or chart.lower or chart.upper
    if source.x is None and len(all_series) > 1 and not (chart.stacked or has_given_spread):
        x_axis, x, whole = source.series_as_categories()
        all_series = [whole]
    else:
        x_axis, x = source.category_axis(source.x_key, source.required(source.x, "x"))
    y_axis = source.number_axis(source.y_key, source.ys, from_zero=True)
    if y_axis.kind == "date":
        raise Refusal("A date has no zero for a bar to start from.", field=f"chart.{y_axis.key}")
    at_most(len(x_axis.categories) * len(all_series), MAX_BARS, "bars", "chart")
    shifts, width = slots.dodge(all_series, x)
    if chart.stacked:
        shifts, width = np.zeros(len(all_series)), 0.68

    # Positive and negative values stack away from zero separately.
    stacks = np.zeros((2, len(x_axis.categories)))
    look: AreaLook = "tiled" if chart.stacked else "light" if chart.points else "solid"
    bars: list[Layer] = []
    marks: list[Layer] = []
    for series, shift in zip(all_series, shifts, strict=True):
        found = estimates.per_x(source, series, x, x_axis) if series.y else _counts(series, x)
        stack = ((found.y < 0).astype(int), found.x.astype(int))
        base = stacks[stack]
        if chart.stacked:
            stacks[stack] += found.y
        half = width / 2 * (1 if chart.stacked else 0.92)
        outlines = rectangles(found.x + shift - half, found.x + shift + half, base, base + found.y)
        bars.append(Areas("bar", series.index, outlines, look=look, keyed=True))
        if chart.points:
            y = source.values(series)
            across = slots.jitter(x[series.rows], y, width * 0.6) + shift
            marks.append(Markers("points", series.index, xy(across, y), look="observation"))
        marks += found.error_bars(series, shift=shift, inked=True)
    brackets = comparisons.brackets(source, Arrangement(x_axis, x, all_series, shifts, width))
    return source.plot(x_axis, y_axis, [*bars, *marks], brackets=brackets)


def _counts(series: Series, x: Floats) -> Estimates:
    places, counts = np.unique(x[series.rows], return_counts=True)
    return Estimates(places, counts.astype(float))
