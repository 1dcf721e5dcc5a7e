"""The shares of a survey's responses, to both sides of the middle of their scale."""

import re

import numpy as np

from figures.core.graphics.text import markup
from figures.core.kinds.chart.claims import Responses
from figures.core.kinds.chart.fidelity.accounting import check_rows_of_all
from figures.core.kinds.chart.fidelity.frame import ReadFrame
from figures.core.kinds.chart.fidelity.printed import states_numbers
from figures.core.kinds.chart.fidelity.samples import is_called
from figures.core.kinds.chart.fidelity.tracing import Untrue
from figures.core.scene.model import Text

_SIDES = {
    0: re.compile(r"(?i)^(neutral|neither|undecided)"),
    -1: re.compile(r"(?i)\b(disagree|(dis|un)satisfied|unlikely|unimportant|oppose)\b"),
    1: re.compile(r"(?i)^(strongly |very )?(agree|satisfied|likely|support)$"),
}


def check_responses(frame: ReadFrame) -> None:
    tracer, found = frame.tracer, list(frame.claiming(Responses))
    items = np.arange(len(tracer.along.axis.categories), dtype=float)
    counts = np.array([[own.y[own.x == item].sum() for item in items] for _, own, _ in found])
    shares, sides = counts / counts.sum(axis=0) * 100, np.array([x.side for _, _, x in found])
    _check_sides(frame, [markup.plain(series.name) for series, _, _ in found], sides.tolist())
    start = -shares[sides < 0].sum(axis=0) - shares[sides == 0].sum(axis=0) / 2
    ends = start + shares.cumsum(axis=0)
    for (series, _, _), own, end in zip(found, shares, ends, strict=True):
        tracer.rectangles(
            series.marks("share"), items, items, end - own, np.where(own, end, np.nan)
        )
    tracer.checked["share"] += int(np.count_nonzero(shares))
    em, scale = frame.subject.page.font_size, abs(tracer.up.points_per_unit)
    has_room = (shares * scale > 3 * em) & (abs(tracer.along.points_per_unit) > 1.5 * em)
    for label in frame.scene.find(Text, "share-label"):
        along, up = tracer.turned(np.array(label.box.center))
        item = int(tracer.along.value(along).round().clip(0, items[-1]))
        step = min(int(np.searchsorted(ends[:, item], tracer.up.value(up))), len(ends) - 1)
        if not states_numbers(label.words, [shares[step, item]]):
            raise Untrue(f"“{label.words}” is not the share of its response.", [label.box])
        tracer.checked["printed value"] += 1
        has_room[step, item] = False
    if has_room.any() and frame.chart.value_labels is not False:
        raise Untrue("Some shares lack their printed value.", [tracer.frame])
    check_rows_of_all(frame)


def _check_sides(frame: ReadFrame, names: list[str], sides: list[int]) -> None:
    """Each is where the request or its own words put it."""
    midpoint = frame.chart.midpoint
    for name, side in zip(names, sides, strict=True):
        meant = next((own for own, words in _SIDES.items() if words.search(name)), side)
        if midpoint is not None:
            meant = 0 if is_called(name, midpoint) else side
        if isinstance(midpoint, int | float) and re.fullmatch(r"-?[\d.]+", name):
            meant = int(np.sign(float(name) - midpoint))
        if side != meant or sides != sorted(sides):
            raise Untrue(f"“{name}” is on the wrong side of the scale.", [frame.tracer.frame])
