"""The trees and the annotation bar beside a heatmap."""

from collections.abc import Iterator

import numpy as np

from figures.core.arrays import Floats
from figures.core.graphics.text import markup
from figures.core.kinds.chart.fidelity.frame import ReadFrame
from figures.core.kinds.chart.fidelity.marks import as_shown
from figures.core.kinds.chart.fidelity.readback import TOLERANCE, ReadAxis
from figures.core.kinds.chart.fidelity.samples import is_called, places_on
from figures.core.kinds.chart.fidelity.tracing import Marks, Untrue, label_beside
from figures.core.scene.model import Shape, Text


def check_trees(frame: ReadFrame, grid: Floats) -> None:
    tracer = frame.tracer
    for side, axis, values in (("columns", tracer.along, grid.T), ("rows", tracer.up, grid)):
        links = tracer.pieces(Marks("trees", [*frame.scene.find(Shape, f"tree-{side}")]))
        is_asked = frame.chart.cluster in (side, "both")
        if [len(link) for link in links] != [4] * (len(values) - 1) * is_asked:
            raise Untrue(f"The tree of the {side} does not join each once.", [tracer.frame])
        if is_asked:
            # As (along the axis, away from the grid).
            corners = np.array(links) * (1, -1) if side == "columns" else np.array(links)[..., ::-1]
            if not _is_average_linkage(corners, axis, values):
                raise Untrue(f"The tree of the {side} is not that of their values.", [tracer.frame])
            tracer.checked["link"] += len(links)


def _is_average_linkage(links: Floats, axis: ReadAxis, values: Floats) -> bool:
    """Each link stands on the two nearest clusters left, as high as they are far apart."""
    count, ground = len(values), links[..., 1].min()
    apart = np.array([np.sqrt(((values - each) ** 2).sum(axis=1)) for each in values])
    slack, sizes, distances = apart.max() * 1e-9, np.ones(count), []
    np.fill_diagonal(apart, np.inf)
    tops = np.column_stack([axis.place(np.arange(count, dtype=float)), np.full(count, ground)])
    for link in links:
        gaps = np.abs(tops[:, None] - link[[0, 3]]).max(axis=2)
        a, b = gaps.argmin(axis=0)
        is_square = (
            np.abs(link[[0, 2, 1], [0, 0, 1]] - link[[1, 3, 2], [0, 0, 1]]).max() < TOLERANCE
        )
        if gaps.min(axis=0).max() > TOLERANCE or not is_square or apart[a, b] > apart.min() + slack:
            return False
        distances.append(apart[a, b])
        apart[a] = apart[:, a] = (apart[a] * sizes[a] + apart[b] * sizes[b]) / sizes[[a, b]].sum()
        apart[b] = apart[:, b] = np.inf
        sizes[a] += sizes[b]
        tops[a], tops[b] = link[1:3].mean(axis=0), np.inf
    heights = links[:, 1, 1] - ground
    expected = np.array(distances) * heights.max() / (max(distances) or 1)
    return bool(np.abs(heights - expected).max() <= TOLERANCE)


def check_annotation_bar(frame: ReadFrame) -> None:
    tracer, scene = frame.tracer, frame.scene
    names = scene.find(Text, "strip-name")
    keys = {key.fill: label_beside(key, names) for key in scene.find(Shape, "strip-key")}
    is_drawn = False
    for way, (side, axis) in enumerate((("columns", tracer.along), ("rows", tracer.up))):
        if not (shapes := scene.find(Shape, f"strip-{side}")):
            continue
        is_drawn, shown = True, set()
        for shape in shapes:
            words = markup.squeezed(key.words) if (key := keys.get(shape.fill)) else ""
            shown |= {(int(at), words) for at in axis.value(shape.centers[:, way]).round()}
        if shown != {(at, markup.squeezed(name)) for at, name in _groups(frame, axis, way)}:
            message = f"The annotation bar does not give the {side} their own groups."
            raise Untrue(message, [shape.box for shape in shapes])
        tracer.checked["annotation"] += len(shown)
    if frame.chart.annotation_bar and not is_drawn:
        raise Untrue("The annotation bar is not drawn.", [tracer.frame])


def _groups(frame: ReadFrame, axis: ReadAxis, way: int) -> Iterator[tuple[int, str]]:
    """The place of each row or column, with the name of its group."""
    given, columns = frame.chart.annotation_bar, frame.columns
    if isinstance(given, dict):
        for group, members in given.items():
            for member in members:
                names = list(enumerate(map(markup.plain, axis.axis.categories)))
                own = [at for at, name in names if name == member]
                own = own or [at for at, name in names if is_called(name, member)]
                yield own[0] if own else -1, markup.plain(group)
    elif (column := columns.names(given)) and (keys := (columns.x, columns.group)[way]):
        groups, known = column.categories(), keys.categories()
        rows = np.flatnonzero(columns.is_plottable & ~column.missing)
        places = places_on(axis.axis, known.names)
        for key, code in set(zip(known.codes[rows], groups.codes[rows], strict=True)):
            yield int(places[key]), as_shown(frame, groups.names[code])
