"""A chart's series along its x axis, and the sample that each has in each category."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from figures.core.arrays import Floats, Rows
from figures.core.kinds.chart.data.axes import category_axis
from figures.core.kinds.chart.data.recorder import group_of
from figures.core.kinds.chart.data.series import Series
from figures.core.kinds.chart.data.source import Source
from figures.core.kinds.chart.plot import Axis
from figures.core.kinds.chart.positions.dodge import Dodge
from figures.core.tables.sampling import Group

_LONE_WIDTH = 0.68
"""Of a category that holds one series."""


@dataclass(frozen=True, eq=False)
class Sample:
    """What a box, a violin or a test is made of."""

    series: Series
    category: str
    x: float
    """The category's place on the axis."""
    place: float
    """Its own, beside the other series."""
    values: Floats
    rows: Rows
    """Of the table."""
    positions: Rows
    """Among its series' rows."""

    @property
    def group(self) -> Group:
        return group_of(self.series.beside_category, self.category)

    @property
    def quoted(self) -> str:
        return repr(self.group.worded())


@dataclass(frozen=True, eq=False)
class Arrangement:
    source: Source
    axis: Axis
    x: Floats
    """Each row's place on the axis."""
    all_series: Sequence[Series]
    dodge: Dodge

    @classmethod
    def by_category(cls, source: Source, *, fill: float = 0.8) -> Self:
        """Side by side in each category of `x`; with no `x`, each series is a category."""
        if source.x is None:
            axis, x, whole = series_as_categories(source)
            return cls(source, axis, x, [whole], Dodge.centred(1, _LONE_WIDTH))
        axis, x = category_axis(source, source.x_key, source.x)
        return cls(source, axis, x, source.all_series, Dodge.of(source, x, fill=fill))

    @classmethod
    def in_line(cls, source: Source, axis: Axis, x: Floats, *, width: float = 0) -> Self:
        """Every series at x itself."""
        all_series = source.all_series
        return cls(source, axis, x, all_series, Dodge.centred(len(all_series), width))

    @property
    def width(self) -> float:
        """What one series has of a category."""
        return self.dodge.width

    @property
    def slot_count(self) -> int:
        return len(self.axis.categories) * len(self.all_series)

    @cached_property
    def samples(self) -> list[list[Sample]]:
        """By series, then by category."""
        return [self._samples(series) for series in self.all_series]

    def _samples(self, series: Series) -> list[Sample]:
        order = np.argsort(self.x[series.rows], kind="stable")
        places, starts = np.unique(self.x[series.rows][order], return_index=True)
        values, rows = self.source.values(series), self.source.table_rows(series)
        names, shift = self.axis.categories, float(self.dodge.shifts[series.index])
        return [
            Sample(series, names[int(x)], x, x + shift, values[part], rows[part], part)
            for x, part in zip(places.tolist(), np.split(order, starts[1:]), strict=True)
        ]


def series_as_categories(source: Source) -> tuple[Axis, Floats, Series]:
    """For a chart with no `x`: each series becomes a category of a single one."""
    found = source.all_series
    names = [series.name or source.titles.name(source.ys[0]) for series in found]
    title = source.titles.of("x", [source.group] if source.group else [])
    x = np.repeat(np.arange(len(found), dtype=float), [len(series.rows) for series in found])
    y, rows = source.stack_series(), np.arange(len(x))
    source.all_series = [Series(0, "", y, rows, rows[:0])]
    return Axis("x", "category", title, categories=names), x, source.all_series[0]


def columns_as_categories(source: Source) -> tuple[Floats, list[Series]]:
    """For a wide table: each `y` column becomes a category, and each group one series."""
    found, y = source.all_series, source.stack_series()
    places = [source.ys.index(series.y) for series in found if series.y]
    x = np.repeat(np.array(places, dtype=float), [len(series.rows) for series in found])
    rows = np.arange(len(x))
    source.all_series = [Series(0, "", y, rows, rows[:0])]
    if source.group:
        names = source.in_order(source.group)
        codes = names.codes[np.concatenate([series.rows for series in found])]
        source.all_series = [
            Series(index, name, y, rows[codes == code], rows[:0], (code, 0))
            for index, code in enumerate(np.unique(codes).tolist())
            for name in [source.value_name(source.group, names.names[code])]
        ]
    return x, source.all_series
