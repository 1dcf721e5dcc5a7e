"""One value for each pair of categories."""

from dataclasses import dataclass, replace

import numpy as np

from figures.core.arrays import Floats
from figures.core.kinds.chart import claims
from figures.core.kinds.chart.data.source import Source
from figures.core.kinds.chart.grammar import Computed, Statistic
from figures.core.kinds.chart.statistics import aggregates
from figures.core.spec.chart import Aggregate
from figures.core.spec.limits import at_most
from figures.core.stats.aggregates import METHODS, combine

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
        (found,) = self.results
        assert found.values is not None
        return found.values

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

    grid: Grid
    columns: list[int]
    rows: list[int]

    def compute(self) -> list[Computed]:
        x, y = np.arange(len(self.columns), dtype=float), np.arange(len(self.rows), dtype=float)
        values = self.grid.values[np.ix_(self.rows, self.columns)]
        return [replace(self.grid.results[0], x=x, y=y, values=values)]
