"""Packs single observations side by side, so that each can be counted."""

from dataclasses import dataclass, replace

import numpy as np

from figures.core.kinds.chart.grammar import Computed, Position
from figures.core.kinds.chart.positions.jitter import Jitter

_MOST_IN_A_SLOT, _MOST_IN_A_SERIES = 60, 600


@dataclass(frozen=True)
class Beeswarm(Position):
    """Gives the markers room; `drawing/swarms.py` packs them once their size is known.

    More than would fit are scattered instead.
    """

    width: float

    def move(self, results: list[Computed]) -> list[Computed]:
        if not self.width or any(map(_is_crowded, results)):
            return Jitter(self.width).move(results)
        return [replace(found, room=self.width) for found in results]


def _is_crowded(found: Computed) -> bool:
    if len(found.x) > _MOST_IN_A_SERIES:
        return True
    return bool(np.unique_counts(found.x).counts.max(initial=0) > _MOST_IN_A_SLOT)
