"""How many different values columns hold, which says much about their roles."""

import numpy as np

from figures.tables import Column, Table


def distinct(column: Column) -> int:
    if column.kind != "number":
        return len(column.categories().names)
    return len(np.unique(column.numbers("chart")[~column.missing]))


def is_key(columns: list[Column], table: Table) -> bool:
    """Whether no two rows agree in all of these columns."""
    return combinations(columns, table) == table.row_count


def combinations(columns: list[Column], table: Table) -> int:
    combined = np.zeros(table.row_count, dtype=np.int64)
    for column in columns:
        values = column.numbers("chart") if column.kind == "number" else column.categories().codes
        combined = combined * table.row_count + np.unique(values, return_inverse=True)[1]
    return len(np.unique(combined))
