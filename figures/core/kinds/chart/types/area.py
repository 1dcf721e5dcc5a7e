from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from figures.core.kinds.chart.caption import alt_text, symbols
from figures.core.kinds.chart.caption.facts import Facts, place_on
from figures.core.kinds.chart.chart_type import A_CHART, SERIES_ON_AXES, ChartType, Icon
from figures.core.kinds.chart.choosing.columns import FreeColumns
from figures.core.kinds.chart.data.arrangement import Arrangement
from figures.core.kinds.chart.data.axes import axis_of_x
from figures.core.kinds.chart.data.source import Source
from figures.core.kinds.chart.grammar import Computed, LayerSpec, draw
from figures.core.kinds.chart.marks.areas import Fills
from figures.core.kinds.chart.marks.lines import staircase
from figures.core.kinds.chart.plot import Plot
from figures.core.kinds.chart.positions.fill import stacking
from figures.core.kinds.chart.statistics import aggregates
from figures.core.kinds.chart.statistics.percentages import percent_axis
from figures.core.kinds.chart.statistics.summary import Summary
from figures.core.qa.check import gettext_noop
from figures.core.spec.limits import at_most
from figures.core.tables import Column
from proofplate.errors import Refusal

MAX_VALUES = 20_000


class Area(ChartType):
    """Values along `x`, filled down to zero; with `stacked`, to the series under them."""

    label = gettext_noop("Area")
    noun = "Area chart"
    rank = 15
    icon = Icon(fills="M5 27v-7l9-7 8 4 14-9v19z", strokes="m5 14 9-8 8 4 14-8")
    words = rf"area {A_CHART}|stacked areas?"
    options = (SERIES_ON_AXES - {"y_scale", "layers"}) | {"stacked", "aggregate"}
    roles = (("x",), ("y",))
    combines_rows = joins_points = True

    def x_candidates(self, free: FreeColumns) -> list[Column]:
        return free.times + free.numbers + free.names

    def plot(self, source: Source) -> Plot:
        chart = source.chart
        source.series(average="at each x")
        arranged = Arrangement.in_line(source, *axis_of_x(source))
        values = Summary(arranged)
        at_most(sum(len(each.x) for each in values.results), MAX_VALUES, "values to fill", "chart")
        _refuse_what_cannot_be_filled(arranged, values.results)
        y_axis = aggregates.value_axis(source, from_zero=True)
        if y_axis.kind == "date":
            raise Refusal("A date has no zero for an area to start from.", field="chart.y")
        if chart.stacked:
            specs = [LayerSpec(values, Fills("tiled", keyed=True), [stacking(chart)])]
        else:
            line = staircase(len(arranged.all_series))
            specs = [LayerSpec(values, Fills("overlaid")), LayerSpec(values, line, z=1)]
        if chart.stacked == "percent":
            y_axis = percent_axis(source, arranged.axis, y_axis, values.results)
        for series in arranged.all_series:
            source.record_n(series.name, series.rows, " plotted")
        return source.plot(replace(arranged.axis, is_tight=True), y_axis, draw(specs))

    def marks(self, facts: Facts) -> Iterable[str]:
        return [*symbols.estimates(facts, "Areas"), *symbols.stacks(facts)]

    def describe(self, facts: Facts) -> Iterable[str]:
        return alt_text.bars(
            facts, "The share" if facts.chart.stacked == "percent" else "The value"
        )


def _refuse_what_cannot_be_filled(arranged: Arrangement, results: list[Computed]) -> None:
    """A fill across a missing value would show an amount that nobody measured."""
    stacked, every = arranged.source.chart.stacked, np.concatenate([x.x for x in results])
    for series, found in zip(arranged.all_series, results, strict=True):
        wanted = np.append(arranged.x[series.gaps], every if stacked else [])
        if len(lacking := np.setdiff1d(wanted[~np.isnan(wanted)], found.x)):
            raise Refusal(
                f"The area{series.mention('of')} has no value at "
                f"{place_on(arranged.axis, lacking[0])}, and would be filled across it.",
                field="chart.y",
                suggestion="Write 0 where that is meant, or draw a line chart, which shows gaps.",
            )
        if len(found.x) < 2:
            message = f"The area{series.mention('of')} needs values at two places along x."
            raise Refusal(message, field="chart.x", suggestion="Draw a bar chart.")
        if stacked and found.y.min() < 0:
            message = f"Stacked areas cannot show a negative value, such as {found.y.min():g}."
            raise Refusal(message, field="chart.stacked", suggestion="Draw stacked bars.")
