"""The share of the values that lie at or below each x."""

import re
from dataclasses import dataclass, replace

import numpy as np

from figures.core.arrays import Floats
from figures.core.graphics.text import markup
from figures.core.kinds.chart import claims
from figures.core.kinds.chart.data.axes import number_axis
from figures.core.kinds.chart.data.distribution import Distribution
from figures.core.kinds.chart.data.series import Series
from figures.core.kinds.chart.data.source import Source
from figures.core.kinds.chart.grammar import Computed, Statistic
from figures.core.kinds.chart.plot import Axis
from proofplate.errors import Refusal

_NO_PROPORTION = re.compile(r"(?i)%|per ?cent|\b(number|counts?|density)\b|\b(above|exceed\w*)\b")


@dataclass(frozen=True, eq=False)
class Cumulative(Statistic):
    """The corners of a staircase, from 0 at the least value to 1 at the greatest."""

    distribution: Distribution

    def compute(self) -> list[Computed]:
        source, samples = self.distribution.source, self.distribution.samples
        return list(map(self._steps, source.all_series, samples))

    def _steps(self, series: Series, sample: Floats) -> Computed:
        source, weights = self.distribution.source, self.distribution.weights(series)
        if not weights.any():
            raise Refusal(f"The counts{series.mention('of')} are all zero.", field="chart.y")
        values, steps = np.unique(sample[weights > 0], return_inverse=True)
        counts = np.bincount(steps, weights[weights > 0]).cumsum()
        shares = counts / counts[-1]
        # Where the curve rests at exactly a half, the median is the middle of that step.
        middle = values[
            [np.searchsorted(counts, counts[-1] / 2, side) for side in ("left", "right")]
        ]
        self.distribution.record_n(series, series.rows)
        source.record("median", series.name, middle.mean(), "median")
        source.record_marks(series.name, values, shares)
        y = np.append(0, shares.repeat(2)[:-1])
        return Computed(series.index, claims.Cumulative(series.rows), values.repeat(2), y)


def proportion_axis(source: Source) -> Axis:
    """From 0 to 1. A label of the user's own must not promise anything else."""
    label = markup.plain(source.chart.y_label or "")
    if _NO_PROPORTION.search(label):
        raise Refusal(
            f"The label reads {label!r}, but the curves show the proportion of the values, from 0 "
            "to 1, that lie at or below each x.",
            field="chart.yLabel",
            suggestion='Leave it out, or use one such as "Cumulative fraction of cells".',
        )
    title = source.titles.computed("y", "Cumulative proportion", "a proportion")
    axis = number_axis(source, "y", [], from_zero=True, steps=(0.2, 0.25, 0.5))
    return replace(axis, title=title, whole_numbers=False)
