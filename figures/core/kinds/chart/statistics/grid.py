"""One value for each pair of categories."""

from dataclasses import dataclass, replace

import numpy as np

from figures.core.arrays import Floats
from figures.core.graphics.text import markup
from figures.core.kinds.chart import claims
from figures.core.kinds.chart.attachments import Side
from figures.core.kinds.chart.data.source import Source
from figures.core.kinds.chart.grammar import Computed, Statistic
from figures.core.kinds.chart.statistics import aggregates
from figures.core.spec.chart import Aggregate
from figures.core.spec.limits import at_most
from figures.core.stats.aggregates import METHODS, combine
from proofplate.errors import Refusal

MAX_CELLS = 2_000_000


@dataclass(frozen=True, eq=False)
class Grid(Statistic):
    """The values of all series as one table, by row and then by column; NaN where there is none."""

    source: Source
    columns: Floats
    rows: Floats
    """The cell of each value, series after series."""
    shape: tuple[int, int]

    @property
    def values(self) -> Floats:
        return values_of(self)

    def compute(self) -> list[Computed]:
        source, (height, width) = self.source, self.shape
        at_most(height * width, MAX_CELLS, "cells", "chart")
        measured = [source.values(series) for series in source.all_series if series.y]
        values = np.concatenate(measured or [np.ones(len(self.rows))])
        cells, groups = np.unique(
            (self.rows * width + self.columns).astype(int), return_inverse=True
        )
        aggregates.refuse_what_does_not_suit(source)
        how: Aggregate = "mean"
        if len(cells) < len(values) or source.chart.aggregate == "count":
            how = source.sampling.aggregate = aggregates.chosen(source)
            source.sampling.sizes = np.bincount(groups).tolist()
            name = "mean" if how == "mean" else METHODS[how]
            source.notes.append(f"A cell that several rows share shows their {name}.")
        source.sampling.unit = "cells"
        source.record("n", "", len(cells), "cells with a value")
        # Where rows are counted, a pair that never occurs has a count of zero.
        grid = np.full(self.shape, np.nan if measured else 0.0)
        grid.flat[cells] = combine(values, groups, how)
        claim = claims.Summary(np.concatenate([each.rows for each in source.all_series]), how)
        x, y = np.arange(width, dtype=float), np.arange(height, dtype=float)
        return [Computed(None, claim, x, y, values=grid)]


@dataclass(frozen=True, eq=False)
class Reordered(Statistic):
    """A grid with only these of its columns and rows, in this order."""

    grid: Statistic
    columns: list[int]
    rows: list[int]

    def compute(self) -> list[Computed]:
        x, y = np.arange(len(self.columns), dtype=float), np.arange(len(self.rows), dtype=float)
        values = values_of(self.grid)[np.ix_(self.rows, self.columns)]
        return [replace(self.grid.results[0], x=x, y=y, values=values)]


@dataclass(frozen=True, eq=False)
class Standardized(Statistic):
    """A grid as z-scores within each of its rows, or each of its columns."""

    grid: Grid
    side: Side
    names: list[str]
    """Of those rows or columns."""

    def compute(self) -> list[Computed]:
        from scipy.stats import zscore

        values = self.grid.values if self.side == "rows" else self.grid.values.T
        is_flat = ~(np.fmax.reduce(values, axis=1) > np.fmin.reduce(values, axis=1))
        if is_flat.any():
            name = markup.plain(self.names[int(is_flat.argmax())])
            raise Refusal(
                f"{name!r} has no z-scores: that needs two different values.",
                field="chart.standardize",
                suggestion="Leave it out of the chart.",
            )
        scores = zscore(values, axis=1, ddof=1, nan_policy="omit")
        return [replace(self.grid.results[0], values=scores if self.side == "rows" else scores.T)]


def values_of(grid: Statistic) -> Floats:
    (found,) = grid.results
    assert found.values is not None
    return found.values
