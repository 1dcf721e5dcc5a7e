"""Raises each series above the one before, as spectra are shown."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from figures.core.kinds.chart.grammar import Computed, Position


@dataclass(frozen=True)
class Offset(Position):
    step: float

    def move(self, results: list[Computed]) -> list[Computed]:
        return [_raised(found, turn * self.step) for turn, found in enumerate(results)]


def clearing_step(results: list[Computed]) -> float:
    """A round step at which no curve reaches the next."""
    reach = max(float(np.nanmax(a.y) - np.nanmin(b.y)) for a, b in pairwise(results))
    tallest = max(float(np.nanmax(each.y) - np.nanmin(each.y)) for each in results)
    step = max(reach + tallest * 0.15, tallest * 0.15) or 1
    unit = 10.0 ** math.floor(math.log10(step)) / 2
    return float(f"{math.ceil(step / unit) * unit:.3g}")


def _raised(found: Computed, by: float) -> Computed:
    lower, upper = (None if x is None else x + by for x in (found.lower, found.upper))
    return replace(found, y=found.y + by, lower=lower, upper=upper)
