from dataclasses import replace
from typing import Any

from benchmarks.mutations.changes import (
    Faulty,
    after,
    before,
    changed,
    edited,
    first_part,
    reverse,
)
from benchmarks.mutations.figures import BY_DOSE, chart
from benchmarks.mutations.planting import Fault
from figures.core.kinds.chart.plot import Frame

RIGHT = {"type": "line", "y": "length_mm", "axis": "right"}
TWO_AXES = chart("bar", x="diet", y="mass_g", layers=[RIGHT])
IN_FACETS = TWO_AXES.with_options(facet="strain")
MEANS = chart("scatter", layers=[{"type": "line", "error": "sem"}], **BY_DOSE)
TWINS = chart("line", x="diet", y="mass_g", aggregate="min", layers=[{"aggregate": "max"}])
SHARED_AXES = "chart.frames.axes:with_shared_axes"
SHARED_SERIES = "chart.frames.series:with_shared_series"
DRAW_DATA = "chart.drawing.draw:Canvas.draw_data"


def _on_the_first_axis(true: Faulty, canvas: Any, placed: Any) -> None:
    true(canvas, replace(placed, y=canvas.layout.frames[0].y))


def _sides_swapped(frames: list[Frame]) -> list[Frame]:
    return [replace(x, y=replace(x.y, is_right=not x.y.is_right)) for x in frames]


def _titles_swapped(frames: list[Frame]) -> list[Frame]:
    pairs = zip(frames, frames[::-1], strict=True)
    return [replace(own, y=replace(own.y, title=other.y.title)) for own, other in pairs]


FAULTS = [
    Fault(
        "a layer given the left axis",
        TWO_AXES,
        SHARED_AXES,
        after(lambda x: list(map(changed(y=changed(is_right=lambda _: False)), x))),
    ),
    Fault("a layer drawn against the left axis", TWO_AXES, DRAW_DATA, _on_the_first_axis),
    Fault("left for right", TWO_AXES, SHARED_AXES, after(_sides_swapped)),
    Fault("the axes' titles swapped", TWO_AXES, SHARED_AXES, after(_titles_swapped)),
    Fault("the layers' names swapped", TWO_AXES, SHARED_SERIES, after(changed(series=reverse))),
    Fault(
        "the key names the wrong axis",
        TWO_AXES,
        "chart.frames.series:_names",
        edited("* draft.frame.y.is_right", "* (not draft.frame.y.is_right)"),
    ),
    Fault(
        "a layer not drawn",
        TWO_AXES,
        DRAW_DATA,
        lambda true, canvas, placed: placed.index or true(canvas, placed),
    ),
    Fault(
        "a layer left out",
        TWO_AXES,
        "chart.frames.drafts:draft_frames",
        first_part(lambda x: x[:1]),
    ),
    Fault(
        "a layer left out of one facet",
        IN_FACETS,
        "chart.frames.drafts:draft_frames",
        first_part(lambda x: x[:-1]),
    ),
    Fault(
        "SD for SEM in a layer",
        MEANS,
        "chart.statistics.error_bars:of_means",
        before(0, lambda _: "sd"),
    ),
    Fault(
        "a layer's series swapped",
        MEANS,
        "chart.frames.series:_renumbered",
        lambda true, frame, numbers, *rest: true(
            frame, numbers[:: 1 if frame.overlay is None else -1], *rest
        ),
    ),
    Fault(
        "least and greatest swapped in the key",
        TWINS,
        "chart.frames.series:_tags",
        after(lambda x: dict(zip(x, [*x.values()][::-1], strict=True))),
    ),
]
