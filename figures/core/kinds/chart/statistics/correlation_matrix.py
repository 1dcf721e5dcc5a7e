"""The correlation of every two columns."""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from figures.core.kinds.chart import claims
from figures.core.kinds.chart.data.recorder import group_of
from figures.core.kinds.chart.data.series import Series
from figures.core.kinds.chart.data.source import Source
from figures.core.kinds.chart.grammar import Computed, Statistic
from figures.core.spec.limits import at_most
from proofplate.errors import Refusal

MAX_COLUMNS = 60
MAX_PAIRED_VALUES = 10_000_000
FEWEST_PAIRS = 3
NAMES = {"pearson": "Pearson's r", "spearman": "Spearman's ρ"}


@dataclass(frozen=True, eq=False)
class CorrelationMatrix(Statistic):
    """Each pair of series is taken over the rows that have both."""

    source: Source

    def compute(self) -> list[Computed]:
        every = self.source.all_series
        at_most(len(every), MAX_COLUMNS, "columns to correlate", "chart.y")
        pairs = list(combinations(every, 2))
        size = sum(min(len(a.rows), len(b.rows)) for a, b in pairs)
        at_most(size, MAX_PAIRED_VALUES, "pairs of values to correlate", "chart.y")
        grid = np.eye(len(every))
        for a, b in pairs:
            grid[a.index, b.index] = grid[b.index, a.index] = self._coefficient(a, b)
        places = np.arange(len(every), dtype=float)
        claim = claims.Correlations(np.concatenate([each.rows for each in every]))
        return [Computed(None, claim, places, places, values=grid)]

    def _coefficient(self, first: Series, second: Series) -> float:
        from scipy import stats

        source, method = self.source, self.source.chart.correlation or "pearson"
        rows, left, right = np.intersect1d(first.rows, second.rows, True, return_indices=True)
        x, y = source.values(first)[left], source.values(second)[right]
        group = replace(group_of(first.name), against=group_of(second.name))
        if len(rows) < FEWEST_PAIRS or not (np.ptp(x) and np.ptp(y)):
            raise Refusal(
                f"{group.label} has no correlation: that needs {FEWEST_PAIRS} rows with both "
                "values, and neither may be the same throughout.",
                field="chart.y",
                suggestion="Leave one of the two out of chart.y.",
            )
        found = stats.pearsonr(x, y) if method == "pearson" else stats.spearmanr(x, y)
        source.record_n(group, rows)
        source.record_tested(group, rows, len(rows))
        source.record("r", group, found.statistic, NAMES[method])
        source.record("p", group, found.pvalue, f"{NAMES[method]}; two-sided, not adjusted")
        return float(found.statistic)
