"""The numbers that are printed on bars."""

import re
from collections.abc import Mapping

import numpy as np

from figures.core.arrays import Floats
from figures.core.graphics.geometry import Box
from figures.core.kinds.chart.fidelity.frame import ReadFrame, Series
from figures.core.kinds.chart.fidelity.printed import states_numbers
from figures.core.kinds.chart.fidelity.tracing import Untrue
from figures.core.scene.model import Text

_ROOMY = (5, 1.4)
"""In ems, across and down: a part of a stack that is this large has room for any number."""


def check_bar_labels(frame: ReadFrame, values: Mapping[Series, Floats]) -> None:
    """`values` are what each series' bars stand for, by category."""
    tracer, labels = frame.tracer, frame.scene.find(Text, "bar-label")
    is_stacked, em = bool(frame.chart.stacked), frame.subject.page.font_size
    for series, own in values.items() if frame.chart.value_labels else ():
        for bar in tracer.pieces(series.peek("bar")):
            along = float(bar[:, 0].mean())
            value = float(own[round(float(tracer.along.value(np.array(along))))])
            box = Box.around(tracer.turned(bar)).clamped(tracer.frame)
            found = [
                label
                for label in labels
                if abs(tracer.turned(np.array(label.box.center))[0] - along) < em * 0.25
                and (not is_stacked or box.padded(0.5).contains(label.box))
            ]
            if (
                not found
                and is_stacked
                and (np.less((box.width, box.height), np.multiply(_ROOMY, em))).any()
            ):
                continue
            if not found:
                raise Untrue(f"One of the {series.peek('bar').name} lacks its number.", [box])
            text = re.sub(r"(?<=\d),", "", found[0].with_powers)
            is_lost = bool(value) and not re.search("[1-9]", text)
            if is_lost or not states_numbers(text, [value]):
                message = f"A bar is labelled “{found[0].words}” where the table gives {value:.6g}."
                raise Untrue(message, [found[0].box])
            labels.remove(found[0])
            tracer.checked["printed value"] += 1
    if labels:
        raise Untrue(f"The number “{labels[0].words}” belongs to no bar.", [labels[0].box])
