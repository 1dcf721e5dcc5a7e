"""Several rows for one region, which has one colour."""

import json

import numpy as np

from figures.core.arrays import Floats, Rows
from figures.core.spec.chart import Aggregate
from figures.core.stats.aggregates import METHODS, combine
from figures.core.tables import Column, Table
from figures.core.tables.caveats import Caveat
from proofplate.errors import Answer, Question
from proofplate.wording import counted, quoted_list

MOST_OFFERED = 6


def combined(values: Floats, owners: Rows, how: Aggregate) -> tuple[Floats, Caveat]:
    """Each region's value, from those of its rows that have one. `owners` numbers the regions."""
    has_value = ~np.isnan(values)
    result = np.full(owners.max() + 1, 0 if how == "count" else np.nan)
    values, owners = values[has_value], owners[has_value]
    present, groups, sizes = np.unique(owners, return_inverse=True, return_counts=True)
    # In one order, so that the table's does not show in a sum's last digit.
    rising = np.argsort(values)
    result[present] = combine(values[rising], groups[rising], how)
    if how == "count":
        text = f"Colour shows how many of the {counted(len(values), 'observation')} each area has"
    else:
        least, most = int(sizes.min()), int(sizes.max())
        each = f"{least:,} to " * (least < most) + counted(most, "observation")
        text = f"Colour shows the {METHODS[how]} of {each} for each area"
    return result, Caveat("combined", text, len(values))


def first_clash(column: Column, rows: Rows, owners: Rows) -> Rows | None:
    """Two rows of one region that differ in this column."""
    codes = column.categories().codes[rows]
    firsts = np.unique(owners, return_index=True)[1][owners]
    differing = np.flatnonzero(codes != codes[firsts])
    return rows[[firsts[differing[0]], differing[0]]] if len(differing) else None


def question(
    table: Table, region: Column, value: Column, rows: Rows, owners: Rows, pair: Rows
) -> Question:
    """Which rows to keep, or how to combine them."""
    names = list(dict.fromkeys(region.categories().take(pair).texts()))
    first, second = region.lines[pair]
    answers, example = [], ""
    if other := _telling_apart(table, {region.name, value.name}, rows, owners):
        choices = other.categories().take(rows).names
        offered = choices[:MOST_OFFERED] if other.kind == "text" else choices[::-1][:MOST_OFFERED]
        answers = [
            Answer(f"{other.label} {each} only", {"data": {"where": {other.name: each}}})
            for each in offered
        ]
        example = f", such as {json.dumps({other.name: offered[0]}, ensure_ascii=False)}"
    ways: list[Aggregate] = ["mean", "median", "sum"] if value.kind == "number" else ["count"]
    for how in ways:
        label = "The number of rows" if how == "count" else f"Their {how}"
        answers.append(Answer(label, {"map": {"aggregate": how}}))
    apart = f" They differ in {other.name!r}." if other else ""
    return Question(
        f"{quoted_list(names)} has more than one value ({region.conventions.place}s {first} and "
        f"{second}), and a region has one colour.{apart} Keep one row, or take their "
        f"{'mean, median or sum' if ways[1:] else 'count'}.",
        answers,
        field="map.region",
        suggestion=f"Keep one row for each region with data.where{example}, or set map.aggregate.",
    )


def _telling_apart(table: Table, used: set[str], rows: Rows, owners: Rows) -> Column | None:
    """A column such as the year: each of its values is shared by regions, and repeats in none."""
    found = []
    for column in table.columns[:60]:
        if column.name in used or column.missing[rows].any():
            continue
        groups = column.categories().take(rows)
        count = len(groups.names)
        is_shared = count < len(rows) * 0.75 or not owners.any()
        if is_shared and len(np.unique(owners * count + groups.codes)) == len(rows):
            found.append((count, column))
    return min(found, key=lambda each: each[0])[1] if found else None
