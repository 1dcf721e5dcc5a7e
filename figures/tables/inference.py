"""From a column's cells to numbers, dates or text, with a note of each assumption."""

import re
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from figures.tables.cells import number_text
from figures.tables.column import (
    Categories,
    Column,
    Conventions,
    Doubt,
    PackedCategories,
    Problem,
    Remark,
    packed,
)
from figures.tables.dates import Dates, numbers_as_dates, read_clock, read_dates
from figures.tables.detection import PastLimit, read_past_limit, with_limits
from figures.tables.distinct import DistinctCells, distinct_cells
from figures.tables.labels import label_and_unit
from figures.tables.missing import (
    MARKERS,
    MARKERS_IN_NUMBERS,
    MARKERS_IN_TEXT,
    NONE_WORDS,
    find_sentinels,
    names_among_markers,
)
from figures.tables.numerals import Misfit, Numbers, read_numbers, read_numeral
from figures.tables.problems import (
    ambiguous_date,
    ambiguous_number,
    doubtful_sentinel,
    first_difference,
    misfit_problem,
    none_among_doses,
)
from figures.tables.spellings import DOSE, NAMING, are_spelled_as_names, twins
from figures.tables.wording import counted, listed, quoted

_COUNT = re.compile(
    r"(?i)(?<![a-z])(?:n|counts?|number|total|pop|population|cases|deaths|reads|events|cells|cfu"
    r"|sales|revenue|salary|income|visitors)(?![a-z])"
)
_MOST_GROUPS = 2000
_MARK_NAMES = {".": "point", ",": "comma"}


@dataclass(frozen=True)
class Inference:
    column: Column
    decimal: str | None = None
    """The decimal mark that the cells prove."""
    is_ambiguous: bool = False
    """Whether knowing the file's decimal mark would help."""


def infer_column(
    name: str,
    texts: list[str],
    lines: NDArray[np.intp],
    conventions: Conventions,
    unit: str | None = None,
) -> Inference:
    """`unit` is the one in a row of units, which outranks one in the name."""
    label, unit_in_name = label_and_unit(name)
    column = Column(name, "text", label, unit or unit_in_name, lines, conventions=conventions)
    cells = distinct_cells(texts)
    present = MARKERS.intersection(cells.texts) - conventions.missing
    markers = (present & MARKERS_IN_NUMBERS) - conventions.not_missing
    values = cells.without(markers).without(conventions.missing)
    words = {*cells.texts} - conventions.missing if not values.texts else set()
    if not MARKERS_IN_TEXT.issuperset(words):
        return Inference(_as_text(column, cells, None))

    values, numbers, past_limits = _read_measurements(values, has_words=present != markers)
    if isinstance(numbers, Numbers):
        numbers = _mixed_units(column, values.texts, numbers) or numbers
    if isinstance(numbers, Numbers):
        mark = _decimal_mark(numbers, values.texts, column)
        is_ambiguous = len(numbers.readings) > 1
        if mark is None:
            problem = ambiguous_number(column, values, numbers)
            return Inference(_as_text(column, cells, problem), is_ambiguous=True)
        if values is not cells:
            is_dose = DOSE.search(name) and values.texts
            notes = _marker_notes(column, cells, markers - NONE_WORDS if is_dose else markers)
            column = replace(column, notes=notes)
        column = _as_numbers(column, values, numbers, mark)
        if values is not cells:
            column = _with_words(column, cells, sorted(present & NONE_WORDS), past_limits, mark)
        if column.values is not None and (dated := numbers_as_dates(name, column.values)):
            days, remark = dated
            notes = [*column.notes, f"Column {name!r}: read {remark}."]
            column = replace(column, kind="date", values=days, groups=None, notes=notes)
        return Inference(column, None if is_ambiguous else mark or None, is_ambiguous)

    column_of_values = column
    if values is not cells:
        column_of_values = replace(column, notes=_marker_notes(column, cells, present))
    if any(past.limit for past in past_limits.values()):
        # Among dates and times, a cell such as <5 must not vanish.
        problem = misfit_problem(column, values, numbers, "number")
        return Inference(_as_text(column, cells, problem))
    dates = read_dates(values.texts)
    if isinstance(dates, Dates) and (order := conventions.date_order) in dates.readings:
        dates = replace(dates, readings={str(order): dates.readings[str(order)]})
    if isinstance(dates, Dates) and len(dates.readings) == 1:
        return Inference(_as_dates(column_of_values, values, dates))
    if isinstance(dates, Dates):
        return Inference(_as_text(column, cells, ambiguous_date(column, values, dates)))
    if clock := _as_clock(column_of_values, values):
        return Inference(clock)
    misfit = max(numbers, dates, key=lambda misfit: misfit.index)
    problem = misfit_problem(column, values, misfit, "date" if misfit is dates else "number")
    return Inference(_as_text(column, cells, problem))


def _marker_notes(column: Column, cells: DistinctCells, markers: frozenset[str]) -> list[str]:
    wanted = (markers | column.conventions.missing) - {""}
    found = sorted(wanted.intersection(cells.texts)) if wanted else []
    return [f"Column {column.name!r}: read {listed(found)} as missing."] if found else []


