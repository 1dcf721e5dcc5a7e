"""Headers of several rows: headings over names, and units, descriptions or numbers under them."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

from figures.core.tables.cells import folded
from figures.core.tables.names.roles import statistic_named
from figures.core.tables.structure.headers import is_detail, read_units
from figures.core.tables.structure.replicates import are_replicate_labels
from figures.core.tables.structure.row_profile import Profile, Row
from figures.core.tables.values.numerals import read_numeral
from proofplate.wording import quoted

_MOST_ROWS = 6
_SAMPLE_ROWS = 200
_SURVEY_NAMES = {"responseid", "startdate", "enddate", "recordeddate", "ipaddress", "respondentid"}
_SURVEY_ANSWERS = {"response", "open-ended response"}
_LONGEST_LABEL = 80
_STEPS = re.compile(r"(?i)time|day|hour|week|min|dose|conc|cycle|wavelength|^[tx]\b")


@dataclass
class Header:
    top: int
    end: int
    """The index of the first row of data."""
    names: list[str]
    headings: list[str] = field(default_factory=list)
    """For each column, what stands over its name; none if the header has one level."""
    upper: list[str] = field(default_factory=list)
    """The row of headings as written."""
    units: dict[int, str] = field(default_factory=dict)
    labels: dict[int, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    numbers: Row | None = None
    """A row of numbers that was taken as part of the header."""
    doubtful: Row | None = None
    """A first row of data that could as well be."""


def read_header(profile: Profile, index: int, place: str, row_count: int | None) -> Header:
    """All of the header of which this row is part. `row_count` is its height, if that is known."""
    header = Header(index, index + 1, profile.row(index).cells)
    while header.top and index - header.top < 2 and _has_headings_above(profile, header):
        if row_count and header.end - header.top >= row_count:
            break
        header.top -= 1
        _add_level(header, profile.row(header.top).cells, header.names)
    last = min(header.top + (row_count or _MOST_ROWS), len(profile.grid) - 1)
    while header.end < last:
        role = _take_row(header, profile, is_given=bool(row_count))
        if not role:
            break
        header.notes.append(f"Read {place} {profile.row(header.end).line} as {role}.")
        header.end += 1
    if header.top < index:
        line = profile.row(header.top).line
        header.notes.insert(0, f"Read {place} {line} as headings over the column names.")
    return header


def _take_row(header: Header, profile: Profile, *, is_given: bool) -> str | None:
    """Add the next row to the header if it belongs there, and say as what."""
    row, following = profile.row(header.end), profile.row(header.end + 1)
    if _is_import_ids(row):
        return "a survey's own codes"
    if _is_import_ids(following) or _is_survey_text(header, row):
        header.labels = {
            index: text
            for index, text in enumerate(row.cells)
            if 0 < len(text) <= _LONGEST_LABEL and text.casefold() not in _SURVEY_ANSWERS
        }
        return "a survey's questions"
    if _names_the_index(header, profile):
        header.names = [*row.cells[: len(row.filled)], *header.names[len(row.filled) :]]
        return "the name of the first column"
    has_level = not header.headings and _spans(header.names, row, profile)
    is_numbering = has_level and _numbers_replicates(header, row)
    if not header.units and not is_numbering and (units := read_units(profile, row)):
        header.units = {index: unit for index, unit in enumerate(units) if unit}
        return "units"
    is_wordy = _is_wordy(row, profile)
    is_numbers = bool(row.values) and not is_given and _is_row_of_numbers(header, profile)
    if is_numbers and not is_numbering:
        header.numbers = row
    if has_level and (is_given or is_wordy or is_numbering or is_numbers):
        _add_level(header, header.names, row.cells)
        return "names under the headings"
    if is_wordy and not header.headings and _names_groups(row, profile):
        header.headings = [
            row.cells[i] if i in profile.value_columns else "" for i in range(len(row.cells))
        ]
        return "the group of each column"
    if is_given or is_numbers:
        return f"part of the header ({quoted(row.text)})"
    has_company = header.end - header.top > 1 or read_units(profile, following)
    is_unmeasured = not row.values and bool(row.words & profile.value_columns)
    if (has_company and is_unmeasured and (is_wordy or not row.cells[0])) or (
        is_wordy and _describes(row, profile)
    ):
        return "descriptions"
    return None


def _names_the_index(header: Header, profile: Profile) -> bool:
    """pandas writes the name of a table's index on a line of its own, under the other names."""
    row = profile.row(header.end)
    if row.words != set(range(len(row.filled))) or not row.words or row.follows_gap:
        return False
    if not profile.value_columns - row.filled or len(row.cells) != len(header.names):
        return False
    is_unnamed = not any(header.names[: len(row.filled)])
    below = profile.grid.take(slice(header.end + 1, header.end + _SAMPLE_ROWS))
    is_only_one = bool((below.filled_counts() > len(row.filled)).all())
    # Over numbers, a name in the corner may be that of the columns. A title is not in lower case.
    is_pivot = row.filled <= profile.value_columns and row.first[0].islower()
    return is_only_one and (
        (is_unnamed and (bool(header.headings) or row.first[0].islower())) or is_pivot
    )


