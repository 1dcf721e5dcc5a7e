from collections.abc import Iterable, Iterator

import numpy as np

from figures.core.graphics.axes.title import unit_of
from figures.core.graphics.text.prose import digits_apart, number, opening, readable, with_unit
from figures.core.kinds.chart import presets
from figures.core.kinds.chart.caption import alt_text, symbols
from figures.core.kinds.chart.caption.facts import Facts
from figures.core.kinds.chart.chart_type import (
    A_CHART,
    ANOVA,
    BREAKS,
    DRAWN_AS,
    SERIES_ON_AXES,
    UNCERTAINTY,
    ChartType,
    Icon,
)
from figures.core.kinds.chart.choosing.columns import FreeColumns
from figures.core.kinds.chart.choosing.shape import Reason, Shape, Weight
from figures.core.kinds.chart.data.arrangement import Arrangement
from figures.core.kinds.chart.data.axes import axis_of_x
from figures.core.kinds.chart.data.sorting import by_value
from figures.core.kinds.chart.data.source import Source
from figures.core.kinds.chart.grammar import LayerSpec, Position, Statistic, draw
from figures.core.kinds.chart.marks.areas import Band
from figures.core.kinds.chart.marks.lines import Intervals, Trace
from figures.core.kinds.chart.plot import Plot
from figures.core.kinds.chart.positions.dodge import Dodge
from figures.core.kinds.chart.positions.offset import Offset, clearing_step
from figures.core.kinds.chart.reading import paths
from figures.core.kinds.chart.statistics import aggregates, comparisons
from figures.core.kinds.chart.statistics.identity import Path, WithGaps
from figures.core.kinds.chart.statistics.summary import Summary
from figures.core.qa.check import gettext_noop
from figures.core.spec.chart import Chart
from figures.core.tables import Column
from figures.core.tables.traits import distinct, is_time
from proofplate.errors import Refusal

FEW_POINTS = 20
"""Up to here a line has markers and error bars; a longer one has dashes and a band."""
_MOST_TRACED = 4


