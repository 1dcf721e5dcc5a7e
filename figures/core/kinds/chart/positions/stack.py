"""Stands each series on those before it."""

from dataclasses import dataclass, replace

import numpy as np

from figures.core.kinds.chart.grammar import Computed, Position


@dataclass(frozen=True)
class Stack(Position):
    """Positive and negative values stack away from zero separately."""

    def move(self, results: list[Computed]) -> list[Computed]:
        places = np.unique(np.concatenate([found.x for found in results]))
        tops, moved = np.zeros((2, len(places))), []
        for found in results:
            stack = ((found.y < 0).astype(int), np.searchsorted(places, found.x))
            base = tops[stack]
            tops[stack] += found.y
            moved.append(replace(found, base=base, y=tops[stack]))
        return moved
