"""−log10 p along a genome, with its chromosomes laid end to end."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from figures.core.graphics.text import markup
from figures.core.kinds.chart import claims
from figures.core.kinds.chart.data.series import Series
from figures.core.kinds.chart.data.source import Source
from figures.core.kinds.chart.grammar import Computed, Statistic
from figures.core.kinds.chart.reading.p_values import read_p_values
from proofplate.errors import Refusal

GENOME_WIDE = 5e-8
_USUALLY_LABELLED = 10
_GAP = 0.004
"""Between chromosomes, as a share of the length of all."""
_LAST = ("x", "y", "xy", "m", "mt")


@dataclass(frozen=True, eq=False)
class Associations(Statistic):
    """One result, whose `values` are the places of its chromosomes in their order."""

    source: Source

    @cached_property
    def chromosomes(self) -> list[Series]:
        every, group = self.source.all_series, self.source.group
        return every if group and group.is_ordered else sorted(every, key=_rank)

    @property
    def landmarks(self) -> tuple[tuple[float, str], ...]:
        """The middle of each chromosome, with its name."""
        (found,) = self.results
        own = (found.x[found.values == at] for at in range(len(self.chromosomes)))
        middles = (float(x.min() + x.max()) / 2 for x in own)
        return tuple(zip(middles, (each.name for each in self.chromosomes), strict=True))

    def compute(self) -> list[Computed]:
        source, every = self.source, self.chromosomes
        positions = source.numbers(source.required(source.x, "x"), "x")
        rows = np.concatenate([each.rows for each in every])
        y, factor = read_p_values(source, source.required_y(), rows)
        if zeros := int(np.isinf(y).sum()):
            raise Refusal(
                f"A p value of 0 has no logarithm, and {source.ys[0].name!r} holds {zeros:,}.",
                field="chart.y",
                suggestion='Give a column of −log10 p, with chart.pScale "neglog10".',
            )
        own = [positions[each.rows] - positions[each.rows].min() for each in every]
        lengths = np.array([each.max() for each in own])
        gap = float(lengths.sum() * _GAP) or 1
        starts = np.append(0, (lengths + gap).cumsum()[:-1])
        places = np.repeat(np.arange(len(every)), list(map(len, own)))
        x, threshold = (
            np.concatenate(own) + starts[places],
            source.chart.significance or GENOME_WIDE,
        )
        is_hit = y > -np.log10(threshold)
        source.record_n("", rows, " plotted")
        source.record("n_significant", "", is_hit.sum(), f"p < {threshold:g}")
        labels = {}
        if column := source.column("label"):
            names = column.categories()
            named = np.flatnonzero(is_hit & (names.codes[rows] >= 0))
            ranked = named[np.argsort(-y[named], kind="stable")]
            leads = ranked[np.sort(np.unique(places[ranked], return_index=True)[1])]
            most = _USUALLY_LABELLED if source.chart.label_top is None else source.chart.label_top
            for at in leads[:most].tolist():
                labels[at] = source.value_name(column, names.names[names.codes[rows[at]]])
        claim = claims.Associations(rows, factor, gap)
        return [Computed(0, claim, x, y, values=places.astype(float), labels=labels)]


def _rank(chromosome: Series) -> tuple[float, int]:
    """By number; then X, Y and the mitochondrion; then any others, as the table has them."""
    name = re.sub(r"^chr(om(osome)?)?[ _]?", "", markup.plain(chromosome.name).casefold())
    number = re.match(r"\d+", name)
    return float(number[0]) if number else np.inf, (*_LAST, name).index(name)
