"""Replicates that stand side by side, stacked into rows so that every chart type counts them."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from figures.core.kinds.chart.choosing.roles import COLUMN_OPTIONS
from figures.core.kinds.chart.types import chart_type
from figures.core.spec.chart import PAIRED_TESTS, Chart
from figures.core.spec.normalised import Patch
from figures.core.tables import Table
from figures.core.tables.families import (
    as_column,
    named_families,
    replicates_question,
    unit_of,
    values_of,
    with_replicates_averaged,
)
from figures.core.tables.files.grid import enforce_size
from figures.core.tables.structure.replicates import Family
from figures.core.tables.traits import is_row_number
from proofplate.errors import Refusal
from proofplate.wording import quoted, quoted_list


def with_families(chart: Chart, table: Table) -> Chart:
    """If the request names no values, a table of replicates gives all of its groups."""
    families = [each for each in table.families if each.kind in {"replicates", "summary"}]
    named = [name for option in COLUMN_OPTIONS if (name := getattr(chart, option))]
    members = {name for family in families for name in family.members}
    taken = {table.column(name, "chart").name for name in named if table.has(name)}
    if not families or chart.y or chart.value or taken & members:
        return chart
    kind = chart_type(chart.type)
    if kind.knows_its_columns or (kind.is_distribution and chart.x):
        return chart
    # One axis shows one unit.
    unit = unit_of(families[0], table)
    names = [family.name for family in families if unit_of(family, table) == unit]
    x = chart.x
    if x is None and not (kind.is_distribution or kind.pairs_rows):
        first = next(i for i, column in enumerate(table.columns) if column.name in members)
        keys = [column for column in table.columns[:first] if column.name not in taken]
        x = next((c.name for c in keys if c.holds_names or not is_row_number(c)), None)
    return chart.model_copy(update={"x": x, "y": names if names[1:] else names[0]})


def families_in(chart: Chart, table: Table) -> dict[str, Family]:
    """By the chart's names for them. It asks about any that may not be replicates."""
    named = [*chart.y_columns, *filter(None, (getattr(chart, o) for o in COLUMN_OPTIONS))]
    found = named_families(table, [*chart.y_columns, chart.x, chart.value], named)
    for family in found.values():
        if family.kind == "doubtful":
            raise replicates_question([(name, found.get(name)) for name in chart.y_columns], family)
    return found


def stacked(
    chart: Chart, table: Table, found: dict[str, Family], kept: Collection[str]
) -> tuple[Patch, Table]:
    """The table with one column for each set of replicates, and what the request then needs.

    `kept` are the names of the other columns that it uses.
    """
    families = list({family.name: family for family in found.values()}.values())
    kind = chart_type(chart.type)
    if kind.knows_its_columns:
        raise Refusal(
            f"A {chart.type} chart takes one value from each row, but {quoted(families[0].name)} "
            f"stands for the columns {quoted_list(families[0].members)}.",
            field="chart",
            suggestion="Name one of them, and set data.replicates to false.",
        )
    ys = [table.column(name, "chart.y") for name in chart.y_columns if name not in found]
    measured = [column.name for column in ys if column.kind == "number"]
    is_paired = kind.pairs_rows or chart.compare in PAIRED_TESTS
    # Replicates of one row are repeated measures of it, if rows are what is paired.
    rows_are_subjects = is_paired and not (chart.x or chart.subject) and table.row_count > 1
    if rows_are_subjects or (chart.x in found and chart.y and kind.plots_rows and measured):
        return {}, with_replicates_averaged(table, families)
    # Replicates are neither parts of a sum nor steps of a path.
    is_mean = kind.combines_rows and not (chart.aggregate or chart.error)
    return {"chart.aggregate": "mean"} if is_mean else {}, _stack(table, families, measured, kept)


def _stack(
    table: Table, families: list[Family], measured: list[str], kept: Collection[str]
) -> Table:
    """`measured` are lone columns of values. They are not repeated for each replicate."""
    values = {family.members[0]: values_of(family, table) for family in families}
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
            columns.append(as_column(by_first[column.name], table, numbers, column.lines[rows]))
        elif column.name in padded:
            columns.append(
                replace(column.take(rows), values=padded[column.name][is_kept], groups=None)
            )
        else:
            columns.append(column.take(rows))
    notes = [
        f"Took {quoted_list(family.members)} as replicates of {quoted(family.name)}."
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
