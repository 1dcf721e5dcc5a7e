"""The parts of Tukey's box plot, for each sample."""

from dataclasses import dataclass, replace

import numpy as np

from figures.core.arrays import Floats
from figures.core.kinds.chart import claims
from figures.core.kinds.chart.data.arrangement import Arrangement, Sample
from figures.core.kinds.chart.data.source import Source
from figures.core.kinds.chart.grammar import Computed, Statistic

_FENCE = 1.5
"""How far a whisker may reach, in interquartile ranges."""


@dataclass(frozen=True, eq=False)
class Quartiles(Statistic):
    """The median, between the lower and the upper quartile."""

    arranged: Arrangement

    def compute(self) -> list[Computed]:
        source, found = self.arranged.source, []
        for samples in self.arranged.samples:
            series, x = samples[0].series, np.array([sample.x for sample in samples])
            q1, median, q3 = np.array([_recorded(source, sample) for sample in samples]).T
            claim = claims.Quartiles(source.table_rows(series))
            found.append(Computed(series.index, claim, x, median, lower=q1, upper=q3))
        return found


@dataclass(frozen=True, eq=False)
class Whiskers(Statistic):
    """From each quartile, in `lower`, to the furthest value within the fence, in `upper`."""

    quartiles: Quartiles

    def compute(self) -> list[Computed]:
        found = []
        for samples, box in zip(
            self.quartiles.arranged.samples, self.quartiles.results, strict=True
        ):
            ends = np.array(list(map(_reach, samples, *box.limits))).T.ravel()
            starts = np.append(*box.limits)
            found.append(replace(box, x=np.tile(box.x, 2), y=ends, lower=starts, upper=ends))
        return found


@dataclass(frozen=True, eq=False)
class Outliers(Statistic):
    """The values beyond the whiskers."""

    whiskers: Whiskers

    def compute(self) -> list[Computed]:
        found, by_series = [], self.whiskers.quartiles.arranged.samples
        for samples, ends in zip(by_series, self.whiskers.results, strict=True):
            beyond = [
                np.append(each.values[each.values < low], each.values[each.values > high])
                for each, low, high in zip(samples, *ends.y.reshape(2, -1), strict=True)
            ]
            x = np.repeat([sample.x for sample in samples], [len(each) for each in beyond])
            found.append(Computed(ends.series, ends.claim, x, np.concatenate(beyond)))
        return found


def _recorded(source: Source, sample: Sample) -> Floats:
    found: Floats = np.percentile(sample.values, [25, 50, 75])
    source.record_marks(sample.series.name, sample.place, sample.values, "observation")
    source.record_n(sample.group, sample.rows, summarised=True)
    for name, value in zip(("q1", "median", "q3"), found, strict=True):
        source.record(name, sample.group, value, "quartiles by linear interpolation")
    return found


def _reach(sample: Sample, q1: float, q3: float) -> tuple[float, float]:
    values, fence = sample.values, _FENCE * (q3 - q1)
    return values[values >= q1 - fence].min(initial=q1), values[values <= q3 + fence].max(
        initial=q3
    )
