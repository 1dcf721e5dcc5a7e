"""Every row and every subject's mean, each in its subject's colour."""

from dataclasses import replace

import numpy as np

from figures.core.kinds.chart.fidelity.frame import ReadFrame
from figures.core.kinds.chart.fidelity.marks import as_shown
from figures.core.kinds.chart.fidelity.samples import Sample
from figures.core.kinds.chart.fidelity.tracing import Marks, Untrue, label_beside, reads
from figures.core.scene.model import Element, Raster, Shape, Text


def every_row(frame: ReadFrame, means: Sample) -> Sample:
    """The rows behind these means."""
    columns, width = frame.columns, len(frame.tracer.along.axis.categories)
    assert columns.subject
    codes, rows = (
        columns.subject.categories().codes,
        np.flatnonzero(frame.rows & columns.is_plottable),
    )
    units = codes * width + columns.places
    rows = rows[np.isin(units[rows], units[means.rows])]
    y = columns.ys[0].numbers("chart")[rows]
    return replace(means, rows=rows, x=columns.places[rows], y=y, subjects=codes[rows])


def check_replicates(frame: ReadFrame) -> None:
    tracer, ((series, means),) = frame.tracer, frame.values.items()
    assert frame.columns.subject
    subjects, rows = frame.columns.subject.categories(), every_row(frame, means)
    codes = np.unique(rows.subjects)
    colors = list(dict.fromkeys(map(_color, series.peek("replicate-means").elements)))
    if len(colors) != len(codes):
        raise Untrue("The subjects' means do not have a colour each.", [tracer.frame])
    for role, sample in (("replicate-means", means), ("replicate-rows", rows)):
        marks = series.marks(role)
        by_color: list[list[Element]] = [[] for _ in colors]
        for each in marks.elements:
            # Pixels keep their colour only roughly, so each goes with the nearest.
            by_color[np.abs(np.subtract(colors, _color(each))).sum(axis=1).argmin()].append(each)
        for code, elements in zip(codes, by_color, strict=True):
            own = sample.take(subjects.codes[sample.rows] == code)
            tracer.markers(Marks(marks.name, elements), own.x, own.y)
        tracer.checked["value"] += len(sample.y)
    labels, names = frame.scene.find(Text, "legend-label"), dict(zip(colors, codes, strict=True))
    for key in frame.scene.find(Shape, "key-replicate-means"):
        label, code = label_beside(key, labels), names.get(_color(key))
        if code is not None and not (label and reads(label, as_shown(frame, subjects.names[code]))):
            raise Untrue("The legend gives a subject's colour to another.", [key.box])


def _color(mark: Element) -> tuple[float, ...]:
    color = mark.color if isinstance(mark, Raster) else getattr(mark, "fill", None)
    return tuple(color[:3]) if color else (0, 0, 0)
