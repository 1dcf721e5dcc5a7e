"""How many values fall between each two edges, free of floating-point error."""

import math
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from figures.core.arrays import Floats, Rows
from figures.core.graphics.axes.numerals import linear_ticks
from figures.core.kinds.chart import claims
from figures.core.kinds.chart.data.distribution import Distribution
from figures.core.kinds.chart.data.source import Source
from figures.core.kinds.chart.grammar import Computed, Statistic
from figures.core.kinds.chart.plot import Axis
from figures.core.tables.caveats import Caveat
from proofplate.errors import Refusal
from proofplate.wording import counted

_MOST_STEPS = 100
"""Of a table of counts, for each step to have a bar of its own."""


@dataclass(frozen=True, eq=False)
class Bin(Statistic):
    """Every series shares the same edges."""

    distribution: Distribution
    edges: Floats
    divisors: Floats | float = 1
    """What each bin's count is divided by."""

    def compute(self) -> list[Computed]:
        distribution, source, edges = self.distribution, self.distribution.source, self.edges
        found, outside, inside = [], 0, 0
        for series, sample in zip(source.all_series, distribution.samples, strict=True):
            places = bin_of(sample, edges)
            tally = np.bincount(places + 1, distribution.weights(series), len(edges))
            outside, inside = outside + int(tally[0]), inside + int(tally[1:].sum())
            heights, claim = tally[1:] / self.divisors, claims.Bins(series.rows, edges)
            distribution.record_n(series, series.rows[places >= 0])
            source.record_marks(series.name, edges[:-1], heights, "bin", ends=edges[1:])
            if distribution.counts is None:
                source.record_marks(series.name, sample, sample, "binned")
            found.append(Computed(series.index, claim, edges[:-1], heights, ends=edges[1:]))
        _account_for(source, inside, outside)
        return found


def _account_for(source: Source, inside: int, outside: int) -> None:
    if not inside and not outside:
        raise Refusal("There is nothing to plot: every count is zero.", field="chart.y")
    if not inside:
        raise Refusal("No value lies between the edges in chart.bins.", field="chart.bins")
    if outside:
        verbs = "lies outside the bins and is" if outside == 1 else "lie outside the bins and are"
        source.notes.append(f"Outside chart.bins, and so not counted: {counted(outside, 'value')}.")
        text = f"Of {inside + outside:,} values, {outside:,} {verbs} not counted"
        source.caveats.append(Caveat("cut_off", text, outside))


def edges_for(distribution: Distribution) -> Floats:
    source, axis, own = distribution.source, distribution.axis, np.concatenate(distribution.samples)
    values = np.concatenate(source.scope.pooled("binned", own, axis.key))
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
    elif distribution.counts is not None and (steps := _steps(scaled)):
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
