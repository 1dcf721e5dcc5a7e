"""Layers that several chart types add to their own."""

import numpy as np

from figures.core.arrays import Floats
from figures.core.kinds.chart.data.arrangement import Arrangement
from figures.core.kinds.chart.grammar import LayerSpec
from figures.core.kinds.chart.marks.dots import Dots
from figures.core.kinds.chart.marks.lines import Intervals
from figures.core.kinds.chart.positions.beeswarm import Beeswarm
from figures.core.kinds.chart.positions.dodge import Nudge
from figures.core.kinds.chart.statistics.identity import Identity
from figures.core.kinds.chart.statistics.summary import Mean

_TOP = 9
_SMALL_SAMPLE = 10
"""Up to here, journals ask to see every value."""
_LARGEST_SHOWN, _MOST_SAMPLES = 50, 40


def show_small_samples(arranged: Arrangement) -> None:
    """Turns `points` on, if the request leaves it open and a sample is small."""
    source, chart = arranged.source, arranged.source.chart
    if chart.points is not None or source.scope.has_layers:  # A layer may be the points.
        return
    sizes = [len(sample.values) for samples in arranged.samples for sample in samples]
    values = np.concatenate([source.values(series) for series in arranged.all_series])
    is_logged = getattr(chart, f"{source.y_key}_scale") not in (None, "linear")
    # Outcomes of 0 and 1 say no more than their bar, and a log axis has no place for zero.
    is_unfit = np.isin(values, (0, 1)).all() or (is_logged and values.min() <= 0)
    facets = source.scope.pooled("sample sizes", (sizes, bool(is_unfit)))
    every = [size for own, _ in facets for size in own]
    if any(unfit or len(own) > _MOST_SAMPLES for own, unfit in facets):
        return
    if min(every) <= _SMALL_SAMPLE and 1 < max(every) <= _LARGEST_SHOWN:
        source.chart = chart.model_copy(update={"points": True})
        source.notes.append("Small samples show their values; chart.points: false hides them.")


def observations(
    arranged: Arrangement, share: float, *, role: str = "points", z: int = 0
) -> LayerSpec:
    """The single values, spread over this share of their slot."""
    positions = [Beeswarm(arranged.width * share), arranged.dodge]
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
