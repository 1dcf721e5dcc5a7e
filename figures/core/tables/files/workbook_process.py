"""Prints one sheet of the workbook on standard input: a line of JSON about it, then its rows.

This runs as a process of its own, with capped memory. calamine allocates a sheet's whole
rectangle, so two cells in far corners ask for 500 GB, and a failed allocation aborts the process.
"""

import io
import json
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from itertools import islice
from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from figures.core.number_formats import Shown, clock, hidden_rows, shown_cells


def main(wanted: str | int | None, max_bytes: int, max_rows: int, max_cells: int) -> None:
    _cap_memory(4 * max_bytes + 200_000_000)
    content = sys.stdin.buffer.read()
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    if wanted is None:
        visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        sheet = _first_with_a_table(workbook, visible or names)
    else:
        name = _find(wanted, names)
        sheet = None if name is None else workbook.get_sheet_by_name(name)
    if sheet is None:
        print(json.dumps({"names": names, "name": None}))
        return
    rows, cells = sheet.height, sheet.height * sheet.width
    is_readable = 0 < rows <= max_rows and cells <= max_cells
    typed = _first_typed_number(sheet) if is_readable else None
    about = {"names": names, "name": sheet.name, "rows": rows, "cells": cells, "typed": typed}
    shown = _shown(content, sheet.name) if is_readable else {}
    about |= {"left": (sheet.start or (0, 0))[1], "has_formats": shown is not None}
    about["hidden"] = _hidden(content, sheet.name) if is_readable else []
    print(json.dumps(about))
    if is_readable:
        for line, row in _rows(sheet, shown or {}):
            print(json.dumps([line, row]))


def _shown(content: bytes, name: str) -> Shown | None:
    try:
        return shown_cells(content, name)
    except MemoryError:
        raise
    except Exception:  # calamine forgives more than these readers do, and has read the values.
        return None


def _hidden(content: bytes, name: str) -> list[int]:
    with suppress(KeyError, ValueError, SyntaxError):  # Its parts are not where they should be.
        return hidden_rows(content, name)
    return []


def _cap_memory(size: int) -> None:
    with suppress(ImportError, ValueError, OSError):  # Not every system allows it.
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (size, size))


def _find(wanted: str | int, names: list[str]) -> str | None:
    text = str(wanted).strip()
    found = [name for name in names if name.strip().casefold() == text.casefold()]
    is_position = text.isdecimal() and len(text) < 9 and 1 <= int(text) <= len(names)
    if is_position and (isinstance(wanted, int) or not found):
        return names[int(text) - 1]
    return found[0] if found else None


def _first_with_a_table(workbook: CalamineWorkbook, names: list[str]) -> CalamineSheet | None:
    """Passes over empty sheets, and cover sheets that hold only words."""
    fallback = None
    for name in names:
        sheet = workbook.get_sheet_by_name(name)
        if sheet.height > 100 or (sheet.height > 1 and _has_numbers(sheet)):
            return sheet
        if fallback is None or sheet.height * sheet.width > fallback.height * fallback.width:
            fallback = sheet
    return fallback


def _has_numbers(sheet: CalamineSheet) -> bool:
    return sum(any(type(cell) in {int, float} for cell in row) for row in sheet.to_python()) > 1


def _first_typed_number(sheet: CalamineSheet) -> str | None:
    """Text such as 1.234, which cannot be told from a true number once it is printed."""
    cells = (cell for row in islice(sheet.iter_rows(), 1000) for cell in row)
    texts = (cell for cell in cells if isinstance(cell, str))
    return next((text for text in texts if re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", text)), None)


def _rows(sheet: CalamineSheet, shown: Shown) -> Iterator[tuple[int, list[str]]]:
    top, left = sheet.start or (0, 0)
    merged_down = {
        (start[0], start[1] - left): end[0]
        for start, end in sheet.merged_cell_ranges or []
        if end[0] > start[0]
    }
    carried: dict[int, tuple[str, int]] = {}
    for index, cells in enumerate(sheet.iter_rows()):
        row = [_text(cell) for cell in cells]
        if shown:
            row = [shown.get((index, place), text) for place, text in enumerate(row, start=left)]
        if index < top or not any(row):
            continue
        if merged_down:
            # A cell merged down its column names the group of every row beside it.
            for column, text in enumerate(row):
                if (index, column) in merged_down:
                    carried[column] = text, merged_down[index, column]
                elif not text and column in carried and index <= carried[column][1]:
                    row[column] = carried[column][0]
        yield index + 1, row


def _text(cell: Any) -> str:
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, timedelta):
        return clock(cell.total_seconds())
    return str(cell)


if __name__ == "__main__":
    main(*json.loads(sys.argv[1]))
