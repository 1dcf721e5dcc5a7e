"""Replicates that stand side by side, stacked into rows so that every chart type counts them."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from figures.core.graphics.geometry import Floats
from figures.core.kinds.chart.roles import COLUMN_OPTIONS
from figures.core.kinds.chart.traits import is_row_number
from figures.core.spec.chart import Chart
from figures.core.spec.normalised import Patch, Spec
from figures.core.tables import Column, Table, TableFile, named_columns
from figures.core.tables.caveats import Caveat
from figures.core.tables.filling import fill_down
from figures.core.tables.grid import enforce_size
from figures.core.tables.labels import label_and_unit
from figures.core.tables.loading import shaped, whole_table
from figures.core.tables.replicates import Family
from figures.core.tables.wording import listed, quoted
from proofplate.errors import Answer, Question, Refusal

_ONE_ESTIMATE_A_ROW = {"forest", "volcano", "survival"}


def with_families(chart: Chart, table: Table) -> Chart:
    """If the request names no values, a table of replicates gives all of its groups."""
    families = [each for each in table.families if each.kind in {"replicates", "summary"}]
    named = [name for option in COLUMN_OPTIONS if (name := getattr(chart, option))]
    members = {name for family in families for name in family.members}
    taken = {table.column(name, "chart").name for name in named if table.has(name)}
    if not families or chart.y or chart.value or taken & members:
        return chart
    if chart.type in _ONE_ESTIMATE_A_ROW or (chart.type == "histogram" and chart.x):
        return chart
    # One axis shows one unit.
    unit = _unit(families[0], table)
    names = [family.name for family in families if _unit(family, table) == unit]
    x = chart.x
    if x is None and chart.type not in {"histogram", "paired"}:
        first = next(i for i, column in enumerate(table.columns) if column.name in members)
        keys = [column for column in table.columns[:first] if column.name not in taken]
        x = next((c.name for c in keys if c.holds_names or not is_row_number(c)), None)
    return chart.model_copy(update={"x": x, "y": names if names[1:] else names[0]})


def families_in(chart: Chart, table: Table) -> dict[str, Family]:
    """By the chart's names for them. It asks about any that may not be replicates."""
    named = [*chart.y_columns, *filter(None, (getattr(chart, o) for o in COLUMN_OPTIONS))]
    found = _named_families(table, [*chart.y_columns, chart.x, chart.value], named)
    for family in found.values():
        if family.kind == "doubtful":
            raise _question([(name, found.get(name)) for name in chart.y_columns], family)
    return found


def _named_families(
    table: Table, measures: list[str | None], named: list[str]
) -> dict[str, Family]:
    """A request that also names `WT (2)` means the first column alone by `WT`."""
    if not table.families:
        return {}
    singles = {
        table.column(name, "chart").name
        for name in named
        if table.has(name) and not table.family(name)
    }
    return {
        name: family
        for name in filter(None, measures)
        if (family := table.family(name))
        and len(family.members) > 1
        and (family.name not in family.members or singles.isdisjoint(family.members))
    }


def stacked(
    chart: Chart, table: Table, found: dict[str, Family], kept: Collection[str]
) -> tuple[Patch, Table]:
    """The table with one column for each set of replicates, and what the request then needs.

    `kept` are the names of the other columns that it uses.
    """
    families = list({family.name: family for family in found.values()}.values())
    if chart.type in _ONE_ESTIMATE_A_ROW:
        raise Refusal(
            f"A {chart.type} chart takes one value from each row, but {quoted(families[0].name)} "
            f"stands for the columns {listed(families[0].members)}.",
            field="chart",
            suggestion="Name one of them, and set data.replicates to false.",
        )
    ys = [table.column(name, "chart.y") for name in chart.y_columns if name not in found]
    measured = [column.name for column in ys if column.kind == "number"]
    is_paired = chart.type == "paired" or chart.compare == "paired_t"
    # Replicates of one row are repeated measures of it, if rows are what is paired.
    rows_are_subjects = is_paired and not (chart.x or chart.subject) and table.row_count > 1
    if rows_are_subjects or (chart.x in found and chart.y and chart.type == "scatter" and measured):
        return {}, _averaged(table, families)
    # Replicates are neither parts of a sum nor steps of a path.
    is_mean = chart.type in {"bar", "line", "heatmap"} and not (chart.aggregate or chart.error)
    return {"chart.aggregate": "mean"} if is_mean else {}, _stack(table, families, measured, kept)


