"""A table in memory: typed columns, and what was assumed in reading them."""

import re
from dataclasses import dataclass, field, replace

import numpy as np

from figures.caveats import Caveat
from figures.tables.cells import folded
from figures.tables.column import Column, Rows
from figures.tables.wording import listed, quoted
from proofplate.errors import Refusal, did_you_mean


@dataclass(frozen=True)
class TableFile:
    name: str
    content: bytes
    readings: dict[str, "Table"] = field(default_factory=dict, compare=False, repr=False)
    """The last table that `read_table` made of it, by its options."""


@dataclass(frozen=True)
class Table:
    columns: list[Column]
    row_count: int
    notes: list[str]
    """How the file as a whole was read, and which rows filters left out."""
    caveats: list[Caveat] = field(default_factory=list)
    """For the caption of any figure of it."""

    def column(self, name: str, field: str) -> Column:
        """Find a column, forgiving letter case; an unknown one is refused with the list."""
        for spelling in (str, folded, _without_spaces):
            wanted = spelling(name)
            found = [column for column in self.columns if spelling(column.name) == wanted]
            if len(found) == 1:
                return found[0]
            if found:
                raise Refusal(
                    f"{quoted(name)} could be any of the columns "
                    f"{listed([column.name for column in found])}.",
                    field=field,
                    suggestion="Spell it exactly as the table does.",
                )
        names = [column.name for column in self.columns]
        raise Refusal(
            f"The table has no column {quoted(name)}. Its columns are {listed(names, 100)}.",
            field=field,
            suggestion=self._likely_mistake(name) or did_you_mean(name, names),
        )

    def take(self, rows: Rows) -> "Table":
        """The rows picked by a mask, or by their positions."""
        count = int(np.count_nonzero(rows)) if rows.dtype == np.bool_ else len(rows)
        columns = [column.take(rows) for column in self.columns]
        return replace(self, columns=columns, row_count=count, notes=list(self.notes))

    def preview(self, count: int) -> list[list[str]]:
        """The first rows as they were understood, with "" for what is missing."""
        head = self.take(np.arange(min(count, self.row_count)))
        columns = [column.categories().texts() for column in head.columns]
        return [list(row) for row in zip(*columns, strict=True)]

    def _likely_mistake(self, name: str) -> str | None:
        for column in self.columns:
            if folded(column.label) == folded(name):
                return f"Did you mean {column.name!r}?"
        for row in self.preview(1):
            if folded(name) in map(folded, row):
                place, line = self.columns[0].conventions.place, self.columns[0].lines[0]
                return f"If {place} {line} holds the column names, set data.headerRow to {line}."
        return None


def _without_spaces(name: str) -> str:
    return re.sub("[ _]+", "", folded(name))
