"""A heatmap's cells, read through its colour bar."""

import numpy as np

from figures.core.arrays import Floats
from figures.core.kinds.chart.claims import Summary
from figures.core.kinds.chart.fidelity.clusters import check_annotation_bar, check_trees
from figures.core.kinds.chart.fidelity.formulas import Groups
from figures.core.kinds.chart.fidelity.frame import ReadFrame
from figures.core.kinds.chart.fidelity.marks import aggregate_of
from figures.core.kinds.chart.fidelity.printed import states_numbers
from figures.core.kinds.chart.fidelity.samples import matched, series_names
from figures.core.kinds.chart.fidelity.tracing import Marks, Tracer, Untrue
from figures.core.scene.model import Raster, Shape, Text

COLOR_TOLERANCE = 4 / 255


def check_cells(frame: ReadFrame) -> None:
    grid = grid_of(frame)
    if side := frame.chart.standardize:
        way = int(side == "rows")
        spread = np.nanstd(grid, axis=way, ddof=1, keepdims=True)
        grid = (grid - np.nanmean(grid, axis=way, keepdims=True)) / spread
    check_grid(frame, grid)
    check_trees(frame, grid)
    check_annotation_bar(frame)


def check_grid(frame: ReadFrame, grid: Floats) -> None:
    """The cells show these values, by their colour and by any number in them."""
    tracer, (series,) = frame.tracer, frame.series
    marks = series.marks("cells")
    bars = [shape.gradient for shape in frame.scene.find(Shape, "color-bar") if shape.gradient]
    if not bars:
        raise Untrue("There is no colour bar to read the cells by.", [tracer.frame])
    bar, values = bars[0], grid.ravel()
    rows, columns = np.indices(grid.shape).reshape(2, -1)
    centers = tracer.place(columns, rows)
    along = (frame.axes["value"].place(values) - bar.start[1]) / (bar.end[1] - bar.start[1])
    found, known = _colors(tracer, marks, centers, grid.shape), ~np.isnan(values)
    wrong = (known != (found[:, 3] > 0.99)) | (np.abs(along - 0.5) > 0.501)
    for band, stops in enumerate(np.array(bar.colors).T[:3]):
        # A steep or stepped colour map changes a lot within one of its 256 levels.
        slack = COLOR_TOLERANCE + np.abs(np.diff(stops) / np.diff(bar.offsets)).max() / 500
        wrong |= known & (np.abs(np.interp(along, bar.offsets, stops) - found[:, band]) > slack)
    if wrong.any():
        raise Untrue(
            f"{int(wrong.sum()):,} cells lack the colour that the bar gives their value, "
            f"such as {tracer.read(centers[wrong][0])}.",
            tracer.spots(centers[wrong]),
        )
    grounds = series.marks("no-data").elements
    if not known.all() and not any(x.box.holds(tracer.turned(centers)).all() for x in grounds):
        raise Untrue("The cells that have no value are not marked.", tracer.spots(centers[~known]))
    order = frame.scene.elements.index
    if grounds and order(grounds[-1]) > order(marks.elements[0]):
        raise Untrue("The grey of missing values covers the cells.", [tracer.frame])
    tracer.checked["cell"] += int(known.sum())
    _check_labels(frame, grid)


def _check_labels(frame: ReadFrame, grid: Floats) -> None:
    tracer, labels = frame.tracer, frame.scene.find(Text, "cell-label")
    if not (labels or frame.chart.value_labels):
        return
    values = {(row, column): grid[row, column] for row, column in np.argwhere(~np.isnan(grid))}
    for label in labels:
        x, y = np.array(label.box.center)
        value = values.pop((tracer.up.value(y).round(), tracer.along.value(x).round()), None)
        if value is None or not states_numbers(label.with_powers, [value]):
            raise Untrue(f"“{label.words}” is not the value of its cell.", [label.box])
    if values:
        raise Untrue("Some cells lack their printed value.", [tracer.frame])
    tracer.checked["printed value"] += len(labels)


def grid_of(frame: ReadFrame) -> Floats:
    """Each cell's value, by row and column as the axes name them."""
    claim, samples = frame.series[0].claim(Summary), frame.samples
    assert claim
    names, width = frame.tracer.up.axis.categories, len(frame.tracer.along.axis.categories)
    needs_column = len(frame.columns.ys) > 1
    rows = matched(names, [series_names(each, needs_column=needs_column) for each in samples])
    cells = np.concatenate([row * width + x.x for row, x in zip(rows, samples, strict=True)])
    groups = Groups(cells, np.concatenate([each.y for each in samples]))
    grid = np.full(len(names) * width, np.nan if frame.columns.ys else 0.0)
    grid[groups.keys.astype(int)] = groups.aggregate(aggregate_of(frame, claim, groups))
    return grid.reshape(-1, width)


def _colors(tracer: Tracer, marks: Marks, centers: Floats, shape: tuple[int, ...]) -> np.ndarray:
    """The red, green, blue and opacity of each cell."""
    found = np.zeros((len(centers), 4), dtype=np.float32)
    for element in marks.elements:
        if isinstance(element, Raster):
            pixels = element.pixels[element.pixel_at(tracer.turned(centers))]
            found = (pixels / 255).astype(np.float32)
        elif isinstance(element, Shape):
            drawn = tracer.turned(element.centers)
            places = np.column_stack(
                [tracer.up.value(drawn[:, 1]), tracer.along.value(drawn[:, 0])]
            )
            cells = places.round().astype(int)
            inside = ((cells >= 0) & (cells < shape) & (np.abs(places - cells) < 0.1)).all(axis=1)
            if not inside.all():
                raise Untrue("Some cells lie off the grid.", tracer.spots(drawn[~inside]))
            found[cells[:, 0] * shape[1] + cells[:, 1]] = element.fill or 0
    return found
