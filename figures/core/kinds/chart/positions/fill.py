"""Stacks the series, and scales each stack to 100%."""

from dataclasses import dataclass, replace

import numpy as np

from figures.core.arrays import Floats
from figures.core.kinds.chart.grammar import Computed, Position
from figures.core.kinds.chart.positions.stack import Stack
from figures.core.spec.chart import Chart


@dataclass(frozen=True)
class Fill(Position):
    def move(self, results: list[Computed]) -> list[Computed]:
        stacked = Stack().move(as_percentages(results))
        # The parts can add up to a hair over 100.
        return [replace(found, y=np.minimum(found.y, 100)) for found in stacked]


def stacking(chart: Chart) -> Position:
    return Fill() if chart.stacked == "percent" else Stack()


def stack_totals(results: list[Computed]) -> tuple[Floats, Floats]:
    """Every x, rising, and the sum of the series there."""
    places, stacks = np.unique(np.concatenate([found.x for found in results]), return_inverse=True)
    totals = np.bincount(stacks, np.concatenate([found.y for found in results]))
    return places, totals.astype(float)


def as_percentages(results: list[Computed]) -> list[Computed]:
    """Of each stack's total. The parts of an empty stack stay zero."""
    places, totals = stack_totals(results)
    totals = np.where(totals > 0, totals, 1)
    return [
        replace(found, y=found.y / totals[np.searchsorted(places, found.x)] * 100)
        for found in results
    ]
