"""Finding where the data end: above notes and sources."""

import re

from figures.core.tables.files.grid import MARGIN_ROWS
from figures.core.tables.structure.row_profile import Profile

_REMARK = re.compile(
    r"(?i)(?:sources?|notes?|generated|exported|end of|copyright)\b|[*†©#]|\(\d+ rows?"
)
_SOURCE = re.compile(r"(?i)(?:sources?|notes?|generated|exported)(?: on| at| by)?:")


def find_end(profile: Profile, start: int) -> int:
    """The index after the last row of data, which begin at `start`."""
    end = len(profile.grid)
    floor = max(start + 1, end - MARGIN_ROWS)
    while end > floor:
        if _is_note(profile, end - 1, start):
            end -= 1
        elif end < len(profile.grid) and _is_lone_text(profile, end - 1, start):
            end -= 1  # Above other notes, it is their first line.
        elif (top := _top_of_remarks(profile, end, floor)) is not None:
            end = top
        else:
            break
    return end


def continues_column(profile: Profile, index: int, start: int) -> bool:
    """Whether a row's first cell is like those above it."""
    row = profile.row(index)
    column = min(row.filled, default=0)
    if column in profile.value_columns:
        return column not in row.words
    above = profile.grid.take(slice(max(start, index - MARGIN_ROWS), index))
    return bool((above.column(column) == row.first).any())


def _is_note(profile: Profile, index: int, start: int) -> bool:
    row = profile.row(index)
    if _SOURCE.match(row.first) and not continues_column(profile, index, start):
        return True
    if profile.is_data(row):
        return False
    is_sparse = len(row.filled) == 1 < profile.fill or len(row.filled) * 2 <= profile.fill
    is_remark = bool(_REMARK.match(row.first)) and bool(row.words)
    if row.values & profile.value_columns and not is_remark:
        return len(row.words & profile.value_columns) > 1 and len(row.cells) != profile.width
    if continues_column(profile, index, start):
        return False
    if len(row.cells) != profile.width:
        return bool(profile.value_columns) or is_sparse or is_remark
    if is_remark:
        return is_sparse or bool(profile.value_columns)
    is_set_apart = _is_set_apart(profile, index)
    is_prose = row.first.count(" ") >= 4
    return is_sparse and (bool(row.words & profile.value_columns) or is_set_apart or is_prose)


def _is_set_apart(profile: Profile, index: int) -> bool:
    """A blank line means nothing in a file that has one after every row."""
    is_double_spaced = all(profile.row(i).follows_gap for i in range(max(1, index - 2), index))
    return profile.row(index).follows_gap and not is_double_spaced


def _is_lone_text(profile: Profile, index: int, start: int) -> bool:
    row = profile.row(index)
    is_lone = len(row.filled) == len(row.words) == 1 and profile.fill > 2
    return is_lone and not continues_column(profile, index, start)


def _top_of_remarks(profile: Profile, end: int, floor: int) -> int | None:
    """Where a last block of rows begins, if none of them is data and the first is set apart."""
    for index in range(end - 1, max(floor, end - 20) - 1, -1):
        row = profile.row(index)
        if row.values & profile.value_columns and not _REMARK.match(row.first):
            return None
        if len(row.filled) >= profile.fill and not (row.follows_gap and _REMARK.match(row.first)):
            return None
        if _is_set_apart(profile, index) or row.words & profile.value_columns:
            return index if row.words and not continues_column(profile, index, floor - 1) else None
    return None
