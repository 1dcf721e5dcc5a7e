"""A matrix of correlations, from the columns that its axes name."""

from itertools import combinations

import numpy as np

from figures.core.arrays import Floats
from figures.core.kinds.chart.fidelity.accounting import check_rows_of_all
from figures.core.kinds.chart.fidelity.cells import check_grid
from figures.core.kinds.chart.fidelity.frame import ReadFrame
from figures.core.kinds.chart.fidelity.samples import matched, series_names
from figures.core.kinds.chart.fidelity.tracing import Untrue


def check_correlation_matrix(frame: ReadFrame) -> None:
    samples, is_ranked = frame.samples, frame.chart.correlation == "spearman"
    grid = np.eye(len(samples))
    for (i, a), (j, b) in combinations(enumerate(samples), 2):
        _, left, right = np.intersect1d(a.subjects, b.subjects, True, return_indices=True)
        both = [_ranks(each) if is_ranked else each for each in (a.y[left], b.y[right])]
        x, y = (each / np.abs(each).max() for each in (own - own.mean() for own in both))
        grid[i, j] = grid[j, i] = x @ y / np.sqrt((x @ x) * (y @ y))
    wanted = [series_names(each, needs_column=True) for each in samples]
    sides = (frame.tracer.up, frame.tracer.along)
    rows, columns = (np.argsort(matched(side.axis.categories, wanted)) for side in sides)
    check_grid(frame, grid[np.ix_(rows, columns)])
    check_rows_of_all(frame)
    title = frame.axes["value"].title
    if ("pearson" if is_ranked else "spearman") in title.casefold():
        raise Untrue(f"“{title}” names another coefficient.", [frame.tracer.frame])


def _ranks(values: Floats) -> Floats:
    """Ties share the mean of their ranks."""
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((counts.cumsum() - (counts - 1) / 2)[places])
