"""A wide table whose heatmap speaks of rows and columns, kept the way that it lies."""

from dataclasses import replace

import numpy as np

from figures.core.kinds.chart.types import chart_type
from figures.core.spec.chart import Chart
from figures.core.spec.normalised import Patch, Spec
from figures.core.tables import Categories, Column, Table, named_columns
from figures.core.tables.cells import encode
from figures.core.tables.families import members_of, named_families
from figures.core.tables.files.grid import enforce_size
from proofplate.errors import Refusal

_COLUMN, _VALUE = "Table column", "Cell value"


def is_matrix(chart: Chart, table: Table) -> bool:
    has_sides = chart_type(chart.type).takes("cluster") and (chart.cluster or chart.standardize)
    return bool(has_sides and chart.x and not chart.value and _measures(chart, table)[1:])


def as_cells(spec: Spec, table: Table) -> tuple[Patch, Table]:
    """The table with one row for each cell, and what the request then needs."""
    chart, measures = spec.chart, _measures(spec.chart, table)
    columns = [column for _, column in measures]
    own = {column.name for column in columns}
    given = {name for name in spec.data.units if name in chart.y_columns or name in own}
    units = {column.unit for column in columns}
    units = {spec.data.units[name] for name in given} or units
    if len(units) > 1 and chart.standardize != "columns":
        raise Refusal(
            "The columns are in different units, so the cells of a row cannot be compared.",
            field="chart.y",
            suggestion="Name columns of one unit, or set chart.standardize to columns.",
        )
    named = {table.column(x, "chart").name for x in named_columns(spec) if table.has(x)} - own
    rows = np.tile(np.arange(table.row_count), len(columns))
    enforce_size(0, len(rows) * (len(named) + 2))
    kept = [column.take(rows) for column in table.columns if column.name in named]
    values = replace(
        columns[0].take(rows),
        name=_VALUE,
        label="Value",
        unit=units.pop() if len(units) == 1 else None,
        values=np.concatenate([column.numbers("chart.y") for column in columns]),
        groups=None,
        notes=[note for column in columns for note in column.notes],
    )
    names, codes = encode([name for name, _ in measures])
    headings = Column(
        name=_COLUMN,
        label="",
        unit=None,
        kind="text",
        lines=values.lines,
        values=None,
        groups=Categories(names, codes.repeat(table.row_count)),
    )
    patch: Patch = {
        "chart.x": _COLUMN,
        "chart.y": chart.x,
        "chart.value": _VALUE,
        "chart.xLabel": chart.y_label or "",
        "chart.yLabel": chart.x_label,
        "data.units": {k: unit for k, unit in spec.data.units.items() if k not in given},
    }
    caveats = [*table.caveats, *(each for column in columns for each in column.caveats)]
    long = replace(table, columns=[*kept, headings, values], row_count=len(rows), families=[])
    return patch, replace(long, caveats=caveats)


def _measures(chart: Chart, table: Table) -> list[tuple[str, Column]]:
    """Each with its heading. Replicates share one only if `aggregate` asks to combine them."""
    families = named_families(table, [*chart.y_columns], chart.y_columns)
    found: list[tuple[str, Column]] = []
    for name in chart.y_columns:
        if (family := families.get(name)) is None:
            column = table.column(name, "chart.y")
            found.append((column.name, column))
        elif "mean" in family.roles:
            found.append((family.name, table.column(family.roles["mean"], "chart.y")))
        else:
            members = members_of(family, table)
            found += [(family.name if chart.aggregate else x.name, x) for x in members]
    return found
