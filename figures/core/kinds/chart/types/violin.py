"""The smoothed distribution of each category and series, with its median and quartiles."""

import numpy as np

from figures.core.arrays import Floats
from figures.core.kinds.chart import positions
from figures.core.kinds.chart.claims import Density, Quartiles, Values
from figures.core.kinds.chart.data import sorting
from figures.core.kinds.chart.data.samples import Sample, arrange
from figures.core.kinds.chart.data.source import Source
from figures.core.kinds.chart.layers import (
    Areas,
    Layer,
    Lines,
    Markers,
    joined,
    rectangles,
    strokes,
    xy,
)
from figures.core.kinds.chart.plot import Plot
from figures.core.kinds.chart.statistics import comparisons, estimates
from figures.core.kinds.chart.types import ON_NUMBER_AXES
from figures.core.spec.limits import at_most
from figures.core.stats import density

OPTIONS = ON_NUMBER_AXES | comparisons.OPTIONS | {"points", "error", "sort"}
MAX_VIOLINS = 300
FEWEST_VALUES = 3


def build(source: Source) -> Plot:
    source.take_categories()
    source.required_y()
    source.series(average="at each x")
    y_axis = source.number_axis(source.y_key, source.ys)
    arranged = comparisons.complete_pairs(source, arrange(source, fill=0.9))
    arranged = sorting.by_value(source, arranged, "median")
    count = len(arranged.axis.categories) * len(arranged.all_series)
    at_most(count, MAX_VIOLINS, "violins", "chart")
    is_log, half = y_axis.kind == "log", arranged.width * 0.46
    source.notes.append(
        f"Violins show a {density.METHOD}{', of the logarithms' * is_log}, cut at the least and "
        "greatest value; all have the same width."
    )

    layers: list[Layer] = []
    for series in arranged.all_series:
        samples = arranged.samples(source, series)
        outlines, dots = zip(*(_violin(source, s, half, is_log) for s in samples), strict=True)
        shapes = joined(outline for outline in outlines if len(outline))
        rows = source.table_rows(series)
        layers.append(
            Areas("violin", series.index, shapes, look="light", keyed=True, claim=Density(rows))
        )
        q1, median, q3 = np.array([estimates.quartiles(source, sample) for sample in samples]).T
        if not source.chart.error:
            center = np.array([sample.place for sample in samples])
            left, right = center - half * 0.17, center + half * 0.17
            across = strokes(xy(left, median), xy(right, median))
            layers.append(
                Areas(
                    "box",
                    series.index,
                    rectangles(left, right, q1, q3),
                    look="hollow",
                    claim=Quartiles(rows),
                )
            )
            layers.append(
                Lines("median", series.index, across, look="heavy ink", claim=Quartiles(rows))
            )
            source.notes.append(
                "In each violin a box spans the quartiles, with a line at the median."
            )
        points, claim = np.concatenate(dots), (Values if source.chart.points else Density)(rows)
        layers.append(
            Markers(
                "points",
                series.index,
                points,
                look="observation",
                keyed=not len(shapes),
                claim=claim,
            )
        )
    layers += estimates.means_beside(source, arranged, 0)
    return source.plot(
        arranged.axis, y_axis, layers, brackets=comparisons.brackets(source, arranged)
    )


def _violin(source: Source, sample: Sample, half: float, is_log: bool) -> tuple[Floats, Floats]:
    """The outline, and the observations that are drawn one by one."""
    values = sample.values
    is_smoothed = values > 0 if is_log else np.full(len(values), True)
    smoothed = np.log10(values[is_smoothed]) if is_log else values
    offsets = positions.jitter(np.zeros(len(values)), values, half * 1.5)
    if len(smoothed) < FEWEST_VALUES or not np.ptp(smoothed):
        source.disclose(
            "replaced",
            f"{sample.quoted} is drawn as points: a violin needs {FEWEST_VALUES} values that are "
            "not all the same",
        )
        return np.empty((0, 2)), xy(sample.place + offsets * 0.6, values)
    if not is_smoothed.all():
        source.disclose("left_out", "Zeros have no logarithm, and are points below their violin")
    steps, widths = density.outline(smoothed)
    steps = 10**steps if is_log else steps
    right, left = (xy(sample.place + side * widths * half, steps) for side in (1, -1))
    dots = xy(sample.place + offsets * np.interp(values, steps, widths), values)
    return np.concatenate([right, left[::-1]]), dots if source.chart.points else dots[~is_smoothed]
