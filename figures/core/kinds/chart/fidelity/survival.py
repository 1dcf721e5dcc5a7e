"""Kaplan-Meier curves, their censor marks and bands, and the numbers at risk."""

import re
from functools import partial

import numpy as np

from figures.core.arrays import Mask
from figures.core.graphics.axes.numerals import read_numeral
from figures.core.graphics.geometry import Box
from figures.core.graphics.text import markup
from figures.core.kinds.chart.claims import Survival
from figures.core.kinds.chart.fidelity.distributions import check_ends, step_at, whole_of
from figures.core.kinds.chart.fidelity.formulas import Cohort
from figures.core.kinds.chart.fidelity.frame import ReadFrame, Series
from figures.core.kinds.chart.fidelity.hazards import aalen_johansen, hazard_ratios
from figures.core.kinds.chart.fidelity.readouts import Expected, with_interval
from figures.core.kinds.chart.fidelity.samples import is_called
from figures.core.kinds.chart.fidelity.tracing import Untrue
from figures.core.scene.model import Shape, Text

_MOST_RATIOS = 4
"""More are not printed."""
_YES, _NO = {"1", "true", "yes", "y"}, {"0", "false", "no", "n"}
_EVENT, _CENSORED = {"dead", "died", "death", "event"}, {"alive", "censored", "living"}
_MAY_BE_REVERSED = re.compile(r"(?i)cens|cnsr|alive|living|surviv|free")


def check_survival(frame: ReadFrame) -> None:
    tracer, cohorts = frame.tracer, cohorts_of(frame)
    whole = whole_of(tracer.up.title)
    for series, cohort in cohorts.items():
        ended = cohort._replace(had_event=cohort.had_event | _competed(frame, series))
        competes = frame.chart.competing_values
        times, *shares = aalen_johansen(cohort, ended) if competes else cohort.kaplan_meier()
        start, end = (0, whole) if _rises(frame, series, whole) else (whole, 0)
        levels, lower, upper = (
            end + (start - end) * np.append(first, each)
            for first, each in zip((1, np.nan, np.nan), shares, strict=True)
        )
        last, curve = cohort.times.max(), partial(step_at, times, levels)
        tracer.curves(series.marks("line"), (0, last), curve, steps=True)
        check_ends(frame, series, levels[0], levels[-1])
        drawn = tracer.along.as_seen(tracer.vertices(series.marks("line"))[:, 0])
        if np.ptp(drawn) > np.ptp(tracer.as_seen(tracer.place((0, last), 0))[:, 0]) + 0.1:
            raise Untrue(f"The {series.peek('line').name} run past the last time.", [tracer.frame])
        censored = np.unique(cohort.times[~ended.had_event])
        tracer.markers(series.marks("censor"), censored, curve(censored))
        if frame.chart.error and len(known := np.flatnonzero(~np.isnan(shares[1]))):
            span = times[0], np.append(times, last)[known[-1] + 1]
            edges = (partial(step_at, times, each) for each in (lower, upper))
            tracer.curves(series.marks("band"), span, *edges, steps=True)
            tracer.checked["band"] += 1
        tracer.checked.update({"survival step": len(times), "censor mark": len(censored)})
    _risk_table(frame, cohorts)
    if frame.chart.compare:
        _expect_hazard_ratios(frame, cohorts)


def _competed(frame: ReadFrame, series: Series) -> Mask:
    column, sample = frame.columns.column(frame.chart.event), frame.values[series]
    assert column
    groups, values = column.categories(), frame.chart.competing_values
    chosen = [any(is_called(markup.escape(name), x) for x in values) for name in groups.names]
    return np.asarray(np.array(chosen)[groups.codes[sample.rows[sample.y > 0]]])


def _expect_hazard_ratios(frame: ReadFrame, cohorts: dict[Series, Cohort]) -> None:
    families = [
        tuple(each for each in cohorts if any(is_called(each.group, name) for name in names))
        for names in frame.chart.pairs or []
    ]
    expected, control = [], frame.chart.control
    for family in dict.fromkeys(families) or [tuple(cohorts)]:
        first = next(
            (x for x in family if control is not None and is_called(x.group, control)), family[0]
        )
        others = [each for each in family if each is not first]
        if (ratios := hazard_ratios([cohorts[each] for each in (first, *others)])) is not None:
            for each, ratio in zip(others, ratios.tolist(), strict=True):
                lead = f"{markup.plain(each.group)} vs {markup.plain(first.group)}: "
                expected.append(Expected("", *with_interval("HR = {#}", ratio), lead))
    frame.readouts += expected if len(expected) <= _MOST_RATIOS else []


