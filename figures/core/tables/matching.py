"""Finding a request's values in a column: 2007, "2007" and "2007.0" are the same year."""

from collections import defaultdict
from collections.abc import Callable
from functools import cached_property

import numpy as np

from figures.core.spec.data import Value
from figures.core.tables.cells import folded, tidy, value_text
from figures.core.tables.column import Column
from figures.core.tables.values.dates import Dates, read_clock, read_dates
from figures.core.tables.values.numerals import read_numeral
from proofplate.errors import Refusal, did_you_mean
from proofplate.wording import quoted, quoted_list


class Matcher:
    def __init__(self, column: Column) -> None:
        self.column = column
        self.groups = column.categories()

    def find(self, value: Value) -> list[int]:
        """The places among the column's groups of those that `value` means."""
        text = tidy(value_text(value))
        if found := self.find_exactly(text):
            return found
        alike = self._by_folded_name.get(folded(text), [])
        return alike if len(alike) == 1 else []

    def find_exactly(self, text: str) -> list[int]:
        """The same, without forgiving letter case."""
        if text in self._by_name:
            return self._by_name[text]
        number = as_number(self.column, text)
        return [] if number is None else self._by_number.get(number, [])

    def find_group(self, name: str) -> list[int]:
        """A group of the same column before filtering: with 1.10 gone, 1.1 is not it."""
        is_spelled = self.column.groups is not None
        return self._by_name.get(name, []) if is_spelled else self.find_exactly(name)

    def require(self, value: Value, field: str) -> list[int]:
        if found := self.find(value):
            return found
        text, names = value_text(value), self.groups.names
        raise Refusal(
            f"Column {self.column.name!r} has no value {quoted(text)}. "
            + (f"It holds {quoted_list(names, 12)}." if names else "It is empty."),
            field=field,
            suggestion=self._nearest_number(value) or did_you_mean(text, names),
        )

    def _nearest_number(self, value: Value) -> str | None:
        number = as_number(self.column, value)
        if number is None or not self._by_number:
            return None
        closest = min(self._by_number, key=lambda other: abs(other - number))
        return f"Did you mean {self.groups.names[self._by_number[closest][0]]!r}?"

    def _indexed_by(self, spelling: Callable[[str], str]) -> dict[str, list[int]]:
        index = defaultdict(list)
        for code, name in enumerate(self.groups.names):
            index[spelling(name)].append(code)
        return dict(index)

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        return self._indexed_by(str)

    @cached_property
    def _by_folded_name(self) -> dict[str, list[int]]:
        return self._indexed_by(folded)

    @cached_property
    def _by_number(self) -> dict[float, list[int]]:
        if self.column.values is None:
            return {}
        numbers = np.empty(len(self.groups.names) + 1)
        numbers[self.groups.codes] = self.column.values
        index = defaultdict(list)
        for code, number in enumerate(numbers[:-1].tolist()):
            if abs(number) < 2**53:  # Beyond this, different identifiers share a float.
                index[number].append(code)
        return dict(index)


def as_number(column: Column, value: Value) -> float | None:
    """A request's value on the column's own scale, or None if it does not belong there."""
    text = tidy(value_text(value))
    if column.kind == "date":
        dates = read_dates([text])
        if isinstance(dates, Dates) and len(dates.readings) == 1:
            return float(next(iter(dates.readings.values()))[0])
        return None
    if numeral := read_numeral(text):
        if numeral.unit not in {None, column.cell_unit, column.unit}:
            return None
        return numeral.with_comma if numeral.with_point is None else numeral.with_point
    return read_clock(text) if column.cell_unit == "h" else None
