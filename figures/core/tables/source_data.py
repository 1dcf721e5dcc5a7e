"""The source-data CSV that journals ask for."""

import csv
import io

import numpy as np

from figures.core.tables.cells import date_texts, number_text
from figures.core.tables.column import Column
from figures.core.tables.table import Table
from proofplate.spreadsheets import inert_unless_number

_ROWS_PER_BATCH = 50_000


def source_csv(table: Table, columns: list[str]) -> bytes:
    """The named columns in UTF-8, with commas, decimal points and ISO dates."""
    chosen = list(dict.fromkeys(table.column(name, "data") for name in columns))
    output = io.BytesIO()
    text = io.TextIOWrapper(output, encoding="utf-8", newline="")
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([inert_unless_number(column.name) for column in chosen])
    are_names = [column.values is None or _is_identifier(column) for column in chosen]
    for start in range(0, table.row_count, _ROWS_PER_BATCH):
        rows = slice(start, start + _ROWS_PER_BATCH)
        cells = [
            (_names if is_named else _values)(column, rows)
            for column, is_named in zip(chosen, are_names, strict=True)
        ]
        writer.writerows(zip(*cells, strict=True))
    text.flush()
    return output.getvalue()


def _names(column: Column, rows: slice) -> list[str]:
    groups = column.categories()
    codes = groups.codes[rows].tolist()
    names = {code: inert_unless_number(groups.names[code]) for code in set(codes) if code >= 0}
    return [names.get(code, "") for code in codes]


def _values(column: Column, rows: slice) -> list[str]:
    values = column.numbers("data")[rows]
    is_present = ~np.isnan(values)
    present = values[is_present].tolist()
    texts = iter(date_texts(present) if column.kind == "date" else map(number_text, present))
    return [next(texts) if has_value else "" for has_value in is_present.tolist()]


def _is_identifier(column: Column) -> bool:
    """Whether its numbers alone would lose something: 007, 1.10 beside 1.1, or None."""
    if column.kind != "number" or column.groups is None:
        return False
    names, values = column.categories().names, column.numbers("data")
    return all(map(str.isdecimal, names)) or len(names) > len(np.unique(values[~np.isnan(values)]))
