"""Which rows and columns each panel takes: as the request's `layout` says, or by default."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

from figures.core.kinds.panels.letters import LETTERS
from proofplate.errors import Refusal

if TYPE_CHECKING:
    from figures.core.graphics.page import Page

GAP = "."
_NARROWEST_BY_DEFAULT = 17
"""In ems: 42 mm at 7 pt."""
_EXAMPLE = 'Write one string for each row, as ["ab", "cc"].'


@dataclass(frozen=True)
class Slot:
    rows: range
    columns: range


@dataclass(frozen=True)
class Grid:
    row_count: int
    column_count: int
    slots: list[Slot]
    """In the order of the panels."""


def default_layout(count: int, page: "Page") -> list[str]:
    """As near to a square as the width allows, with panels of one size."""
    most_columns = int(page.width / (_NARROWEST_BY_DEFAULT * page.font_size))
    wanted = count if count <= 3 else math.ceil(math.sqrt(count))
    rows = math.ceil(count / max(1, min(wanted, most_columns)))
    columns = math.ceil(count / rows)
    starts = range(0, count, columns)
    return [LETTERS[start : min(start + columns, count)].ljust(columns, GAP) for start in starts]


def read_layout(layout: list[str], count: int) -> Grid:
    """A row with fewer letters than another shares the same width among them."""
    rows = ["".join(row.split()).lower() for row in layout]
    letters = LETTERS[:count]
    for index, row in enumerate(rows):
        field = f"layout.{index}"
        if not row.strip(GAP):
            raise Refusal(f"Row {index + 1} of the layout has no panel.", field=field)
        if stranger := next((mark for mark in row if mark not in letters + GAP), None):
            known = f"panels a to {letters[-1]}" if count > 1 else "only panel a"
            message = f"The layout names {stranger!r}, but there are {known}."
            raise Refusal(message, field=field, suggestion=_EXAMPLE)
    columns = math.lcm(*map(len, rows))
    return Grid(len(rows), columns, [_slot(letter, rows, columns) for letter in letters])


def _slot(letter: str, rows: list[str], columns: int) -> Slot:
    places = [index for index, row in enumerate(rows) if letter in row]
    if not places:
        raise Refusal(f"The layout leaves out panel {letter}.", field="layout", suggestion=_EXAMPLE)
    spans = {_span(letter, rows[index], columns) for index in places}
    span = spans.pop()
    if span is None or spans or len(places) <= places[-1] - places[0]:
        raise Refusal(
            f"Panel {letter} is not one rectangle in the layout.",
            field="layout",
            suggestion="Repeat a letter only in neighbouring cells, alike in each of its rows.",
        )
    return Slot(range(places[0], places[-1] + 1), span)


def _span(letter: str, row: str, columns: int) -> range | None:
    start, stop, share = row.index(letter), row.rindex(letter) + 1, columns // len(row)
    return range(start * share, stop * share) if stop - start == row.count(letter) else None
