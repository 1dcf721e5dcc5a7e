"""What a table's rows of data look like, so that titles, headers and footers stand out."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from statistics import median_low

from figures.core.tables.cells import tidy
from figures.core.tables.files.grid import Grid
from figures.core.tables.values.dates import looks_like_value
from figures.core.tables.values.missing import MARKERS

_SAMPLE_ROWS = 16


@dataclass(frozen=True)
class Row:
    cells: list[str]
    line: int
    follows_gap: bool
    markers: frozenset[str]

    @cached_property
    def filled(self) -> set[int]:
        return {index for index, cell in enumerate(self.cells) if cell}

    @cached_property
    def values(self) -> set[int]:
        """The columns that hold a number, a date or a time."""
        return {index for index in self.filled if _is_value(self.cells[index])}

    @cached_property
    def words(self) -> set[int]:
        """The columns that hold neither a value nor a marker of a missing one."""
        return {i for i in self.filled - self.values if self.cells[i] not in self.markers}

    @property
    def first(self) -> str:
        return self.cells[min(self.filled)] if self.filled else ""

    @property
    def text(self) -> str:
        return " ".join(filter(None, self.cells))


class Profile:
    def __init__(self, grid: Grid, missing: frozenset[str]) -> None:
        self.grid = grid
        self._markers = MARKERS | missing
        self._rows: dict[int, Row] = {}
        self._is_data: dict[int, bool] = {}
        # The first row is left out if it can be: it is the one most likely not to be data.
        first = min(1, len(grid) - 1)
        step = max(1, (len(grid) - first) // _SAMPLE_ROWS)
        sample = [self.row(index) for index in range(first, len(grid), step)]
        fullest = max(len(row.filled) for row in sample)
        sample = [row for row in sample if len(row.filled) * 2 > fullest or row.values]
        sample = sample or [self.row(first)]
        with_values = [row for row in sample if row.values]
        if len(with_values) * 3 >= len(sample):
            sample = with_values
        values = Counter(index for row in sample for index in row.values)
        words = Counter(index for row in sample for index in row.words)
        self.value_columns = {index for index in values if values[index] > words[index]}
        self.fill = median_low(len(row.filled) for row in sample) if len(sample) > 2 else fullest
        """How many cells a usual row fills."""
        self.width = Counter(len(row.cells) for row in reversed(sample)).most_common(1)[0][0]

    def row(self, index: int) -> Row:
        if index not in self._rows:
            lines = self.grid.lines
            follows_gap = index > 0 and lines[index] - lines[index - 1] > 1
            cells = list(map(tidy, self.grid.row(index)))
            self._rows[index] = Row(cells, int(lines[index]), bool(follows_gap), self._markers)
        return self._rows[index]

    def is_data(self, row: Row) -> bool:
        """Whether a row has values, and few words, where the table has values."""
        if row.line not in self._is_data:
            values, words = row.values & self.value_columns, row.words & self.value_columns
            self._is_data[row.line] = len(values) > len(words) and len(row.filled) * 2 > self.fill
        return self._is_data[row.line]


def _is_value(cell: str) -> bool:
    return cell.removeprefix("-").replace(".", "", 1).isdecimal() or looks_like_value(cell)
