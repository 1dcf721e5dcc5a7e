"""Why a column cannot be used as numbers, with the cell and line that show it."""

import numpy as np
from numpy.typing import NDArray

from figures.tables.column import Column, Problem
from figures.tables.dates import Dates, is_date, looks_like_value
from figures.tables.distinct import DistinctCells
from figures.tables.numerals import Misfit, Numbers
from figures.tables.wording import quoted

_AS_NAMES = "If the cells are names of categories, list them in data.order."


def first_difference(readings: dict[str, NDArray[np.float64]]) -> int:
    one, other = readings.values()
    return int(np.argmax(one != other))


def _located(column: Column, cells: DistinctCells, index: int) -> str:
    line = column.lines[np.argmax(cells.codes == index)]
    return f"{quoted(cells.texts[index])} ({column.conventions.place} {line})"


def ambiguous_number(column: Column, cells: DistinctCells, numbers: Numbers) -> Problem:
    index = first_difference(numbers.readings)
    small, large = sorted((values[index] for values in numbers.readings.values()), key=abs)
    return Problem(
        f"Column {column.name!r} is ambiguous: {_located(column, cells, index)} could be "
        f"{small:g} or {large:g}, and nothing else in the table decides.",
        'Give data.decimal as "." or "," (--decimal).',
        is_ambiguity=True,
    )


def ambiguous_date(column: Column, cells: DistinctCells, dates: Dates) -> Problem:
    index = first_difference(dates.readings)
    return Problem(
        f"Column {column.name!r} is ambiguous: {_located(column, cells, index)} could have "
        "the day or the month first, and no other date in it decides.",
        'Give data.dateOrder as "day" or "month" (--date-order).',
        is_ambiguity=True,
    )


def misfit_problem(column: Column, cells: DistinctCells, misfit: Misfit, noun: str) -> Problem:
    name, cell = column.name, _located(column, cells, misfit.index)
    if misfit.contradicts is not None:
        return Problem(
            f"Column {name!r} writes its {noun}s in two ways: "
            f"{_located(column, cells, misfit.contradicts)} and {cell}.",
            f"Write them all in the same way. {_AS_NAMES}",
            is_ambiguity=True,
        )
    if misfit.index == 0 and not any(map(looks_like_value, cells.texts[1:50])):
        return Problem(
            f"Column {name!r} holds text, such as {cell}, where numbers are needed.",
            "Choose a column of numbers.",
        )
    suggestion = "Correct the cell or, if it marks a missing value, add it to data.missing."
    if misfit.index == 0:
        noun = "date" if any(map(is_date, cells.texts[1:50])) else "number"
        suggestion += " If that row holds the column names, give it as data.headerRow."
    return Problem(
        f"Column {name!r} holds {cell}, which is not a {noun}.", f"{suggestion} {_AS_NAMES}"
    )