def _read_measurements(
    cells: DistinctCells, *, has_words: bool
) -> tuple[DistinctCells, Numbers | Misfit, dict[str, PastLimit]]:
    """The cells that are not past a limit, their numbers, and the cells that are."""
    if not has_words:
        numbers = read_numbers(cells.texts)
        if isinstance(numbers, Numbers) or not read_past_limit(cells.texts[numbers.index]):
            return cells, numbers, {}
    found = {text: past for text in cells.texts if (past := read_past_limit(text))}
    if len(found) == len(cells.texts) > 1 and not has_words:
        return cells, Misfit(0), {}  # With no number beside them, "<18" and ">65" are names.
    cells = cells.without(frozenset(found))
    return cells, read_numbers(cells.texts), found


def _mixed_units(column: Column, texts: list[str], numbers: Numbers) -> Misfit | None:
    """Under "Mass (g)", a bare 7 beside "500 mg" is in grams."""
    if not column.unit or numbers.unit in {None, column.unit}:
        return None
    bare = [
        index for index, text in enumerate(texts) if re.fullmatch(r"[-+.,\d]*[1-9][.,\d]*", text)
    ]
    with_unit = next(index for index, text in enumerate(texts) if re.search(r"[^-+.,\d]", text))
    return Misfit(bare[0], with_unit) if bare else None


def _decimal_mark(numbers: Numbers, texts: list[str], column: Column) -> str | None:
    """None if 1,234 or 1.234 could be read either way."""
    conventions = column.conventions
    if len(numbers.readings) == 1:
        return next(iter(numbers.readings))
    written = "." if any("." in text for text in texts) else ","
    if written == "." and conventions.is_typed:
        return "."
    if conventions.decimal:
        return conventions.decimal
    # Beside 987, a 1,234 is likely the next number up; so it is in a count or a sum of money.
    has_hundreds = any(re.fullmatch(r"-?[1-9]\d\d", text) for text in texts)
    if conventions.separator == ",":
        is_large = has_hundreds or _COUNT.search(column.name) or numbers.unit in {"$", "£", "¥"}
        return "." if written == "." or is_large else None
    # Semicolons are used where the comma is the decimal mark.
    usual = "," if conventions.separator == ";" else "."
    return usual if written == usual and not has_hundreds else None


def _as_numbers(column: Column, cells: DistinctCells, numbers: Numbers, mark: str) -> Column:
    name, notes = column.name, list(column.notes)
    distinct = numbers.readings[mark]
    if len(numbers.readings) > 1:
        index = first_difference(numbers.readings)
        text = cells.texts[index]
        conventions = column.conventions
        is_usual = mark == "." and (conventions.is_typed or conventions.separator == ",")
        if mark not in text or not (is_usual or conventions.decimal == mark):
            role = "the decimal mark" if mark in text else "a thousands mark"
            notes.append(
                f"Column {name!r}: read {quoted(text)} as {distinct[index]:g}, taking the "
                f"{_MARK_NAMES['.' if '.' in text else ',']} as {role}."
            )
    if numbers.unit:
        notes.append(f"Column {name!r}: its cells give their numbers in {numbers.unit}.")
    values = cells.spread(distinct)
    for marker in sorted(column.conventions.missing):
        numeral = read_numeral(marker)
        if numeral and numeral.with_point is not None and numeral.with_point in distinct:
            notes.append(f"Column {name!r}: read {quoted(marker)} as missing.")
            values[values == numeral.with_point] = np.nan
    column = _without_sentinels(replace(column, notes=notes), values)
    is_spelled = (numbers.unit or "").isalpha() or are_spelled_as_names(column, cells.texts, mark)
    return replace(
        column,
        kind="number",
        values=values,
        groups=_spelled_groups(cells, values) if is_spelled else None,
        notes=list(dict.fromkeys(column.notes)),
        cell_unit=numbers.unit,
        is_identifier=is_spelled and bool(mark) and bool(NAMING.fullmatch(name)),
    )


def _without_sentinels(column: Column, values: NDArray[np.float64]) -> Column:
    """Blanks in `values` the numbers that clearly stand for "missing"."""
    numerals = map(read_numeral, column.conventions.not_missing)
    kept = [each.with_point for each in numerals if each and each.with_point is not None]
    for sentinel in find_sentinels(values, kept):
        rows, text = values == sentinel.value, number_text(sentinel.value)
        found = f"{text} ({counted(int(rows.sum()), 'row')})"
        if sentinel.verdict == "ask":
            doubt = Doubt(rows, doubtful_sentinel(column, text))
            column = replace(column, doubts=[*column.doubts, doubt])
            continue
        if sentinel.verdict == "missing":
            values[rows] = np.nan
            column = column.with_remark(
                Remark(rows, "left_out", f"recorded as {text}", "taken as missing")
            )
            note = (
                f"read {found} as missing; it is far from the rest. "
                "If it is a value, add it to data.notMissing."
            )
        else:
            note = (
                f"kept {found} as a value, but it may mark a missing one. "
                "If so, add it to data.missing."
            )
        column = replace(column, notes=[*column.notes, f"Column {column.name!r}: {note}"])
    return column


