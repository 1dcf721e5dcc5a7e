"""Hierarchical clustering of a heatmap's rows or columns."""

import numpy as np

from figures.core.arrays import Floats
from figures.core.kinds.chart.attachments import Side, Tree
from figures.core.spec.limits import at_most
from proofplate.errors import Refusal

METHOD = "Euclidean distance, average linkage"
MAX_LEAVES, MAX_CELLS = 1000, 200_000
_MOST_SMOOTHED = 200
"""Leaves. The order in which neighbours are most alike takes too long to find for more."""


def clustered(values: Floats, side: Side) -> tuple[list[int], Tree]:
    """The order of the rows of `values`, and their tree in that order."""
    from scipy.cluster import hierarchy

    count, field = len(values), "chart.cluster"
    at_most(count, MAX_LEAVES, f"{side} to cluster", field)
    at_most(values.size, MAX_CELLS, "cells to cluster", field)
    if count < 2:
        raise Refusal(f"Clustering needs two or more {side}.", field=field)
    if empty := int(np.isnan(values).sum()):
        raise Refusal(
            f"Clustering needs a value in every cell, and the table lacks {empty:,}.",
            field=field,
            suggestion="Leave out the rows or columns that have gaps.",
        )
    links = hierarchy.linkage(values, "average", optimal_ordering=count <= _MOST_SMOOTHED)
    order = hierarchy.leaves_list(links)
    joined = links[:, :2].astype(int)
    places = np.append(np.argsort(order), np.zeros(count - 1))
    for at, pair in enumerate(joined):
        places[count + at] = places[pair].mean()
    feet = np.append(np.zeros(count), links[:, 2])[joined]
    heights = np.column_stack([feet[:, 0], links[:, 2], links[:, 2], feet[:, 1]])
    return order.tolist(), Tree(side, places[joined].repeat(2, axis=1), heights)
