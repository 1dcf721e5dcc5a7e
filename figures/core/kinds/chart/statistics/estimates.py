"""One value for each x of a series, and its uncertainty: as given in the table, or as asked for."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from figures.core.arrays import Floats, Rows
from figures.core.kinds.chart.data.samples import Arrangement, Sample
from figures.core.kinds.chart.data.source import Series, Source, field_of
from figures.core.kinds.chart.layers import ErrorBars, Layer, Markers, strokes, xy
from figures.core.kinds.chart.plot import Axis
from figures.core.kinds.chart.statistics import aggregates, spreads
from figures.core.kinds.chart.statistics.spreads import Spread
from figures.core.spec.chart import Aggregate
from figures.core.spec.limits import at_most
from figures.core.stats.aggregates import METHODS, combine
from figures.core.tables.traits import is_time
from proofplate.errors import Refusal

UNCERTAINTY_OPTIONS = frozenset({"error", "error_column", "se", "lower", "upper"})
MAX_ERROR_BARS = 5000
MAX_REPORTED = 200


@dataclass(frozen=True)
class Estimates:
    x: Floats
    y: Floats
    lower: Floats | None = None
    upper: Floats | None = None

    def in_order(self) -> "Estimates":
        order = np.argsort(self.x, kind="stable")
        bounds = (None if bound is None else bound[order] for bound in (self.lower, self.upper))
        return Estimates(self.x[order], self.y[order], *bounds)

    def error_bars(
        self, series: Series, *, shift: float = 0, inked: bool = False
    ) -> list[ErrorBars]:
        if self.lower is None or self.upper is None:
            return []
        known = ~(np.isnan(self.lower) | np.isnan(self.upper))
        at_most(int(known.sum()), MAX_ERROR_BARS, "error bars", "chart")
        x = self.x[known] + shift
        points = strokes(xy(x, self.lower[known]), xy(x, self.upper[known]))
        return [ErrorBars("error-bar", series.index, points, look="ink" if inked else "thin")]


def as_tabled(source: Source, series: Series, x: Floats) -> Estimates:
    """Every row as it is, with the uncertainty that the table gives it."""
    y = source.values(series)
    return Estimates(x[series.rows], y, *_given_bounds(source, series, y))


def per_x(source: Source, all_series: Sequence[Series], x: Floats, axis: Axis) -> list[Estimates]:
    """For each series, one estimate at each x, rising: its only row, or its rows combined."""
    aggregates.refuse_what_does_not_suit(source)
    tabled = [as_tabled(source, series, x) for series in all_series]
    places = [len(np.unique(each.x)) for each in tabled]
    has_replicates = sum(places) < sum(len(each.x) for each in tabled)
    if not has_replicates and source.chart.aggregate != "count":
        if source.chart.error:
            unit = "subjects" if source.subject else "rows"
            raise Refusal(
                f"chart.error needs several {unit} at each x, and there is only one.",
                field="chart.error",
                suggestion=f"If a column holds each row's {spreads.METHODS[source.chart.error]}, "
                "name it with chart.errorColumn, and leave out chart.error.",
            )
        return [each.in_order() for each in tabled]
    if tabled[0].lower is not None:
        raise Refusal(
            "Several rows share an x, and their errors cannot be averaged.",
            field="chart.x",
            suggestion="Tell the rows apart with chart.group or data.where.",
        )
    how = source.sampling.aggregate = aggregates.chosen(source)
    name = "mean" if how == "mean" else METHODS[how]
    advice = ", with no spread; chart.error adds one" * (how == "mean" and not source.chart.error)
    source.notes.append(f"Rows that share an x are drawn as their {name}{advice}.")
    are_outcomes = all(np.isin(each.y, (0, 1)).all() for each in tabled)
    if are_outcomes and (how, source.chart.error) == ("mean", "ci95"):
        source.sampling.are_proportions = True
    is_reported = bool(source.chart.compare) or max(places) <= MAX_REPORTED
    return [
        _combined(source, series, rows, how, axis if is_reported else None)
        for series, rows in zip(all_series, tabled, strict=True)
    ]


def _combined(
    source: Source, series: Series, rows: Estimates, how: Aggregate, axis: Axis | None
) -> Estimates:
    """Each x goes into the statistics under its name on `axis`, if one is given."""
    places, groups, counts = np.unique(rows.x, return_inverse=True, return_counts=True)
    values, error = combine(rows.y, groups, how), source.chart.error
    spread = _spread(source, error, rows.y, groups) if error else None
    source.sampling.sizes += counts.tolist()
    source.record_marks(series.name, rows.x, rows.y, "observation")
    if source.subject and source.chart.type != "bar":
        _tell_of_dropouts(source, series, counts)
    if axis:
        by_place = source.table_rows(series)[np.argsort(groups, kind="stable")]
        for index, own in enumerate(np.split(by_place, np.cumsum(counts)[:-1])):
            group = ", ".join(filter(None, [series.name, _place_name(axis, places[index])]))
            source.record_n(group, own, "rows", summarised=True)
            source.record(how, group, values[index], METHODS[how])
            if spread:
                _record_spread(source, group, spread, index)
    return Estimates(places, values, *((spread.lower, spread.upper) if spread else ()))


def _spread(source: Source, error: str, values: Floats, groups: Rows) -> Spread:
    if source.sampling.are_proportions:
        spread = spreads.of_proportions(values, groups)
    elif source.sampling.aggregate == "geometric_mean":
        spread = spreads.of_geometric_means(error, values, groups)
    else:
        spread = spreads.of_means(error, values, groups)
    source.notes.append(f"The spread is {'the ' * (spread.half is None)}{spread.method}.")
    if np.isnan(spread.lower).any():
        source.disclose("left_out", "A mean of one value has no spread, and is drawn without one")
    return spread


def _record_spread(source: Source, group: str, spread: Spread, index: int) -> None:
    name = source.chart.error or ""
    if spread.half is not None:
        source.record(name, group, spread.half[index], spread.method)
    else:
        source.record(f"{name}_lower", group, spread.lower[index], spread.method)
        source.record(f"{name}_upper", group, spread.upper[index], spread.method)


def _tell_of_dropouts(source: Source, series: Series, counts: Rows) -> None:
    """A mean can fall only because the subjects with the highest values have left."""
    is_followed = source.n_of(source.table_rows(series)) == counts[0]
    if source.x and is_time(source.x) and is_followed and counts[-1] < counts[0]:
        text = f"Only {counts[-1]:,} of the {counts[0]:,} subjects{series.mention('of')} remain"
        source.disclose("left_out", f"{text} at the last point")


def observations(source: Source, series: Series, x: Floats) -> Markers:
    """The values that a series' means were made of, each at its `x`."""
    points = xy(x, source.values(series))
    return Markers("observations", series.index, points, look="observation")


