"""Kaplan-Meier curves, with a tick at each censored time and the numbers at risk beneath."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from figures.core.arrays import Floats, Rows
from figures.core.graphics.text import markup
from figures.core.kinds.chart.data.source import Series, Source, is_called
from figures.core.kinds.chart.layers import Areas, Layer, Lines, Markers, ribbon, xy
from figures.core.kinds.chart.plot import Plot
from figures.core.kinds.chart.printed import Remark
from figures.core.kinds.chart.reading import individuals
from figures.core.kinds.chart.reading.events import had_event
from figures.core.kinds.chart.reading.shares import share_axis
from figures.core.kinds.chart.statistics import comparisons
from figures.core.spec.limits import at_most
from figures.core.stats import Undefined
from figures.core.stats.survival import Cohort, SurvivalCurve, kaplan_meier, logrank
from figures.core.tables.wording import listed
from proofplate.errors import Refusal

OPTIONS = frozenset({"group", "x_range", "y_range", "reference_lines", "event", "event_value"})
OPTIONS |= {"error", "compare", "pairs", "correction", "aggregate"}
MAX_CURVES = 20
MAX_COUNTED = 2_000_000
_MOST_SOLID = 7
_METHOD = "Kaplan-Meier estimate"
_ENTRY = re.compile(r"(?i)(t ?|time |age )?(at )?(start|entry)( time| age)?")
_MONTH_STEPS = (1, 2, 3, 6, 12, 24, 60, 120)


def build(source: Source) -> Plot:
    time, event = source.required(source.x, "x"), source.required(source.column("event"), "event")
    individuals.refuse_life_table(source, time, event)
    counts = individuals.counts_of_rows(source, time, event)
    all_series = source.series(event)
    at_most(len(all_series), MAX_CURVES, "survival curves", "chart.group")
    individuals.refuse_repeated_subjects(source, np.concatenate([s.rows for s in all_series]))
    individuals.ask_about_repeats(source, [series.rows for series in all_series])
    y_axis, start, end = share_axis(source, event)
    times, events = source.numbers(time, "x"), had_event(source, event, is_rising=start < end)
    members = [_members(source, series, counts) for series in all_series]
    cohorts = [Cohort(times[rows], events[rows]) for rows in members]
    if time.kind == "date" or min(cohort.times.min() for cohort in cohorts) < 0:
        raise Refusal(
            f"Survival needs the time since each subject's start, and {time.name!r} holds "
            f"{'dates' if time.kind == 'date' else 'a negative value'}.",
            field="chart.x",
        )
    if source.chart.error not in (None, "ci95"):
        raise Refusal("A survival curve's band can only be ci95.", field="chart.error")
    _disclose_late_entry(source, times)

    x_axis = source.number_axis("x", [time], from_zero=True, is_tight=True)
    if re.search(r"(?i)\b(months?|mo)\b", x_axis.title.text):
        x_axis = replace(x_axis, steps=_MONTH_STEPS)
    layers = [
        replace(layer, points=layer.points * (1, start - end) + (0, end))
        for series, cohort in zip(all_series, cohorts, strict=True)
        for layer in _curve(source, series, cohort)
    ]
    layers.sort(key=lambda layer: layer.role != "band")
    source.notes.append("Curves are Kaplan-Meier estimates, with a tick at each censored time.")
    follow_up = [cohort.times for cohort in cohorts]
    return source.plot(x_axis, y_axis, layers, follow_up=follow_up, remarks=_tests(source, cohorts))


def _disclose_late_entry(source: Source, times: Floats) -> None:
    for column in source.table.columns:
        starts = (
            column.values if column.kind == "number" and _ENTRY.fullmatch(column.label) else None
        )
        if starts is not None and (starts > 0).any() and not (starts >= times).any():
            text = f"Every subject is taken to be at risk from time 0, not from “{column.name}”"
            source.disclose("assumed", text)


def _members(source: Source, series: Series, counts: Floats | None) -> Rows:
    """A row for each subject of a curve."""
    if counts is None:
        source.record_n(series.name, series.rows, "subjects")
        if source.chart.compare:
            source.record_tested(series.name, series.rows, len(series.rows))
        return series.rows
    total = int(counts[series.rows].sum())
    at_most(int(np.nansum(counts)), MAX_COUNTED, "subjects", "chart.y")
    if not total:
        raise Refusal(f"The counts{series.mention('of')} are all zero.", field="chart.y")
    source.record("n", series.name, total, "subjects")
    return series.rows.repeat(counts[series.rows].astype(int))


def _curve(source: Source, series: Series, cohort: Cohort) -> list[Layer]:
    curve, name = kaplan_meier(cohort), series.name
    source.record("events", name, cohort.had_event.sum(), "subjects with the event")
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

    source.record_marks(name, *_steps(curve, curve.survival, 1), "step")
    censored = np.unique(cohort.times[~cohort.had_event])
    corners = xy(*_steps(curve, curve.survival, 1))
    layers: list[Layer] = [
        Lines("line", series.index, corners, keyed=True, look=_look(source)),
        Markers("censor", series.index, xy(censored, curve.at(censored)), look="tick"),
    ]
    if source.chart.error:
        x, lower = _steps(curve, curve.lower, np.nan)
        band = ribbon(x, lower, _steps(curve, curve.upper, np.nan)[1])
        layers.append(Areas("band", series.index, band, look="wash"))
        source.notes.append("Bands are pointwise 95% confidence intervals (Greenwood, log-log).")
    return layers


def _look(source: Source) -> Literal["solid", "dashed"]:
    """Dashes blur a staircase, so they wait until the colours run out."""
    return "dashed" if len(source.all_series) > _MOST_SOLID else "solid"


def _steps(curve: SurvivalCurve, heights: Floats, first: float) -> tuple[Floats, Floats]:
    """The corners of a staircase from time zero to the last time."""
    falls = np.diff(curve.survival, prepend=1) < 0
    x = np.concatenate([[0], curve.times[falls].repeat(2), curve.times[-1:]])
    return x, np.append(first, heights[falls]).repeat(2)


def _tests(source: Source, cohorts: list[Cohort]) -> list[Remark]:
    if not comparisons.is_asked(source, ["logrank"]):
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
    subjects = [f"{names[a]} vs {names[b]}" for a, b in pairs]
    shown = comparisons.record(source, subjects or [""], tests, "logrank_p")
    leads = [f"{subject}: log-rank" for subject in subjects] or ["Log-rank"]
    return [Remark(lead, p) for lead, p in zip(leads, shown, strict=True)]


def _curves_called(names: list[str], pair: Sequence[object], field: str) -> tuple[int, int]:
    found = [i for i, name in enumerate(names) if any(is_called(name, p) for p in pair)]
    if len(found) != 2:
        known = listed([markup.plain(name) for name in names], MAX_CURVES)
        raise Refusal(f"{field} must name two of the curves {known}.", field=field)
    return found[0], found[1]