def _is_import_ids(row: Row) -> bool:
    return bool(re.match(r"""\{["']ImportId["']""", row.first))


def _is_survey_text(header: Header, row: Row) -> bool:
    """The second row of an export from Qualtrics or SurveyMonkey."""
    pairs = list(zip(map(_squeezed, header.names), row.cells, strict=False))
    if not any(name in _SURVEY_NAMES for name, _ in pairs) or row.cells == header.names:
        return False
    is_restated = any(name in _SURVEY_NAMES and name == _squeezed(cell) for name, cell in pairs)
    has_answers = any(cell.casefold() in _SURVEY_ANSWERS for cell in row.cells)
    return is_restated or (has_answers and not row.cells[0])


def _squeezed(text: str) -> str:
    return re.sub(r"[ _]", "", folded(text))


def _is_wordy(row: Row, profile: Profile) -> bool:
    over_values = row.words & profile.value_columns
    return not row.values and len(over_values) * 2 > len(profile.value_columns) > 0


def _names_groups(row: Row, profile: Profile) -> bool:
    """As "group,WT,WT,KO,KO" does under the names of samples."""
    uses = Counter(row.cells[index] for index in row.words & profile.value_columns)
    return len(uses) > 1 and min(uses.values()) > 1 and profile.value_columns - {0} <= row.words


def _describes(row: Row, profile: Profile) -> bool:
    """Whether words under the names are a phrase for each, and not remarks in place of values."""
    texts = [row.cells[index] for index in row.words & profile.value_columns]
    is_full = len(row.words) >= len(row.cells) - 1
    phrases = sum(" " in row.cells[index] for index in row.words)
    return is_full and len(set(texts)) == len(texts) > 1 and phrases * 2 > len(row.words)


def _spread(upper: list[str], lower: list[str]) -> list[str]:
    """Each heading over all of its columns."""
    upper = upper + [""] * (len(lower) - len(upper))
    repeats = Counter(lower)
    pairs = enumerate(zip(upper, lower, strict=False))
    first = next((index for index, (cell, name) in pairs if cell and repeats[name] > 1), 0)
    while first and not upper[first - 1] and lower[first - 1] and repeats[lower[first - 1]] > 1:
        first -= 1  # Headings that were centred by hand.
        upper = [*upper[:first], *upper[first + 1 :], ""]
    headings, current = [], ""
    for cell, name in zip(upper, lower, strict=False):
        if cell:
            current = cell if name and name != cell else ""
        headings.append(current if name else "")
    return headings


def _spans(upper: list[str], lower: Row, profile: Profile) -> int:
    """How many headings stand over several columns of values."""
    headings = _spread(upper, lower.cells)
    over_values = Counter(headings[i] for i in profile.value_columns if i < len(headings))
    return sum(count > 1 for heading, count in over_values.items() if heading)


