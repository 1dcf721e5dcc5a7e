"""One value for each x of a series, and its spread: as given in the table, or as asked for."""

from dataclasses import dataclass, replace
from operator import itemgetter

import numpy as np

from figures.core.arrays import Floats, Rows
from figures.core.kinds.chart import claims
from figures.core.kinds.chart.data.arrangement import Arrangement, Sample
from figures.core.kinds.chart.data.recorder import group_of
from figures.core.kinds.chart.data.series import Series
from figures.core.kinds.chart.data.source import Source
from figures.core.kinds.chart.grammar import Computed, Statistic
from figures.core.kinds.chart.plot import Axis
from figures.core.kinds.chart.statistics import aggregates, error_bars
from figures.core.kinds.chart.statistics.error_bars import Spread
from figures.core.kinds.chart.statistics.identity import as_tabled
from figures.core.spec.chart import Aggregate
from figures.core.stats.aggregates import METHODS, combine
from figures.core.tables.sampling import Group
from figures.core.tables.traits import is_time
from proofplate.errors import Refusal

MAX_REPORTED = 200


@dataclass(frozen=True, eq=False)
class Summary(Statistic):
    """At each x, rising: the series' only row there, or its rows combined."""

    arranged: Arrangement

    def compute(self) -> list[Computed]:
        source, found = self.arranged.source, self._at_each_x()
        for series, each in zip(self.arranged.all_series, found, strict=True):
            source.record_marks(series.name, each.x, each.y)
        how = source.sampling.aggregate or "mean"
        return [replace(each, claim=claims.Summary(each.claim.rows, how)) for each in found]

    def _at_each_x(self) -> list[Computed]:
        arranged, source = self.arranged, self.arranged.source
        aggregates.refuse_what_does_not_suit(source)
        tabled = [as_tabled(arranged, series) for series in arranged.all_series]
        places = [len(np.unique(each.x)) for each in tabled]
        has_replicates = sum(places) < sum(len(each.x) for each in tabled)
        if not has_replicates and source.chart.aggregate != "count":
            _refuse_spread_of_one(source)
            return [each.map(itemgetter(np.argsort(each.x, kind="stable"))) for each in tabled]
        if tabled[0].lower is not None:
            raise Refusal(
                "Several rows share an x, and their errors cannot be averaged.",
                field="chart.x",
                suggestion="Tell the rows apart with chart.group or data.where.",
            )
        how = source.sampling.aggregate = aggregates.chosen(source)
        error, name = source.chart.error, "mean" if how == "mean" else METHODS[how]
        advice = ", with no spread; chart.error adds one" * (how == "mean" and not error)
        source.notes.append(f"Rows that share an x are drawn as their {name}{advice}.")
        if (how, error) == ("mean", "ci95"):
            source.sampling.are_proportions = all(np.isin(x.y, (0, 1)).all() for x in tabled)
        is_reported = bool(source.chart.compare) or max(places) <= MAX_REPORTED
        return [
            _combined(source, series, rows, how, arranged.axis if is_reported else None)
            for series, rows in zip(arranged.all_series, tabled, strict=True)
        ]


@dataclass(frozen=True, eq=False)
class Count(Statistic):
    """How many rows each series has in each category."""

    arranged: Arrangement

    def compute(self) -> list[Computed]:
        return [self._count(series) for series in self.arranged.all_series]

    def _count(self, series: Series) -> Computed:
        source, axis = self.arranged.source, self.arranged.axis
        places, tally = np.unique(self.arranged.x[series.rows], return_counts=True)
        counts = tally.astype(float)
        source.record_n(series.name, series.rows, " counted")
        source.record_marks(series.name, places, counts)
        if len(places) <= MAX_REPORTED:
            for place, count in zip(places, counts, strict=True):
                group = group_at(series, axis, place)
                source.record("count", group, count, source.sampling.unit)
        return Computed(series.index, claims.Summary(series.rows, "count"), places, counts)


@dataclass(frozen=True, eq=False)
class Mean(Statistic):
    """The mean ± `chart.error` of each sample, beside marks that show the sample itself."""

    arranged: Arrangement

    def compute(self) -> list[Computed]:
        self.arranged.source.notes.append("Black diamonds show the mean.")
        return [self._means(samples) for samples in self.arranged.samples]

    def _means(self, samples: list[Sample]) -> Computed:
        source, series = self.arranged.source, samples[0].series
        groups = np.repeat(np.arange(len(samples)), [len(sample.values) for sample in samples])
        values = np.concatenate([sample.values for sample in samples])
        means = combine(values, groups, "mean")
        spread = _spread(source, source.chart.error or "", values, groups)
        for index, sample in enumerate(samples):
            source.record("mean", sample.group, means[index], "arithmetic mean")
            _record_spread(source, sample.group, spread, index)
        x, claim = np.array([each.x for each in samples]), claims.Summary(source.table_rows(series))
        return Computed(series.index, claim, x, means, lower=spread.lower, upper=spread.upper)


def group_at(series: Series, axis: Axis, place: float) -> Group:
    return group_of(series.beside_category, place_name(axis, place))


def _refuse_spread_of_one(source: Source) -> None:
    if error := source.chart.error:
        unit = "subjects" if source.subject else "rows"
        raise Refusal(
            f"chart.error needs several {unit} at each x, and there is only one.",
            field="chart.error",
            suggestion=f"If a column holds each row's {error_bars.METHODS[error]}, name it with "
            "chart.errorColumn, and leave out chart.error.",
        )


def _combined(
    source: Source, series: Series, rows: Computed, how: Aggregate, axis: Axis | None
) -> Computed:
    """Each x goes into the statistics under its name on `axis`, if one is given."""
    places, groups, counts = np.unique(rows.x, return_inverse=True, return_counts=True)
    values, error = combine(rows.y, groups, how), source.chart.error
    spread = _spread(source, error, rows.y, groups) if error else None
    source.sampling.sizes += counts.tolist()
    source.record_marks(series.name, rows.x, rows.y, "observation")
    if source.subject and not source.kind.shows_amounts:
        _tell_of_dropouts(source, series, counts)
    if axis:
        by_place = source.table_rows(series)[np.argsort(groups, kind="stable")]
        for index, own in enumerate(np.split(by_place, np.cumsum(counts)[:-1])):
            group = group_at(series, axis, places[index])
            source.record_n(group, own, summarised=True)
            source.record(how, group, values[index], METHODS[how])
            if spread:
                _record_spread(source, group, spread, index)
    found = replace(rows, x=places, y=values)
    return replace(found, lower=spread.lower, upper=spread.upper) if spread else found


def _spread(source: Source, error: str, values: Floats, groups: Rows) -> Spread:
    if source.sampling.are_proportions:
        spread = error_bars.of_proportions(values, groups)
    elif source.sampling.aggregate == "geometric_mean":
        spread = error_bars.of_geometric_means(error, values, groups)
    else:
        spread = error_bars.of_means(error, values, groups)
    source.notes.append(f"The spread is {'the ' * (spread.half is None)}{spread.method}.")
    if np.isnan(spread.lower).any():
        source.disclose("left_out", "A mean of one value has no spread, and is drawn without one")
    return spread


def _record_spread(source: Source, group: Group, spread: Spread, index: int) -> None:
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


def place_name(axis: Axis, place: float) -> str:
    if axis.kind == "category":
        return axis.categories[int(place)]
    if axis.kind == "date":
        return str(np.datetime64(round(place * 86400), "s")).removesuffix("T00:00:00")
    return f"{place:.12g}"
