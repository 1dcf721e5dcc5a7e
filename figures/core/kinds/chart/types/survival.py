import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from figures.core.arrays import Floats
from figures.core.graphics.axes.title import name_of, unit_of
from figures.core.graphics.text.prose import number
from figures.core.kinds.chart.caption import topics
from figures.core.kinds.chart.caption.facts import Facts
from figures.core.kinds.chart.caption.results import by_group, p_value
from figures.core.kinds.chart.caption.tests import tests_and_p_values
from figures.core.kinds.chart.chart_type import A_CHART, PAIRWISE, RANGES, ChartType, Icon
from figures.core.kinds.chart.choosing.roles import ARM, Picker, in_words
from figures.core.kinds.chart.choosing.shape import Reason, Weight
from figures.core.kinds.chart.data.axes import number_axis
from figures.core.kinds.chart.data.source import Source
from figures.core.kinds.chart.grammar import LayerSpec, draw
from figures.core.kinds.chart.marks.areas import Band
from figures.core.kinds.chart.marks.dots import Dots
from figures.core.kinds.chart.marks.lines import staircase
from figures.core.kinds.chart.plot import Axis, Plot
from figures.core.kinds.chart.reading import individuals
from figures.core.kinds.chart.reading.events import competed, had_event
from figures.core.kinds.chart.reading.shares import share_axis
from figures.core.kinds.chart.statistics.survival import (
    MAX_CURVES,
    Censored,
    KaplanMeier,
    logrank_remarks,
    members_of,
)
from figures.core.qa.check import gettext_noop
from figures.core.spec.chart import Chart
from figures.core.spec.limits import at_most
from figures.core.spec.response import Statistic
from figures.core.stats.survival import Cohort
from figures.core.tables import Column, Table
from figures.core.tables.traits import distinct
from proofplate.errors import Refusal
from proofplate.wording import MOST_LISTED, counted

_TIME = (r"\b(time|futime|duration|follow ?up|aval)\b", r"\b(days?|weeks?|months?|years?|os|pfs)\b")
_EVENT = (
    r"\b(event|status|fustat)\b",
    r"\b(dead|died|death|outcome|relapsed?|progress(ed|ion)|recur(red|rence)|censor(ed)?|cnsr)\b",
)
_NO_FOLLOW_UP = re.compile(r"\b(age|start|entry)\b")
_ENTRY = re.compile(r"(?i)(t ?|time |age )?(at )?(start|entry)( time| age)?")
_MONTH_STEPS = (1, 2, 3, 6, 12, 24, 60, 120)


