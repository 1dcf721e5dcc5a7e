"""Each series' survival or cumulative incidence, the log-rank test, and hazard ratios."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from figures.core.arrays import Floats, Rows
from figures.core.graphics.text import markup
from figures.core.kinds.chart import claims
from figures.core.kinds.chart.data.recorder import group_of
from figures.core.kinds.chart.data.series import Series, is_called
from figures.core.kinds.chart.data.source import Source
from figures.core.kinds.chart.grammar import Computed, Statistic
from figures.core.kinds.chart.printed import Readout, Remark, with_interval
from figures.core.kinds.chart.statistics import comparisons
from figures.core.spec.limits import at_most
from figures.core.stats import Undefined
from figures.core.stats.survival import (
    Cohort,
    SurvivalCurve,
    aalen_johansen,
    hazard_ratios,
    kaplan_meier,
    logrank,
)
from proofplate.errors import Refusal
from proofplate.wording import quoted_list

MAX_CURVES = 20
MOST_PRINTED_RATIOS = 4
MAX_COUNTED = 2_000_000
_METHOD = "Kaplan-Meier estimate"


@dataclass(frozen=True, eq=False)
class KaplanMeier(Statistic):
    """The corners of a staircase from time zero to the last time, with its 95% limits.

    With competing events, the estimate is Aalen and Johansen's.
    """

    source: Source
    cohorts: list[Cohort]
    events: tuple[str, ...]
    """The values of the event column that mean an event."""
    start: float
    end: float
    """The heights at which nobody, and everybody, has had the event."""

    def compute(self) -> list[Computed]:
        found = []
        for series, cohort in zip(self.source.all_series, self.cohorts, strict=True):
            curve = self.curves[series.index]
            _record(self.source, series, cohort, curve)
            x, share = _steps(curve, curve.survival, 1)
            lower, upper = (
                self.heights(_steps(curve, y, np.nan)[1]) for y in (curve.lower, curve.upper)
            )
            claim = claims.Survival(series.rows, self.events)
            self.source.record_marks(series.name, x, share, "step")
            found.append(
                Computed(series.index, claim, x, self.heights(share), lower=lower, upper=upper)
            )
        return found

    @cached_property
    def curves(self) -> list[SurvivalCurve]:
        return [kaplan_meier(x) if x.competed is None else aalen_johansen(x) for x in self.cohorts]

    def heights(self, shares: Floats) -> Floats:
        return shares * (self.start - self.end) + self.end


@dataclass(frozen=True, eq=False)
class Censored(Statistic):
    """Where on its curve each subject left without the event."""

    estimate: KaplanMeier

    def compute(self) -> list[Computed]:
        estimate, found = self.estimate, []
        for steps, cohort, curve in zip(
            estimate.results, estimate.cohorts, estimate.curves, strict=True
        ):
            times = np.unique(cohort.censored)
            found.append(
                Computed(steps.series, steps.claim, times, estimate.heights(curve.at(times)))
            )
        return found


def members_of(source: Source, series: Series, counts: Floats | None) -> Rows:
    """A row for each subject of a curve."""
    source.sampling.unit = "subjects"
    if counts is None:
        source.record_n(series.name, series.rows)
        if source.chart.compare:
            source.record_tested(series.name, series.rows, len(series.rows))
        return series.rows
    total = int(counts[series.rows].sum())
    at_most(int(np.nansum(counts)), MAX_COUNTED, "subjects", "chart.y")
    if not total:
        raise Refusal(f"The counts{series.mention('of')} are all zero.", field="chart.y")
    source.record("n", series.name, total, "subjects")
    return series.rows.repeat(counts[series.rows].astype(int))


def logrank_remarks(source: Source, cohorts: list[Cohort]) -> list[Remark]:
    if source.chart.compare is None:
        return []
    if len(cohorts) < 2:
        raise Refusal(
            "The log-rank test needs two curves or more, and there is one.",
            field="chart.compare",
            suggestion="Name the column that tells them apart in chart.group.",
        )
    names = [series.name for series in source.all_series]
    pairs = [
        _curves_called(names, pair, f"chart.pairs.{index}")
        for index, pair in enumerate(source.chart.pairs or [])
    ]
    pairs = list(dict.fromkeys(pairs))
    families = [[cohorts[a], cohorts[b]] for a, b in pairs] or [cohorts]
    try:
        tests = [logrank(family) for family in families]
    except Undefined as reason:
        message = f"The log-rank test cannot be made: {reason}."
        raise Refusal(message, field="chart.compare") from None
    groups = [replace(group_of(names[a]), against=group_of(names[b])) for a, b in pairs]
    shown = comparisons.record(source, groups or [group_of()], tests, "logrank_p")
    _record_hazard_ratios(source, cohorts, pairs or [range(len(cohorts))])
    leads = [f"{names[a]} vs {names[b]}: log-rank" for a, b in pairs] or ["Log-rank"]
    return [Remark(lead, p) for lead, p in zip(leads, shown, strict=True)]


def _record_hazard_ratios(
    source: Source, cohorts: list[Cohort], families: Sequence[Sequence[int]]
) -> None:
    """One model for each family of curves, whose reference is the control or else the first."""
    names, printed = [series.name for series in source.all_series], []
    is_specific = bool(source.chart.competing_values)
    method = "cause-specific " * is_specific + "Cox proportional hazards, with Efron's ties"
    control = source.chart.control
    if control is not None and not any(is_called(name, control) for name in names):
        known = quoted_list([markup.plain(name) for name in names], MAX_CURVES)
        raise Refusal(f"chart.control must name one of the curves {known}.", field="chart.control")
    for family in families:
        first, *others = sorted(
            family, key=lambda at: control is None or not is_called(names[at], control)
        )
        try:
            ratios = hazard_ratios([cohorts[index] for index in (first, *others)])
        except Undefined as reason:
            source.notes.append(f"There is no hazard ratio against {names[first]!r}: {reason}.")
            continue
        for index, ratio in zip(others, ratios, strict=True):
            group = replace(group_of(names[index]), against=group_of(names[first]))
            source.record_with_limits("hazard_ratio", group, ratio, method)
            text = f"{names[index]} vs {names[first]}:\nHR = {with_interval(ratio)}"
            printed.append(Readout("", text))
    source.readouts += printed if len(printed) <= MOST_PRINTED_RATIOS else []


def _record(source: Source, series: Series, cohort: Cohort, curve: SurvivalCurve) -> None:
    name = series.name
    source.record("events", name, cohort.had_event.sum(), "subjects with the event")
    if cohort.competed is not None:
        source.record(
            "competing_events", name, cohort.competed.sum(), "subjects with such an event"
        )
        last = 1 - np.array([curve.survival[-1], curve.upper[-1], curve.lower[-1]])
        method = f"Aalen-Johansen estimate at the last time, {curve.times[-1]:g}"
        source.record_with_limits("cumulative_incidence", name, last, method)
        return
    medians = np.array([curve.halved(each) for each in (curve.survival, curve.lower, curve.upper)])
    source.record_with_limits("median", name, medians, f"{_METHOD}; n = {len(cohort.times)}")
    whose = series.mention("of")
    if len(cohort.times) == 1:
        source.notes.append(f"The curve{whose} rests on only one subject.")
    if np.isnan(medians[0]):
        source.notes.append(f"The curve{whose} never falls to a half, so it has no median.")
    elif np.isclose(curve.at(medians[:1]), 0.5)[0] and curve.survival[-1] < 0.5 - 1e-9:
        end = curve.times[curve.survival < 0.5 - 1e-9][0]
        source.notes.append(
            f"The curve{whose} stays at exactly a half from {medians[0]:g} to {end:g}. Its median "
            "is given as the first; some programs give the midpoint."
        )


def _steps(curve: SurvivalCurve, heights: Floats, first: float) -> tuple[Floats, Floats]:
    """The corners of a staircase from time zero to the last time."""
    falls = np.diff(curve.survival, prepend=1) < 0
    x = np.concatenate([[0], curve.times[falls].repeat(2), curve.times[-1:]])
    return x, np.append(first, heights[falls]).repeat(2)


def _curves_called(names: list[str], pair: Sequence[object], field: str) -> tuple[int, int]:
    found = [i for i, name in enumerate(names) if any(is_called(name, p) for p in pair)]
    if len(found) != 2:
        known = quoted_list([markup.plain(name) for name in names], MAX_CURVES)
        raise Refusal(f"{field} must name two of the curves {known}.", field=field)
    return found[0], found[1]
