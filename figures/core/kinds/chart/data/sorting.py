"""Puts a chart's categories in the order of their values, as `chart.sort` asks."""

from dataclasses import replace
from statistics import fmean

import numpy as np

from figures.core.kinds.chart.data.arrangement import Arrangement
from figures.core.spec.chart import Aggregate
from figures.core.stats.aggregates import combine
from proofplate.errors import Refusal

_VALUES = "values to sort by"


def by_value(arranged: Arrangement, how: Aggregate) -> Arrangement:
    """A category's value is the total of a stack, or else the mean of its series' values.

    Facets that share the axis go by the mean of theirs, and layers follow the one that is sorted.
    """
    source, chart, axis = arranged.source, arranged.source.chart, arranged.axis
    if not (chart.sort or (axis.categories and source.scope.offered(_VALUES, axis.key))):
        return arranged
    if axis.kind != "category" or (source.x and source.x.is_ordered):
        cause = "data.order already orders them" if axis.kind == "category" else "x holds numbers"
        raise Refusal(f"chart.sort puts categories in order, but {cause}.", field="chart.sort")
    totals, counts = np.zeros((2, len(axis.categories)))
    for series in arranged.all_series:
        x = arranged.x[series.rows]
        places, groups = np.unique(x.astype(int), return_inverse=True)
        if chart.sort:
            totals[places] += combine(source.values(series) if series.y else x, groups, how)
        counts[places] += 1
    sign = {"ascending": 1, "descending": -1, None: None}[chart.sort]
    own = {
        axis.categories[at]: sign and sign * totals[at] / (1 if chart.stacked else counts[at])
        for at in np.flatnonzero(counts)
    }
    frames = source.scope.pooled(_VALUES, own, axis.key)
    values = {
        at: [frame[name] for frame in frames if frame.get(name) is not None]
        for at, name in enumerate(axis.categories)
        if any(name in frame for frame in frames)
    }
    order = sorted(values, key=lambda at: fmean(values[at] or [np.inf]))
    moved = np.full(len(axis.categories) + 1, np.nan)
    moved[order] = np.arange(len(order))
    return replace(
        arranged,
        axis=replace(axis, categories=[axis.categories[at] for at in order], sequence=None),
        x=moved[np.nan_to_num(arranged.x, nan=-1).astype(int)],
    )