class Survival(ChartType):
    """Kaplan-Meier curves, with a tick at each censored time and the numbers at risk beneath."""

    label = gettext_noop("Survival")
    noun = "Survival plot"
    rank = 90
    icon = Icon(strokes="M3 3h9v3h9v4h8v3h9M3 3h4v7h6v6h7v5h8v3h10")
    words = rf"kaplan[ –-]meier(?: survival)?(?: curves?| {A_CHART})?|survival (?:curves?|plot)"
    options = RANGES | PAIRWISE | {"group", "facet", "event", "event_value", "error", "aggregate"}
    options |= {"competing_value", "control"}
    tests = ("logrank",)
    spreads = ("ci95",)
    roles = (("x",), ("event",))
    counts_rows = is_cumulative = knows_its_columns = True

    def implied_by(self, chart: Chart, table: Table) -> Reason | None:
        if chart.event or chart.compare == "logrank":
            return Reason(Weight.CERTAIN, "only it has events and the log-rank test")
        return None

    def with_columns(self, chart: Chart, table: Table) -> Chart:
        picker = Picker(chart, table)
        if not chart.event:
            picker.pick_or_ask("event", [c for c in picker.free() if distinct(c) <= 4], *_EVENT)
        times = [c for c in picker.numbers() if not _NO_FOLLOW_UP.search(in_words(c))]
        picker.pick_or_ask("x", times, *_TIME)
        if picker.is_open:
            picker.pick("group", [c for c in picker.free() if 2 <= distinct(c) <= 6], ARM)
        return picker.finished(self.roles)

    def plot(self, source: Source) -> Plot:
        time = source.required(source.x, "x")
        y_axis, curves = _estimated(source, time)
        x_axis = number_axis(source, "x", [time], from_zero=True, is_tight=True)
        if re.search(r"(?i)\b(months?|mo)\b", x_axis.title.text):
            x_axis = replace(x_axis, steps=_MONTH_STEPS)
        layers = draw(self.layers(source, curves))
        method = "Aalen-Johansen" if source.chart.competing_values else "Kaplan-Meier"
        source.notes.append(f"Curves are {method} estimates, with a tick at each censored time.")
        follow_up = [cohort.times for cohort in curves.cohorts]
        remarks = logrank_remarks(source, curves.cohorts)
        return source.plot(x_axis, y_axis, layers, follow_up=follow_up, remarks=remarks)

    def layers(self, source: Source, curves: KaplanMeier) -> Iterator[LayerSpec]:
        yield LayerSpec(curves, staircase(len(source.all_series)))
        yield LayerSpec(Censored(curves), Dots("tick", "censor"))
        if source.chart.error:
            method = "delta method" if source.chart.competing_values else "Greenwood"
            source.notes.append(
                f"Bands are pointwise 95% confidence intervals ({method}, log-log)."
            )
            yield LayerSpec(curves, Band(), z=-1)

    def topic(self, facts: Facts) -> str:
        method = "Aalen–Johansen" if facts.chart.competing_values else "Kaplan–Meier"
        return f"{method} estimates of " + "".join(topics.measure_and_groups(facts))

    def heading(self, facts: Facts) -> str:
        return self.topic(facts)

    def marks(self, facts: Facts) -> Iterable[str]:
        if facts.chart.competing_values:
            yield "Curves show the share who have had the event, allowing for competing events"
        elif any(layer.points[0, 1] == 0 for layer in facts.layers("line")):
            yield (
                "Curves show the share who have had the event, as one minus the Kaplan–Meier "
                "estimate"
            )
        elif not re.search(r"(?i)surviv|free|alive|without", facts.plot.y.title.text):
            yield "Curves show the share who have not yet had the event"
        yield "Ticks mark censored times" if facts.layers("censor") else ""
        yield "Shading shows pointwise 95% confidence intervals" if facts.layers("band") else ""
        yield "Numbers at risk are given below the axis" if facts.plot.follow_up else ""

    def results(self, facts: Facts) -> Iterable[str]:
        medians = [
            f"{facts.called(each.group)}{', ' if each.group else ''}"
            f"{facts.estimate('median', each.group, _time_unit(facts)) or 'not reached'}, "
            f"with {counted(int(each.value), 'event')}"
            for each in facts.named("events")
        ]
        if facts.chart.competing_values:
            yield from by_group(
                facts, {x.group: _outcomes(facts, x) for x in facts.named("events")}
            )
        elif 0 < len(medians) <= MOST_LISTED:
            yield f"Median time to the event: {'; '.join(medians)}"
        tests = facts.evidence.tests
        if len(tests) == 1 and not tests[0].group.names:
            statistic, degrees = (tests[0].test.details[name] for name in ("logrank_chi2", "df"))
            detail = f"χ² = {number(statistic)}, {degrees:g} d.f., " if statistic else ""
            yield f"Log-rank test: {detail}{p_value(tests[0].p)}"
        else:
            yield from tests_and_p_values(facts, "The plot gives")
        ratios = [
            f"{facts.called(each.group)}, {facts.estimate('hazard_ratio', each.group)}"
            for each in facts.named("hazard_ratio")
        ]
        if 0 < len(ratios) <= MOST_LISTED:
            model = "Cox proportional hazards model, with Efron's method for ties"
            yield f"Hazard ratio (HR) from a {model}: {'; '.join(ratios)}"
        if tests and facts.chart.competing_values:
            yield "The comparison is of cause-specific hazards, with competing events as censored"


def _outcomes(facts: Facts, events: Statistic) -> str:
    others = int(facts.value("competing_events", events.group) or 0)
    return f"{counted(int(events.value), 'event')} and {counted(others, 'competing event')}"


def _estimated(source: Source, time: Column) -> tuple[Axis, KaplanMeier]:
    """The curves, and the axis whose label says whether they fall or rise."""
    event = source.required(source.column("event"), "event")
    individuals.refuse_life_table(source, time, event)
    counts = individuals.counts_of_rows(source, time, event)
    all_series = source.series(event)
    at_most(len(all_series), MAX_CURVES, "survival curves", "chart.group")
    individuals.refuse_repeated_subjects(source, np.concatenate([s.rows for s in all_series]))
    individuals.ask_about_repeats(source, [series.rows for series in all_series])
    y_axis, start, end = share_axis(source, event)
    others = competed(source, event)
    times, events = source.numbers(time, "x"), had_event(source, event, is_rising=start < end)
    members = [members_of(source, series, counts) for series in all_series]
    cohorts = [Cohort(times[x], events[x], None if others is None else others[x]) for x in members]
    if time.kind == "date" or min(cohort.times.min() for cohort in cohorts) < 0:
        raise Refusal(
            f"Survival needs the time since each subject's start, and {time.name!r} holds "
            f"{'dates' if time.kind == 'date' else 'a negative value'}.",
            field="chart.x",
        )
    _disclose_late_entry(source, times)
    named = tuple(event.categories().take(events).names)
    return y_axis, KaplanMeier(source, cohorts, named, start, end)


def _disclose_late_entry(source: Source, times: Floats) -> None:
    for column in source.table.columns:
        starts = (
            column.values if column.kind == "number" and _ENTRY.fullmatch(column.label) else None
        )
        if starts is not None and (starts > 0).any() and not (starts >= times).any():
            text = f"Every subject is taken to be at risk from time 0, not from “{column.name}”"
            source.disclose("assumed", text)


def _time_unit(facts: Facts) -> str | None:
    title = facts.plot.x.title
    own = re.fullmatch(r"(?i)(day|week|month|year|hour)s?", name_of(title))
    return unit_of(title) or (f"{own[1].lower()}s" if own else None)
