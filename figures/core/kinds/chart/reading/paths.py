"""Tells rows that trace a path from replicates, which a line combines."""

import re

import numpy as np

from figures.core.arrays import Floats, Rows
from figures.core.kinds.chart.data.series import Series
from figures.core.kinds.chart.data.source import Source
from figures.core.tables.traits import is_time

_SHORTEST_SWEEP = 4
_UPRIGHT = re.compile(r"(?i)depth|altitude")
_RATE = re.compile(
    r"(?i)\b([ft]pr|[ft]pf|(false|true)[ -]positive|specificity|sensitivity|recall|precision)\b"
)
_PRECISION = re.compile(r"(?i)\bprecision\b")


def traced(source: Source, x: Floats) -> list[Rows] | None:
    """Each series' rows in the order of its path; None if rows are joined in the order of x."""
    along, all_series = source.required(source.x, "x"), source.all_series
    doubtful = [each for each in all_series if not _runs_one_way(x[each.rows], strictly=True)]
    if not doubtful:
        return None
    if all(_RATE.search(column.label) for column in (along, *source.ys)):
        return [_by_threshold(source, series, x) for series in all_series]

    def is_path(series: Series) -> bool:
        across, up = x[series.rows], source.values(series)
        if series.y and _UPRIGHT.search(series.y.label) and _is_profile(series, up):
            return not is_time(along)
        if _runs_one_way(across):
            return _is_staircase(across, up) or (not is_time(along) and _seldom_repeats(across))
        return not is_time(along) and (_is_sweep(across) or _is_profile(series, up))

    return [series.rows for series in all_series] if all(map(is_path, doubtful)) else None


def _by_threshold(source: Source, series: Series, x: Floats) -> Rows:
    """An ROC or precision-recall curve has one order, however its rows were sorted."""
    across, up = x[series.rows], source.values(series)
    if _runs_one_way(across) and series.y and _PRECISION.search(series.y.label):
        return series.rows
    rises = np.dot(across - across.mean(), up - up.mean()) >= 0
    return series.rows[np.lexsort((up if rises else -up, across))]


def _runs_one_way(values: Floats, *, strictly: bool = False) -> bool:
    steps = np.diff(values)
    return bool(((steps >= 0).all() or (steps <= 0).all()) and (steps.all() or not strictly))


def _is_staircase(x: Floats, y: Floats) -> bool:
    """Level treads between upright risers. Replicates seldom start where the last ones ended."""
    moves, climbs = np.diff(x) != 0, np.diff(y) != 0
    treads = int((moves & ~climbs).sum())
    if not (~moves & climbs).any():
        return False
    if {(x[0], y[0]), (x[-1], y[-1])} == {(0, 0), (1, 1)} and _runs_one_way(y):
        return True
    counts = np.unique(x, return_counts=True)[1]
    if counts.max() == 2 and treads == moves.sum() >= 2:
        return True
    is_balanced = counts.min() == counts.max()
    has_twins = (~moves & ~climbs).any()
    return bool(_runs_one_way(y) and treads >= max(2, moves.sum() / 2)) and not (
        is_balanced or has_twins
    )


def _seldom_repeats(x: Floats) -> bool:
    """A recording that stalls or drops at a few places, as stress does when a specimen breaks."""
    counts = np.unique(x, return_counts=True)[1]
    return bool((counts == 1).mean() >= 0.8)


def _is_sweep(x: Floats) -> bool:
    """Runs there and back. Replicates, by contrast, jump back to their start."""
    levels, ranks = np.unique(x, return_inverse=True)
    hops = np.abs(np.diff(ranks))
    steps = np.diff(x)[hops != 0]
    turns = np.flatnonzero(np.diff(np.sign(steps))) + 1
    run = np.median(np.diff([0, *turns, len(steps)]))
    if run >= _SHORTEST_SWEEP - 1 and hops.max() == 1 and (hops == 0).sum() <= len(turns):
        return len(levels) >= _SHORTEST_SWEEP
    return bool(run >= _SHORTEST_SWEEP and np.abs(steps).max() <= np.ptp(x) / 3)


def _is_profile(series: Series, y: Floats) -> bool:
    steps = np.diff(y)
    is_even = len(steps) >= _SHORTEST_SWEEP and np.allclose(steps, steps[0], atol=0)
    is_upright = series.y is not None and _UPRIGHT.search(series.y.label)
    return bool(_runs_one_way(y, strictly=True) and (is_even or is_upright))
