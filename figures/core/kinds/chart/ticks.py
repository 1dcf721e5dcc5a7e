"""Ticks and breaks that the request puts on an axis."""

from dataclasses import replace

import numpy as np

from figures.core.graphics.text.prose import number
from figures.core.kinds.chart.cuts import sides
from figures.core.kinds.chart.data.axes import position
from figures.core.kinds.chart.plot import Axis, Frame
from figures.core.spec.chart import Chart
from proofplate.errors import Refusal


def with_ticks_and_breaks(frame: Frame, chart: Chart) -> Frame:
    x, y = (_with_ticks(_with_gap(axis, chart), chart) for axis in (frame.x, frame.y))
    return replace(frame, x=x, y=y)


def refuse_hiding_breaks(frames: list[Frame], free_axes: frozenset[str]) -> None:
    """A break needs values on both sides, and none within."""
    for dimension in (0, 1):
        shown: dict[object, list[Frame]] = {}
        for frame in frames:
            if (axis := (frame.x, frame.y)[dimension]).gap:
                facet = frame.facet if axis.key in free_axes else None
                shown.setdefault((axis.is_right, facet), []).append(frame)
        for own in shown.values():
            axis = (own[0].x, own[0].y)[dimension]
            assert axis.gap
            parts = [x.points for each in own for x in each.layers]
            parts += [x.points for each in own for x in each.annotations]
            values, (low, high) = np.concatenate(parts)[:, dimension], axis.gap
            values = np.unique(values[np.isfinite(values)])
            if ((values > low) & (values < high)).any():
                problem = f"hide what is drawn at {number(values[values > low][0])}"
            elif not values[0] < low < high < values[-1]:
                problem = "have nothing beyond it on one side"
            else:
                continue
            widest = int(np.diff(values, append=values[-1]).argmax())
            ends = " to ".join(map(number, values[widest : widest + 2]))
            raise Refusal(
                f"The break in {axis.option('Break')} would {problem}.",
                field=axis.option("Break"),
                suggestion=f"The widest stretch with nothing in it is from {ends}.",
            )


def _with_gap(axis: Axis, chart: Chart) -> Axis:
    if not (given := getattr(chart, f"{axis.key}_break")):
        return axis
    field, (low, high) = axis.option("Break"), sorted(given)
    if axis.kind != "linear":
        raise Refusal("Only a linear axis of numbers can be broken.", field=field)
    if not axis.bounds[0] < low < high < axis.bounds[1]:
        raise Refusal(f"{field} needs two different values within the range.", field=field)
    return replace(axis, gap=(low, high))


def _with_ticks(axis: Axis, chart: Chart) -> Axis:
    if not (given := getattr(chart, f"{axis.key}_ticks")):
        return axis
    field = axis.option("Ticks")
    ticks = np.unique([position(each, field, is_date=axis.kind == "date") for each in given])
    if len(ticks) < len(given):
        raise Refusal(f"{field} has a value twice.", field=field)
    if axis.kind == "log" and ticks[0] <= 0:
        raise Refusal("The ticks of a log axis must be above zero.", field=field)
    if sides(axis, ticks).any():
        raise Refusal(f"Some of {field} lie outside {axis.option('Range')}.", field=field)
    if axis.gap:
        under, over = (ticks <= axis.gap[0]).sum(), (ticks >= axis.gap[1]).sum()
        if min(under, over) < 2 or under + over < len(ticks):
            message = "A broken axis needs two ticks on each side of its break, and none within."
            raise Refusal(message, field=field)
    return replace(axis, ticks=tuple(ticks.tolist()))
