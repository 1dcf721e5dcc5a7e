"""What the checks of crowded text share: finding close pairs, and the repair that makes room."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from figures.geometry import POINTS_PER_MM, separation
from figures.qa.check import Subject
from figures.scene.model import Element, Text
from figures.spec.normalised import Patch


def close_pairs(texts: list[Text], within: float) -> Iterator[tuple[Text, Text, float]]:
    """Texts less than `within` points apart, with their gap; an overlap is a negative gap."""
    edges = np.array([text.box.edges for text in texts]).reshape(-1, 4)
    for index, first in enumerate(texts):
        left, top, right, bottom = first.box.padded(max(within, 0)).edges
        rest = edges[index + 1 :]
        near = (
            (rest[:, 0] < right) & (rest[:, 2] > left) & (rest[:, 1] < bottom) & (rest[:, 3] > top)
        )
        for other in np.flatnonzero(near)[:3]:
            second = texts[index + 1 + other]
            gap = min(separation(a.corners, b.corners) for a in first.runs for b in second.runs)
            if gap < within:
                yield first, second, gap


def more_room(subject: Subject, crowded: Sequence[Element]) -> Patch:
    """The mildest change that gives these elements more room; the width is never changed."""
    spec, page, plot = subject.spec, subject.page, subject.plot
    roles = {element.role for element in crowded}
    if "legend-label" in roles and spec.chart.legend not in {"auto", "bottom"}:
        return {"chart.legend": "auto"}
    can_turn = plot.x.kind == "category" and plot.y.kind != "category" and plot.x.key == "x"
    if "x-tick-label" in roles and can_turn and spec.chart.type in {"bar", "box"}:
        return {"look.horizontal": True}
    patch: Patch = {}
    if page.font_size > page.journal.text_pt[0]:
        patch["look.fontSize"] = max(page.font_size - 1, page.journal.text_pt[0])
    if page.height is None and subject.scene.page.height < page.max_height - POINTS_PER_MM:
        patch["look.stretch"] = math.ceil(spec.look.stretch * 14) / 10
    return patch
