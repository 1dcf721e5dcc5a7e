"""The difference between two means, with its 95% confidence interval."""

from dataclasses import dataclass, replace

import numpy as np

from figures.core.kinds.chart import claims
from figures.core.kinds.chart.data.arrangement import Arrangement, Sample
from figures.core.kinds.chart.grammar import Computed, Statistic
from figures.core.kinds.chart.statistics.pairs import subjects_of
from proofplate.errors import Refusal

PLACE = 2.0
"""On the axis of categories, after the two groups."""
_BEFORE, _EDGE = 0.32, 2.59
"""How far before its group a level starts, and where it ends: at the axis of differences."""


@dataclass(frozen=True, eq=False)
class Difference(Statistic):
    """Drawn from the reference's mean, so that it can be read on either axis."""

    arranged: Arrangement
    reference: Sample
    other: Sample

    def compute(self) -> list[Computed]:
        from scipy import stats

        source, samples = self.arranged.source, (self.other, self.reference)
        values, is_paired = [each.values for each in samples], source.chart.compare == "paired_t"
        if is_paired:
            values = [each.values[subjects_of(source, each).argsort()] for each in samples]
        spreads = [np.ptp(values[0] - values[1])] if is_paired else list(map(np.ptp, values))
        if min(map(len, values)) < 2 or not any(spreads):
            message = "An interval needs two values in each group, and some spread among them."
            raise Refusal(message, field="chart.y")
        if source.subject and not is_paired and self._shares_subjects():
            source.disclose("assumed", "The interval is unpaired, though the groups share subjects")
        for sample in samples[::-1]:
            source.record_marks(sample.series.name, sample.place, sample.values, "observation")
            source.record_n(sample.group, sample.rows, summarised=True)
            source.record_tested(sample.group, sample.rows, len(sample.values))
            source.record("mean", sample.group, sample.values.mean(), "arithmetic mean")
        test = stats.ttest_rel(*values) if is_paired else stats.ttest_ind(*values, equal_var=False)
        found = np.array([values[0].mean() - values[1].mean(), *test.confidence_interval()])
        method = f"of means; {'paired' if is_paired else 'Welch'} t interval"
        source.record_with_limits("difference", self.arranged.axis.categories[-1], found, method)
        y, lower, upper = found[:, None] + self.reference.values.mean()
        claim = claims.Difference(source.table_rows(self.other.series))
        return [Computed(0, claim, np.array([PLACE]), y, lower=lower, upper=upper)]

    def _shares_subjects(self) -> bool:
        first, second = (subjects_of(self.arranged.source, x) for x in (self.reference, self.other))
        return bool(np.isin(first, second).any())


@dataclass(frozen=True, eq=False)
class Levels(Statistic):
    """A line at each mean, from its group to the axis of differences."""

    difference: Difference

    def compute(self) -> list[Computed]:
        samples = self.difference.reference, self.difference.other
        x = np.array([(each.x - _BEFORE, _EDGE, np.nan) for each in samples]).ravel()
        y = np.array([each.values.mean() for each in samples]).repeat(3) + x * 0
        return [replace(self.difference.results[0], series=None, x=x[:-1], y=y[:-1])]
