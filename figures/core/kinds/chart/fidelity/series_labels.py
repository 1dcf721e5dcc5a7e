"""Names that stand on the data, in place of a legend, stand on their own series."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from figures.core.graphics.geometry import Box
from figures.core.graphics.text import markup
from figures.core.kinds.chart.fidelity.tracing import reads
from figures.core.kinds.chart.subject import ChartSubject
from figures.core.scene.model import Element, Raster, Shape, Text

ROLES = ("line-label", "cluster-label")
_CLEAR_LEAD = 2
"""Under its label, a series is this many times as dense as any other."""
_SHORT_OF_THE_END = 0.15
"""The share of the lines' width by which one may end before its name."""


def misplaced_names(subject: ChartSubject) -> Iterator[tuple[str, list[Box]]]:
    """What is amiss, and where. A facet's names serve all its layers."""
    for facet in dict.fromkeys(frame.facet for frame in subject.plot.frames):
        parts = [part for part in subject.parts if part.plot.frames[0].facet == facet]
        labels = list({text: None for part in parts for text in part.scene.find(Text, *ROLES)})
        marks: dict[int, list[Element]] = {}
        for mark in (mark for part in parts for mark in part.marks if mark in subject.series_marks):
            marks.setdefault(mark.series or 0, []).append(mark)
        names = {at: markup.plain(subject.plot.series[at]) for at in marks}
        own = {at: next((x for x in labels if reads(x, names[at])), None) for at in marks}
        ends = {at: end for at, each in marks.items() if (end := _end(each)) is not None}
        for at, label in own.items():
            if label is None:
                yield f"“{names[at]}” has no label.", [mark.box for mark in marks[at]]
            elif at in ends:
                width = Box.union(
                    x.box.clamped(x.clip or x.box) for a in ends for x in marks[a]
                ).width
                room = sum(x.box.height + 1 for x in labels)
                across, down = label.box.left - ends[at][0], label.box.center[1] - ends[at][1]
                if not (-1 <= across <= width * _SHORT_OF_THE_END + 6 and abs(down) <= room):
                    yield f"The label “{names[at]}” is not at the end of its line.", [label.box]
            else:
                shares = {key: _share(each, label.box.padded(4)) for key, each in marks.items()}
                if shares.pop(at) <= max(shares.values(), default=0) * _CLEAR_LEAD:
                    yield f"The label “{names[at]}” is not on a cluster of its own.", [label.box]
        lined = [(ends[at][1], label) for at, label in own.items() if label and at in ends]
        for (first, upper), (second, lower) in combinations(sorted(lined, key=lambda x: x[0]), 2):
            if second - first > 0.5 and upper.box.top > lower.box.top:
                yield "The labels are not in the order of their lines.", [upper.box, lower.box]


def _end(marks: list[Element]) -> np.ndarray | None:
    """The last point of its line that is in view, if it has a line."""
    for line in (mark for mark in marks if isinstance(mark, Shape) and mark.role == "line"):
        seen = line.vertices[(line.clip or line.box).padded(0.02).holds(line.vertices)][::-1]
        if len(seen):
            return np.asarray(seen[seen[:, 0].argmax()])
    return None


def _share(marks: list[Element], box: Box) -> float:
    """How much of a series' markers, or of their ink, lies in the box."""
    inside = whole = 0.0
    for mark in marks:
        if isinstance(mark, Shape):
            inside, whole = inside + box.holds(mark.centers).sum(), whole + len(mark.centers)
        elif isinstance(mark, Raster):
            (top, bottom), (left, right) = mark.pixel_at(box.corners[::2])
            ink = mark.pixels[:, :, 3]
            inside += float(ink[top:bottom, left:right].sum())
            whole += float(ink.sum())
    return inside / (whole or 1)
