"""Each subject's values, joined from one condition to the next.

The conditions are the values of `x`; or, in a table with a row for each subject, the `y` columns.
"""

import numpy as np

from figures.core.arrays import Floats
from figures.core.kinds.chart import positions
from figures.core.kinds.chart.data.samples import Arrangement, Sample, arrange
from figures.core.kinds.chart.data.source import Source
from figures.core.kinds.chart.layers import Layer, Lines, Markers, strokes, xy
from figures.core.kinds.chart.plot import Axis, Plot
from figures.core.kinds.chart.statistics import comparisons, estimates
from figures.core.kinds.chart.types import ON_NUMBER_AXES
from figures.core.spec.limits import at_most
from proofplate.errors import Refusal

OPTIONS = ON_NUMBER_AXES | comparisons.OPTIONS | {"error"}
MAX_VALUES = 20_000
_FILL = 0.4
"""The share of a condition's width that its series take; the lines need the rest."""


def build(source: Source) -> Plot:
    source.take_categories()
    source.required_y()
    if len(source.ys) < 2:
        source.required(source.x, source.x_key)
    all_series = source.series(average="at each x")
    at_most(sum(len(series.rows) for series in all_series), MAX_VALUES, "paired values", "chart")
    y_axis = source.number_axis(source.y_key, source.ys)
    arranged = arrange(source, fill=_FILL) if source.x else _by_column(source)
    arranged = comparisons.complete_pairs(source, arranged, along_x=True)

    lines: list[Layer] = []
    dots: list[Layer] = []
    for series in arranged.all_series:
        samples = arranged.samples(source, series)
        for sample in samples:
            source.record_n(sample.name, sample.rows, "subjects", summarised=True)
            source.record_marks(series.name, sample.place, sample.values, "observation")
        lines.append(Lines("pair", series.index, _links(source, samples), look="faint"))
        points = np.concatenate([xy(sample.place, sample.values) for sample in samples])
        dots.append(Markers("points", series.index, points, look="cloud", keyed=True))
    if not any(len(layer.points) for layer in lines):
        raise Refusal(
            "No subject has a value in two neighbouring conditions, so nothing can be paired.",
            field="chart.subject",
            suggestion="Name the column that is the same in all of one subject's rows.",
        )
    # The means stand on the outer side, clear of the lines.
    middle = (len(arranged.axis.categories) - 1) / 2
    aside = np.where(np.arange(len(arranged.axis.categories)) < middle, -1.0, 1.0)
    means = estimates.means_beside(source, arranged, aside * min(arranged.width * 0.45, 0.16))
    brackets = comparisons.brackets(source, arranged, along_x=True)
    return source.plot(arranged.axis, y_axis, [*lines, *dots, *means], brackets=brackets)


def _by_column(source: Source) -> Arrangement:
    x, all_series = source.columns_as_categories()
    names = [source.titles.name(column) for column in source.ys]
    axis = Axis("x", "category", source.titles.of("x", []), categories=names)
    return Arrangement(axis, x, all_series, *positions.side_by_side(len(all_series), _FILL))


def _links(source: Source, samples: list[Sample]) -> Floats:
    """A stroke for each subject between neighbouring conditions; a missing value is a gap."""
    subjects = [comparisons.subjects_of(source, sample) for sample in samples]
    starts, ends = [np.empty((0, 2))], [np.empty((0, 2))]
    for index in range(len(samples) - 1):
        _, left, right = np.intersect1d(subjects[index], subjects[index + 1], return_indices=True)
        starts.append(xy(samples[index].place, samples[index].values[left]))
        ends.append(xy(samples[index + 1].place, samples[index + 1].values[right]))
    counts = np.unique(np.concatenate(subjects), return_counts=True)[1]
    if lacking := int((counts < len(samples)).sum()):
        whose = samples[0].series.mention("of")
        text = f"Subjects{whose} that lack a condition, and so a line: {lacking:,}"
        source.disclose("left_out", text, lacking)
    return strokes(np.concatenate(starts), np.concatenate(ends))
