"""From a column's cells to numbers, dates or text, with a note of each assumption."""

import re
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from figures.tables.cells import folded
from figures.tables.column import Categories, Column, Conventions, PackedCategories, Problem, packed
from figures.tables.dates import Dates, numbers_as_dates, read_clock, read_dates
from figures.tables.distinct import DistinctCells, distinct_cells
from figures.tables.labels import label_and_unit
from figures.tables.missing import MARKERS, MARKERS_IN_TEXT, find_sentinels
from figures.tables.numerals import Numbers, read_numbers, read_numeral
from figures.tables.problems import (
    ambiguous_date,
    ambiguous_number,
    first_difference,
    misfit_problem,
)
from figures.tables.wording import listed, quoted

# Leading zeros, or more digits than a float can hold: an identifier, whose spelling matters.
_IDENTIFIER = re.compile(r"\n(?:0[0-9]+|[0-9]{16,})$", re.MULTILINE)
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
    values = cells.without(MARKERS).without(conventions.missing)
    if not values.texts and not MARKERS_IN_TEXT.issuperset({*cells.texts} - conventions.missing):
        return Inference(_as_text(column, cells, None))
    column_of_values = column
    if values is not cells:
        column_of_values = replace(column, notes=_marker_notes(column, cells, MARKERS))

    numbers = read_numbers(values.texts)
    if isinstance(numbers, Numbers):
        mark = _decimal_mark(numbers, values.texts, conventions)
        is_ambiguous = len(numbers.readings) > 1
        if mark is None:
            problem = ambiguous_number(column, values, numbers)
            return Inference(_as_text(column, cells, problem), is_ambiguous=True)
        column = _as_numbers(column_of_values, values, numbers, mark)
        if column.values is not None and (dated := numbers_as_dates(name, column.values)):
            days, remark = dated
            notes = [*column.notes, f"Column {name!r}: read {remark}."]
            column = replace(column, kind="date", values=days, groups=None, notes=notes)
        return Inference(column, None if is_ambiguous else mark or None, is_ambiguous)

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
    found = sorted((markers | column.conventions.missing).intersection(cells.texts) - {""})
    return [f"Column {column.name!r}: read {listed(found)} as missing."] if found else []


def _decimal_mark(numbers: Numbers, texts: list[str], conventions: Conventions) -> str | None:
    if len(numbers.readings) == 1:
        return next(iter(numbers.readings))
    written = "." if any("." in text for text in texts) else ","
    if written == "." and conventions.is_typed:
        return "."
    if conventions.decimal:
        return conventions.decimal
    # Only the separator is left to go by: semicolons are used where the comma is the decimal mark.
    if conventions.separator == ";":
        return "," if written == "," else None
    return "." if conventions.separator == "," or written == "." else None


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
    sentinels, sentinel_notes = find_sentinels(name, values)
    for sentinel in sentinels:
        values[values == sentinel] = np.nan
    is_spelled = (numbers.unit or "").isalpha() or (
        not mark and _IDENTIFIER.search("\n" + "\n".join(cells.texts))
    )
    return replace(
        column,
        kind="number",
        values=values,
        groups=_spelled_groups(cells, values) if is_spelled else None,
        notes=list(dict.fromkeys(notes + sentinel_notes)),
        cell_unit=numbers.unit,
    )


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
    markers, notes = MARKERS_IN_TEXT, []
    if "NA" in cells.texts and "NA" not in column.conventions.missing and _are_codes(cells.texts):
        markers -= {"NA"}
        notes.append(
            f"Column {column.name!r}: kept 'NA' as a code like the others. "
            "If it marks a missing value, add it to data.missing."
        )
    groups = cells.without(markers | column.conventions.missing).as_groups()
    notes += _marker_notes(column, cells, markers) + _near_repeat_notes(column, groups.names)
    return replace(column, groups=packed(groups), problem=problem, notes=notes)


def _are_codes(texts: list[str]) -> bool:
    """Among countries NA is Namibia, and among continents North America."""
    codes = set(texts) - {""}
    return len(codes) > 4 and all(len(code) == 2 and code.isupper() for code in codes)


def _near_repeat_notes(column: Column, names: list[str]) -> list[str]:
    # They are not merged: AA, Aa and aa are three genotypes.
    seen: dict[str, str] = {}
    for name in names[:1000]:
        twin = seen.setdefault(folded(name).rstrip("."), name)
        if twin != name:
            return [
                f"Column {column.name!r}: kept {quoted(twin)} and {quoted(name)} apart, though "
                "they are spelled almost alike. To merge them, use data.rename."
            ]
    return []
