"""One value for each x of a series, and its uncertainty: as given in the table, or as asked for."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from figures.charts import aggregates
from figures.charts.layers import ErrorBars, Layer, Markers, strokes, xy
from figures.charts.plot import Axis
from figures.charts.samples import Arrangement, Sample
from figures.charts.source import Series, Source, at_most, field_of
from figures.geometry import Floats
from figures.spec.chart import Aggregate
from figures.stats.comparing import t_975
from proofplate.errors import Refusal

UNCERTAINTY_OPTIONS = frozenset({"error", "error_column", "se", "lower", "upper"})
MAX_ERROR_BARS = 5000
MAX_REPORTED = 200
_SPREADS = {
    "sd": "sample standard deviation",
    "sem": "standard error of the mean",
    "ci95": "95% confidence interval of the mean (Student's t)",
}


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
    has_replicates = any(len(np.unique(each.x)) < len(each.x) for each in tabled)
    if not has_replicates and source.chart.aggregate != "count":
        if source.chart.error:
            unit = "subjects" if source.subject else "rows"
            raise Refusal(
                f"chart.error needs several {unit} at each x, and there is only one.",
                field="chart.error",
                suggestion="If the table holds the errors, name them with chart.errorColumn.",
            )
        return [each.in_order() for each in tabled]
    if tabled[0].lower is not None:
        raise Refusal(
            "Several rows share an x, and their errors cannot be averaged.",
            field="chart.x",
            suggestion="Tell the rows apart with chart.group or data.where.",
        )
    how = source.sampling.aggregate = aggregates.chosen(source)
    spread = source.chart.error
    shown = f", ± the {_SPREADS[spread]}" if spread else ""
    if how == "mean" and not spread:
        shown = ", with no spread; chart.error adds one"
    name = "mean" if how == "mean" else aggregates.METHODS[how]
    source.notes.append(f"Rows that share an x are drawn as their {name}{shown}.")
    is_reported = bool(source.chart.compare) or all(
        len(np.unique(each.x)) <= MAX_REPORTED for each in tabled
    )
    return [
        _combined(source, series, rows, how, axis if is_reported else None)
        for series, rows in zip(all_series, tabled, strict=True)
    ]


def _combined(
    source: Source, series: Series, rows: Estimates, how: Aggregate, axis: Axis | None
) -> Estimates:
    """Each x goes into the statistics under its name on `axis`, if one is given."""
    places, groups, counts = np.unique(rows.x, return_inverse=True, return_counts=True)
    values, spread = aggregates.combine(rows.y, groups, how), source.chart.error
    squares = np.bincount(groups, (rows.y - values[groups]) ** 2).astype(float)
    half = _half_width(spread, squares, counts.astype(float))
    source.sampling.sizes += counts.tolist()
    if spread and (counts == 1).any():
        source.disclose("left_out", "A mean of one value has no spread, and is drawn without one")
    if axis:
        by_place = source.table_rows(series)[np.argsort(groups, kind="stable")]
        for index, own in enumerate(np.split(by_place, np.cumsum(counts)[:-1])):
            group = ", ".join(filter(None, [series.name, _place_name(axis, places[index])]))
            source.record_n(group, own, "rows", summarised=True)
            source.record(how, group, values[index], aggregates.METHODS[how])
            if spread and half is not None:
                source.record(spread, group, half[index], f"± the {_SPREADS[spread]}")
    return Estimates(places, values, *(() if half is None else (values - half, values + half)))


def observations(source: Source, series: Series, x: Floats) -> Markers:
    """The values that a series' means were made of, each at its `x`."""
    points = xy(x, source.values(series))
    return Markers("observations", series.index, points, look="observation")


def means_beside(source: Source, arranged: Arrangement, aside: Floats | float) -> list[Layer]:
    """The mean ± `chart.error` of each sample, moved `aside` from the marks that show it."""
    spread = source.chart.error
    if spread is None:
        return []
    source.notes.append(f"Black diamonds show the mean ± the {_SPREADS[spread]}.")
    layers: list[Layer] = []
    for series in arranged.all_series:
        samples = arranged.samples(source, series)
        x = np.array([sample.place for sample in samples])
        x += np.broadcast_to(aside, len(arranged.axis.categories))[x.round().astype(int)]
        counts = np.array([len(sample.values) for sample in samples], dtype=float)
        means = np.array([sample.values.mean() for sample in samples])
        half = _half_width(spread, counts * [sample.values.var() for sample in samples], counts)
        assert half is not None
        for sample, mean, reach in zip(samples, means, half, strict=True):
            source.record("mean", sample.name, mean, "arithmetic mean")
            source.record(spread, sample.name, reach, f"± the {_SPREADS[spread]}")
            if len(sample.values) == 1:
                source.disclose("left_out", f"{sample.quoted} has only one value, and so no spread")
        layers += Estimates(x, means, means - half, means + half).error_bars(series, inked=True)
        layers.append(Markers("mean", series.index, xy(x, means), look="mean"))
    return layers


def quartiles(source: Source, sample: Sample) -> Floats:
    """The lower quartile, the median and the upper quartile, which are recorded with n."""
    found: Floats = np.percentile(sample.values, [25, 50, 75])
    source.record_n(sample.name, sample.rows, "rows", summarised=True)
    for name, value in zip(("q1", "median", "q3"), found, strict=True):
        source.record(name, sample.name, value, "quartiles by linear interpolation")
    return found


def _half_width(spread: str | None, squares: Floats, counts: Floats) -> Floats | None:
    if spread is None:
        return None
    degrees = np.where(counts > 1, counts - 1, np.nan)
    sd: Floats = np.sqrt(squares / degrees)
    if spread == "sd":
        return sd
    return sd / np.sqrt(counts) * (t_975(degrees) if spread == "ci95" else 1)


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
