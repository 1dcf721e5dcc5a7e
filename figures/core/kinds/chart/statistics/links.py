"""Each subject's values in neighbouring conditions."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from figures.core.kinds.chart import claims
from figures.core.kinds.chart.data.arrangement import Arrangement, Sample
from figures.core.kinds.chart.grammar import Computed, Statistic
from figures.core.kinds.chart.layers import strokes, xy
from figures.core.kinds.chart.statistics.pairs import subjects_of
from proofplate.errors import Refusal


@dataclass(frozen=True, eq=False)
class Links(Statistic):
    """A stroke from each value to the subject's next; a missing one is a gap."""

    arranged: Arrangement

    def compute(self) -> list[Computed]:
        found = [self._links(samples) for samples in self.arranged.samples]
        if not any(len(each.x) for each in found):
            raise Refusal(
                "No subject has a value in two neighbouring conditions, so nothing can be paired.",
                field="chart.subject",
                suggestion="Name the column that is the same in all of one subject's rows.",
            )
        return found

    def _links(self, samples: list[Sample]) -> Computed:
        source, series = self.arranged.source, samples[0].series
        for sample in samples:
            source.record_n(sample.group, sample.rows, unit="subjects", summarised=True)
            source.record_marks(series.name, sample.place, sample.values, "observation")
        subjects = {sample: subjects_of(source, sample) for sample in samples}
        starts, ends = [np.empty((0, 2))], [np.empty((0, 2))]
        for first, second in pairwise(samples):
            _, left, right = np.intersect1d(subjects[first], subjects[second], return_indices=True)
            starts.append(xy(first.x, first.values[left]))
            ends.append(xy(second.x, second.values[right]))
        counts = np.unique(np.concatenate(list(subjects.values())), return_counts=True)[1]
        if lacking := int((counts < len(samples)).sum()):
            text = f"Subjects{series.mention('of')} whose line lacks a value at some x"
            source.disclose("left_out", f"{text}: {lacking:,}", lacking)
        x, y = strokes(np.concatenate(starts), np.concatenate(ends)).T
        return Computed(series.index, claims.Values(source.table_rows(series)), x, y)
