"""Finding the table in a sheet: its names, its units and its rows of data."""

import re
from dataclasses import dataclass

import numpy as np

from figures.spec.data import Reading
from figures.tables.footers import continues_column, find_end, is_called_total
from figures.tables.grid import Grid, enforce_size
from figures.tables.headers import find_header, first_data_row, read_units
from figures.tables.profile import Profile
from figures.tables.sheet import Sheet
from figures.tables.wording import counted, quoted
from proofplate.errors import Refusal


@dataclass(frozen=True)
class Layout:
    names: list[str]
    """One for each column; "" where the file gives none."""
    units: dict[int, str]
    body: Grid
    notes: list[str]


def find_layout(sheet: Sheet, reading: Reading, missing: frozenset[str], subject: str) -> Layout:
    notes: list[str] = []
    grid = _from_header_row(sheet, reading)
    if not len(grid):
        raise Refusal(f"{subject} is empty.", field="data")
    grid = _without_comments(grid, sheet, notes)
    profile = Profile(grid, missing)

    header = find_header(profile) if reading.header_row is None else None
    if reading.header_row:
        header = 0
    names = None if header is None else profile.row(header).cells
    top = first_data_row(profile) if header is None else header
    if top:
        notes.append(f"Skipped {_rows(profile, 0, top, sheet)} above the table.")
    start = top + (header is not None)
    if reading.header_row is None and not reading.columns:
        names = _commented_names(sheet, profile, header, notes) or names
        if names is None and sheet.commented_names is not None:
            raise _no_header(subject, profile)
    if names is None and not reading.columns:
        notes.append(
            f"No {sheet.place} names the columns, so they are numbered. Name them with "
            "data.columns, or give the header's place as data.headerRow."
        )

    units = read_units(profile, profile.row(start)) if names and start + 1 < len(grid) else None
    if units:
        notes.append(f"Read {sheet.place} {grid.lines[start]} as units.")
        start += 1
    if start >= len(grid):
        raise Refusal(
            f"{subject} has column names ({quoted(profile.row(top).text)}), but no rows of data.",
            field="data",
        )
    end = find_end(profile, start)
    if end == len(grid) or (end == len(grid) - 1 and _could_begin_a_row(profile, end)):
        _check_last_row(sheet, profile, start, subject)
    if end < len(grid):
        notes.append(f"Skipped {_rows(profile, end, len(grid), sheet)} below the table.")
    if is_called_total(profile.row(end - 1)) and not continues_column(profile, end - 1, start):
        kept = _rows(profile, end - 1, end, sheet)
        notes.append(f"Kept {kept} as data. To leave it out, use data.where.")
    body = grid.take(slice(start, end))
    if header is not None:
        body = _without_repeats_of(grid.row(header), body, sheet, notes)

    names = _fitted(reading.columns or names, body, sheet, notes, are_given=bool(reading.columns))
    enforce_size(len(body), len(body) * len(names))
    return Layout(names, {i: unit for i, unit in enumerate(units or []) if unit}, body, notes)


def _from_header_row(sheet: Sheet, reading: Reading) -> Grid:
    grid, line = sheet.grid, reading.header_row
    if not line:
        return grid
    if line > int(grid.lines.max(initial=0)) or line not in grid.lines:
        raise Refusal(
            f"{sheet.place.capitalize()} {line} is empty, so it cannot hold the column names.",
            field="data.headerRow",
        )
    return grid.take(grid.lines >= line)


def _without_comments(grid: Grid, sheet: Sheet, notes: list[str]) -> Grid:
    """Leaves out comments among the rows. "#3" and "#ff0000" in a full row are data."""
    first = grid.column(0)
    is_comment = np.strings.startswith(first, "#")
    is_comment[0] = False
    if sheet.is_workbook or not is_comment.any():
        return grid
    is_odd = grid.widths != np.bincount(grid.widths[~is_comment]).argmax()
    is_comment &= is_odd | np.strings.startswith(first, "# ") | (first == "#")
    if is_comment.any():
        notes.append(f"Skipped {counted(int(is_comment.sum()), 'comment line')} among the rows.")
    return grid.take(~is_comment)


def _rows(profile: Profile, start: int, end: int, sheet: Sheet) -> str:
    first, last = profile.row(start), profile.row(end - 1)
    if end - start == 1:
        return f"{sheet.place} {first.line} ({quoted(first.text)})"
    return f"{sheet.place}s {first.line} to {last.line} (from {quoted(first.text)})"