def _has_headings_above(profile: Profile, header: Header) -> bool:
    upper, lower = profile.row(header.top - 1), profile.row(header.end - 1)
    if profile.row(header.top).follows_gap or upper.filled == {0} or is_detail(upper.first):
        return False
    spans = _spans(upper.cells, lower, profile)
    if header.headings:
        whole = list(zip(header.headings, header.names, strict=False))
        return spans > 1 and len(set(whole)) < len(whole)
    named = [name for name in header.names if name]
    fills_a_gap = any(
        index not in lower.filled for index in upper.filled if index < len(lower.cells)
    )
    is_needed = len(set(named)) < len(named) or (fills_a_gap and len(upper.filled) > 1)
    # The statistics of one column, as Prism and pandas head them.
    roles = list(map(statistic_named, named))
    is_needed |= len(roles) > 1 and (all(roles) or ("mean" in roles and len({*roles} - {None}) > 1))
    return spans > 1 or (spans == 1 and (is_needed or are_replicate_labels(named[1:])))


def _add_level(header: Header, upper: list[str], lower: list[str]) -> None:
    headings = _spread(upper, lower)
    if header.headings:
        pairs = zip(headings, header.headings, strict=False)
        header.headings = [f"{outer} {inner}".strip() if inner else "" for outer, inner in pairs]
        return
    padded = upper + [""] * len(lower)
    header.names = [name or padded[i] for i, name in enumerate(lower)] + upper[len(lower) :]
    header.headings = headings + [""] * (len(header.names) - len(headings))
    header.upper = upper


def _numbers_replicates(header: Header, row: Row) -> bool:
    """Whether it counts 1, 2, 3 under each heading, beside no value of its own."""
    cells = [row.cells[index] for index in sorted(row.values)]
    if len(cells) < 2 or not all(cell.isdecimal() and len(cell) < 4 for cell in cells):
        return False
    numbers = list(map(int, cells))
    is_counting = numbers[0] == 1 and all(b in {1, a + 1} for a, b in pairwise(numbers))
    is_nameless = not row.cells[0] or re.match(r"(?i)rep|mouse|animal|sample|well|#", row.cells[0])
    restarts = {index for index in row.values if row.cells[index] == "1"}
    starts = {
        index
        for index, name in enumerate(header.names)
        if name and index in row.values and (not index or name != header.names[index - 1])
    }
    is_grouped = restarts == starts and (bool(is_nameless) or (0 in starts and len(starts) > 1))
    return is_counting and (
        is_grouped or (bool(is_nameless) and len(restarts) == 1 and len(cells) > 3)
    )


def _is_row_of_numbers(header: Header, profile: Profile) -> bool:
    """Whether a first row without a name or an x holds settings, such as each column's dose.

    If its numbers could be readings, the row is kept and `header.doubtful` is set.
    """
    row = profile.row(header.end)
    end = min(len(profile.grid), header.end + _SAMPLE_ROWS)
    if 0 in row.values or row.words - {0} or not header.names[0] or end - header.end < 3:
        return False
    if row.cells[0] and 0 not in profile.value_columns:
        return False
    below = [profile.row(index) for index in range(header.end + 1, end)]
    if not all(other.cells[0] for other in below):
        return False
    steps = _numbers(below, 0)
    is_rising = len(steps) == len(below) and steps == sorted(steps) and steps[0] < steps[-1]
    is_series = is_rising and bool(_STEPS.search(header.names[0])) and not row.cells[0]
    is_apart = all(_lies_apart(_numbers([row], i), _numbers(below, i)) for i in row.values)
    if is_series and is_apart and end == len(profile.grid):
        return True
    if is_series or (is_apart and len(row.values) > 1):
        header.doubtful = row
    return False


def _numbers(rows: list[Row], column: int) -> list[float]:
    numerals = (read_numeral(row.cells[column]) for row in rows if column in row.values)
    readings = (n.with_comma if n.with_point is None else n.with_point for n in numerals if n)
    return [number for number in readings if number is not None]


def _lies_apart(first: list[float], others: list[float]) -> bool:
    if not first or not others:
        return False
    return abs(first[0]) > 10 * max(map(abs, others))
