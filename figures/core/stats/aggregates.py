"""Combines the values of each group into one."""

import numpy as np

from figures.core.arrays import Floats, Rows
from figures.core.spec.chart import Aggregate
from proofplate.errors import Refusal

METHODS: dict[Aggregate, str] = {
    "mean": "arithmetic mean",
    "median": "median",
    "geometric_mean": "geometric mean",
    "sum": "sum",
    "count": "count",
    "min": "minimum",
    "max": "maximum",
}


def combine(values: Floats, groups: Rows, how: Aggregate) -> Floats:
    """One value for each group. `groups` numbers them from 0, with none left out."""
    counts = np.bincount(groups)
    match how:
        case "count":
            return counts.astype(float)
        case "sum":
            return np.bincount(groups, values).astype(float)
        case "mean":
            return np.bincount(groups, values) / counts
        case "geometric_mean":
            if values.min() <= 0:
                raise Refusal(
                    f"A geometric mean needs values above zero, and one is {values.min():g}.",
                    field="chart.aggregate",
                )
            return np.exp(np.bincount(groups, np.log(values)) / counts)
    rising, starts = values[np.lexsort((values, groups))], np.cumsum(counts) - counts
    if how == "median":
        middles: Floats = rising[starts + (counts - 1) // 2] + rising[starts + counts // 2]
        return middles / 2
    ends: Floats = rising[starts if how == "min" else starts + counts - 1]
    return ends
