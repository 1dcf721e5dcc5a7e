"""Names that are written once for a run of rows, as merged cells are when saved as text."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from figures.core.tables.caveats import Caveat
from figures.core.tables.column import Column
from figures.core.tables.table import Table
from proofplate.errors import Answer, Question
from proofplate.wording import quoted

_SAMPLE_ROWS = 2000
_MOST_KEY_COLUMNS = 6


def fill_down(
    table: Table, groups: Sequence[str], values: Sequence[str], stated: Collection[str] | None
) -> Table:
    """Fill the columns in `stated`; or else those of `groups` whose gaps would lose `values`."""
    if stated is not None:
        for name in stated:
            table = _filled(table, table.column(name, "data.fillDown"))
        return table
    measures = [table.column(name, "chart") for name in values if table.has(name)]
    for name in dict.fromkeys(filter(table.has, groups)):
        column = table.column(name, "chart")
        if not _is_written_once(column):
            continue
        gaps = column.missing
        if measures and all(measure.missing[gaps].all() for measure in measures):
            continue
        is_settled = column.holds_names and (
            _leads_its_rows(table, column) or (measures and _starts_with_each_record(table, column))
        )
        # Numbers further right are more likely a measure that was taken now and then.
        is_key = column.holds_names or column.name in [each.name for each in table.columns[:2]]
        if is_settled:
            table = _filled(table, column)
        elif measures and is_key:
            raise _question(column)
    return table


def _is_written_once(column: Column) -> bool:
    """Whether the first row has a value, and values mostly stand alone above empty cells."""
    is_filled = ~column.missing[:_SAMPLE_ROWS]
    if is_filled.sum() < 2 or not is_filled[0] or column.markers:
        return False
    alone = int((is_filled[:-1] & ~is_filled[1:]).sum())
    return alone >= max(2, is_filled.sum() * 2 / 3)


def _leads_its_rows(table: Table, column: Column) -> bool:
    """Whether it is a first column, or heads blocks of one size, and names each block once."""
    before = table.columns[: [each.name for each in table.columns].index(column.name)]
    if before and all(map(_is_written_once, before)):
        return True
    starts = np.flatnonzero(~column.missing)
    is_even = len(set(np.diff(starts, append=table.row_count).tolist())) == 1
    return len(column.categories().names) == len(starts) and (not before or is_even)


def _starts_with_each_record(table: Table, column: Column) -> bool:
    """As a trial's arm is given only on each participant's first row."""
    for other in table.columns[:_MOST_KEY_COLUMNS]:
        if other.name != column.name and not other.missing.any():
            changes = np.diff(other.categories().codes, prepend=-1) != 0
            if np.array_equal(changes, ~column.missing):
                return True
    return False


def _filled(table: Table, column: Column) -> Table:
    rows = np.arange(table.row_count)
    sources: NDArray[np.intp] = np.maximum.accumulate(np.where(column.missing, 0, rows))
    filled = column.take(sources)
    count = int(column.missing.sum() - filled.missing.sum())
    text = (
        f"Where the table leaves {column.label or 'a name'} empty, it is taken from the row above"
    )
    caveats = [*column.caveats, *[Caveat("assumed", text, count)] * bool(count)]
    filled = replace(filled, lines=column.lines, caveats=caveats)
    return replace(table, columns=[filled if c.name == column.name else c for c in table.columns])


def _question(column: Column) -> Question:
    return Question(
        f"Column {quoted(column.name)} is empty in {int(column.missing.sum()):,} rows, each below "
        "a value. They could share the value above, or have none.",
        [
            Answer("The same as above", {"data": {"fillDown": [column.name]}}),
            Answer("Missing: leave those rows out", {"data": {"fillDown": []}}),
        ],
        field="data.fillDown",
        suggestion="List the column in data.fillDown; or set that to [] to leave the rows out.",
    )
