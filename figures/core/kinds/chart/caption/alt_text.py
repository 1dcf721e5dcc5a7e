"""A chart for a reader who cannot see it: its kind, what it spans, and where it is highest."""

from collections.abc import Iterator

import numpy as np

from figures.core.arrays import Floats
from figures.core.graphics.axes.title import name_of, unit_of
from figures.core.graphics.text.prose import (
    digits_apart,
    listed,
    number,
    opening,
    readable,
    with_unit,
)
from figures.core.kinds.chart.caption import results
from figures.core.kinds.chart.caption.facts import Facts, place_on
from figures.core.kinds.chart.layers import Cells, Layer
from figures.core.kinds.chart.plot import Axis
from figures.core.tables.wording import counted

_KINDS = {
    "line": "Line chart of",
    "scatter": "Scatter plot of",
    "bar": "Bar chart of",
    "histogram": "Histogram of the",
    "box": "Box plot of",
    "violin": "Violin plot of",
    "heatmap": "Heatmap of",
    "paired": "Paired plot of",
}
_MOST_TRACED = 4


def describe_chart(facts: Facts, shown: str) -> list[str]:
    kind = facts.chart.type or ""
    said = [opening(f"{_KINDS.get(kind, '')} {shown}".strip())]
    if len(facts.groups) > 1 and kind != "volcano" and listed(facts.groups) not in shown:
        said.append(f"The groups are {listed(facts.groups)}")
    match kind:
        case "line":
            said += _lines(facts)
        case "scatter" | "paired":
            said += _points(facts)
        case "bar" | "histogram":
            said += _bars(facts)
        case "box" | "violin":
            medians = {each.group or "": each.value for each in facts.named("median")}
            said += _extremes("The median", medians, facts.measured)
        case "heatmap":
            said += _cells(facts)
        case _:
            said += [*results.sample_sizes(facts), *results.computed(facts)]
    return said


def _known(facts: Facts, layers: list[Layer]) -> Floats:
    """As (along, measured), whichever way the chart is turned."""
    points: Floats = np.concatenate([layer.points for layer in layers] or [np.empty((0, 2))])
    points = points[np.isfinite(points).all(axis=1)]
    return points[:, ::-1] if facts.is_on_its_side else points


def _place(axis: Axis, value: float, *others: float) -> str:
    """With enough digits to tell it from the others that are named with it."""
    if axis.kind in {"category", "date"}:
        return place_on(axis, value)
    return number(value, digits_apart(value, *others))


def _value(axis: Axis, value: float, *others: float) -> str:
    return with_unit(
        _place(axis, value, *others), None if axis.kind == "date" else unit_of(axis.title)
    )


def _at(axis: Axis, value: float, *others: float) -> str:
    if axis.kind == "date":
        return f"on {place_on(axis, value)}"
    is_bare = axis.kind != "category" and not axis.title.unit
    return " ".join(
        filter(None, ["at", name_of(axis.title) * is_bare, _value(axis, value, *others)])
    )


def _span(axis: Axis, values: Floats) -> str:
    name = name_of(axis.title) or "the value"
    if axis.kind == "category":
        return f"the categories are {listed(map(readable, axis.categories))}"
    return f"{name} ranges from {_between(axis, values.min(), values.max())}"


def _between(axis: Axis, low: float, high: float) -> str:
    return f"{_place(axis, low, high)} to {_value(axis, high, low)}"


def _lines(facts: Facts) -> Iterator[str]:
    along, measured, layers = facts.along, facts.measured, facts.layers("line", "points")
    everything = _known(facts, layers)
    if len(facts.plot.series) > _MOST_TRACED or facts.evidence.sampling.is_path:
        yield opening(f"{_span(along, everything[:, 0])}; {_span(measured, everything[:, 1])}")
        return
    for index, name in enumerate(facts.plot.series):
        points = _known(facts, [layer for layer in layers if layer.series == index])
        if not len(points):
            continue
        first, last = points[points[:, 0].argmin()], points[points[:, 0].argmax()]
        peak = points[points[:, 1].argmax()]
        xs, ys = zip(first, last, strict=True)
        start, end, top = (
            f"{_value(measured, y, *ys)} {_at(along, x, *xs)}" for x, y in (first, last, peak)
        )
        digits = digits_apart(*ys)
        has_peak = number(peak[1], digits) != number(max(ys), digits)
        course = f"goes from {start} to {end}" if first[0] != last[0] else f"is {start}"
        yield f"{readable(name) or 'It'} {course}" + f", with a peak of {top}" * has_peak


