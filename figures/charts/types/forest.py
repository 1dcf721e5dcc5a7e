"""A row for each estimate and its interval, under the heading of its group, and pooled diamonds."""

import re
from dataclasses import replace

import numpy as np

from figures.charts.layers import Areas, Layer, Lines, Squares, rule, strokes, xy
from figures.charts.logarithms import why_ratios
from figures.charts.plot import Axis, AxisKey, Plot
from figures.charts.printed import Row, RowTable, decimals_for, write_p
from figures.charts.source import Rows, Source, at_most
from figures.charts.studies import Studies, read_studies
from figures.charts.types import ON_NUMBER_AXES
from figures.geometry import Floats
from figures.tables import Column
from proofplate.errors import Refusal

OPTIONS = ON_NUMBER_AXES | {"label", "se", "lower", "upper", "pool"}
MAX_ROWS = 150
_EFFECT_SIZE = re.compile(r"(?i)te|es|yi|d|g|r|a?hr|irr|(treatment )?effect")
_OVERALL = {"fixed": "Overall, fixed effect", "random": "Overall, random effects"}


def build(source: Source) -> Plot:
    key, estimate, names = _columns(source)
    source.x, source.ys = names, [estimate]
    groups = [(series.name, _ordered(names, series.rows)) for series in source.series()]
    drawn = np.concatenate([rows for _, rows in groups])
    at_most(len(drawn), MAX_ROWS, "rows of estimates", "chart")
    axis = source.number_axis(key, [estimate])
    studies = read_studies(source, estimate, axis, drawn)
    is_effect_size = _EFFECT_SIZE.fullmatch(estimate.label) or why_ratios(
        source.chart, source.table, estimate, getattr(source.chart, f"{key}_label")
    )
    if not axis.title.unit and is_effect_size:
        axis = replace(axis, title=replace(axis.title, exemption="an effect size"))
    axis = replace(axis, is_tight=True)
    source.record("n", "", len(drawn), "estimates")

    rows, places, pooled = _rows(source, studies, groups, names)
    weights = None
    if source.chart.pool:
        weights = _overall(source, studies, drawn, rows)
        pooled.append(len(rows) - 2)
    middle, lower, upper = studies.values[drawn].T
    known = ~np.isnan(upper - lower)
    intervals = strokes(xy(lower[known], places[known]), xy(upper[known], places[known]))
    layers: list[Layer] = [
        Lines("error-bar", 0, intervals, look="ink"),
        Squares("points", 0, xy(middle, places), weights=weights),
        Areas("diamond", 0, _diamonds(rows, pooled), look="ink"),
    ]
    if not any(getattr(line, key) is not None for line in source.chart.reference_lines):
        layers.insert(0, rule(0, 1 if studies.is_ratio else 0))

    name_key: AxisKey = "y" if key == "x" else "x"
    title, categories = source.titles.of(name_key, [names]), [row.name for row in rows]
    row_axis = Axis(name_key, "category", title, categories=categories, is_table=True)
    chart = source.chart
    is_95 = chart.se or chart.pool or "95" in f"{chart.lower} {axis.title.text}"
    heading = "Estimate (95% CI)" if is_95 else "Estimate (CI)"
    table = RowTable(rows, heading, decimals_for(middle, upper - lower))
    return source.plot(axis, row_axis, layers, series=[""], table=table)


def _columns(source: Source) -> tuple[AxisKey, Column, Column]:
    """The estimates' key and column, and the names. Either of `x` and `y` may hold the names."""
    x, y, label = source.x, next(iter(source.ys), None), source.column("label")
    if len(source.ys) > 1:
        raise Refusal("A forest plot takes one column in y.", field="chart.y")
    if y and not y.holds_names and (x is None or x.holds_names):
        return "y", y, source.required(label or x, "label")
    return "x", source.required(x, "x"), source.required(label or y, "y")


def _ordered(names: Column, rows: Rows) -> Rows:
    """As in the table, unless `data.order` says otherwise."""
    if not names.is_ordered:
        return rows
    return rows[np.argsort(names.categories().codes[rows], kind="stable")]


def _rows(
    source: Source, studies: Studies, groups: list[tuple[str, Rows]], names: Column
) -> tuple[list[Row], Floats, list[int]]:
    """The table's lines, and the places among them of the estimates and of the subtotals."""
    rows: list[Row] = []
    places, subtotals, texts = [], [], names.categories()
    for group, members in groups:
        rows += [Row(group, style="bold")] if group else []
        for member in members:
            values = studies.values[member]
            shown = values[:1] if np.isnan(values).any() else values
            name = source.value_name(names, texts.names[texts.codes[member]])
            places.append(len(rows))
            rows.append(Row(name, tuple(shown.tolist()), "indented" if group else "plain"))
        usable = members[~np.isnan(studies.errors[members])]
        if source.chart.pool and len(groups) > 1 and len(usable) > 1:
            source.record("n", group, len(members), "estimates")
            subtotals.append(len(rows))
            values = studies.pooled(source, usable, group)[1]
            rows.append(Row("*Subtotal*", tuple(values.tolist()), "indented"))
    return rows, np.array(places, dtype=float), subtotals


def _overall(source: Source, studies: Studies, drawn: Rows, rows: list[Row]) -> Floats:
    """Add the last two lines to `rows`, and give each drawn estimate's weight."""
    usable = ~np.isnan(studies.errors[drawn])
    if usable.sum() < 2:
        raise Refusal("Pooling needs at least two estimates with intervals.", field="chart.pool")
    found, values = studies.pooled(source, drawn[usable], "")
    rows.append(Row(_OVERALL[source.chart.pool or ""], tuple(values.tolist()), "bold"))
    spread = f"I² = {found.i_squared:.0f}%, {write_p(found.heterogeneity_p)}"
    rows.append(Row(spread, style="indented"))
    source.notes.append(
        "A diamond spans the 95% confidence interval of a pooled estimate, and a square's area "
        "shows its weight in the overall one. I² and its p value are for heterogeneity."
    )
    weights = np.zeros(len(drawn))
    weights[usable] = found.weights
    return weights


def _diamonds(rows: list[Row], places: list[int]) -> Floats:
    middle, lower, upper = np.array([rows[place].values for place in places]).reshape(-1, 3).T
    y = np.array(places, dtype=float)
    return strokes(xy(lower, y), xy(middle, y - 0.26), xy(upper, y), xy(middle, y + 0.26))
