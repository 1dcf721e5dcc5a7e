"""A row for each estimate and its interval, under the heading of its group, and pooled diamonds."""

import re
from dataclasses import dataclass, field, replace

import numpy as np

from figures.core.arrays import Floats, Rows
from figures.core.graphics.axes.title import AxisKey
from figures.core.graphics.text.prose import listed, shortened
from figures.core.kinds.chart.data.source import Source
from figures.core.kinds.chart.layers import Areas, Layer, Lines, Squares, rule, strokes, xy
from figures.core.kinds.chart.plot import Axis, Plot
from figures.core.kinds.chart.printed import Row, RowTable, decimals_for, write_p
from figures.core.kinds.chart.reading.individuals import refuse_repeated_subjects
from figures.core.kinds.chart.reading.logarithms import why_ratios
from figures.core.kinds.chart.reading.studies import Studies, read_studies
from figures.core.kinds.chart.reading.summary_rows import summaries
from figures.core.kinds.chart.statistics import meta_analysis
from figures.core.kinds.chart.types import ON_NUMBER_AXES
from figures.core.spec.limits import at_most
from figures.core.tables import Column, in_natural_order
from proofplate.errors import Refusal

OPTIONS = ON_NUMBER_AXES | {"label", "se", "lower", "upper", "pool", "effect", "sort"}
MAX_ROWS = 150
_EFFECT_SIZE = re.compile(r"(?i)te|es|yi|d|g|r|a?hr|irr|(treatment )?effect")
_OVERALL = {"fixed": "Overall, fixed effect", "random": "Overall, random effects"}


@dataclass
class _Lines:
    """The lines of the plot, from the top."""

    rows: list[Row] = field(default_factory=list)
    places: dict[int, int] = field(default_factory=dict)
    """Of the table's rows that are drawn as squares."""
    diamonds: list[int] = field(default_factory=list)
    weights: dict[int, float] = field(default_factory=dict)

    def add_diamond(self, row: Row) -> None:
        self.diamonds.append(len(self.rows))
        self.rows.append(row)


def build(source: Source) -> Plot:
    key, estimate, names = _columns(source)
    # An overall row belongs to no group, and must not be left out for that.
    group, source.group, source.x, source.ys = source.group, None, names, [estimate]
    (series,) = source.series()
    source.group, rows = group, series.rows
    at_most(len(rows), MAX_ROWS, "rows of estimates", "chart")
    axis = source.number_axis(key, [estimate])
    studies = read_studies(source, estimate, axis, rows)
    is_effect_size = _EFFECT_SIZE.fullmatch(estimate.label) or why_ratios(
        source.chart, source.table, estimate, getattr(source.chart, f"{key}_label")
    )
    if not axis.title.unit and is_effect_size:
        axis = replace(axis, title=replace(axis.title, exemption="an effect size"))

    texts = names.categories().texts()
    totals = _summary_rows(source, studies, rows, texts)
    own = np.setdiff1d(rows, totals)
    refuse_repeated_subjects(source, own)
    if source.chart.pool:
        source.keep([replace(series, rows=own)])
    groups = _groups(source, _ordered(source, names, studies, rows, totals), totals)
    lines = _lines(source, studies, groups, names, totals)
    layers = _layers(studies, lines)
    source.record_marks("", [*lines.places.values()], studies.values[[*lines.places], 0])
    has_own_line = any(getattr(line, key) is not None for line in source.chart.reference_lines)
    if not (has_own_line or studies.is_share):
        layers.insert(0, rule(0, 1 if studies.is_ratio else 0))

    name_key: AxisKey = "y" if key == "x" else "x"
    title, categories = source.titles.of(name_key, [names]), [row.name for row in lines.rows]
    row_axis = Axis(name_key, "category", title, categories=categories, is_table=True)
    chart = source.chart
    is_95 = chart.se or chart.pool or "95" in f"{chart.lower} {axis.title.text}"
    heading = "Estimate (95% CI)" if is_95 else "Estimate (CI)"
    middle, lower, upper = studies.values[own].T
    with np.errstate(invalid="ignore"):
        table = RowTable(lines.rows, heading, decimals_for(middle, upper - lower))
    return source.plot(replace(axis, is_tight=True), row_axis, layers, series=[""], table=table)


def _columns(source: Source) -> tuple[AxisKey, Column, Column]:
    """The estimates' key and column, and the names. Either of `x` and `y` may hold the names."""
    x, y, label = source.x, next(iter(source.ys), None), source.column("label")
    if len(source.ys) > 1:
        raise Refusal("A forest plot takes one column in y.", field="chart.y")
    is_turned = bool(y and not y.holds_names and (x is None or x.holds_names))
    named, estimate = (x, y) if is_turned else (y, x)
    if label and named and label.name != named.name:
        raise Refusal(
            f"A forest plot's rows have one name each, and both {named.name!r} and "
            f"{label.name!r} are given for it.",
            field="chart.label",
            suggestion="Give one of them; chart.group puts rows under headings.",
        )
    names = source.required(label or named, "label" if is_turned else "y")
    return "y" if is_turned else "x", source.required(estimate, "x"), names