class Line(ChartType):
    """Values in the order of `x`, or of the path that they trace. A missing one breaks the line."""

    label = gettext_noop("Line")
    noun = "Line chart"
    rank = 10
    icon = Icon(strokes="m7 22 8-10 8 5L35 4")
    words = (
        rf"line {A_CHART}|time[ -]?series|{DRAWN_AS}(?:a line|lines)"
        r"|(?:^|(?<=\ba ))line(?= of (?!best|identity|equality)"
        r"[^,;]{1,60} (?:against|versus|vs|over)\b)"
    )
    options = SERIES_ON_AXES | UNCERTAINTY | ANOVA | {"points", "aggregate", "sort"}
    options |= BREAKS | {"line_style", "offset"}
    tests = ("anova",)
    roles = (("x",), ("y",))
    combines_rows = joins_points = True

    def suits(self, shape: Shape) -> Reason | None:
        x, groups = shape.steps, shape.groups
        if x and is_time(x):
            return Reason(Weight.LIKELY, f"{x.name!r} runs through time")
        if not (x and shape.is_one_value_each):
            return None
        if not groups and (np.diff(x.numbers("chart.x")) > 0).all():
            return Reason(
                Weight.LIKELY, f"{x.name!r} rises row by row, with one value at each step"
            )
        if groups and distinct(x) * distinct(groups[0]) == shape.table.row_count:
            return Reason(Weight.LIKELY, f"every series has one value at each step of {x.name!r}")
        return None

    def x_candidates(self, free: FreeColumns) -> list[Column]:
        return free.times + free.numbers + free.names

    def plot(self, source: Source) -> Plot:
        source.series(average="at each x")
        how = aggregates.chosen(source) if source.chart.sort else "mean"
        arranged = by_value(Arrangement.in_line(source, *axis_of_x(source)), how)
        layers = draw(self.layers(arranged))
        for series in arranged.all_series:
            source.record_n(series.name, series.rows, " plotted")
        comparisons.along_lines(arranged)
        return source.plot(arranged.axis, aggregates.value_axis(source), layers)

    def layers(self, arranged: Arrangement) -> Iterator[LayerSpec]:
        source, chart = arranged.source, arranged.source.chart
        combines = any([chart.error, chart.aggregate, chart.subject, chart.compare])
        orders = None if combines or arranged.axis.categories else paths.traced(source, arranged.x)
        values = Path(arranged, orders) if orders else Summary(arranged)
        longest = max(len(each.x) for each in values.results)
        is_short = (
            max(source.scope.pooled(("longest", source.scope.overlay), longest)) <= FEW_POINTS
        )
        shows_observations = bool(chart.points and source.sampling.aggregate)
        marked = is_short if chart.points is None or shows_observations else chart.points
        line = values if orders else WithGaps(arranged, values)
        has_bars = is_short and not chart.lower
        # Among categories, a small shift misleads nobody, and keeps error bars apart.
        is_dodged = has_bars and chart.error and arranged.axis.categories and not shows_observations
        count = len(arranged.all_series)
        moved: list[Position] = [Offset(_step(source, values))] if chart.offset else []
        moved += [Dodge.side_by_side(count, min(0.06 * count, 0.4))] if is_dodged else []
        yield LayerSpec(line, Intervals() if has_bars else Band(), moved)
        if shows_observations:
            yield presets.observations(arranged, 0, role="observations")
        yield LayerSpec(line, Trace(marked, _is_dashed(chart, marked=marked)), moved, z=1)

    def marks(self, facts: Facts) -> Iterable[str]:
        has_error_bars = facts.chart.error and facts.layers("error-bar")
        yield from symbols.estimates(facts, "Points" if has_error_bars else "Lines")
        if step := next(iter(facts.named("offset")), None):
            by = with_unit(f"{step.value:.12g}", unit_of(facts.measured.title))
            yield f"For clarity, each curve is raised by {by} above the one before"
        if facts.evidence.sampling.is_path:
            yield "Points are joined in the order of their path"

    def describe(self, facts: Facts) -> Iterable[str]:
        along, measured, layers = facts.along, facts.measured, facts.layers("line", "points")
        if facts.chart.offset:
            yield opening(f"{alt_text.span(along, alt_text.known_points(facts, layers)[:, 0])}")
            yield "The curves stand one above another"
            return
        everything = alt_text.known_points(facts, layers)
        if len(facts.plot.series) > _MOST_TRACED or facts.evidence.sampling.is_path:
            x, y = alt_text.span(along, everything[:, 0]), alt_text.span(measured, everything[:, 1])
            yield opening(f"{x}; {y}")
            return
        for index, name in enumerate(facts.plot.series):
            points = alt_text.known_points(
                facts, [layer for layer in layers if layer.series == index]
            )
            if not len(points):
                continue
            first, last = points[points[:, 0].argmin()], points[points[:, 0].argmax()]
            peak = points[points[:, 1].argmax()]
            xs, ys = zip(first, last, strict=True)
            start, end, top = (
                f"{alt_text.value_on(measured, y, *ys)} {alt_text.at_place(along, x, *xs)}"
                for x, y in (first, last, peak)
            )
            digits = digits_apart(*ys)
            has_peak = number(peak[1], digits) != number(max(ys), digits)
            course = f"goes from {start} to {end}" if first[0] != last[0] else f"is {start}"
            yield f"{readable(name) or 'It'} {course}" + f", with a peak of {top}" * has_peak


def _is_dashed(chart: Chart, *, marked: bool) -> bool:
    """Dashes blur a curve, so they are left out where something else tells the series apart."""
    if chart.line_style:
        return chart.line_style == "dashed"
    return not (marked or chart.offset or chart.legend == "direct")


def _step(source: Source, values: Statistic) -> float:
    chart = source.chart
    clashes = {
        "a single series": len(values.results) < 2,
        "a log axis": chart.y_scale != "linear",
        "dates in y": any(y.kind == "date" for y in source.ys),
        "facets or layers": source.scope.facet or source.scope.has_layers,
        "limits from the table": chart.lower,
        "an aggregate other than the mean": source.sampling.aggregate not in (None, "mean"),
        "single observations": chart.points and source.sampling.aggregate,
    }
    if clash := next((name for name, is_there in clashes.items() if is_there), None):
        raise Refusal(f"chart.offset cannot go with {clash}.", field="chart.offset")
    step = clearing_step(values.results) if chart.offset is True else float(chart.offset or 0)
    source.record("offset", "", step, "added to each series once more than to the one before")
    return step