def map_table(spec: Spec, file: TableFile | None) -> Table:
    """A place has one colour and size, so replicates are averaged."""
    named = named_columns(spec)
    whole = whole_table(spec.data, file, named)
    measures = [spec.map.value, spec.map.size, spec.map.color] if spec.map else []
    found = _named_families(whole, measures, named)
    for family in found.values():
        if family.kind == "doubtful":
            raise _question([], family)
    families = [family for family in found.values() if family.kind != "summary"]
    whole = fill_down(whole, [], [], spec.data.fill_down)
    return shaped(_averaged(whole, families), spec.data)


def _averaged(table: Table, families: list[Family]) -> Table:
    """The table with each row's mean in place of its replicates."""
    for family in families:
        values = _values(family, table)
        counts = np.isfinite(values).sum(axis=1)
        means = np.where(counts, np.nansum(values, axis=1) / np.maximum(counts, 1), np.nan)
        column = _column(family, table, means, table.columns[0].lines)
        text = f"Each value of {column.label} is the mean of up to {values.shape[1]} replicates"
        column = replace(column, caveats=[*column.caveats, Caveat("combined", text)])
        columns = [column if each.name == family.members[0] else each for each in table.columns]
        table = replace(table, columns=columns)
    return replace(table, families=[each for each in table.families if each not in families])


def _stack(
    table: Table, families: list[Family], measured: list[str], kept: Collection[str]
) -> Table:
    """`measured` are lone columns of values. They are not repeated for each replicate."""
    values = {family.members[0]: _values(family, table) for family in families}
    depth = max(each.shape[1] for each in values.values())
    enforce_size(0, table.row_count * depth * len(values))
    values |= {name: table.column(name, "chart.y").numbers("chart.y")[:, None] for name in measured}
    padded = {
        name: np.pad(each, [(0, 0), (0, depth - each.shape[1])], constant_values=np.nan)
        for name, each in values.items()
    }
    is_kept = np.any([~np.isnan(each) for each in padded.values()], axis=0)
    is_kept[~is_kept.any(axis=1), 0] = True  # A row without values is still a gap in a line.
    rows = np.nonzero(is_kept)[0]
    by_first = {family.members[0]: family for family in families}
    needed = {table.column(name, "chart").name for name in kept if table.has(name)}
    unused = {name for each in table.families if each.kind != "numbered" for name in each.members}
    unused |= {name for family in families for name in family.members}
    unused -= {*needed, *padded}
    enforce_size(0, len(rows) * (len(table.columns) - len(unused)))
    columns = []
    for column in (each for each in table.columns if each.name not in unused):
        if column.name in by_first:
            numbers = padded[column.name][is_kept]
            columns.append(_column(by_first[column.name], table, numbers, column.lines[rows]))
        elif column.name in padded:
            columns.append(
                replace(column.take(rows), values=padded[column.name][is_kept], groups=None)
            )
        else:
            columns.append(column.take(rows))
    notes = [
        f"Took {listed(family.members)} as replicates of {quoted(family.name)}."
        for family in families[:20]
    ]
    return replace(
        table,
        columns=columns,
        row_count=len(rows),
        notes=[*table.notes, *notes],
        families=[],
        is_stacked=True,
        aliases=table.aliases | {name: each.name for each in families for name in each.members},
    )


def _members(family: Family, table: Table) -> list[Column]:
    names = set(family.members)
    return [column for column in table.columns if column.name in names]


def _values(family: Family, table: Table) -> Floats:
    return np.column_stack([column.numbers("chart.y") for column in _members(family, table)])


def _unit(family: Family, table: Table) -> str | None:
    first = _members(family, table)[0]
    return first.unit or label_and_unit(family.name)[1] or first.cell_unit


def _column(family: Family, table: Table, values: Floats, lines: NDArray[np.intp]) -> Column:
    members = _members(family, table)
    label, unit = label_and_unit(family.name)
    return replace(
        members[0],
        name=family.name,
        label=label,
        unit=members[0].unit or unit,
        lines=lines,
        values=values,
        groups=None,
        notes=[note for member in members for note in member.notes],
        caveats=[caveat for member in members for caveat in member.caveats],
    )


def _question(ys: list[tuple[str, Family | None]], family: Family) -> Question:
    answers = [Answer("Replicates", {"data": {"replicates": True}})]
    suggestion = "Set data.replicates to true if they are replicates"
    if family.name in family.members:
        answers.append(Answer("Different things: use the first", {"data": {"replicates": False}}))
        suggestion += ", or to false to use the first alone."
    else:
        suggestion += ", or name the columns themselves."
    if any(own == family for _, own in ys):
        each = [column for name, own in ys for column in (own.members if own else [name])]
        answers.append(Answer("Different things: draw each", {"chart": {"y": each}}))
    return Question(
        f"{quoted(family.name)} heads the columns {listed(family.members)}. They could be "
        "replicates, or different things.",
        answers,
        field="data.replicates",
        suggestion=suggestion,
    )