def means_beside(source: Source, arranged: Arrangement, aside: Floats | float) -> list[Layer]:
    """The mean ± `chart.error` of each sample, moved `aside` from the marks that show it."""
    error = source.chart.error
    if error is None:
        return []
    source.notes.append("Black diamonds show the mean.")
    layers: list[Layer] = []
    for series in arranged.all_series:
        samples = arranged.samples(source, series)
        x = np.array([sample.place for sample in samples])
        x += np.broadcast_to(aside, len(arranged.axis.categories))[x.round().astype(int)]
        groups = np.repeat(np.arange(len(samples)), [len(sample.values) for sample in samples])
        values = np.concatenate([sample.values for sample in samples])
        means, spread = (
            combine(values, groups, "mean"),
            _spread(source, error, values, groups),
        )
        for index, sample in enumerate(samples):
            source.record("mean", sample.name, means[index], "arithmetic mean")
            _record_spread(source, sample.name, spread, index)
        layers += Estimates(x, means, spread.lower, spread.upper).error_bars(series, inked=True)
        layers.append(Markers("mean", series.index, xy(x, means), look="mean"))
    return layers


def quartiles(source: Source, sample: Sample) -> Floats:
    """The lower quartile, the median and the upper quartile, which are recorded with n."""
    found: Floats = np.percentile(sample.values, [25, 50, 75])
    source.record_marks(sample.series.name, sample.place, sample.values, "observation")
    source.record_n(sample.name, sample.rows, "rows", summarised=True)
    for name, value in zip(("q1", "median", "q3"), found, strict=True):
        source.record(name, sample.name, value, "quartiles by linear interpolation")
    return found


def _given_bounds(source: Source, series: Series, y: Floats) -> tuple[Floats, ...]:
    given = sorted(name for name in UNCERTAINTY_OPTIONS if getattr(source.chart, name))
    if given in ([], ["error"]):
        return ()
    if given not in (["error_column"], ["se"], ["lower", "upper"]) or len(source.ys) > 1:
        raise Refusal(
            "Give uncertainty in one way, for one y column: error, errorColumn, se, or both "
            "lower and upper.",
            field=field_of(given[-1]),
        )
    if source.has_averaged_subjects:
        raise Refusal(
            "A subject has several rows, and their errors cannot be averaged.",
            field="chart.subject",
            suggestion="Use chart.error, which is worked out from the subjects' means.",
        )
    columns = [source.required(source.column(name), name) for name in given]
    values = [source.numbers(c, name)[series.rows] for c, name in zip(columns, given, strict=True)]
    names = " and ".join(repr(column.name) for column in columns)
    lower, upper = values if len(values) == 2 else (y - values[0], y + values[0])
    if (lower > upper).any():
        problem = "are the wrong way round" if len(values) == 2 else "is negative"
        raise Refusal(f"In some rows {names} {problem}.", field=field_of(given[0]))
    meaning = {"se": "± one standard error", "error_column": "± the error", "lower": "the bounds"}
    source.notes.append(f"Uncertainty is drawn as {meaning[given[0]]} in {names}.")
    if ((y < lower) | (y > upper)).mean() > 0.5:
        raise Refusal(
            f"Most values lie outside their own limits, {names}.",
            field="chart.lower",
            suggestion="Give the limits themselves, not their distances from the value.",
        )
    if lacking := int(np.isnan(upper - lower).sum()):
        text = f"Values{series.mention('of')} that are drawn without their uncertainty"
        source.disclose("left_out", f"{text}, which the table lacks: {lacking:,}", lacking)
    return lower, upper


def _place_name(axis: Axis, place: float) -> str:
    if axis.kind == "category":
        return axis.categories[int(place)]
    if axis.kind == "date":
        return str(np.datetime64(round(place * 86400), "s")).removesuffix("T00:00:00")
    return f"{place:.12g}"
