"""Each response's share of an item, laid out to both sides of the middle of its scale."""

from dataclasses import dataclass

import numpy as np

from figures.core.graphics.text import markup
from figures.core.kinds.chart import claims
from figures.core.kinds.chart.data.arrangement import Arrangement
from figures.core.kinds.chart.data.recorder import group_of
from figures.core.kinds.chart.grammar import Computed, Statistic
from proofplate.errors import Refusal


@dataclass(frozen=True, eq=False)
class Responses(Statistic):
    """Each runs from `base` to `y`."""

    arranged: Arrangement
    sides: list[int]

    def compute(self) -> list[Computed]:
        source, items, x = self.arranged.source, self.arranged.axis.categories, self.arranged.x
        every = self.arranged.all_series
        weights = [source.values(each) if each.y else None for each in every]
        if any(each is not None and ((each < 0) | (each % 1 != 0)).any() for each in weights):
            message = "A Likert chart works out its percentages, so chart.y must hold counts."
            raise Refusal(message, field="chart.y")
        counts = np.array(
            [
                np.bincount(x[each.rows].astype(int), own, len(items))
                for each, own in zip(every, weights, strict=True)
            ]
        )
        rows, totals = np.concatenate([each.rows for each in every]), counts.sum(axis=0)
        for place, (item, total) in enumerate(zip(items, totals, strict=True)):
            if not total:
                raise Refusal(f"Nobody answered {markup.plain(item)!r}.", field="chart.y")
            if source.ys:
                source.record("n", group_of(category=item), total, "the sum of the table's counts")
            else:
                source.record_n(group_of(category=item), rows[x[rows] == place], summarised=True)
        shares = 100 * counts / totals
        ends = shares.cumsum(axis=0) - (1 - np.array(self.sides)) / 2 @ shares
        found = []
        for series, side, own, end in zip(every, self.sides, shares, ends, strict=True):
            for item, share in zip(items, own, strict=True):
                source.record("percent", group_of(series.name, item), share, "of the responses")
            at = np.flatnonzero(own)
            source.record_marks(series.name, at.astype(float), own[at])
            claim, base = claims.Responses(series.rows, side), end[at] - own[at]
            found.append(Computed(series.index, claim, at.astype(float), end[at], base=base))
        return found
