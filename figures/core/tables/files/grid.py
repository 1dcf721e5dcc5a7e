"""A file's cells as rows of text, before anything is known about what they mean."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.dtypes import StringDType
from numpy.typing import NDArray

from proofplate import limits
from proofplate.long_work import long_work_if_wide

Strings = NDArray[Any]
"""An array of StringDType, which numpy's annotations cannot yet follow."""

MARGIN_ROWS = 1000
"""How far from its ends a table's titles and footers are looked for."""
_CELLS_PER_BATCH = 100_000
BYTES_PER_CELL = 16


@dataclass(frozen=True)
class Grid:
    """Rows of any length, stored end to end: a Python string for each cell would take gigabytes."""

    cells: Strings
    starts: NDArray[np.intp]
    widths: NDArray[np.intp]
    lines: NDArray[np.intp]

    def __len__(self) -> int:
        return len(self.lines)

    def row(self, index: int) -> list[str]:
        start = self.starts[index]
        cells: list[str] = self.cells[start : start + self.widths[index]].tolist()
        return cells

    def column(self, index: int) -> Strings:
        if index < self._common_width:
            return self.cells[
                self.starts[0] + index : self.starts[-1] + index + 1 : self._common_width
            ]
        # The last cell is an empty one, for rows that are too short.
        return self.cells[np.where(index < self.widths, self.starts + index, -1)]

    def take(self, rows: slice | NDArray[np.bool_] | NDArray[np.intp]) -> "Grid":
        return Grid(self.cells, self.starts[rows], self.widths[rows], self.lines[rows])

    def between(self, first: int, end: int) -> "Grid":
        """Only these columns, without the rows that are blank in them."""
        widths = np.clip(self.widths - first, 0, end - first)
        part = Grid(self.cells, self.starts + np.minimum(first, self.widths), widths, self.lines)
        return part.take(part.filled_counts() > 0)

    def filled_counts(self) -> NDArray[np.intp]:
        if not len(self):
            return self.widths
        first = self.starts[0]
        is_filled = self.cells[first : self.starts[-1] + self.widths[-1]] != ""
        before = np.concatenate([[0], np.cumsum(is_filled, dtype=np.intp)])
        counts: NDArray[np.intp] = before[self.starts + self.widths - first]
        counts -= before[self.starts - first]
        return counts

    def used_columns(self) -> NDArray[np.bool_]:
        columns = np.arange(self.widths.sum()) - np.repeat(
            np.cumsum(self.widths) - self.widths, self.widths
        )
        is_filled = self.cells[np.repeat(self.starts, self.widths) + columns] != ""
        return np.bincount(columns[is_filled], minlength=self.widths.max(initial=0)) > 0

    def extents(self) -> NDArray[np.intp]:
        """Each row's width without the empty cells at its end."""
        if not len(self):
            return self.widths
        first, end = self.starts[0], self.starts[-1] + self.widths[-1]
        filled = first + np.flatnonzero(self.cells[first:end] != "")
        last = filled[np.searchsorted(filled, self.starts + self.widths) - 1]
        widths: NDArray[np.intp] = last - self.starts + 1
        return widths

    @cached_property
    def _common_width(self) -> int:
        """The rows' width, if they all have it and lie end to end; otherwise 0."""
        width = int(self.widths[0]) if len(self) else 0
        return (
            width if (self.widths == width).all() and (np.diff(self.starts) == width).all() else 0
        )


def collect_grid(rows: Iterable[tuple[int, list[str]]]) -> Grid:
    """Gather (line, cells) pairs, leaving out blank rows, and stop as soon as a limit is passed."""
    batches: list[Strings] = []
    widths: list[int] = []
    lines: list[int] = []
    batch: list[str] = []
    cell_count = 0
    for line, row in rows:
        if not (row and row[0].strip()) and not "".join(row).strip():
            continue
        batch += row
        widths.append(len(row))
        lines.append(line)
        if len(batch) >= _CELLS_PER_BATCH:
            cell_count += len(batch)
            enforce_size(len(lines) - 2 * MARGIN_ROWS, cell_count)
            batches.append(_stripped(batch))
            batch = []
    batches.append(_stripped([*batch, ""]))
    row_widths = np.array(widths, dtype=np.intp)
    limits.COLUMNS.enforce(row_widths.max(initial=0), "The table", field="data")
    long_work_if_wide(row_widths.max(initial=0))
    starts = np.cumsum(row_widths) - row_widths
    return Grid(np.concatenate(batches), starts, row_widths, np.array(lines, dtype=np.intp))


def enforce_size(row_count: int, cell_count: int) -> None:
    limits.ROWS.enforce(row_count, "The table", field="data")
    megabytes = cell_count * BYTES_PER_CELL / limits.MEGABYTE
    limits.UNPACKED_MB.enforce(megabytes, f"The table, at {cell_count:,} cells,", field="data")


def _stripped(cells: list[str]) -> Strings:
    return np.array(list(map(str.strip, cells)), dtype=StringDType())
