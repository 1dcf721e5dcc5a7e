"""A grid coloured by value: from `x`, `y` and `value` columns, or from several `y` columns."""

from dataclasses import replace

import numpy as np

from figures.core.arrays import Floats
from figures.core.kinds.chart.data.source import Source
from figures.core.kinds.chart.layers import Areas, Cells, Layer, rectangles
from figures.core.kinds.chart.plot import Axis, Plot
from figures.core.kinds.chart.statistics import aggregates
from figures.core.spec.chart import Aggregate
from figures.core.spec.limits import at_most
from figures.core.stats.aggregates import METHODS, combine
from proofplate.errors import Refusal

OPTIONS = frozenset({"value", "value_label", "color_center", "aggregate"})
MAX_CELLS = 2_000_000


def build(source: Source) -> Plot:
    value = source.column("value")
    if value and len(source.ys) != 1:
        raise Refusal("With chart.value, a heatmap takes exactly one y column.", field="chart.y")
    if not value and len(source.ys) < 2:
        source.required(value, "value")
    source.x = source.x and source.as_names(source.x)
    y_column = source.as_names(source.ys[0]) if value else None
    source.ys = [value] if value else source.ys
    source.y_key = "value" if value else "y"
    all_series = source.series(y_column, average="at each x")
    x_axis, x = source.category_axis("x", source.required(source.x, "x"), is_grid=True)
    if y_column:
        y_axis, y = source.category_axis("y", y_column, is_grid=True)
        rows = y[all_series[0].rows]
    else:
        names = [series.name for series in all_series]
        y_axis = Axis("y", "category", source.titles.of("y", []), categories=names, is_grid=True)
        rows = np.concatenate([np.full(len(series.rows), series.index) for series in all_series])
    values = np.concatenate([source.values(series) for series in all_series])
    columns = np.concatenate([x[series.rows] for series in all_series])
    source.y_key = "value"
    grid = _grid(source, rows, columns, values, (len(y_axis.categories), len(x_axis.categories)))

    height, width = grid.shape
    whole = rectangles(np.array([-0.5]), np.array([width - 0.5]), -0.5, height - 0.5)
    layers: list[Layer] = [Cells("cells", None, whole, values=grid)]
    if np.isnan(grid).any():
        layers.insert(0, Areas("no-data", None, whole, look="absent", keyed=True))
    color = _color_axis(source, grid)
    return source.plot(x_axis, y_axis, layers, series=[], color=color)


def _grid(
    source: Source, rows: Floats, columns: Floats, values: Floats, shape: tuple[int, int]
) -> Floats:
    size = shape[0] * shape[1]
    at_most(size, MAX_CELLS, "cells", "chart")
    cells, groups = np.unique((rows * shape[1] + columns).astype(int), return_inverse=True)
    aggregates.refuse_what_does_not_suit(source)
    how: Aggregate = "mean"
    if len(cells) < len(values) or source.chart.aggregate == "count":
        how = source.sampling.aggregate = aggregates.chosen(source)
        source.sampling.sizes = np.bincount(groups).tolist()
        name = "mean" if how == "mean" else METHODS[how]
        source.notes.append(f"A cell that several rows share shows their {name}.")
    source.record("n", "", len(cells), "cells with a value")
    grid = np.full(size, np.nan)
    grid[cells] = combine(values, groups, how)
    return grid.reshape(shape)


def _color_axis(source: Source, grid: Floats) -> Axis:
    axis = aggregates.value_axis(source)
    if axis.kind == "date":
        raise Refusal("A heatmap's colours show numbers, not dates.", field="chart.value")
    ends = source.scope.pooled("colour range", (np.nanmin(grid), np.nanmax(grid)))
    low, high = float(np.min(ends)), float(np.max(ends))
    center = source.chart.color_center
    if center is None and low < 0 < high and source.chart.colors is None:
        center = 0
        source.notes.append("The values have both signs, so the colours diverge from zero.")
    if center is not None:
        reach = max(high - center, center - low)
        low, high = center - reach, center + reach
    if high - low <= abs(high) * 1e-9:
        low, high = low - max(1, abs(low) / 10), high + max(1, abs(high) / 10)
    return replace(axis, range=(low, high), diverges=center is not None)
