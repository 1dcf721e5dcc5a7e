"""Puts a chart's categories in the order of their values, as `chart.sort` asks."""

from dataclasses import replace

import numpy as np

from figures.core.kinds.chart.data.arrangement import Arrangement
from figures.core.spec.chart import Aggregate
from figures.core.stats.aggregates import combine
from proofplate.errors import Refusal


def by_value(arranged: Arrangement, how: Aggregate) -> Arrangement:
    """A category's value is the total of a stack, or else the mean of its series' values."""
    source, chart, axis = arranged.source, arranged.source.chart, arranged.axis
    if chart.sort is None:
        return arranged
    if axis.kind != "category" or (source.x and source.x.is_ordered):
        cause = "data.order already orders them" if axis.kind == "category" else "x holds numbers"
        raise Refusal(f"chart.sort puts categories in order, but {cause}.", field="chart.sort")
    totals, counts = np.zeros((2, len(axis.categories)))
    for series in arranged.all_series:
        x = arranged.x[series.rows]
        places, groups = np.unique(x.astype(int), return_inverse=True)
        totals[places] += combine(source.values(series) if series.y else x, groups, how)
        counts[places] += 1
    present = np.flatnonzero(counts)
    values = totals[present] / (1 if chart.stacked else counts[present])
    order = present[np.argsort(values if chart.sort == "ascending" else -values, kind="stable")]
    moved = np.full(len(axis.categories) + 1, np.nan)
    moved[order] = np.arange(len(order))
    return replace(
        arranged,
        axis=replace(axis, categories=[axis.categories[at] for at in order], sequence=None),
        x=moved[np.nan_to_num(arranged.x, nan=-1).astype(int)],
    )
