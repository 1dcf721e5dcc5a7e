"""Why a column cannot be used as numbers, with the cell and line that show it."""

import numpy as np
from numpy.typing import NDArray

from figures.core.tables.cells import date_texts, number_text
from figures.core.tables.column import Column, Problem
from figures.core.tables.values.dates import Dates, is_date, looks_like_value
from figures.core.tables.values.distinct import DistinctCells
from figures.core.tables.values.numerals import Misfit, Numbers
from proofplate.errors import Answer
from proofplate.wording import quoted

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
        answers=[
            Answer(f"It is {number_text(float(values[index]))}", {"data": {"decimal": mark}})
            for mark, values in numbers.readings.items()
        ],
    )


def ambiguous_date(column: Column, cells: DistinctCells, dates: Dates) -> Problem:
    index = first_difference(dates.readings)
    return Problem(
        f"Column {column.name!r} is ambiguous: {_located(column, cells, index)} could have "
        "the day or the month first, and no other date in it decides.",
        'Give data.dateOrder as "day" or "month" (--date-order).',
        is_ambiguity=True,
        answers=[
            Answer(
                f"The {order} is first ({date_texts([float(days[index])])[0]})",
                {"data": {"dateOrder": order}},
            )
            for order, days in dates.readings.items()
        ],
    )


def doubtful_sentinel(column: Column, text: str) -> Problem:
    conventions = column.conventions
    return Problem(
        f"Column {column.name!r} holds {text}, far from its other values. It could be a "
        "measurement, or mark a missing one.",
        "Add it to data.missing or to data.notMissing.",
        answers=[
            Answer("It marks a missing value", _adding("missing", conventions.missing, [text])),
            Answer("It is a measurement", _adding("notMissing", conventions.not_missing, [text])),
        ],
        field="data.missing",
    )


def none_among_doses(column: Column, words: list[str], names: list[str]) -> Problem:
    return Problem(
        f"Column {column.name!r} holds {quoted(words[0])} among numbers. It could be 0, the name "
        "of a group, or a missing value.",
        'Rename it "0" in data.rename, list the groups in data.order, or add it to data.missing.',
        answers=[
            Answer("It is 0", {"data": {"rename": {column.name: dict.fromkeys(words, "0")}}}),
            Answer("It names a group", {"data": {"order": {column.name: names}}}),
            Answer("It is missing", _adding("missing", column.conventions.missing, words)),
        ],
        field=f"data.rename.{column.name}",
    )


def _adding(key: str, given: frozenset[str], texts: list[str]) -> dict[str, object]:
    """A list in an answer replaces the request's, so it repeats what is there."""
    return {"data": {key: [*sorted(given), *texts]}}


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
