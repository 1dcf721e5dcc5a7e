"""Each row's effect and its −log10 p, classed as down, not significant or up."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from figures.core.arrays import Floats, Mask
from figures.core.kinds.chart import claims
from figures.core.kinds.chart.data.source import Source
from figures.core.kinds.chart.grammar import Computed, Statistic
from figures.core.kinds.chart.layers import xy
from proofplate.wording import counted

CLASSES = ("Down", "Not significant", "Up")
USUAL_LABELS = 10
_BEYOND = 1.08
"""Where an infinite value is drawn, as a multiple of the furthest other."""


@dataclass(frozen=True, eq=False)
class Changes(Statistic):
    """A series for each class, of its finite rows. The unchanged come first, to lie underneath."""

    source: Source
    claim: claims.Changes
    effects: Floats
    heights: Floats

    def compute(self) -> list[Computed]:
        source, limits, rows = self.source, self.source.chart.thresholds, self.claim.rows
        detail = f"; changed means p < {limits.p:g} and an effect of at least {limits.effect:g}"
        found = self.among(~self.is_capped)
        source.record_n("", rows, " plotted")
        for side in (0, -1, 1):
            source.record_n(CLASSES[side + 1], rows[self.sides == side], detail)
        return found

    def among(self, rows: Mask) -> list[Computed]:
        return [
            Computed(side + 1, self.claim, *self.points[rows & (self.sides == side)].T)
            for side in (0, -1, 1)
        ]

    @property
    def least_height(self) -> float:
        return -math.log10(self.source.chart.thresholds.p)

    @property
    def is_significant(self) -> Mask:
        # A value that is the threshold must stay so through a logarithm.
        return self.heights > self.least_height * (1 + 1e-14)

    @cached_property
    def sides(self) -> Floats:
        """−1 for down, 1 for up, and 0 for neither."""
        is_large = np.abs(self.effects) >= self.source.chart.thresholds.effect * (1 - 1e-14)
        sides: Floats = np.sign(self.effects) * (self.is_significant & is_large)
        return sides

    @property
    def is_capped(self) -> Mask:
        return np.isinf(self.effects) | np.isinf(self.heights)

    @cached_property
    def points(self) -> Floats:
        source, least = self.source, self.source.chart.thresholds.effect
        return xy(
            _capped(source, self.effects, least, "n_capped_effect", "an infinite effect"),
            _capped(source, self.heights, self.least_height, "n_capped", "a P value of 0"),
        )


@dataclass(frozen=True, eq=False)
class Capped(Statistic):
    """The rows that `Changes` leaves out for being infinite."""

    changes: Changes

    def compute(self) -> list[Computed]:
        return self.changes.among(self.changes.is_capped)


@dataclass(frozen=True, eq=False)
class Strongest(Statistic):
    """The most significant of the changed rows, with their names."""

    changes: Changes

    def compute(self) -> list[Computed]:
        changes, source = self.changes, self.changes.source
        column, wanted = source.column("label"), source.chart.label_top
        if column is None:
            if wanted:
                source.required(column, "label", by="chart.labelTop")
            return []
        names, (x, y) = column.categories(), changes.points.T
        codes, order = names.codes[changes.claim.rows], np.lexsort((-np.abs(x), -y))
        is_eligible = (changes.sides != 0) & (codes >= 0)
        order = order[is_eligible[order]][: USUAL_LABELS if wanted is None else wanted]
        if len(order) < (wanted or 0):
            source.notes.append(
                f"Only {len(order)} named points pass the thresholds to be labelled."
            )
        labels = {at: source.value_name(column, names.names[codes[at]]) for at in order.tolist()}
        return [Computed(None, changes.claim, x, y, labels=labels)]


def _capped(source: Source, values: Floats, threshold: float, name: str, cause: str) -> Floats:
    is_infinite = np.isinf(values)
    if not (count := int(is_infinite.sum())):
        return values
    cap = max(np.abs(values[~is_infinite]).max(initial=1), threshold) * _BEYOND
    source.record(name, "", count, f"rows with {cause}")
    at = f"{'±' * bool((values == -np.inf).any())}{cap:.3g}"
    text = f"Triangles mark {counted(count, 'point')} with {cause}, capped at {at}"
    source.disclose("capped", text, count)
    return values.clip(-cap, cap)
