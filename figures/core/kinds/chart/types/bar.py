import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from figures.core.graphics.axes.title import name_of
from figures.core.kinds.chart import presets
from figures.core.kinds.chart.caption import alt_text, symbols
from figures.core.kinds.chart.caption.facts import Facts
from figures.core.kinds.chart.chart_type import (
    A_CHART,
    BREAKS,
    SERIES_ON_AXES,
    TESTS,
    UNCERTAINTY,
    ChartType,
    Icon,
)
from figures.core.kinds.chart.choosing.columns import FreeColumns
from figures.core.kinds.chart.choosing.shape import Reason, Shape, Weight
from figures.core.kinds.chart.data import sorting
from figures.core.kinds.chart.data.arrangement import Arrangement
from figures.core.kinds.chart.data.source import Source
from figures.core.kinds.chart.grammar import LayerSpec, Statistic, draw
from figures.core.kinds.chart.marks.areas import Bars
from figures.core.kinds.chart.marks.lines import Intervals
from figures.core.kinds.chart.plot import Axis, Plot
from figures.core.kinds.chart.positions.fill import stacking
from figures.core.kinds.chart.reading import individuals
from figures.core.kinds.chart.statistics import aggregates, comparisons, proportions
from figures.core.kinds.chart.statistics.percentages import percent_axis
from figures.core.kinds.chart.statistics.summary import Count, Summary
from figures.core.qa.check import gettext_noop
from figures.core.spec.chart import COUNT_TESTS, Chart
from figures.core.spec.limits import at_most
from figures.core.tables import Column, Table
from figures.core.tables.names.nouns import noun_in
from proofplate.errors import Refusal

MAX_BARS = 10_000
_MOST_LABELLED = 300
_STACK_WIDTH = 0.68
_RATIO = re.compile(r"(?i)\b(fold|ratio|rq|relative (\w+ )?(expression|quantity|levels?))\b")
_TOTALS = ("sum", "count")


class Bar(ChartType):
    """A bar for each value of `x`, or else for each `y` column. With no `y`, bars count rows."""

    label = gettext_noop("Bar")
    noun = "Bar chart"
    rank = 30
    icon = Icon(fills="M7 15h7v12H7zM18 5h7v22h-7zM29 11h7v16h-7z")
    words = rf"(?:bar|column) ?{A_CHART}|(?<!error )(?<!scale )bars|(?<=\0 )bar(?= of)"
    options = SERIES_ON_AXES | UNCERTAINTY | TESTS | {"stacked", "points", "aggregate", "sort"}
    options |= BREAKS | {"effect", "value_labels"}
    tests = (*ChartType.tests, *COUNT_TESTS)
    has_categories = combines_rows = shows_amounts = True

    def implied_by(self, chart: Chart, table: Table) -> Reason | None:
        if chart.compare in COUNT_TESTS:
            return Reason(Weight.USUAL, "chart.compare tests counts")
        if chart.compare and chart.error:
            return Reason(Weight.LAST_RESORT, "chart.compare tests groups against each other")
        return None

    def suits(self, shape: Shape) -> Reason | None:
        chart, names = shape.chart, shape.names
        if shape.has_tabled_means:
            return Reason(Weight.LIKELY, "each heading has a mean to show")
        if shape.is_wide and chart.error:
            return Reason(Weight.LIKELY, "each column has one mean to show")
        if shape.lone and shape.lone.holds_names:
            return Reason(Weight.LIKELY, f"{shape.lone.name!r} holds names, which can be counted")
        if names and (chart.error or chart.stacked or shape.is_one_value_each):
            shown = "mean" if chart.error else "value"
            return Reason(Weight.LIKELY, f"each name in {names.name!r} has one {shown} to show")
        return None

    def x_candidates(self, free: FreeColumns) -> list[Column]:
        return free.names + free.times + free.numbers

    def plot(self, source: Source) -> Plot:
        source.take_categories()
        arranged = comparisons.complete_pairs(_arranged(source))
        if source.chart.sort:
            how = aggregates.chosen(source) if source.ys else "count"
            arranged = sorting.by_value(arranged, how)
        is_of_samples = source.chart.error or source.chart.compare not in (None, *COUNT_TESTS)
        if is_of_samples and source.chart.aggregate not in _TOTALS:
            presets.show_small_samples(arranged)
        heights = Summary(arranged) if source.ys else Count(arranged)
        origin = _origin(source, heights)
        layers = draw(self.layers(arranged, heights, origin))
        y_axis = replace(_value_axis(arranged), origin=origin)
        if source.chart.stacked == "percent":
            y_axis = percent_axis(source, arranged.axis, y_axis, heights.results)
        if source.chart.compare in COUNT_TESTS:
            brackets = proportions.brackets(arranged, heights.results)
        else:
            brackets = comparisons.brackets(arranged)
        labels = _value_labels(arranged)
        return source.plot(arranged.axis, y_axis, layers, brackets=brackets, value_labels=labels)

    def layers(self, arranged: Arrangement, heights: Statistic, origin: float) -> list[LayerSpec]:
        chart, dodge = arranged.source.chart, arranged.dodge
        if chart.stacked:
            return [LayerSpec(heights, Bars("tiled", dodge.width), [stacking(chart)])]
        bars = Bars("light" if chart.points else "solid", dodge.width * 0.92, origin)
        return [
            LayerSpec(heights, bars, [dodge]),
            *([presets.observations(arranged, 0.6, z=1)] if chart.points else []),
            LayerSpec(heights, Intervals("ink"), [dodge], z=1),
        ]

    def marks(self, facts: Facts) -> Iterable[str]:
        origin = ["Bars start from 1, which is no change"] if facts.measured.origin else []
        parts = "percentages" if facts.chart.stacked == "percent" else "values"
        what = f"the segments' {parts}" if facts.chart.stacked else "each bar's value"
        numbers = [f"Numbers give {what}"]
        numbers = numbers if facts.chart.value_labels else []
        return [*symbols.estimates(facts, "Bars"), *origin, *symbols.stacks(facts), *numbers]

    def sizes(self, facts: Facts) -> Iterable[str]:
        noun = noun_in(name_of(facts.along.title))
        if noun and facts.has_one_value_per_category and not facts.layers("error-bar"):
            return [f"Each bar is one {noun.one}; n = {len(facts.along.categories):,} {noun.many}"]
        return super().sizes(facts)

    def describe(self, facts: Facts) -> Iterable[str]:
        what = "The mean" if facts.shows_means else "The value"
        return alt_text.bars(facts, "The share" if facts.chart.stacked == "percent" else what)


