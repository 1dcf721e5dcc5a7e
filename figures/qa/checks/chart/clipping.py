from dataclasses import replace

from figures.charts.layers import GUIDES
from figures.charts.subject import ChartSubject
from figures.qa.check import Finding, combined, gettext_noop, warned
from figures.qa.checks import clipping
from figures.qa.checks.clipping import SLACK
from figures.scene.model import Element, Shape


def find(subject: ChartSubject) -> Finding:
    at_the_edge = clipping.find(subject)
    beyond = [mark for mark in subject.marks if mark.role not in GUIDES and _leaves_view(mark)]
    if not beyond:
        return at_the_edge
    out_of_range = warned(
        "Some of the data lie outside the range set for an axis, and are marked as cut off.",
        [mark.box.clamped(mark.clip) for mark in beyond if mark.clip],
        {"chart.xRange": None, "chart.yRange": None},
    )
    return combined([at_the_edge, out_of_range], at_the_edge)


def _leaves_view(mark: Element) -> bool:
    if mark.clip is None:
        return False
    if not isinstance(mark, Shape):
        return True  # pixels are cropped to the frame, and clipped only if rows lie beyond it
    points = mark.centers if mark.role in {"points", "bubble"} else mark.vertices
    return not mark.clip.padded(SLACK).holds(points).all()


CHECK = replace(
    clipping.CHECK,
    addition=gettext_noop("Data outside an `xRange` or `yRange` that you set warn."),
    find=find,
)
