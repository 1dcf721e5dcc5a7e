"""The faults that can be planted in any type of chart."""

from dataclasses import replace
from typing import Any

import numpy as np

from benchmarks.mutations.changes import PLOT, Faulty, after, before, changed, reverse
from benchmarks.mutations.figures import Figure
from benchmarks.mutations.planting import Fault
from figures.core.kinds.chart.layers import Cells, Layer
from figures.core.kinds.chart.plot import Frame, Plot


def usual_faults(figure: Figure, facet: str | None = "half") -> list[Fault]:
    doubled = before(0, lambda ticks: [2 * tick for tick in ticks])
    faults = [
        Fault("values rescaled", figure, PLOT, after(lambda plot: plot.with_frames(_doubled))),
        Fault("names swapped", figure, PLOT, after(_names_swapped)),
        Fault("a row dropped", figure, "chart.data.source:Source.series", _row_dropped),
        Fault("ticks mislabelled", figure, "graphics.axes.numerals:write_linear", doubled),
    ]
    if facet:
        split, target = figure.with_options(facet=facet), "chart.frames.facets:facets_of"
        faults.append(Fault("rows in the wrong facet", split, target, after(_facets_swapped)))
    return faults


def _doubled(frame: Frame) -> Frame:
    def double(layer: Layer) -> Layer:
        if isinstance(layer, Cells):
            return replace(layer, values=layer.values / 2 + np.nanmin(layer.values) / 2)
        factor = (2, 1) if frame.y.kind == "category" else (1, 2)
        return layer if layer.role == "reference" else replace(layer, points=layer.points * factor)

    return replace(frame, layers=list(map(double, frame.layers)))


def _names_swapped(plot: Plot) -> Plot:
    if len(plot.series) > 1:
        return replace(plot, series=plot.series[::-1])
    if plot.table:
        first, second, *rows = plot.table.rows
        rows = [replace(first, name=second.name), replace(second, name=first.name), *rows]
        y = replace(plot.y, categories=[row.name for row in rows])
        return plot.with_frames(changed(y=lambda _: y, table=changed(rows=lambda _: rows)))
    return plot.with_frames(changed(y=changed(categories=reverse)))


def _row_dropped(true: Faulty, source: Any, *args: Any, **keywords: Any) -> Any:
    first, *others = true(source, *args, **keywords)
    source.all_series = [replace(first, rows=first.rows[:-1]), *others]
    return source.all_series


def _facets_swapped(facets: Any) -> Any:
    names, rows = zip(*facets, strict=True)
    return zip(names, rows[::-1], strict=True)