def _arranged(source: Source) -> Arrangement:
    chart = source.chart
    has_given_spread = chart.error_column or chart.se or chart.lower or chart.upper
    tests_means = chart.p_values or chart.compare not in (None, *COUNT_TESTS)
    has_spread = has_given_spread or chart.error or chart.points or tests_means
    if has_spread and (chart.stacked or not source.ys):
        kind = "Stacked bars" if chart.stacked else "Bars that count rows"
        raise Refusal(
            f"{kind} cannot show error bars, single points or tests of means.",
            field="chart",
            suggestion="To test counts, set chart.compare to fisher or chi_squared.",
        )
    if chart.aggregate not in (None, "count"):
        source.required_y()
    if not source.ys:
        individuals.ask_about_tallies(source)
    source.series(average="at each x")
    if chart.stacked or has_given_spread or not source.ys:
        source.required(source.x, "x")
    arranged = Arrangement.by_category(source)
    at_most(arranged.slot_count, MAX_BARS, "bars", "chart")
    if chart.stacked:
        return Arrangement.in_line(source, arranged.axis, arranged.x, width=_STACK_WIDTH)
    return arranged


def _value_labels(arranged: Arrangement) -> str | None:
    source, stacked = arranged.source, arranged.source.chart.stacked
    if not source.chart.value_labels:
        return None
    count = sum(len(np.unique(arranged.x[series.rows])) for series in arranged.all_series)
    at_most(count, _MOST_LABELLED, "bars with numbers", "chart.valueLabels")
    if stacked:
        source.notes.append("A part of a stack that is too small for its number goes without.")
    return "percentages" if stacked == "percent" else "parts" if stacked else "ends"


def _origin(source: Source, heights: Statistic) -> float:
    """1 for ratios on a log axis, where a halving is then as long as a doubling."""
    chart = source.chart
    is_logged = getattr(chart, f"{source.y_key}_scale") not in (None, "linear")
    is_positive = all((found.y > 0).all() for found in heights.results)
    is_positive = all(source.scope.pooled(("positive", source.scope.overlay), is_positive))
    can = is_logged and is_positive and not chart.stacked and chart.aggregate not in _TOTALS
    if chart.effect and not (is_logged and (can or chart.effect == "difference")):
        raise Refusal(
            "Bars start from 1 only on a log axis, unstacked, and if all are ratios above zero.",
            field="chart.effect",
            suggestion="Set the scale to log or log2, or leave out chart.effect.",
        )
    names = [getattr(chart, f"{source.y_key}_label") or y.label for y in source.ys]
    are_ratios = bool(names) and all(map(_RATIO.search, names))
    return float(can and (chart.effect == "ratio" if chart.effect else are_ratios))


def _value_axis(arranged: Arrangement) -> Axis:
    source = arranged.source
    axis = aggregates.value_axis(source, from_zero=True)
    if axis.kind == "date":
        raise Refusal("A date has no zero for a bar to start from.", field=f"chart.{axis.key}")
    if axis.kind == "log" and source.chart.stacked and len(arranged.all_series) > 1:
        raise Refusal(
            "On a log axis, the length of a stacked bar's part would not show its value.",
            field="chart.stacked",
            suggestion="Use a linear axis, or put the bars side by side.",
        )
    return axis
