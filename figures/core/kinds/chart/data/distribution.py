"""The values of one measure, for the charts that show how it is spread."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from figures.core.arrays import Floats, Mask, Rows
from figures.core.kinds.chart.data.axes import number_axis
from figures.core.kinds.chart.data.series import Series
from figures.core.kinds.chart.data.source import Source
from figures.core.kinds.chart.plot import Axis
from figures.core.kinds.chart.reading.individuals import counts_of_rows


@dataclass(frozen=True, eq=False)
class Distribution:
    source: Source
    axis: Axis

    @classmethod
    def of(cls, source: Source) -> Self:
        """Of the column in `x`, or else of those in `y`. A subject counts once, at its mean."""
        if not source.ys:
            source.required(source.x, "x")
        counts_of_rows(source, *filter(None, [source.x]))
        source.series(average="over x")
        return cls(source, number_axis(source, "x", [source.x] if source.x else source.ys))

    @cached_property
    def counts(self) -> Floats | None:
        """How many individuals each row stands for, if the table has them counted already."""
        source = self.source
        return source.numbers(source.ys[0], "y") if source.x and source.ys else None

    @cached_property
    def samples(self) -> list[Floats]:
        """Of each series."""
        source, x = self.source, self.source.x
        return [
            source.numbers(x, "x")[s.rows] if x else source.values(s) for s in source.all_series
        ]

    def weights(self, series: Series) -> Floats:
        return np.ones(len(series.rows)) if self.counts is None else self.counts[series.rows]

    def count_where(self, test: Callable[[Floats], Mask]) -> int:
        both = zip(self.source.all_series, self.samples, strict=True)
        return sum(int(self.weights(series)[test(sample)].sum()) for series, sample in both)

    def record_n(self, series: Series, rows: Rows) -> None:
        """`rows` are those of the series that are counted."""
        if self.counts is None:
            self.source.record_n(series.name, rows, " counted")
        else:
            total = self.counts[rows].sum()
            self.source.record("n", series.name, total, "the sum of the table's counts")