def _commented_names(
    sheet: Sheet, profile: Profile, header: int | None, notes: list[str]
) -> list[str] | None:
    names = sheet.commented_names
    if header is not None or not names or len(names) != profile.width:
        return None
    if re.search(r"[.:!]$", names[-1]) or any(name.endswith(":") for name in names):
        return None  # A sentence that happens to have as many words.
    notes.append("Took the column names from the last comment line.")
    return names


def _no_header(subject: str, profile: Profile) -> Refusal:
    return Refusal(
        f"{subject} has no line that names its {counted(profile.width, 'column')}: the comments "
        f"end without one, and the data start on line {profile.row(0).line}.",
        field="data.columns",
        suggestion=f"Give {counted(profile.width, 'name')} in data.columns, or set "
        "data.headerRow to 0 to have the columns numbered.",
    )


def _could_begin_a_row(profile: Profile, index: int) -> bool:
    """Whether a last line reads like the stump of a row, and not like a footer."""
    row = profile.row(index)
    is_wordy = row.text.count(" ") > len(row.cells) or ":" in row.first
    is_misplaced = row.words & profile.value_columns
    return not (row.follows_gap or is_wordy or is_misplaced or row.first.startswith(("(", "*")))


def _check_last_row(sheet: Sheet, profile: Profile, start: int, subject: str) -> None:
    widths = profile.grid.widths[start:]
    if sheet.ends_mid_line and len(widths) > 1 and widths[-1] < widths[:-1].min():
        raise Refusal(
            f"{subject} looks cut off: its last line ({profile.grid.lines[-1]}) stops after "
            f"{widths[-1]} of {widths[:-1].min()} fields.",
            field="data",
            suggestion="Save or upload it again, or complete or remove that line.",
        )


def _without_repeats_of(header: list[str], body: Grid, sheet: Sheet, notes: list[str]) -> Grid:
    """Files that were joined end to end repeat their header."""
    is_repeat = np.ones(len(body), dtype=np.bool_)
    for index, name in enumerate(header):
        cells = body.take(is_repeat).column(index)
        is_repeat[is_repeat] = (cells == name) | (cells == "\ufeff" + name)
        if not is_repeat.any():
            return body
    if is_repeat.all():
        return body
    notes.append(f"Skipped {counted(int(is_repeat.sum()), sheet.place)} repeating the header.")
    return body.take(~is_repeat)


def _fitted(
    names: list[str] | None, body: Grid, sheet: Sheet, notes: list[str], *, are_given: bool
) -> list[str]:
    """The names, once it is sure that each stands over its own column."""
    if names is None:
        names = [""] * int(np.bincount(body.widths).argmax())
    if are_given and body.widths.min() > len(names) and (body.column(0) == "").all():
        names = ["", *names]  # The edge of a Markdown table.
    named = max((index + 1 for index, name in enumerate(names) if name), default=len(names))
    source = "data.columns gives" if are_given else "The header has"

    def mismatch(row: int, fields: int, suggestion: str) -> Refusal:
        return Refusal(
            f"{source} {counted(named, 'name')}, but {sheet.place} {body.lines[row]} has "
            f"{counted(fields, 'field')}.",
            field="data.columns" if are_given else "data",
            suggestion=suggestion,
        )

    if body.widths.max() > len(names):
        extents = body.extents()
        is_long = extents > len(names)
        row = int(is_long.argmax())
        if is_long.mean() > 0.5:
            advice = f"Name all {extents[row]} columns, in the file or in data.columns."
            raise mismatch(row, extents[row], advice)
        if is_long.any():
            advice = "If a cell there holds the separator, put the cell in double quotes."
            raise mismatch(row, extents[row], advice)
    is_short = body.widths < named
    if is_short.any():
        row = int(is_short.argmax())
        if is_short.all():
            advice = "Give one name for each column, in the file or in data.columns."
            raise mismatch(row, body.widths[row], advice)
        if sheet.is_spaced:
            advice = "Spaces do not show which cell is empty: write NA in it, or save as CSV."
            raise mismatch(row, body.widths[row], advice)
        notes.append(
            f"Read the last cells of {counted(int(is_short.sum()), 'short line')} as missing "
            f"(the first is line {body.lines[row]})."
        )
    return names
