"""Reads a family of replicate columns as one column."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from figures.core.arrays import Floats
from figures.core.tables import Column, Table
from figures.core.tables.caveats import Caveat
from figures.core.tables.names.labels import label_and_unit
from figures.core.tables.structure.replicates import Family
from proofplate.errors import Answer, Question
from proofplate.wording import quoted, quoted_list


def named_families(table: Table, measures: list[str | None], named: list[str]) -> dict[str, Family]:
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


def members_of(family: Family, table: Table) -> list[Column]:
    names = set(family.members)
    return [column for column in table.columns if column.name in names]


def values_of(family: Family, table: Table) -> Floats:
    return np.column_stack([column.numbers("chart.y") for column in members_of(family, table)])


def unit_of(family: Family, table: Table) -> str | None:
    first = members_of(family, table)[0]
    return first.unit or label_and_unit(family.name)[1] or first.cell_unit


def as_column(family: Family, table: Table, values: Floats, lines: NDArray[np.intp]) -> Column:
    members = members_of(family, table)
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


def replicates_question(ys: list[tuple[str, Family | None]], family: Family) -> Question:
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
        f"{quoted(family.name)} heads the columns {quoted_list(family.members)}. They could be "
        "replicates, or different things.",
        answers,
        field="data.replicates",
        suggestion=suggestion,
    )


def with_replicates_averaged(table: Table, families: list[Family]) -> Table:
    """The table with each row's mean in place of its replicates."""
    for family in families:
        values = values_of(family, table)
        counts = np.isfinite(values).sum(axis=1)
        means = np.where(counts, np.nansum(values, axis=1) / np.maximum(counts, 1), np.nan)
        column = as_column(family, table, means, table.columns[0].lines)
        text = f"Each value of {column.label} is the mean of up to {values.shape[1]} replicates"
        column = replace(column, caveats=[*column.caveats, Caveat("combined", text)])
        columns = [column if each.name == family.members[0] else each for each in table.columns]
        table = replace(table, columns=columns)
    return replace(table, families=[each for each in table.families if each not in families])
