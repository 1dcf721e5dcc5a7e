"""Looks for a sign wherever a mark leaves the frame, and for a cause wherever there is a sign."""

import numpy as np

from figures.core.arrays import Floats
from figures.core.graphics.geometry import Box
from figures.core.kinds.chart.cuts import SPACING, cuts_of
from figures.core.kinds.chart.drawing.cut_marks import middles
from figures.core.kinds.chart.fidelity.frame import ReadFrame
from figures.core.kinds.chart.fidelity.tracing import Untrue
from figures.core.scene.model import Shape

_REACH = SPACING * 1.5


def check_cut_signs(frame: ReadFrame) -> None:
    tracer, paper, em = frame.tracer, frame.scene.paper, frame.subject.page.font_size

    def place(points: Floats) -> Floats:
        return tracer.turned(tracer.place(*tracer.turned(points).T))

    signs = [x for x in frame.scene.find(Shape, "cut-sign") if x.color and x.color != paper]
    cuts = cuts_of(frame.subject.painted.frames[0], place, tracer.frame)
    for series in dict.fromkeys([*(x.layer.series for x in cuts), *(x.series for x in signs)]):
        wanted = [middles(each, em) for each in cuts if each.layer.series == series]
        drawn = [sign.centers for sign in signs if sign.series == series]
        if boxes := _alone(wanted, drawn):
            raise Untrue("A mark runs off the axis with no arrow or break to show it.", boxes)
        if boxes := _alone(drawn, wanted):
            raise Untrue("An arrow or a break stands where nothing is cut off.", boxes)


def _alone(places: list[Floats], others: list[Floats]) -> list[Box]:
    first, second = (np.concatenate([np.empty((0, 2)), *each]) for each in (places, others))
    is_near = [(np.abs(second - place).max(axis=1) <= _REACH).any() for place in first]
    return [Box.at(x, y, 3) for (x, y), near in zip(first, is_near, strict=True) if not near]