def _points(facts: Facts) -> Iterator[str]:
    points = _known(facts, facts.layers("points", "bubble"))
    spans = _span(facts.along, points[:, 0]), _span(facts.measured, points[:, 1])
    yield f"It has {counted(len(points), 'point')}: {spans[0]}, and {spans[1]}"
    slopes = [each.value for each in facts.named("slope") if facts.chart.fit == "linear"]
    if slopes and (min(slopes) > 0 or max(slopes) < 0):
        way = "rise" if slopes[0] > 0 else "fall"
        yield f"The fitted lines all {way}" if slopes[1:] else f"The fitted line {way}s"


def _bars(facts: Facts) -> Iterator[str]:
    along, heights = facts.along, {}
    for layer in facts.layers("bar"):
        group = readable(facts.plot.series[layer.series or 0])
        # Each bar is four corners and a lift of the pen.
        corners = layer.points[:, ::-1] if facts.is_on_its_side else layer.points
        lefts, rights, tops = corners[0::5], corners[1::5], corners[2::5]
        with np.errstate(invalid="ignore"):  # A bar of zero on a log axis has two infinite ends.
            lengths = tops[:, 1] - lefts[:, 1]
        for left, right, height in zip(lefts[:, 0], rights[:, 0], lengths, strict=True):
            where = place_on(along, (left + right) / 2)
            if along.kind != "category":
                where = _between(along, left, right)
            heights[", ".join(filter(None, [group, where]))] = float(height)
    # A bar on a log axis starts at minus infinity, so its length is no value.
    if not np.isfinite(list(heights.values())).all():
        yield opening(_span(facts.measured, _known(facts, facts.layers("bar"))[:, 1]))
    elif facts.chart.type == "histogram":
        edges = _known(facts, facts.layers("bar"))[:, 0]
        yield f"The filled bins run from {_between(along, edges.min(), edges.max())}"
        yield next(_extremes("The count", heights, facts.measured, lowest=False), "")
    else:
        yield from _extremes(
            "The mean" if facts.shows_means else "The value", heights, facts.measured
        )


def _extremes(
    what: str, values: dict[str, float], axis: Axis, *, lowest: bool = True
) -> Iterator[str]:
    if not values:
        return
    low, high = min(values.values()), max(values.values())

    def holders(value: float) -> str:
        return listed((name for name in values if np.isclose(values[name], value, 1e-10, 0)), 3)

    if np.isclose(low, high, 1e-10, 0):
        yield f"{what} is {_value(axis, high)}" + " throughout" * (len(values) > 1)
        return
    least = f", and lowest for {holders(low)} ({_value(axis, low, high)})" * lowest
    yield f"{what} is highest for {holders(high)} ({_value(axis, high, low)}){least}"


def _cells(facts: Facts) -> Iterator[str]:
    plot = facts.plot
    for layer in plot.layers:
        if isinstance(layer, Cells) and plot.color:
            grid = layer.values
            yield f"It has {counted(len(grid), 'row')} and {counted(len(grid[0]), 'column')}"
            ends, digits = [], digits_apart(np.nanmin(grid), np.nanmax(grid))
            for place in (np.nanargmin(grid), np.nanargmax(grid)):
                row, column = divmod(int(place), grid.shape[1])
                where = f"{place_on(plot.y, row)}, {place_on(plot.x, column)}"
                value = with_unit(number(grid[row, column], digits), unit_of(plot.color.title))
                ends.append(f"{value} ({where})")
            yield f"Values range from {ends[0]} to {ends[1]}"