def _with_words(
    column: Column,
    cells: DistinctCells,
    nones: list[str],
    past_limits: dict[str, PastLimit],
    mark: str,
) -> Column:
    """Cells such as None and <0.5: groups where the column names things, else perhaps a doubt."""
    if not nones and not past_limits:
        return column
    names = _with_names(column, cells, nones, past_limits)
    column = with_limits(column, cells, past_limits, mark)
    if nones and names and DOSE.search(column.name):
        doubt = Doubt(cells.rows_of(nones), none_among_doses(column, nones, names.names))
        column = replace(column, doubts=[*column.doubts, doubt])
    is_open = any(np.isnan(column.numbers("data")[each.rows]).any() for each in column.doubts)
    return replace(column, names=names, groups=names if is_open else column.groups)


def _with_names(
    column: Column, cells: DistinctCells, nones: list[str], past_limits: dict[str, PastLimit]
) -> Categories | None:
    """The numbers rising, after None and <1 and before >100; None if they are too many."""
    if len(cells.texts) > _MOST_GROUPS:
        return None
    groups = column.categories()
    below, above = (
        [t for t, past in past_limits.items() if past.side == side] for side in ("below", "above")
    )
    names = [*nones, *below, *groups.names, *above]
    places = {name: place for place, name in enumerate(names)}
    of_words = np.array([*(places.get(text, -1) for text in cells.texts), -1])[cells.codes]
    shift = len(nones) + len(below)
    is_word = cells.rows_of({*nones, *past_limits})
    codes = np.where(is_word, of_words, np.where(groups.codes < 0, -1, groups.codes + shift))
    return Categories(names, codes)


def _as_dates(column: Column, cells: DistinctCells, dates: Dates) -> Column:
    [(order, distinct)] = dates.readings.items()
    remarks = [f"dates with the {order} first"] if order else []
    if dates.are_periods:
        remarks.append("each month or quarter as its first day")
    notes = [f"Column {column.name!r}: read {remark}." for remark in remarks + dates.remarks]
    values = cells.spread(distinct)
    groups = _spelled_groups(cells, values) if dates.are_periods else None
    return replace(column, kind="date", values=values, groups=groups, notes=column.notes + notes)


def _as_clock(column: Column, cells: DistinctCells) -> Column | None:
    hours = []
    for text in cells.texts:
        if (hour := read_clock(text)) is None:
            return None
        hours.append(hour)
    has_seconds = all(text.count(":") == 2 for text in cells.texts)
    if has_seconds:
        unit = column.unit if column.unit in {"min", "s"} else "h"
        scale, reading = {"h": 1, "min": 60, "s": 3600}[unit], "hours, minutes and seconds"
    elif column.unit == "min" or "mm:ss" in column.name.lower():
        unit, scale, reading = "min", 1, "minutes and seconds"
    elif max(hours) <= 24 and not all(text.startswith("1:") for text in cells.texts):
        unit, scale, reading = "h", 1, "hours and minutes"
    else:
        return None  # 1:10 and 1:20 are dilutions, and 45:10 may be minutes.
    if column.unit not in {None, unit}:
        return None
    values = cells.spread(np.array(hours) * scale)
    note = f"Column {column.name!r}: read {quoted(cells.texts[0])} as {reading}, counted in {unit}."
    if unit == "h" and max(hours) <= 24 and (np.diff(values) < -18).any():
        note += " They seem to pass midnight, but are drawn within one day; add their dates."
    return replace(
        column,
        kind="number",
        values=values,
        groups=_spelled_groups(cells, values),
        notes=[*column.notes, note],
        cell_unit=unit,
    )


def _spelled_groups(
    cells: DistinctCells, values: NDArray[np.float64]
) -> Categories | PackedCategories:
    """The cells as they are spelled, in the order of their values."""
    groups = cells.as_groups()
    by_name = np.full(len(groups.names) + 1, np.nan)
    by_name[groups.codes] = values
    rising = np.argsort(by_name, kind="stable")[: (~np.isnan(by_name)).sum()]
    return packed(groups.arranged(rising))


def _as_text(column: Column, cells: DistinctCells, problem: Problem | None) -> Column:
    conventions = column.conventions
    present = MARKERS_IN_TEXT.intersection(cells.texts)
    kept = names_among_markers(column.name, present, cells.texts, cells.codes) - conventions.missing
    markers = present - kept - conventions.not_missing
    groups = cells.without(markers | conventions.missing).as_groups()
    notes = _marker_notes(column, cells, markers)
    if kept:
        notes.append(
            f"Column {column.name!r}: kept {listed(sorted(kept))} as a name like the others. "
            "If it marks a missing value, add it to data.missing."
        )
    for first, second, *_ in twins(groups.names[:1000])[:1]:
        notes.append(
            f"Column {column.name!r}: kept {quoted(first)} and {quoted(second)} apart, though "
            "they are spelled almost alike. To merge them, use data.rename."
        )
    return replace(column, groups=packed(groups), problem=problem, notes=notes)
