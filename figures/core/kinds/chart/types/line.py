"""Values joined in the order of x. A missing value breaks the line rather than being bridged.

Rows that trace a path, as a loop or an ROC curve does, are joined in the order of that path.
"""

from dataclasses import replace

import numpy as np

from figures.core.arrays import Floats, Rows
from figures.core.kinds.chart.data.source import Series, Source
from figures.core.kinds.chart.layers import Areas, Layer, Lines, Markers, ribbon, xy
from figures.core.kinds.chart.plot import Plot
from figures.core.kinds.chart.reading import paths
from figures.core.kinds.chart.statistics import aggregates, estimates
from figures.core.kinds.chart.statistics.estimates import Estimates
from figures.core.kinds.chart.types import ON_NUMBER_AXES

OPTIONS = ON_NUMBER_AXES | estimates.UNCERTAINTY_OPTIONS | {"points", "aggregate"}
FEW_POINTS = 20
"""Up to here a line has markers and error bars; a longer one has dashes and a band."""


def build(source: Source) -> Plot:
    chart = source.chart
    all_series = source.series(average="at each x")
    x_axis, x = source.x_axis()
    combines = chart.error or chart.aggregate or chart.subject or x_axis.kind == "category"
    path = None if combines else paths.traced(source, x)
    if path:
        source.sampling.is_path = True
        source.notes.append("Points are joined in the order of the path that the rows trace.")
        found = [_along(source, each, rows, x) for each, rows in zip(all_series, path, strict=True)]
    else:
        found = estimates.per_x(source, all_series, x, x_axis)
    is_short = max(len(each.x) for each in found) <= FEW_POINTS
    shows_observations = bool(chart.points and source.sampling.aggregate)
    marked = is_short if chart.points is None or shows_observations else chart.points

    spreads: list[Layer] = []
    lines: list[Layer] = []
    for series, each in zip(all_series, found, strict=True):
        source.record_n(series.name, series.rows, "rows plotted")
        source.record_marks(series.name, each.x, each.y)
        each = each if path else _with_gaps(each, x[series.gaps])
        if each.lower is None or each.upper is None or (is_short and not chart.lower):
            spreads += each.error_bars(series)
        else:
            band = ribbon(each.x, each.lower, each.upper)
            spreads.append(Areas("band", series.index, band, look="wash"))
        if shows_observations:
            spreads.append(estimates.observations(source, series, x[series.rows]))
        lines += _line(series.index, xy(each.x, each.y), marked=marked)
    return source.plot(x_axis, aggregates.value_axis(source), [*spreads, *lines])


def _along(source: Source, series: Series, rows: Rows, x: Floats) -> Estimates:
    found = estimates.as_tabled(source, replace(series, rows=rows), x)
    follows_rows = (rows == series.rows).all()
    return _broken(found, np.searchsorted(rows, series.gaps)) if follows_rows else found


def _with_gaps(found: Estimates, gaps: Floats) -> Estimates:
    return _broken(found, np.searchsorted(found.x, np.setdiff1d(gaps[~np.isnan(gaps)], found.x)))


def _broken(found: Estimates, places: Rows) -> Estimates:
    def broken(values: Floats) -> Floats:
        return np.insert(values, places, np.nan)

    bounds = (None if bound is None else broken(bound) for bound in (found.lower, found.upper))
    return Estimates(broken(found.x), broken(found.y), *bounds)


def _line(series: int, points: Floats, *, marked: bool) -> list[Layer]:
    known = ~np.isnan(points[:, 1])
    beside = np.pad(known, 1)
    # A value between two gaps has no line to show it, so it always gets a marker.
    alone = known & ~beside[:-2] & ~beside[2:]
    if alone[known].all():
        return [Markers("points", series, points[known], keyed=True)]
    line = np.where(alone[:, None], np.nan, points)
    return [
        Lines("line", series, line, look="solid" if marked else "dashed", keyed=True),
        Markers("points", series, points[known if marked else alone], keyed=marked),
    ]
