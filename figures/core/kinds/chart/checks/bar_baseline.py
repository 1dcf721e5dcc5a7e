import numpy as np

from figures.core.graphics.geometry import Box, pieces
from figures.core.kinds.chart.fidelity.readback import TOLERANCE, read_axis
from figures.core.kinds.chart.plot import axis_name
from figures.core.kinds.chart.subject import ChartSubject
from figures.core.qa.check import (
    Check,
    Finding,
    Unreadable,
    failed,
    gettext_noop,
    not_applicable,
    passed,
    warned,
)
from figures.core.scene.model import Shape


def find(subject: ChartSubject) -> Finding:
    return subject.in_each_frame(_in_frame)


def _in_frame(subject: ChartSubject) -> Finding:
    bars = subject.scene.find(Shape, "bar")
    if not bars:
        return not_applicable("There are no bars.")
    prefix, axis = next(pair for pair in subject.plot.axes.items() if pair[1].from_zero)
    try:
        scale = read_axis(subject.scene, prefix, axis)
    except Unreadable as error:
        return Finding("unchecked", str(error), error.boxes)
    boxes = [Box.union(bar.box.clamped(bar.clip or bar.box) for bar in bars)]
    if axis.kind == "log" and not axis.origin:
        message = "A log axis has no zero, so the bars' lengths are not in proportion."
        return warned(message, boxes, {axis.option("Scale"): "linear"})

    zero = float(scale.place(np.array([axis.origin]))[0])
    if not scale.ends[0] - TOLERANCE <= zero <= scale.ends[1] + TOLERANCE:
        if axis.origin:
            message = f"The {axis_name(prefix, axis)} leaves out 1, where bars of ratios start."
            return failed(message, boxes, {axis.option("Range"): None})
        start, end = axis.range
        is_above = (start if start is not None else end or 0) > 0
        outer = [v for v in axis.range if v is not None] if None not in axis.range else []
        widened = [0, max(outer, default=None)] if is_above else [min(outer, default=None), 0]
        message = (
            f"The {axis_name(prefix, axis)} leaves out zero, which exaggerates the differences."
        )
        return failed(message, boxes, {axis.option("Range"): widened})

    dimension = 0 if prefix == "x" else 1
    outlines = [Box.around(piece) for bar in bars for piece in pieces(bar.path)]
    spans = np.array([outline.edges[dimension::2] for outline in outlines])
    # A stacked bar stands on another bar's end.
    supports = np.sort(np.append(spans.ravel(), zero)) if subject.spec.chart.stacked else [zero]
    inner = spans[np.arange(len(spans)), np.abs(spans - zero).argmin(axis=1)]
    level = np.searchsorted(supports, inner + TOLERANCE) - np.searchsorted(
        supports, inner - TOLERANCE
    )
    floating = [outlines[i] for i in np.flatnonzero(level <= bool(subject.spec.chart.stacked))]
    origin = "1" if axis.origin else "zero"
    if floating:
        return failed(f"{len(floating)} bars do not start at {origin}.", floating)
    return passed(f"The bars start at {origin}.")


CHECK = Check(
    "bar_baseline",
    "hard",
    gettext_noop("Bars start at zero"),
    gettext_noop(
        "Bars stand on zero or on each other, and their axis includes zero. Bars on a log axis "
        "warn."
    ),
    repair="Extends the axis to zero, or makes it linear.",
    find=find,
)