def cohorts_of(frame: ReadFrame) -> dict[Series, Cohort]:
    column = frame.columns.column(frame.chart.event)
    assert column
    groups, cohorts = column.categories(), {}
    for series, sample, claim in frame.claiming(Survival):
        is_event = [_is_event(frame, column.name, name, claim) for name in groups.names]
        sample = sample.take(sample.y > 0)
        cohorts[series] = Cohort(sample.x, np.array(is_event)[groups.codes[sample.rows]], sample.y)
    return cohorts


def _is_event(frame: ReadFrame, column: str, value: str, claim: Survival) -> bool:
    """As the request or the plain meaning of the word has it. Only otherwise, as claimed."""
    wanted, word = frame.chart.event_value, value.casefold()
    word = re.sub(r"^\d ?[:=] ?(?=[a-z])", "", word)
    if isinstance(wanted, bool):
        return word in (_YES if wanted else _NO)
    if wanted is not None:
        return is_called(markup.escape(value), wanted)
    is_plain = word in _EVENT | _CENSORED or (
        word in _YES | _NO and not _MAY_BE_REVERSED.search(column)
    )
    return word in _EVENT | _YES if is_plain else value in claim.events


def _rises(frame: ReadFrame, series: Series, whole: int) -> bool:
    """As the axis's title says, where it is plain; or else as the curve starts."""
    tracer = frame.tracer
    is_incidence = re.search(r"(?i)cumulative (incidence|mortality|risk)", tracer.up.title)
    if is_incidence or frame.chart.competing_values:
        return True
    if re.match(r"(?i)(?!.*\b(1|one))(.*survival)", tracer.up.title):
        return False
    return bool((tracer.up.value(tracer.vertices(series.peek("line"))[:1, 1]) < whole / 2).all())


def _risk_table(frame: ReadFrame, cohorts: dict[Series, Cohort]) -> None:
    scene = frame.scene
    counts, names = scene.find(Text, "risk-count"), scene.find(Text, "risk-name")
    ticks = sorted(scene.find(Text, "x-tick-label"), key=lambda text: text.box.left)
    if len(counts) != len(ticks) * len(cohorts):
        message = "The numbers at risk are not one for each curve at each tick."
        raise Untrue(message, [count.box for count in counts])
    counts.sort(key=lambda text: (round(text.box.top, 1), text.box.left))
    moments = np.array([read_numeral(tick.with_powers) for tick in ticks], dtype=float)
    for index, (series, cohort) in enumerate(cohorts.items()):
        row, name = counts[index * len(ticks) : (index + 1) * len(ticks)], markup.plain(series.name)
        # A row belongs to the last name that starts level with it or above it.
        over = [text for text in names if text.box.top < row[0].box.center[1]]
        owner = max(over, key=lambda text: text.box.top).words if over else ""
        if markup.squeezed(owner) != markup.squeezed(name):
            message = f"The numbers at risk of “{name}” are named “{owner}”."
            raise Untrue(message, [Box.union(count.box for count in row)])
        keys = [key for key in scene.find(Shape, "risk-key") if key.box.top < row[0].box.bottom]
        curve = series.peek("line").shapes[0]
        if keys and max(keys, key=lambda key: key.box.top).stroke != curve.stroke:
            raise Untrue(f"The row of “{owner}” is not keyed in its curve's colour.", [row[0].box])
        for count, tick, true in zip(row, ticks, cohort.at_risk(moments), strict=True):
            if abs(count.box.center[0] - tick.box.center[0]) > 1:
                raise Untrue("A number at risk does not stand under its time.", [count.box])
            if read_numeral(count.words) != true:
                message = f"{count.words} are at risk at {tick.words}, where the table gives"
                raise Untrue(f"{message} {true:,.0f}.", [count.box])
    frame.tracer.checked["risk count"] += len(counts)
