"""Faults in what helps a chart to be read: numbers, annotations, colours, names and axes."""

from dataclasses import replace
from typing import Any

import numpy as np

from benchmarks.mutations.changes import after, before, changed, edited, in_layers, reverse, times
from benchmarks.mutations.figures import BY_DIET, BY_DOSE, chart
from benchmarks.mutations.planting import Fault

NUMBERED = chart("bar", error="sem", valueLabels=True, **BY_DIET)
SHARES = chart("bar", stacked="percent", aggregate="sum", valueLabels=True, **BY_DIET)
LINES = chart("line", error="sem", **BY_DOSE)
NOTED = LINES.with_options(
    annotations=[
        {"type": "span", "x": [40, 60], "text": "Feeding"},
        {"type": "line", "x": [70, 90], "y": 30},
        {"type": "arrow", "x": 30, "series": "Wild", "text": "Knee"},
        {"x": 80, "y": 15, "text": "Late"},
    ]
)
TINTED = chart("scatter", x="length_mm", y="mass_g", color="signal_mv")
DOTS = chart("scatter", 8, x="mass_g", y="gene", size="count", color="p", colorScale="log")
NAMED = LINES.with_options(legend="direct")
CLUSTERS = chart(
    "scatter",
    x="lon",
    y="lat",
    group="country",
    legend="direct",
    xLabel="East (°)",
    yLabel="North (°)",
)
RAISED = LINES.with_options(offset=True)
TICKED = LINES.with_options(xTicks=[0, 30, 100])
BROKEN = chart("bar", 12, x="gene", y="mass_g", yBreak=[30, 40])
WRITTEN = "chart.drawing.bar_labels:_written"
POINTS = "chart.annotating:_points"
NAMES = "chart.drawing.series_labels:series_labels"
TINTS = "chart.drawing.tints:draw_tinted"


def _texts_swapped(labels: dict[int, Any]) -> dict[int, Any]:
    blocks = [label.block for label in labels.values()][::-1]
    return {at: replace(x, block=own) for (at, x), own in zip(labels.items(), blocks, strict=True)}


FAULTS = [
    Fault("numbers on the wrong bars", NUMBERED, WRITTEN, after(reverse)),
    Fault("numbers 2% too high", NUMBERED, WRITTEN, before(0, times(1.02))),
    Fault(
        "a number left out", NUMBERED, "chart.drawing.bar_labels:bar_labels", after(lambda x: x[1:])
    ),
    Fault(
        "running totals for shares",
        SHARES,
        "chart.drawing.bar_labels:bar_labels",
        edited("ends - bases", "ends"),
    ),
    Fault("annotations moved", NOTED, POINTS, after(lambda x: np.add(x, (2, 0)))),
    Fault("an arrow off its line", NOTED, "chart.annotating:_height", after(times(1.1))),
    Fault("an arrow turned round", NOTED, "chart.drawing.arrows:draw_arrow", before(1, reverse)),
    Fault("a span left out", NOTED, "chart.drawing.draw:Canvas.draw_spans", lambda *_: None),
    Fault(
        "text away from its place",
        NOTED,
        "chart.drawing.annotations:_spots_for",
        after(lambda spots: [each.moved(-40, 0) for each in spots]),
    ),
    Fault("colours of other rows", TINTED, TINTS, before(3, reverse)),
    Fault("the ramp reversed", TINTED, TINTS, before(4, reverse)),
    Fault(
        "colours not sorted with sizes",
        DOTS,
        "chart.marks.dots:Bubbles.draw",
        edited("tints[order]", "tints"),
    ),
    Fault(
        "a linear colour bar for a log one",
        DOTS,
        "chart.data.axes:color_axis",
        after(changed(kind=lambda _: "linear")),
    ),
    Fault("lines named the other way round", NAMED, NAMES, after(_texts_swapped), "legend"),
    Fault("clusters misnamed", CLUSTERS, NAMES, after(_texts_swapped), "legend"),
    Fault("a line unnamed", NAMED, NAMES, after(lambda x: dict([*x.items()][1:])), "legend"),
    Fault(
        "another step than is stated",
        RAISED,
        "chart.positions.offset:_raised",
        before(1, times(1.1)),
    ),
    Fault(
        "own ticks ignored", TICKED, "chart.drawing.scale:_with_own_ticks", lambda _, scale: scale
    ),
    Fault(
        "a break elsewhere",
        BROKEN,
        "chart.ticks:_with_gap",
        after(lambda x: replace(x, gap=x.gap and (32, 40))),
    ),
    Fault(
        "a bar too long beyond the break",
        BROKEN,
        "chart.data.source:Source.plot",
        in_layers("bar", changed(points=lambda x: np.where(x > 40, x + 1, x))),
    ),
]
