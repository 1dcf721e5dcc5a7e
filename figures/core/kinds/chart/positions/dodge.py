"""Moves marks sideways within their category."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from figures.core.arrays import Floats
from figures.core.kinds.chart.data.source import Source
from figures.core.kinds.chart.grammar import Computed, Position


@dataclass(frozen=True, eq=False)
class Dodge(Position):
    """Gives each series a slot of its own."""

    shifts: Floats
    """Of each series, from the centre of the category."""
    width: float
    """Of one slot."""

    @classmethod
    def of(cls, source: Source, x: Floats, *, fill: float = 0.8) -> Self:
        """Series that never share a category all stand at the centre.

        A series has the same slot in every facet, so one that a facet lacks leaves a gap.
        """
        occupied = np.concatenate([np.unique(x[series.rows]) for series in source.all_series])
        ranks = [series.rank for series in source.all_series]
        own = ranks, len(np.unique(occupied)) < len(occupied)
        facets = source.scope.pooled(("slots", source.scope.overlay), own)
        if not any(do_share for _, do_share in facets):
            return cls.centred(len(ranks), fill * 0.85)
        slots = sorted({rank for each, _ in facets for rank in each})
        every = cls.side_by_side(len(slots), fill)
        return cls(every.shifts[[slots.index(rank) for rank in ranks]], every.width)

    @classmethod
    def side_by_side(cls, count: int, fill: float) -> Self:
        width = fill / count
        return cls((np.arange(count) - (count - 1) / 2) * width, width)

    @classmethod
    def centred(cls, count: int, width: float) -> Self:
        return cls(np.zeros(count), width)

    def move(self, results: list[Computed]) -> list[Computed]:
        return [
            replace(found, x=found.x + shift) if shift else found
            for found, shift in zip(results, self.shifts, strict=True)
        ]


@dataclass(frozen=True, eq=False)
class Nudge(Position):
    """Sets marks beside those that they sum up."""

    by: Floats
    """For each category."""

    def move(self, results: list[Computed]) -> list[Computed]:
        return [replace(each, x=each.x + self.by[each.x.round().astype(int)]) for each in results]
