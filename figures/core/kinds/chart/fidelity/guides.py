"""Places that the request sets on an axis: its ends, reference lines, and thresholds."""

import math
from collections.abc import Iterator
from datetime import UTC, datetime

import numpy as np

from figures.core.graphics.geometry import Box
from figures.core.graphics.text import markup
from figures.core.kinds.chart.claims import Associations, Changes, Effects, Responses
from figures.core.kinds.chart.fidelity.forest import are_ratios
from figures.core.kinds.chart.fidelity.frame import ReadFrame
from figures.core.kinds.chart.fidelity.readback import END_TOLERANCE
from figures.core.kinds.chart.fidelity.samples import is_called
from figures.core.kinds.chart.fidelity.tracing import Marks, Untrue, reads
from figures.core.kinds.chart.plot import Axis
from figures.core.scene.model import Shape, Text

_LABEL_REACH = 5


def check_guides(frame: ReadFrame) -> None:
    tracer, marks = frame.tracer, Marks("references", [*frame.scene.find(Shape, "reference")])
    rules = list(_asked_for(frame))
    if any(series.claim(Changes) for series in frame.series):
        limits = frame.chart.thresholds
        rules += [(1, -math.log10(limits.p)), *{(0, -limits.effect), (0, limits.effect)}]
    if frame.series[0].claim(Associations):
        rules.append((1, -math.log10(frame.chart.significance or 5e-8)))
    if frame.series[0].claim(Responses):
        rules.append((1, 0))
    # Shares have no such line, and one of the author's own takes its place.
    if frame.series[0].claim(Effects) and len(marks.elements) > len(rules):
        rules.append((1, float(are_ratios(frame))))
    found = np.array(tracer.pieces(marks)).reshape(-1, 2, 2)
    expected = np.tile(tracer.place((-np.inf, np.inf), (-np.inf, np.inf)), (len(rules), 1, 1))
    for ends, (dimension, value) in zip(expected, rules, strict=True):
        ends[:, dimension] = tracer.place(value, value)[dimension]
    # Just inside the frame, since its very edge may lie halfway between two categories.
    inwards = np.array([[0.999, 0.001], [0.001, 0.999]])
    tracer.same(marks, inwards @ expected, inwards @ found)
    tracer.checked["reference line"] += len(rules)

    asked = list(zip(frame.chart.reference_lines, map(tracer.turned, expected), strict=False))
    for label in frame.scene.find(Text, "reference-label"):
        own = (ends for line, ends in asked if reads(label, markup.plain(line.label or "")))
        if not any(Box.around(ends).padded(_LABEL_REACH).overlaps(label.box) for ends in own):
            raise Untrue(f"The label “{label.words}” is not at its line.", [label.box])


def check_ranges(frame: ReadFrame) -> None:
    for read in (frame.tracer.along, frame.tracer.up):
        ends = [x for x in getattr(frame.chart, f"{read.axis.key}_range") or () if x is not None]
        # A log axis with a place for zero has a break at its lower end.
        if read.axis.kind != "category" and read.zero_at is None:
            places = read.place(np.array([position(read.axis, end) for end in ends]))
            if (np.abs(places[:, None] - read.ends).min(axis=1) > END_TOLERANCE).any():
                message = f"The {read.axis.key} axis does not have the range that is asked for."
                raise Untrue(message, [frame.tracer.frame])


def check_ticks_and_breaks(frame: ReadFrame) -> None:
    """They are those asked for, and the paper that covers a break covers no more."""
    box, bands = frame.tracer.frame, []
    for dimension, read in enumerate((frame.axes["x"], frame.axes["y"])):
        key = read.axis.key
        ticks, gap = (getattr(frame.chart, f"{key}_{x}", None) or [] for x in ("ticks", "break"))
        asked = sorted(position(read.axis, each) for each in ticks)
        shown = sorted(each for each in read.ticks if each or read.zero_at is None)
        if asked and not (len(asked) == len(shown) and np.allclose(asked, shown, 1e-6, 0)):
            raise Untrue(f"The {key} axis does not have the ticks that are asked for.", [box])
        edges, true = (read.place(np.sort(np.array(x, dtype=float))) for x in (read.gap or [], gap))
        if len(edges) != len(true) or (np.abs(edges - true) > END_TOLERANCE).any():
            raise Untrue(f"The {key} axis is not broken as asked.", [box])
        if not gap:
            continue
        if not frame.is_told("cut_off"):
            raise Untrue(f"The caption is not told that the {key} axis is broken.", [box])
        corners = box.corners[::2].copy()
        corners[:, dimension] = edges
        bands.append(Box.around(corners))
        for mark in (x for x in frame.subject.marks if isinstance(x, Shape)):
            at = (
                mark.centers
                if mark.role in {"points", "bubble"} or mark.copies is not None
                else mark.vertices
            )[:, dimension]
            if ((at > edges.min() + END_TOLERANCE) & (at < edges.max() - END_TOLERANCE)).any():
                raise Untrue(f"The break in the {key} axis hides some values.", bands[-1:])
    for cover in frame.scene.find(Shape, "axis-gap"):
        if not any(band.padded(END_TOLERANCE).contains(cover.box) for band in bands):
            raise Untrue("Part of the plot is covered where no axis is broken.", [cover.box])


def _asked_for(frame: ReadFrame) -> Iterator[tuple[int, float]]:
    """Each line's value, after 0 if that is along and 1 if it is up."""
    axes = frame.tracer.along.axis, frame.tracer.up.axis
    for line in frame.chart.reference_lines:
        key, value = ("x", line.x) if line.x is not None else ("y", line.y)
        dimension = int(axes[0].key != key)
        yield dimension, position(axes[dimension], value)


def position(axis: Axis, value: object) -> float:
    if axis.kind == "category":
        places = (at for at, name in enumerate(axis.categories) if is_called(name, value))
        return min(places, key=lambda at: markup.plain(axis.categories[at]) != value)
    if axis.kind == "date":
        text = str(value)
        moment = datetime.fromisoformat(text + {4: "-01-01", 7: "-01"}.get(len(text), ""))
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() / 86400
    return float(str(value))
