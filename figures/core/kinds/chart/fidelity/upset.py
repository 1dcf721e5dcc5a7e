"""The intersections of sets, each known by the dots under its bar."""

import numpy as np

from figures.core.arrays import Floats, Mask
from figures.core.graphics.text import markup
from figures.core.kinds.chart.fidelity.frame import ReadFrame
from figures.core.kinds.chart.fidelity.printed import states_numbers
from figures.core.kinds.chart.fidelity.readback import TOLERANCE
from figures.core.kinds.chart.fidelity.samples import names_of
from figures.core.kinds.chart.fidelity.tracing import Marks, Untrue, reads
from figures.core.scene.model import Shape, Text
from figures.core.tables import Column


def check_intersections(frame: ReadFrame) -> None:
    tracer, scene, sets = frame.tracer, frame.scene, frame.columns.ys
    rows = frame.columns.is_plottable & ~np.any([column.missing for column in sets], axis=0)
    table = np.column_stack([_is_member(column)[rows] for column in sets])
    levels = np.array([_level(frame, column) for column in sets])
    bars = np.arange(len(tracer.along.axis.categories), dtype=float)

    dots = tracer.centers(Marks("dots", [*scene.find(Shape, "member")]))
    marked = np.zeros((len(bars), len(sets)), dtype=bool)
    columns = tracer.along.value(dots[:, 0]).round().clip(0, bars[-1]).astype(int)
    marked[columns, np.abs(dots[:, 1:] - levels).argmin(axis=1)] = True
    weights = 2 ** np.arange(len(sets))
    tally, shown = np.bincount(table @ weights, minlength=2 ** len(sets)), marked @ weights
    counts, others = tally[shown].astype(float), np.delete(tally, [0, *shown])
    tracer.rectangles(frame.series[0].marks("bar"), bars, bars, 0, counts)
    is_told = not others.any() or frame.is_told("left_out", int(others.sum()))
    if len(set(shown)) < len(shown) or others.max(initial=0) > counts.min() or not is_told:
        raise Untrue("The bars are not the largest intersections, each once.", [tracer.frame])
    _check_numbers(frame, "intersection-size", 0, tracer.along.place(bars), counts)

    sizes = table.sum(axis=0)
    _check_numbers(frame, "set-size", 1, levels, sizes)
    drawn = tracer.pieces(Marks("sets", [*scene.find(Shape, "set-bar")]))
    own = [np.abs(each[:, 1].mean() - levels).argmin() for each in drawn]
    lengths = np.array([np.ptp(each[:, 0]) for each in drawn])
    expected = sizes[own] / sizes.max() * lengths.max(initial=0)
    if sorted(own) != [*range(len(sets))] or np.abs(lengths - expected).max() > TOLERANCE:
        raise Untrue("The sets' bars are not in proportion to their sizes.", [tracer.frame])
    tracer.checked["intersection"] += len(bars)


def _is_member(column: Column) -> Mask:
    cells = column.as_names().categories()
    says_yes = [name[0].casefold() in "1yt" for name in cells.names]
    return np.array([*says_yes, False])[cells.codes]


def _level(frame: ReadFrame, column: Column) -> float:
    """Where on the page its name stands."""
    for text in frame.scene.find(Text, "set-name"):
        if any(reads(text, markup.plain(name)) for name in names_of(column)):
            return text.box.center[1]
    raise Untrue(f"The set “{column.name}” is not named.", [frame.tracer.frame])


def _check_numbers(frame: ReadFrame, role: str, way: int, places: Floats, values: Floats) -> None:
    texts = frame.scene.find(Text, role)
    own = [np.abs(places - text.box.center[way]).argmin() for text in texts]
    if sorted(own) != [*range(len(values))]:
        raise Untrue("The counts are not printed one at each bar.", [frame.tracer.frame])
    for text, at in zip(texts, own, strict=True):
        if not states_numbers(text.words, [values[at]]):
            raise Untrue(f"“{text.words}” is not the count of its bar.", [text.box])
