"""The lines of a forest plot: each estimate under the heading of its group, and the pooled ones."""

from dataclasses import dataclass, field, replace

import numpy as np

from figures.core.arrays import Rows
from figures.core.graphics.text.prose import write_p
from figures.core.kinds.chart import claims
from figures.core.kinds.chart.data.source import Source
from figures.core.kinds.chart.grammar import Computed, Statistic
from figures.core.kinds.chart.printed import Row
from figures.core.kinds.chart.reading.studies import Studies
from figures.core.kinds.chart.statistics import meta_analysis
from figures.core.tables import Column, in_natural_order
from proofplate.errors import Refusal

_OVERALL = {"fixed": "Overall, fixed effect", "random": "Overall, random effects"}


@dataclass
class Listing:
    """The lines of the plot, from the top."""

    studies: Studies
    claim: claims.Effects
    rows: list[Row] = field(default_factory=list)
    places: dict[int, int] = field(default_factory=dict)
    """Of the table's rows that are drawn as squares."""
    diamonds: list[int] = field(default_factory=list)
    weights: dict[int, float] = field(default_factory=dict)

    def add_diamond(self, row: Row) -> None:
        self.diamonds.append(len(self.rows))
        self.rows.append(row)


@dataclass(frozen=True, eq=False)
class Effects(Statistic):
    """Each study's estimate and limits, with its weight if they are pooled."""

    source: Source
    lines: Listing

    def compute(self) -> list[Computed]:
        lines, rows = self.lines, list(self.lines.places)
        x = np.array(list(lines.places.values()), dtype=float)
        middle, lower, upper = lines.studies.values[rows].T
        self.source.record_marks("", x, middle)
        y = np.where(np.isfinite(lines.studies.scaled[rows, 0]), middle, np.nan)
        weights = np.array([lines.weights.get(row, 0) for row in rows])
        values = weights if weights.any() else None
        return [Computed(0, lines.claim, x, y, lower=lower, upper=upper, values=values)]


@dataclass(frozen=True, eq=False)
class Pooled(Statistic):
    """The estimates that sum others up, whether pooled here or given in the table."""

    lines: Listing

    def compute(self) -> list[Computed]:
        lines, x = self.lines, np.array(self.lines.diamonds, dtype=float)
        values = np.array([lines.rows[place].values for place in lines.diamonds])
        middle, lower, upper = values.reshape(-1, 3).T
        return [Computed(0, lines.claim, x, middle, lower=lower, upper=upper)]


def list_studies(
    source: Source, studies: Studies, names: Column, rows: Rows, totals: Rows
) -> Listing:
    """`totals` are the table's own summaries, among `rows`."""
    rows = np.setdiff1d(rows, totals) if source.chart.pool else rows
    lines = Listing(studies, claims.Effects(rows, studies.is_ratio))
    groups = _groups(source, _ordered(source, names, studies, rows, totals), totals)
    texts, is_pooled = names.categories().texts(), bool(source.chart.pool)
    for group, members in groups:
        lines.rows += [Row(group, style="bold")] if group else []
        for member in members.tolist():
            values = studies.values[member]
            shown = values[:1] if np.isnan(values).any() else values
            name = source.value_name(names, texts[member])
            row = Row(name, tuple(shown.tolist()), "indented" if group else "plain")
            if member in totals and np.isfinite(studies.scaled[member]).all():
                lines.add_diamond(row if group else replace(row, style="bold"))
            else:
                lines.places[member] = len(lines.rows)
                lines.rows.append(row)
        usable = studies.with_errors(members)
        if is_pooled and group and len(groups) > 1 and len(usable) > 1:
            source.record_n(group, usable, unit="estimates")
            found, values = meta_analysis.pooled(source, studies, usable, group)
            lines.add_diamond(Row("*Subtotal*", tuple(values.tolist()), "indented"))
            lines.weights |= dict(zip(usable.tolist(), found.weights.tolist(), strict=True))
    own = np.setdiff1d(np.concatenate([members for _, members in groups]), totals)
    if not is_pooled:
        source.record_n("", own, unit="estimates")
        if count := int(np.isnan(studies.values[own]).any(axis=1).sum()):
            text = f"Estimates that lack an interval ({count:,}) are drawn without one"
            source.disclose("left_out", text, count)
        return lines

    source.record_n("", usable := studies.with_errors(own), unit="estimates")
    meta_analysis.disclose_weights(source, studies, own, texts)
    parts = [members for _, members in groups]
    if meta_analysis.are_independent(source, studies, parts, texts, totals) and len(usable) > 1:
        _add_overall(source, studies, usable, lines)
    if not lines.diamonds:
        raise Refusal("Pooling needs at least two studies with intervals.", field="chart.pool")
    return lines


def _ordered(source: Source, names: Column, studies: Studies, rows: Rows, totals: Rows) -> Rows:
    """As in the table, unless `data.order` or `chart.sort` says otherwise."""
    if source.chart.sort and names.is_ordered:
        raise Refusal(
            "chart.sort puts the rows in order, but data.order already orders them.",
            field="chart.sort",
        )
    if source.chart.sort:
        sign, is_total = 1 if source.chart.sort == "ascending" else -1, np.isin(rows, totals)
        return rows[np.lexsort((np.where(is_total, 0, sign * studies.values[rows, 0]), is_total))]
    if names.is_ordered:
        return rows[np.argsort(names.categories().codes[rows], kind="stable")]
    return rows


def _groups(source: Source, rows: Rows, totals: Rows) -> list[tuple[str, Rows]]:
    """Each heading with its rows. Those of no group come last, under none."""
    if source.group is None:
        return [("", rows)]
    categories, notes = in_natural_order(source.group)
    source.notes += notes
    codes = categories.codes[rows]
    groups = [
        (source.value_name(source.group, categories.names[code]), rows[codes == code])
        for code in np.unique(codes[codes >= 0])
    ]
    if count := len(np.setdiff1d(rows[codes < 0], totals)):
        text = f"Estimates of no stated subgroup ({count:,}) are listed last"
        source.disclose("assumed", text, count)
    return [*groups, ("", rows[codes < 0])] if (codes < 0).any() else groups


def _add_overall(source: Source, studies: Studies, rows: Rows, lines: Listing) -> None:
    found, values = meta_analysis.pooled(source, studies, rows, "")
    lines.add_diamond(Row(_OVERALL[source.chart.pool or ""], tuple(values.tolist()), "bold"))
    spread = f"I² = {found.i_squared:.0f}%, {write_p(found.heterogeneity_p)}"
    lines.rows.append(Row(spread, style="indented"))
    lines.weights = dict(zip(rows.tolist(), found.weights.tolist(), strict=True))
    source.notes.append(
        "A diamond spans the 95% confidence interval of a pooled estimate, and a square's area "
        "shows its weight in the overall one. I² and its p value are for heterogeneity."
    )
