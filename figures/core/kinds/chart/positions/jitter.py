"""Scatters single observations across their slot."""

from dataclasses import dataclass, replace

import numpy as np

from figures.core.kinds.chart.grammar import Computed, Position

_GOLDEN = (5**0.5 - 1) / 2


@dataclass(frozen=True)
class Jitter(Position):
    """Neighbours in value come to lie apart. It needs no seed."""

    width: float

    def move(self, results: list[Computed]) -> list[Computed]:
        return [self._spread(found) for found in results] if self.width else results

    def _spread(self, found: Computed) -> Computed:
        order = np.lexsort((found.y, found.x))
        _, starts, counts = np.unique(found.x[order], return_index=True, return_counts=True)
        ranks = np.empty(len(order))
        ranks[order] = np.arange(len(order)) - np.repeat(starts, counts)
        offsets = ((ranks * _GOLDEN + 0.5) % 1 - 0.5) * self.width
        return replace(found, x=found.x + offsets * found.spans)