def _summary_rows(source: Source, studies: Studies, rows: Rows, texts: list[str]) -> Rows:
    groups = source.group.categories().texts() if source.group else [""] * len(texts)
    names, headings = [shortened(texts[row]) for row in rows], [groups[row] for row in rows]
    totals = rows[summaries(names, headings, studies.scaled[rows, 0], studies.errors[rows])]
    if len(totals):
        named = listed(dict.fromkeys(f"“{shortened(texts[row])}”" for row in totals))
        own = f"The table's own summary {'rows' if len(totals) > 1 else 'row'} ({named})"
        verb = "are" if len(totals) > 1 else "is"
        if source.chart.pool:
            text = f"{own} {verb} left out, and only the studies are pooled"
            source.disclose("left_out", text, len(totals))
        else:
            source.disclose("assumed", f"{own} {verb} drawn as given, and not counted in n")
    return totals


def _ordered(source: Source, names: Column, studies: Studies, rows: Rows, totals: Rows) -> Rows:
    """As in the table, unless `data.order` or `chart.sort` says otherwise."""
    if source.chart.pool:
        rows = np.setdiff1d(rows, totals)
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


def _lines(
    source: Source, studies: Studies, groups: list[tuple[str, Rows]], names: Column, totals: Rows
) -> _Lines:
    lines, texts, is_pooled = _Lines(), names.categories().texts(), bool(source.chart.pool)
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
            source.record_n(group, usable, "estimates")
            found, values = meta_analysis.pooled(source, studies, usable, group)
            lines.add_diamond(Row("*Subtotal*", tuple(values.tolist()), "indented"))
            lines.weights |= dict(zip(usable.tolist(), found.weights.tolist(), strict=True))
    own = np.setdiff1d(np.concatenate([members for _, members in groups]), totals)
    if not is_pooled:
        source.record_n("", own, "estimates")
        if count := int(np.isnan(studies.values[own]).any(axis=1).sum()):
            text = f"Estimates that lack an interval ({count:,}) are drawn without one"
            source.disclose("left_out", text, count)
        return lines

    source.record_n("", usable := studies.with_errors(own), "estimates")
    meta_analysis.disclose_weights(source, studies, own, texts)
    parts = [members for _, members in groups]
    if meta_analysis.are_independent(source, studies, parts, texts, totals) and len(usable) > 1:
        _add_overall(source, studies, usable, lines)
    if not lines.diamonds:
        raise Refusal("Pooling needs at least two studies with intervals.", field="chart.pool")
    return lines


def _add_overall(source: Source, studies: Studies, rows: Rows, lines: _Lines) -> None:
    found, values = meta_analysis.pooled(source, studies, rows, "")
    lines.add_diamond(Row(_OVERALL[source.chart.pool or ""], tuple(values.tolist()), "bold"))
    spread = f"I² = {found.i_squared:.0f}%, {write_p(found.heterogeneity_p)}"
    lines.rows.append(Row(spread, style="indented"))
    lines.weights = dict(zip(rows.tolist(), found.weights.tolist(), strict=True))
    source.notes.append(
        "A diamond spans the 95% confidence interval of a pooled estimate, and a square's area "
        "shows its weight in the overall one. I² and its p value are for heterogeneity."
    )


def _layers(studies: Studies, lines: _Lines) -> list[Layer]:
    rows, places = list(lines.places), np.array(list(lines.places.values()), dtype=float)
    middle, lower, upper = studies.values[rows].T
    known, placed = ~(np.isnan(lower) | np.isnan(upper)), np.isfinite(studies.scaled[rows, 0])
    intervals = strokes(xy(lower[known], places[known]), xy(upper[known], places[known]))
    weights = np.array([lines.weights.get(row, 0) for row in rows])[placed]
    return [
        Lines("error-bar", 0, intervals, look="ink"),
        Squares(
            "points", 0, xy(middle, places)[placed], weights=weights if weights.any() else None
        ),
        Areas("diamond", 0, _diamonds(lines.rows, lines.diamonds), look="ink"),
    ]


def _diamonds(rows: list[Row], places: list[int]) -> Floats:
    middle, lower, upper = np.array([rows[place].values for place in places]).reshape(-1, 3).T
    y = np.array(places, dtype=float)
    return strokes(xy(lower, y), xy(middle, y - 0.26), xy(upper, y), xy(middle, y + 0.26))
