"""A histogram's edges, and which bin each value falls in, free of floating-point error."""

import math
from decimal import Decimal

import numpy as np

from figures.core.arrays import Floats, Rows
from figures.core.graphics.axes.numerals import linear_ticks
from figures.core.kinds.chart.data.source import Source
from figures.core.kinds.chart.plot import Axis
from proofplate.errors import Refusal

_MOST_STEPS = 100
"""Of a table of counts, for each step to have a bar of its own."""


def edges_for(source: Source, values: Floats, axis: Axis, *, is_counted: bool) -> Floats:
    values = np.concatenate(source.scope.pooled("binned", values, axis.key))
    bins, is_log = source.chart.bins, axis.kind == "log"
    if is_log and min([values.min(), *(bins if isinstance(bins, list) else [])]) <= 0:
        raise Refusal(
            "A histogram on a log axis has no bin for zero or negative values.",
            field="chart.xScale",
            suggestion="Use a linear axis, or leave those rows out with data.where.",
        )
    if isinstance(bins, list):
        if not (np.diff(bins) > 0).all():
            raise Refusal("The edges in chart.bins must rise.", field="chart.bins")
        return np.array(bins, dtype=float)
    scaled = np.log10(values) if is_log else values
    low, high = float(scaled.min()), float(scaled.max())
    if high - low <= abs(high) * 1e-9:
        half = max(0.5, abs(high) * 1e-6)
        edges = _even(low - half, high + half, bins or 1)
    elif bins:
        edges = _even(low, high, bins)
    elif is_counted and (steps := _steps(scaled)):
        half = (high - low) / steps / 2
        edges = _even(low - half, high + half, steps + 1)
    elif not is_log and high - low <= 30 and (values == values.round()).all():
        edges = np.arange(low - 0.5, high + 1)
    else:
        count = min(max(math.ceil(2 * len(values) ** (1 / 3)), 6), 50)  # the Rice rule
        edges = np.array(linear_ticks(low, high, round(count * 1.5)))
    edges = 10**edges if is_log else edges
    edges[0], edges[-1] = min(edges[0], values.min()), max(edges[-1], values.max())
    return edges


def bin_of(values: Floats, edges: Floats) -> Rows:
    """Each value's bin, or -1. A bin holds its lower edge, and the last one both."""
    # A spreadsheet's 0.7 − 0.4 is a hair under 0.3, and a program's 3 × 0.1 a hair over.
    widths = np.diff(edges)
    nearest = np.minimum(np.append(widths, np.inf), np.append(np.inf, widths))
    slack = np.minimum(np.maximum(nearest * 1e-12, np.abs(edges) * 1e-14), nearest * 1e-3)
    places = np.searchsorted(edges[:-1] - slack[:-1], values, side="right") - 1
    return np.where(values > edges[-1] + slack[-1], -1, places)


def widths_of(edges: Floats, axis: Axis) -> Floats:
    """As they look: in decades on a log axis."""
    return np.diff(np.log10(edges) if axis.kind == "log" else edges)


def _even(low: float, high: float, count: int) -> Floats:
    """Worked out in decimals, as the table writes them."""
    start, end = Decimal(repr(low)), Decimal(repr(high))
    return np.array([float(start + (end - start) * step / count) for step in range(count + 1)])


def _steps(values: Floats) -> int | None:
    """How many even steps lead from the least value to the greatest, if all lie on them."""
    distinct = np.unique(values)
    places = (distinct - distinct[0]) / np.diff(distinct).min()
    is_even = places[-1] <= _MOST_STEPS and np.allclose(places, places.round())
    return round(places[-1]) if is_even else None
