"""A column of numbers, with what stands among them: sentinels, None, and cells past a limit."""

import re
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from figures.core.tables.cells import number_text
from figures.core.tables.column import (
    Categories,
    Column,
    Doubt,
    PackedCategories,
    Remark,
    packed,
)
from figures.core.tables.values.detection_limits import PastLimit, read_past_limit, with_limits
from figures.core.tables.values.distinct import DistinctCells
from figures.core.tables.values.missing import (
    find_sentinels,
)
from figures.core.tables.values.numerals import Misfit, Numbers, read_numbers, read_numeral
from figures.core.tables.values.problems import (
    doubtful_sentinel,
    first_difference,
    none_among_doses,
)
from figures.core.tables.values.spellings import DOSE, NAMING, are_spelled_as_names, in_dotted_order
from proofplate.wording import counted, quoted

_COUNT = re.compile(
    r"(?i)(?<![a-z])(?:n|counts?|number|total|pop|population|cases|deaths|reads|events|cells|cfu"
    r"|sales|revenue|salary|income|visitors)(?![a-z])"
)
_MOST_GROUPS = 2000
_MARK_NAMES = {".": "point", ",": "comma"}


def read_measurements(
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


def mixed_units(column: Column, texts: list[str], numbers: Numbers) -> Misfit | None:
    """Under "Mass (g)", a bare 7 beside "500 mg" is in grams."""
    if not column.unit or numbers.unit in {None, column.unit}:
        return None
    bare = [
        index for index, text in enumerate(texts) if re.fullmatch(r"[-+.,\d]*[1-9][.,\d]*", text)
    ]
    with_unit = next(index for index, text in enumerate(texts) if re.search(r"[^-+.,\d]", text))
    return Misfit(bare[0], with_unit) if bare else None


def decimal_mark(numbers: Numbers, texts: list[str], column: Column) -> str | None:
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


def as_numbers(column: Column, cells: DistinctCells, numbers: Numbers, mark: str) -> Column:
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
            column = replace(column, markers=column.markers | {marker})
            values[values == numeral.with_point] = np.nan
    column = _without_sentinels(replace(column, notes=notes), values)
    is_spelled = (numbers.unit or "").isalpha() or are_spelled_as_names(column, cells.texts, mark)
    is_identifier = is_spelled and bool(mark) and bool(NAMING.fullmatch(name))
    groups = spelled_groups(cells, values) if is_spelled else None
    if isinstance(groups, Categories) and (is_identifier or len(set(distinct)) < len(distinct)):
        groups = in_dotted_order(groups)
    return replace(
        column,
        kind="number",
        values=values,
        groups=groups,
        notes=list(dict.fromkeys(column.notes)),
        cell_unit=numbers.unit,
        is_identifier=is_identifier,
    )


def _without_sentinels(column: Column, values: NDArray[np.float64]) -> Column:
    """Blanks in `values` the numbers that clearly stand for "missing"."""
    numerals = map(read_numeral, column.conventions.not_missing)
    kept = [each.with_point for each in numerals if each and each.with_point is not None]
    for sentinel in find_sentinels(values, kept, column.name):
        rows, text = values == sentinel.value, number_text(sentinel.value)
        found = f"{text} ({counted(int(rows.sum()), 'row')})"
        if sentinel.verdict == "ask":
            doubt = Doubt(rows, doubtful_sentinel(column, text))
            column = replace(column, doubts=[*column.doubts, doubt])
            continue
        if sentinel.verdict == "missing":
            values[rows] = np.nan
            column = replace(column, markers=column.markers | {text}).with_remark(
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


def with_words(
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


def spelled_groups(
    cells: DistinctCells, values: NDArray[np.float64]
) -> Categories | PackedCategories:
    """The cells as they are spelled, in the order of their values."""
    groups = cells.as_groups()
    by_name = np.full(len(groups.names) + 1, np.nan)
    by_name[groups.codes] = values
    rising = np.argsort(by_name, kind="stable")[: (~np.isnan(by_name)).sum()]
    return packed(groups.arranged(rising))
