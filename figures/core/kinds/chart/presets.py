"""Layers that several chart types add to their own."""

import numpy as np

from figures.core.arrays import Floats
from figures.core.kinds.chart.data.arrangement import Arrangement
from figures.core.kinds.chart.grammar import LayerSpec
from figures.core.kinds.chart.marks.dots import Dots
from figures.core.kinds.chart.marks.lines import Intervals
from figures.core.kinds.chart.positions.dodge import Nudge
from figures.core.kinds.chart.positions.jitter import Jitter
from figures.core.kinds.chart.statistics.identity import Identity
from figures.core.kinds.chart.statistics.summary import Mean

_TOP = 9


def observations(
    arranged: Arrangement, share: float, *, role: str = "points", z: int = 0
) -> LayerSpec:
    """The single values, scattered over this share of their slot."""
    positions = [Jitter(arranged.width * share), arranged.dodge]
    return LayerSpec(Identity(arranged), Dots("observation", role), positions, z=z)


def means_beside(arranged: Arrangement, aside: Floats | float) -> list[LayerSpec]:
    """The mean ± `chart.error` of each sample, if that is asked for, on top of all else."""
    if arranged.source.chart.error is None:
        return []
    means = Mean(arranged)
    positions = [arranged.dodge, Nudge(np.broadcast_to(aside, len(arranged.axis.categories)))]
    return [
        LayerSpec(means, Intervals("ink"), positions, z=_TOP),
        LayerSpec(means, Dots("mean", "mean"), positions, z=_TOP),
    ]
