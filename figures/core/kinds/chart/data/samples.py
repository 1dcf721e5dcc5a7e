"""The observations of one series in one category: what a box, a violin or a test is made of."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from figures.core.arrays import Floats, Rows
from figures.core.graphics.text import markup
from figures.core.kinds.chart import positions
from figures.core.kinds.chart.data.source import Series, Source
from figures.core.kinds.chart.plot import Axis

_LONE_WIDTH = 0.6875
"""Of a category that holds one series."""


@dataclass(frozen=True, eq=False)
class Sample:
    series: Series
    category: str
    place: float
    """On the axis of categories."""
    values: Floats
    rows: Rows
    """Of the table."""
    positions: Rows
    """Among its series' rows."""

    @property
    def name(self) -> str:
        return ", ".join(filter(None, [self.series.name, self.category]))

    @property
    def quoted(self) -> str:
        return repr(markup.plain(self.name))


@dataclass(frozen=True)
class Arrangement:
    """Series side by side within categories."""

    axis: Axis
    x: Floats
    """Each row's category."""
    all_series: Sequence[Series]
    shifts: Floats
    width: float

    def samples(self, source: Source, series: Series) -> list[Sample]:
        order = np.argsort(self.x[series.rows], kind="stable")
        places, starts = np.unique(self.x[series.rows][order], return_index=True)
        values, rows = source.values(series), source.table_rows(series)
        shift = float(self.shifts[series.index])
        return [
            Sample(
                series, self.axis.categories[int(at)], at + shift, values[part], rows[part], part
            )
            for at, part in zip(places.tolist(), np.split(order, starts[1:]), strict=True)
        ]


def arrange(source: Source, *, fill: float = 0.8) -> Arrangement:
    """By `x`; with no `x`, each series is a category of its own."""
    if source.x is None:
        axis, x, whole = source.series_as_categories()
        return Arrangement(axis, x, [whole], np.zeros(1), _LONE_WIDTH)
    axis, x = source.category_axis(source.x_key, source.x)
    return Arrangement(
        axis, x, source.all_series, *positions.dodge(source.all_series, x, fill=fill)
    )
