"""A SuperPlot: every row in its subject's colour, under the subjects' means."""

from dataclasses import dataclass, replace

import numpy as np

from figures.core.arrays import Rows
from figures.core.kinds.chart import claims
from figures.core.kinds.chart.data.arrangement import Arrangement
from figures.core.kinds.chart.grammar import Computed, Statistic
from figures.core.kinds.chart.statistics.density import Density, WithinDensity
from figures.core.spec.limits import at_most
from proofplate.errors import Refusal

MAX_SUBJECTS = 12
_STEP, _WIDEST = 0.13, 0.45
"""Between the means of a category, and from its first to its last."""


def every_row(arranged: Arrangement) -> Arrangement:
    """The rows that the subjects' means were made of."""
    source, (series, *others) = arranged.source, arranged.all_series
    subject = source.required(source.subject, "subject", by="A SuperPlot")
    source.required(source.x, "x", by="A SuperPlot")
    if others or source.group or source.chart.points is not None or source.chart.layers:
        raise Refusal(
            "A SuperPlot gives its colours to the subjects and draws its own points, so it takes "
            "one y column, and no group, points or layers.",
            field="chart.superplot",
            suggestion="Give the groups a facet each.",
        )
    if not source.has_averaged_subjects:
        message = (
            f"Each {subject.name!r} has one row in each category, so there is no mean to show."
        )
        raise Refusal(message, field="chart.superplot", suggestion="Use chart.points.")
    at_most(len(subject.categories().names), MAX_SUBJECTS, "subjects to colour", "chart.subject")
    y = source.table.column(source.ys[0].name, "chart.y")
    return replace(arranged, all_series=[replace(series, y=y, rows=np.flatnonzero(source.plotted))])


def _subjects(arranged: Arrangement) -> Rows:
    """Of each value, category after category."""
    assert arranged.source.subject
    rows = np.concatenate([sample.rows for sample in arranged.samples[0]])
    return np.asarray(arranged.source.subject.categories().codes[rows])


@dataclass(frozen=True, eq=False)
class ReplicateRows(Statistic):
    """Each row, with the room that its density gives it. `values` are its subject."""

    smoothed: Density

    def compute(self) -> list[Computed]:
        (found,) = WithinDensity(self.smoothed, every_value=True).results
        subjects = _subjects(self.smoothed.arranged).astype(float)
        return [replace(found, claim=claims.Replicates(found.claim.rows), values=subjects)]


@dataclass(frozen=True, eq=False)
class ReplicateMeans(Statistic):
    """Side by side in each category. `values` are the subjects."""

    arranged: Arrangement

    def compute(self) -> list[Computed]:
        (samples,), subjects = self.arranged.samples, _subjects(self.arranged)
        x = np.repeat([each.x for each in samples], [len(each.rows) for each in samples])
        for sample in samples:
            own = x == sample.x
            ranks = subjects[own].argsort().argsort()
            x[own] += (ranks - ranks.mean()) * min(_STEP, _WIDEST / len(ranks))
        y, claim = (
            np.concatenate([s.values for s in samples]),
            claims.Replicates(samples[0].series.rows),
        )
        return [Computed(0, claim, x, y, values=subjects.astype(float))]
