"""The smoothed distribution of each sample."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from figures.core.arrays import Floats
from figures.core.kinds.chart import claims
from figures.core.kinds.chart.data.arrangement import Arrangement, Sample
from figures.core.kinds.chart.data.distribution import Distribution
from figures.core.kinds.chart.data.series import Series
from figures.core.kinds.chart.grammar import Computed, Statistic
from figures.core.kinds.chart.layers import joined
from figures.core.stats import density
from proofplate.errors import Refusal

FEWEST_VALUES = 3
_UNSMOOTHED_SPAN = 0.6


@dataclass(frozen=True, eq=False)
class Density(Statistic):
    """Steps from each sample's least value to its greatest. `spans` are shares of the peak."""

    arranged: Arrangement
    of_logarithms: bool

    def compute(self) -> list[Computed]:
        source, found = self.arranged.source, []
        for samples in self.arranged.samples:
            curves = [(each.x, self.curves[each]) for each in samples if each in self.curves]
            parts = [np.column_stack(np.broadcast_arrays(x, *curve)) for x, curve in curves]
            x, steps, spans = joined(parts, columns=3).T
            series = samples[0].series
            claim = claims.Density(source.table_rows(series))
            found.append(Computed(series.index, claim, x, steps, spans=spans))
        return found

    @cached_property
    def curves(self) -> dict[Sample, tuple[Floats, Floats]]:
        """The steps and the density at each, of the samples that can be smoothed."""
        samples = (sample for samples in self.arranged.samples for sample in samples)
        return {sample: curve for sample in samples if (curve := self._curve(sample))}

    def _curve(self, sample: Sample) -> tuple[Floats, Floats] | None:
        source, values = self.arranged.source, sample.values
        smoothed = np.log10(values[values > 0]) if self.of_logarithms else values
        if len(smoothed) < FEWEST_VALUES or not np.ptp(smoothed):
            needs = f"a violin needs {FEWEST_VALUES} values that are not all the same"
            source.disclose("replaced", f"{sample.quoted} is drawn as points: {needs}")
            return None
        if len(smoothed) < len(values):
            text = "Zeros have no logarithm, and are points below their violin"
            source.disclose("left_out", text)
        steps, spans = density.outline(smoothed)
        return 10**steps if self.of_logarithms else steps, spans


@dataclass(frozen=True, eq=False)
class WithinDensity(Statistic):
    """Single values, each with the room that its density gives it."""

    smoothed: Density
    every_value: bool
    """Or else only those that could not be smoothed."""

    def compute(self) -> list[Computed]:
        found = []
        for samples, curve in zip(
            self.smoothed.arranged.samples, self.smoothed.results, strict=True
        ):
            x, y, spans = np.concatenate([self._points(sample) for sample in samples]).T
            claim = claims.Values(curve.claim.rows) if self.every_value else curve.claim
            found.append(Computed(curve.series, claim, x, y, spans=spans))
        return found

    def _points(self, sample: Sample) -> Floats:
        values, curve = sample.values, self.smoothed.curves.get(sample)
        if curve and not self.every_value:
            values = values[(values <= 0) & self.smoothed.of_logarithms]
        spans = np.interp(values, *curve) if curve else _UNSMOOTHED_SPAN
        return np.column_stack(np.broadcast_arrays(sample.x, values, spans))


@dataclass(frozen=True, eq=False)
class DensityCurves(Statistic):
    """One for each series, with an area of 1; on a log axis, of the logarithms."""

    distribution: Distribution

    def compute(self) -> list[Computed]:
        source, samples = self.distribution.source, self.distribution.samples
        if self.distribution.counts is not None:
            raise Refusal(
                "A density is smoothed from single values, and this table has them counted.",
                field="chart.y",
                suggestion="Draw a histogram or an ecdf, or leave out chart.y.",
            )
        if self.distribution.axis.kind == "date":
            raise Refusal("A density takes numbers; draw dates as a histogram.", field="chart.x")
        return list(map(self._curve, source.all_series, samples))

    def _curve(self, series: Series, sample: Floats) -> Computed:
        source, is_log = self.distribution.source, self.distribution.axis.kind == "log"
        if is_log and sample.min() <= 0:
            raise Refusal(
                f"On a log axis the density is of logarithms, and {sample.min():g} has none.",
                field="chart.xScale",
                suggestion="Use a linear axis, or leave those rows out with data.where.",
            )
        values = np.log10(sample) if is_log else sample
        if len(values) < FEWEST_VALUES or not np.ptp(values):
            raise Refusal(
                f"The density{series.mention('of')} needs {FEWEST_VALUES} values that are not "
                "all the same.",
                field="chart.x",
                suggestion="Draw a histogram or an ecdf.",
            )
        # A tail below zero would show masses or times that cannot be.
        least = 0 if not is_log and values.min() >= 0 else -np.inf
        x, y, bandwidth = density.curve(values, least)
        if x[0] <= least + bandwidth * 1e-9:
            source.disclose("assumed", "Curves of values that are never negative stop at zero")
        self.distribution.record_n(series, series.rows)
        source.record_marks(series.name, sample, sample, "binned")
        source.record("median", series.name, np.median(sample), "median")
        source.record("bandwidth", series.name, bandwidth, density.METHOD + ", of log10" * is_log)
        return Computed(series.index, claims.DensityCurve(series.rows), 10**x if is_log else x, y)
