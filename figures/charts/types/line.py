"""Values joined in the order of x. A missing value breaks the line rather than being bridged."""

import numpy as np

from figures.charts import estimates
from figures.charts.estimates import Estimates
from figures.charts.layers import Areas, Layer, Lines, Markers, ribbon, xy
from figures.charts.plot import Plot
from figures.charts.source import Source
from figures.charts.types import ON_NUMBER_AXES
from figures.geometry import Floats

OPTIONS = ON_NUMBER_AXES | estimates.UNCERTAINTY_OPTIONS | {"points"}
FEW_POINTS = 20
"""Up to here a line has markers and error bars; a longer one has dashes and a band."""


def build(source: Source) -> Plot:
    all_series = source.series()
    x_axis, x = source.x_axis()
    found = [estimates.per_x(source, series, x, x_axis) for series in all_series]
    is_short = max(len(each.x) for each in found) <= FEW_POINTS
    marked = is_short if source.chart.points is None else source.chart.points

    spreads: list[Layer] = []
    lines: list[Layer] = []
    for series, each in zip(all_series, found, strict=True):
        source.record("n", series.name, len(series.rows), "rows plotted")
        each = _with_gaps(each, x[series.gaps])
        if each.lower is None or each.upper is None or (is_short and not source.chart.lower):
            spreads += each.error_bars(series)
        else:
            band = ribbon(each.x, each.lower, each.upper)
            spreads.append(Areas("band", series.index, band, look="wash"))
        lines += _line(series.index, xy(each.x, each.y), marked=marked)
    return source.plot(x_axis, source.number_axis("y", source.ys), [*spreads, *lines])


def _with_gaps(found: Estimates, gaps: Floats) -> Estimates:
    places = np.searchsorted(found.x, np.setdiff1d(gaps[~np.isnan(gaps)], found.x))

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
