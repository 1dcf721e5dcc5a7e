"""Sharing a category's width among its series, and among their single observations."""

import numpy as np

from figures.core.arrays import Floats
from figures.core.kinds.chart.data.source import Series

_GOLDEN = (5**0.5 - 1) / 2


def dodge(all_series: list[Series], x: Floats, *, fill: float = 0.8) -> tuple[Floats, float]:
    """Each series' shift from its category's centre, and the width of one slot.

    Series that never share a category all stand at the centre.
    """
    occupied = np.concatenate([np.unique(x[series.rows]) for series in all_series])
    if len(np.unique(occupied)) == len(occupied):
        return np.zeros(len(all_series)), fill * 0.85
    return side_by_side(len(all_series), fill)


def side_by_side(count: int, fill: float) -> tuple[Floats, float]:
    width = fill / count
    return (np.arange(count) - (count - 1) / 2) * width, width


def jitter(x: Floats, y: Floats, width: float) -> Floats:
    """Spread observations sideways, so that neighbours in value lie apart. It needs no seed."""
    order = np.lexsort((y, x))
    _, starts, counts = np.unique(x[order], return_index=True, return_counts=True)
    ranks = np.empty(len(x))
    ranks[order] = np.arange(len(x)) - np.repeat(starts, counts)
    return x + ((ranks * _GOLDEN + 0.5) % 1 - 0.5) * width
