"""A sheet's cells as they were saved, and where its tables lie, for a page to show."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from figures.core.spec.data import Reading
from figures.core.tables.assembly import own_markers
from figures.core.tables.files.sheet import Sheet
from figures.core.tables.reading import open_sheet, read_table
from figures.core.tables.structure.blocks import find_blocks
from figures.core.tables.structure.choosing import ALL
from figures.core.tables.structure.regions import Region, column_letters, region_named, whole_of
from figures.core.tables.table import TableFile
from proofplate.errors import Refusal

_LONGEST_CELL = 200
_ROWS_OF_EACH_TABLE = 6
_MOST_TABLES = 100


@dataclass(frozen=True)
class SheetRow:
    number: int
    cells: list[str]
    """From column A on."""


@dataclass(frozen=True)
class FoundTable:
    title: str
    range: str
    top: int
    bottom: int
    left: int
    right: int


@dataclass(frozen=True)
class Survey:
    sheets: list[str]
    sheet: str | None
    rows: list[SheetRow]
    """The sheet's first rows, and those of each table further down."""
    column_letters: list[str]
    row_count: int
    tables: list[FoundTable]
    chosen: int | None
    """The place in `tables` of the one that is read, if that is settled."""


def survey(
    file: TableFile,
    reading: Reading,
    wanted: Sequence[str] = (),
    *,
    rows: int = 60,
    columns: int = 40,
) -> Survey | None:
    """None for JSON. Only a file or a sheet that cannot be opened is refused."""
    table = None
    with suppress(Refusal):
        table = read_table(file, reading, wanted)
    name = table.sheet if table and table.sheet else reading.sheet
    sheet = open_sheet(file, reading.model_copy(update={"sheet": name, "header_row": None}))
    if not isinstance(sheet, Sheet):
        return None
    blocks = find_blocks(sheet, own_markers(reading))[:_MOST_TABLES]
    found = [(block.title, block.region) for block in blocks]
    read = table.region if table else None
    if reading.range and reading.range.casefold() != ALL:
        with suppress(Refusal):
            read = region_named(reading.range, sheet)
    elif read and len(found) > 1:
        read = next((region for _, region in found if _holds(region, read)), read)
    elif read:
        found = [(found[0][0] if found else "", read)]
    if read and read not in [region for _, region in found]:
        found.append(("", read))

    whole = whole_of(sheet)
    numbers = set(range(1, rows + 1))
    for _, region in found:
        numbers.update(range(max(1, region.top - 2), region.top + _ROWS_OF_EACH_TABLE))
    width = min(whole.right, max(columns, *(region.left + 2 for _, region in found), 0), 500)
    return Survey(
        sheet.names,
        sheet.name,
        [_row(sheet, number, width) for number in sorted(numbers) if number <= whole.bottom],
        [column_letters(number + 1) for number in range(width)],
        whole.bottom,
        [FoundTable(title, str(r), r.top, r.bottom, r.left, r.right) for title, r in found],
        next((index for index, (_, region) in enumerate(found) if region == read), None),
    )


def _holds(region: Region, part: Region) -> bool:
    is_within = region.top <= part.top and part.bottom <= region.bottom
    return is_within and replace(part, top=region.top, bottom=region.bottom) == region


def _row(sheet: Sheet, number: int, width: int) -> SheetRow:
    index = int(np.searchsorted(sheet.grid.lines, number))
    is_filled = index < len(sheet.grid) and sheet.grid.lines[index] == number
    cells = [""] * sheet.left + (sheet.grid.row(index) if is_filled else []) + [""] * width
    return SheetRow(number, [cell[:_LONGEST_CELL] for cell in cells[:width]])
