"""Tables whose rows are statistics, as pandas's describe() and Prism's analyses give them."""

from dataclasses import replace

import numpy as np

from figures.core.tables.column import Column
from figures.core.tables.names.roles import statistic_named
from figures.core.tables.structure.replicates import Family
from figures.core.tables.structure.summary_names import is_statistic
from figures.core.tables.table import Table


def statistics_column(table: Table) -> Column | None:
    """The column that says which statistic each row is, if nearly all rows are one."""
    for column in table.columns[:3]:
        if column.kind != "text" or not 2 <= len(names := column.categories().names) <= 40:
            continue
        roles = set(map(statistic_named, names))
        has_both = "mean" in roles and not roles.isdisjoint({"sd", "sem"})
        if has_both and len(names) - sum(map(is_statistic, names)) < 2:
            return column
    return None


def as_summaries(table: Table, labels: Column) -> Table | None:
    """One row, with a mean, SD and n for each column. None if a statistic comes twice."""
    texts = labels.categories().texts()
    if len(set(texts)) < len(texts):
        return None
    rows = {role: row for row, text in enumerate(texts) if (role := statistic_named(text))}
    columns, families = [], []
    for column in table.columns:
        if column is not labels and not column.holds_names:
            column.numbers("chart.y")
            roles = {
                role: f"{column.name} {role}" for role in ("mean", "sd", "sem", "n") if role in rows
            }
            columns += [
                replace(column.take(np.array([rows[role]])), name=name)
                for role, name in roles.items()
            ]
            families.append(
                Family(column.name, list(roles.values()), "summary", dict(roles.items()))
            )
    if not columns:
        return None
    return replace(table, columns=columns, row_count=1, families=families, doubts=[], aliases={})
