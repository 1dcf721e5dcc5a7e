"""Finding the row that names the columns, and the row of units under it."""

import re
from itertools import pairwise

from figures.core.tables.files.grid import MARGIN_ROWS
from figures.core.tables.names.labels import label_and_unit
from figures.core.tables.names.units import as_unit
from figures.core.tables.structure.row_profile import Profile, Row
from figures.core.tables.values.dates import is_date
from figures.core.tables.values.numerals import read_numeral

_DETAIL = re.compile(
    r"(?i).*[:=]$|(?:source|export|generat|creat|author|title|report|user|operator|instrument"
    r"|version|file|rows|records|updated|printed|downloaded)"
)
_NO_UNIT = frozenset({"", "-", "–", "—", "1", "unit", "units", "none", "na", "n/a", "unitless"})


def find_header(profile: Profile) -> int | None:
    """The header's index among the rows, or None if the data come without one."""
    count = min(len(profile.grid), MARGIN_ROWS)
    if not profile.value_columns:
        full = (index for index in range(count) if _breadth(profile.row(index)) >= profile.fill)
        return next(full, 0)
    start = _start_of_data(profile, count)
    best: int | None = None
    for index in range(start):
        row = profile.row(index)
        if _could_name_columns(profile, row) and (best is None or _beats(profile, index, best)):
            best = index
    if start and _names_groups_of_columns(profile, start - 1, best):
        return start - 1
    if best is not None and _breadth(profile.row(best)) >= profile.fill - 1:
        is_outdone = _breadth(profile.row(best)) < _breadth(profile.row(start))
        return start if is_outdone and _is_series_of_names(profile, start) else best
    return start if _is_series_of_names(profile, start) else best


def first_data_row(profile: Profile) -> int:
    count = min(len(profile.grid), MARGIN_ROWS)
    is_title = (_breadth(profile.row(i)) * 2 <= profile.fill for i in range(count))
    return next((i for i, skip in enumerate(is_title) if not skip or profile.row(i).values), 0)


def read_units(profile: Profile, row: Row) -> list[str | None] | None:
    """Each column's unit, if this is a row of units."""
    if not profile.value_columns or any(row.cells[index] != "1" for index in row.values):
        return None
    bare = [re.sub(r"^[(\[](.*)[)\]]$", r"\1", cell).strip() for cell in row.cells]
    given = [i for i, cell in enumerate(bare) if cell.lower() not in _NO_UNIT]
    over_values = [index for index in given if index in profile.value_columns]
    known = [index for index in over_values if as_unit(bare[index])]
    is_logged = row.cells[0] == "TS" and row.cells[1:2] == ["RN"]  # As TOA5 files begin theirs.
    is_bracketed = all(bare[index] != row.cells[index] for index in given)
    if not given and {row.cells[index] for index in row.filled} == {"-"}:
        return [None] * len(bare)
    # One letter is weak evidence: it could as well be a name.
    evidence = sum(2 if len(bare[index]) == 1 and bare[index].isalpha() else 3 for index in known)
    if not over_values or not (is_bracketed or is_logged or evidence > len(over_values)):
        return None
    units: list[str | None] = [None] * len(bare)
    for index in over_values:
        # The row is known to hold units, so one that is not in our vocabulary is taken as written.
        is_format = re.search(r"(?i)yy|hh:|^(?:date|time|text|number|count|id|ts|rn)$", bare[index])
        units[index] = as_unit(bare[index]) or (None if is_format else bare[index])
    return units


def is_detail(text: str) -> bool:
    """Whether it begins a line such as "Operator: Ann", which stands above a table."""
    return bool(_DETAIL.match(text))


def _breadth(row: Row) -> int:
    """How many different names a row could give. A table's corner is often left empty."""
    has_empty_corner = len(row.filled) > 1 and not row.cells[0]
    return len({row.cells[index] for index in row.filled}) + has_empty_corner


def _start_of_data(profile: Profile, count: int) -> int:
    """The first of three rows of data in a row, or else of the longest run."""
    best = longest = run = 0
    for index in range(count):
        run = run + 1 if profile.is_data(profile.row(index)) else 0
        if run >= max(longest, 1):
            best, longest = index - run + 1, run
        if run == 3 and not _DETAIL.match(profile.row(index).first):
            break
    return best if longest else count - 1


def _could_name_columns(profile: Profile, row: Row) -> bool:
    is_beside_corner = len(row.cells) == profile.width == 2 and not row.cells[0]
    is_broad = len(row.filled) * 2 > profile.fill or is_beside_corner
    return is_broad and not profile.is_data(row)


