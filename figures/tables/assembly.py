"""From named columns of cells to a Table."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from figures.spec.data import Reading
from figures.tables.cells import tidy, value_text
from figures.tables.column import Conventions
from figures.tables.grid import enforce_size
from figures.tables.inference import Inference, infer_column
from figures.tables.json_rows import Columns
from figures.tables.table import Table
from figures.tables.wording import counted, quoted
from proofplate import limits
from proofplate.errors import Refusal


def own_markers(reading: Reading) -> frozenset[str]:
    return frozenset(tidy(value_text(marker)) for marker in reading.missing)


def assemble(
    names: list[str],
    cells_of: Callable[[int], list[str]],
    lines: NDArray[np.intp],
    conventions: Conventions,
    notes: list[str],
    units: Mapping[int, str],
) -> Table:
    """`cells_of` gives one column at a time, so that only one is ever held as Python strings."""
    limits.COLUMNS.enforce(len(names), "The table", field="data")
    notes = list(notes)
    names = list(map(tidy, names))
    kept = {index: name for index, name in enumerate(names) if name or any(cells_of(index))}
    kept = dict(zip(kept, _distinct(list(kept.values()), notes), strict=True))

    def infer(index: int, conventions: Conventions) -> Inference:
        return infer_column(kept[index], cells_of(index), lines, conventions, units.get(index))

    found = {index: infer(index, conventions) for index in kept}
    marks = {inference.decimal for inference in found.values() if inference.decimal}
    if "," in marks:
        notes.append(f"Read commas as decimal marks{' in some columns' if '.' in marks else ''}.")
    if conventions.is_typed:
        marks.discard(".")  # Our own spelling of the file's numbers says nothing about its text.
    if len(marks) == 1 and conventions.decimal is None:
        # One column's 0,5 settles what another's 1,234 means.
        conventions = replace(conventions, decimal=marks.pop())
        found |= {index: infer(index, conventions) for index in kept if found[index].is_ambiguous}
    columns = [replace(inference.column, conventions=conventions) for inference in found.values()]
    return Table(columns, len(lines), notes)


def assemble_json(columns: Columns, reading: Reading, subject: str, notes: list[str]) -> Table:
    cells = list(columns.values())
    if not cells or not len(cells[0]):
        raise Refusal(f"{subject} holds no rows of data.", field="data")
    enforce_size(len(cells[0]), len(cells[0]) * len(cells))
    if reading.columns and len(reading.columns) != len(cells):
        raise Refusal(
            f"data.columns gives {counted(len(reading.columns), 'name')}, but the table has "
            f"{counted(len(cells), 'column')}.",
            field="data.columns",
        )
    conventions = Conventions(
        "row",
        is_typed=True,
        decimal=reading.decimal,
        missing=own_markers(reading),
        date_order=reading.date_order,
    )
    names = reading.columns or [name or "Column" for name in columns]
    lines = np.arange(1, len(cells[0]) + 1)
    return assemble(names, lambda index: list(cells[index]), lines, conventions, notes, units={})


def _distinct(names: list[str], notes: list[str]) -> list[str]:
    taken, uses, distinct = set(names), dict.fromkeys(names, 0), []
    for position, written in enumerate(names, start=1):
        name = written
        uses[written] += 1
        if not written or uses[written] > 1:
            name = f"{written} ({uses[written]})" if written else f"Column {position}"
            while name in taken:
                name += "'"
            taken.add(name)
            if written and uses[written] == 2 and len(notes) < 20:
                notes.append(f"Two columns are named {quoted(written)}; the second is {name!r}.")
        distinct.append(name)
    return distinct
