"""Puts a chart's categories in the order of their values, as `chart.sort` asks.

Facets that share an axis go by their values together, and layers follow the one that is sorted.
"""

from dataclasses import replace

import numpy as np

from figures.core.arrays import Floats
from figures.core.kinds.chart.data.arrangement import Arrangement
from figures.core.kinds.chart.data.source import Source
from figures.core.kinds.chart.plot import Axis
from figures.core.spec.chart import Aggregate
from figures.core.stats.aggregates import combine
from proofplate.errors import Refusal

_VALUES = "values to sort by"


def by_value(arranged: Arrangement, how: Aggregate) -> Arrangement:
    """By the mean of a category's series; by a stack's total; or by its first series' share."""
    source, chart, axis = arranged.source, arranged.source.chart, arranged.axis
    if not (chart.sort or (axis.categories and source.scope.offered(_VALUES, axis.key))):
        return arranged
    if axis.kind != "category" or (source.x and source.x.is_ordered):
        cause = "data.order already orders them" if axis.kind == "category" else "x holds numbers"
        raise Refusal(f"chart.sort puts categories in order, but {cause}.", field="chart.sort")
    values = np.full((len(arranged.all_series), len(axis.categories)), np.nan)
    for own, series in zip(values, arranged.all_series, strict=True):
        x = arranged.x[series.rows]
        places, groups = np.unique(x.astype(int), return_inverse=True)
        own[places] = (
            combine(source.values(series) if series.y else x, groups, how) if chart.sort else 0
        )
    order = order_of(source, axis, values)
    moved = np.full(len(axis.categories) + 1, np.nan)
    moved[order] = np.arange(len(order))
    x = moved[np.nan_to_num(arranged.x, nan=-1).astype(int)]
    return replace(arranged, axis=reordered(axis, order), x=x)


def order_of(source: Source, axis: Axis, values: Floats) -> list[int]:
    """`values` has a column for each category. One that has no value in any frame is dropped."""
    chart, counts = source.chart, (~np.isnan(values)).sum(axis=0)
    sums, weights = np.nansum(values, axis=0), counts * (not chart.stacked)
    if chart.stacked == "percent":
        rank = source.all_series[0].rank
        is_first = rank == min(source.scope.pooled("first series", rank, axis.key))
        sums, weights = np.nan_to_num(values[0]) * is_first, sums
    sign = {"ascending": 1, "descending": -1, None: 0}[chart.sort]
    own = {
        axis.categories[at]: (sign * sums[at], weights[at]) if sign else None
        for at in np.flatnonzero(counts)
    }
    frames = source.scope.pooled(_VALUES, own, axis.key)

    def key(at: int) -> float:
        known = [part for frame in frames if (part := frame.get(axis.categories[at]))]
        return (
            sum(x for x, _ in known) / (sum(weight for _, weight in known) or 1)
            if known
            else np.inf
        )

    present = (at for at, name in enumerate(axis.categories) if any(name in x for x in frames))
    return sorted(present, key=key)


def reordered(axis: Axis, order: list[int]) -> Axis:
    return replace(
        axis, categories=[axis.categories[at] for at in order], sequence=None, is_sorted=True
    )