def _names_groups_of_columns(profile: Profile, index: int, best: int | None) -> bool:
    """Whether the row over the data names several columns at once, as in "Time,WT,,,KO,,"."""
    row, first = profile.row(index), profile.row(index + 1)
    if best not in {None, index} or _DETAIL.match(row.first):
        return False
    if first.follows_gap and len(row.filled) < 3 and not row.text.endswith((")", "]")):
        return False  # A title in two cells.
    if _breadth(row) >= profile.fill - 1 or not row.filled & profile.value_columns:
        return False
    if not (len(row.filled) > 1 or (row.words == {1} and 0 in first.words)):
        return False
    if not set(range(min(row.filled))) <= first.filled:
        return False
    unnamed = first.filled - row.filled - {0}
    below = [profile.row(i) for i in range(index + 2, min(index + 9, len(profile.grid)))]
    is_names = _is_lower_level(profile, row, first) or (below and is_unlike_rows(first, below))
    is_spaced_out = max(row.filled) - min(row.filled) >= len(row.filled)
    is_worded = len(row.words) >= len(row.values) or (is_spaced_out and not first.words - {0})
    return unnamed <= profile.value_columns and not is_names and is_worded


def _is_lower_level(profile: Profile, upper: Row, row: Row) -> bool:
    """Whether it is "Day,1,2,3,1,2,3" under headings, and not data with a word such as Vehicle."""
    cells = [row.cells[index] for index in sorted(row.values)]
    is_counting = cells == [str(number + 1) for number in range(len(cells))]
    is_numbering = is_counting or len(set(cells)) * 2 <= len(cells)
    return 0 in row.words & profile.value_columns and not upper.cells[0] and is_numbering


def _beats(profile: Profile, index: int, holder: int) -> bool:
    """Whether a later row is a better header than an earlier one."""
    row, earlier = profile.row(index), profile.row(holder)
    is_right_under = index == holder + 1 and not row.follows_gap
    if is_right_under and len(earlier.filled) >= len(row.filled) and read_units(profile, row):
        return False
    is_too_wide = len(earlier.filled) > profile.width + 1 and len(row.cells) == profile.width
    if is_too_wide or earlier.first == "TOA5":
        return not row.values  # A logger's line about itself.
    between = [profile.row(other) for other in range(holder + 1, index)]
    if any(profile.is_data(other) and not _DETAIL.match(other.first) for other in between):
        is_narrower = len(earlier.filled) < len(row.filled) and row.follows_gap
        return is_narrower and not row.values
    if not row.words & profile.value_columns and earlier.words & profile.value_columns:
        return False
    if _breadth(row) != _breadth(earlier):
        return _breadth(row) > _breadth(earlier) and len(row.values) <= len(earlier.values)
    is_detail = earlier.first.endswith((":", "=")) or len(earlier.filled) < len(row.filled)
    if is_right_under and len(profile.value_columns) == 1 and not row.values:
        # "Masses, by site" over "site,mass_g": a name with a unit is no reading.
        return is_detail or (_has_unit(row, profile) and not _has_unit(earlier, profile))
    is_apart = row.follows_gap or bool(between and len(between[-1].filled) * 2 <= profile.fill)
    return (is_apart or is_detail) and not row.values


def _has_unit(row: Row, profile: Profile) -> bool:
    return any(label_and_unit(row.cells[index])[1] for index in row.words & profile.value_columns)


def _is_series_of_names(profile: Profile, index: int) -> bool:
    """Whether a row that looks like data is a header such as "Country, 2000, 2001"."""
    row = profile.row(index)
    if not row.values or index + 1 >= len(profile.grid):
        return False
    below = [profile.row(i) for i in range(index + 1, min(index + 9, len(profile.grid)))]
    if row.words & profile.value_columns or (not row.cells[0] and all(r.cells[0] for r in below)):
        return True
    if is_unlike_rows(row, below):
        return True
    if row.words and _counts_years(row) and not any(map(_counts_years, below)):
        return True
    if _is_series(row):
        return not all(map(_is_series, below)) and (bool(row.words) or _are_years(row))
    return False


def is_unlike_rows(row: Row, below: list[Row]) -> bool:
    """Whether its values are all years, or all carry a unit, over rows whose values do not."""
    cells = [other.cells[index] for other in below for index in other.values & row.values]
    if _are_years(row):
        return not any(re.fullmatch(r"\d{4}", cell) for cell in cells)
    has_units = all(row.cells[index][-1].isalpha() for index in row.values)
    return has_units and not any(cell[-1].isalpha() for cell in cells)


def _are_years(row: Row) -> bool:
    return all(re.fullmatch(r"(?:1[89]|2[01])\d\d", row.cells[index]) for index in row.values)


def _counts_years(row: Row) -> bool:
    years = [int(row.cells[index]) for index in sorted(row.values)] if _are_years(row) else []
    steps = {later - earlier for earlier, later in pairwise(years)}
    return steps == {1} or (len(years) > 2 and len(steps) == 1 and steps != {0})


def _is_series(row: Row) -> bool:
    texts = [row.cells[index] for index in sorted(row.values)]
    if len(texts) > 1 and (_are_years(row) or all(map(is_date, texts))):
        return len(set(texts)) == len(texts)
    numerals = [read_numeral(text) for text in texts]
    numbers = [n.with_point for n in numerals if n and n.with_point is not None]
    is_round = all(len(text.strip("0.")) <= 2 or text.isdecimal() for text in texts)
    return len(numbers) > 2 and is_round and all(a < b for a, b in pairwise(numbers))
