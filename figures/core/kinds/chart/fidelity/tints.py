"""Markers whose colours show numbers, read through the colour bar."""

import numpy as np

from figures.core.kinds.chart.fidelity.frame import ReadFrame, Series
from figures.core.kinds.chart.fidelity.readback import TOLERANCE
from figures.core.kinds.chart.fidelity.samples import Sample
from figures.core.kinds.chart.fidelity.tracing import Untrue
from figures.core.scene.model import Shape

_COLOR_TOLERANCE = 2 / 255


def check_tints(frame: ReadFrame, series: Series, sample: Sample) -> None:
    """Each marker needs a row of its place and colour, and each row such a marker."""
    from scipy.spatial import KDTree  # slow to import

    assert frame.chart.color
    tracer, marks = frame.tracer, series.peek("points", "bubble")
    bars = [shape.gradient for shape in frame.scene.find(Shape, "color-bar") if shape.gradient]
    if not bars or "value" not in frame.axes:
        raise Untrue("There is no colour bar to read the markers by.", [tracer.frame])
    bar, axis = bars[0], frame.axes["value"]
    if frame.chart.color_scale not in (None, axis.axis.kind):
        raise Untrue("The colour bar does not have the scale that is asked for.", [tracer.frame])
    values = frame.columns.numbers(frame.chart.color)[sample.rows]
    along = (axis.place(values) - bar.start[1]) / (bar.end[1] - bar.start[1])
    if (np.abs(along - 0.5) > 0.501).any():
        raise Untrue("Some values lie beyond the colour bar.", [tracer.frame])
    stops = np.array(bar.colors)[:, :3]
    # A steep colour map changes a lot within one of its 256 levels.
    slack = _COLOR_TOLERANCE + np.abs(np.diff(stops.T) / np.diff(bar.offsets)).max() / 400
    colors = np.column_stack([np.interp(along, bar.offsets, band) for band in stops.T])
    fills = [(shape.fill or (9, 9, 9))[:3] for shape in marks.shapes for _ in shape.centers]
    places = tracer.place(sample.x, sample.y), tracer.centers(marks)
    true, drawn = (
        np.column_stack([tracer.as_seen(at) / TOLERANCE, np.array(own) / slack])
        for at, own in zip(places, (colors, fills), strict=True)
    )
    for own, others, at in ((drawn, true, places[1]), (true, drawn, places[0])):
        if (wrong := KDTree(others).query(own, p=np.inf)[0] > 1).any():
            raise Untrue(
                f"{int(wrong.sum()):,} of the markers lack the colour that the bar gives their "
                f"value, such as {tracer.read(at[wrong][0])}.",
                tracer.spots(at[wrong]),
            )
    tracer.checked["colour"] += len(values)
