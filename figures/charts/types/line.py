"""Values joined in the order of x. A missing value breaks the line rather than being bridged.

A sweep that turns back, or a profile that runs along y, is joined in the order of its rows.
"""

import re

import numpy as np

from figures.charts import estimates
from figures.charts.estimates import Estimates
from figures.charts.layers import Areas, Layer, Lines, Markers, ribbon, xy
from figures.charts.plot import Plot
from figures.charts.source import Series, Source
from figures.charts.traits import is_time
from figures.charts.types import ON_NUMBER_AXES
from figures.geometry import Floats

OPTIONS = ON_NUMBER_AXES | estimates.UNCERTAINTY_OPTIONS | {"points"}
FEW_POINTS = 20
"""Up to here a line has markers and error bars; a longer one has dashes and a band."""
_SHORTEST_SWEEP = 4
_UPRIGHT = re.compile(r"(?i)depth|altitude")


def build(source: Source) -> Plot:
    all_series = source.series()
    x_axis, x = source.x_axis()
    by_row = x_axis.kind != "category" and _is_traced_by_row(source, x)
    if by_row:
        source.notes.append("Points are joined in the order of the rows, because x turns back.")
        found = [_by_row(source, series, x) for series in all_series]
    else:
        found = [estimates.per_x(source, series, x, x_axis) for series in all_series]
    is_short = max(len(each.x) for each in found) <= FEW_POINTS
    marked = is_short if source.chart.points is None else source.chart.points

    spreads: list[Layer] = []
    lines: list[Layer] = []
    for series, each in zip(all_series, found, strict=True):
        source.record("n", series.name, len(series.rows), "rows plotted")
        each = each if by_row else _with_gaps(each, x[series.gaps])
        if each.lower is None or each.upper is None or (is_short and not source.chart.lower):
            spreads += each.error_bars(series)
        else:
            band = ribbon(each.x, each.lower, each.upper)
            spreads.append(Areas("band", series.index, band, look="wash"))
        lines += _line(series.index, xy(each.x, each.y), marked=marked)
    return source.plot(x_axis, source.number_axis("y", source.ys), [*spreads, *lines])


def _is_traced_by_row(source: Source, x: Floats) -> bool:
    """Whether sorting by x would zigzag through a loop or a profile."""
    has_spread = any(getattr(source.chart, option) for option in estimates.UNCERTAINTY_OPTIONS)
    if has_spread or is_time(source.required(source.x, "x")):
        return False
    turning = [series for series in source.all_series if not _runs_one_way(x[series.rows])]
    return bool(turning) and all(
        _is_sweep(x[series.rows]) or _is_profile(source, series) for series in turning
    )


def _runs_one_way(values: Floats) -> bool:
    steps = np.diff(values)
    return bool((steps >= 0).all() or (steps <= 0).all())


def _is_sweep(x: Floats) -> bool:
    """Long runs there and back. Replicates, by contrast, jump back to their start."""
    steps = np.diff(x)
    steps = steps[steps != 0]
    turns = np.flatnonzero(np.diff(np.sign(steps))) + 1
    runs = np.diff([0, *turns, len(steps)])
    return bool(np.median(runs) >= _SHORTEST_SWEEP and np.abs(steps).max() <= np.ptp(x) / 3)


def _is_profile(source: Source, series: Series) -> bool:
    y = source.values(series)
    steps = np.diff(y)
    is_even = len(steps) >= _SHORTEST_SWEEP and np.allclose(steps, steps[0], atol=0)
    is_upright = series.y is not None and _UPRIGHT.search(series.y.label)
    return bool(steps.all() and _runs_one_way(y) and (is_even or is_upright))


def _by_row(source: Source, series: Series, x: Floats) -> Estimates:
    places = np.searchsorted(series.rows, series.gaps)
    across, up = x[series.rows], source.values(series)
    return Estimates(np.insert(across, places, np.nan), np.insert(up, places, np.nan))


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
