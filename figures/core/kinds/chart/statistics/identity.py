"""Rows as they are, with the uncertainty that the table gives them."""

from dataclasses import dataclass, replace

import numpy as np

from figures.core.arrays import Floats, Rows
from figures.core.kinds.chart import claims
from figures.core.kinds.chart.data.arrangement import Arrangement
from figures.core.kinds.chart.data.series import Series
from figures.core.kinds.chart.data.source import Source
from figures.core.kinds.chart.grammar import Computed, Statistic
from figures.core.spec.chart import field_of
from figures.core.spec.limits import at_most
from figures.core.tables import Column
from proofplate.errors import Refusal

MAX_LABELS = 300
_UNCERTAINTY = ("error", "error_column", "lower", "se", "upper")


@dataclass(frozen=True, eq=False)
class Identity(Statistic):
    arranged: Arrangement
    size: Column | None = None
    label: Column | None = None
    color: Column | None = None

    def compute(self) -> list[Computed]:
        source, found = self.arranged.source, []
        for series in self.arranged.all_series:
            rows = as_tabled(self.arranged, series)
            values = _sizes(source, self.size, series.rows) if self.size else None
            labels = _labels(source, self.label, series.rows) if self.label else {}
            tints = source.numbers(self.color, "color")[series.rows] if self.color else None
            found.append(replace(rows, values=values, labels=labels, tints=tints))
        count = sum(len(each.labels) for each in found)
        at_most(count, MAX_LABELS, "labelled points", "chart.label")
        return found


@dataclass(frozen=True, eq=False)
class Path(Statistic):
    """The rows in the order of the path that they trace."""

    arranged: Arrangement
    orders: list[Rows]

    def compute(self) -> list[Computed]:
        source, found = self.arranged.source, []
        source.sampling.is_path = True
        source.notes.append("Points are joined in the order of the path that the rows trace.")
        for series, rows in zip(self.arranged.all_series, self.orders, strict=True):
            path = as_tabled(self.arranged, replace(series, rows=rows))
            source.record_marks(series.name, path.x, path.y)
            follows_rows = (rows == series.rows).all()
            found.append(
                _broken(path, np.searchsorted(rows, series.gaps)) if follows_rows else path
            )
        return found


@dataclass(frozen=True, eq=False)
class WithGaps(Statistic):
    """Values in the order of x, broken at each x whose rows all lack theirs."""

    arranged: Arrangement
    values: Statistic

    def compute(self) -> list[Computed]:
        broken = []
        for series, found in zip(self.arranged.all_series, self.values.results, strict=True):
            gaps = self.arranged.x[series.gaps]
            gaps = np.setdiff1d(gaps[~np.isnan(gaps)], found.x)
            broken.append(_broken(found, np.searchsorted(found.x, gaps)))
        return broken


def as_tabled(arranged: Arrangement, series: Series) -> Computed:
    source = arranged.source
    x, y = arranged.x[series.rows], source.values(series)
    lower, upper = _given_bounds(source, series, y)
    claim = claims.Values(source.table_rows(series), source.averages_x)
    return Computed(series.index, claim, x, y, lower=lower, upper=upper)


def _broken(found: Computed, places: Rows) -> Computed:
    return found.map(lambda values: np.insert(values, places, np.nan))


def _sizes(source: Source, column: Column, rows: Rows) -> Floats:
    values = source.numbers(column, "size")[rows]
    if values.min() < 0 or values.max() == 0:
        raise Refusal(
            f"A marker's area cannot show the values of {column.name!r}, which are not positive.",
            field="chart.size",
        )
    return values


def _labels(source: Source, column: Column, rows: Rows) -> dict[int, str]:
    categories = column.categories()
    codes = categories.codes[rows]
    named = np.flatnonzero(codes >= 0).tolist()
    at_most(len(named), MAX_LABELS, "labelled points", "chart.label")
    return {at: source.value_name(column, categories.names[codes[at]]) for at in named}


def _given_bounds(source: Source, series: Series, y: Floats) -> tuple[Floats | None, Floats | None]:
    given = [name for name in _UNCERTAINTY if getattr(source.chart, name)]
    if given in ([], ["error"]):
        return None, None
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
