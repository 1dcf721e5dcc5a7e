"""Cells that say a value lay outside what could be measured: ND, <0.5, >1000, OVRFLW."""

import re
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from figures.core.tables.cells import number_text
from figures.core.tables.column import Column, Doubt, Problem, Remark
from figures.core.tables.values.distinct import DistinctCells
from figures.core.tables.values.missing import ABOVE_WORDS, BELOW_WORDS
from figures.core.tables.values.numerals import read_numeral
from proofplate.errors import Answer
from proofplate.wording import quoted_list

Side = Literal["below", "above"]

_BOUNDED = re.compile(r"(?i)(?:OOR ?)?(?:(?P<below>[<≤＜])|[>≥＞])=? ?(?P<limit>.{0,30})")
_LIMIT_NAME = re.compile(r"(?i)|[lu]?lo[dq]|[mi]?dl|[lm]?rl|ql|min|max|range|(?:detection )?limit")
_P_VALUE = re.compile(
    r"(?i)(?:adj\w*[ _.-]*)?[pq](?:[ _.-]*val(?:ue)?s?)?(?:[ _.-]*adj\w*)?|fdr|sig\.?"
)
_CYCLES = re.compile(r"(?i)(?<![a-z])c[tqpт](?![a-z])")
_WHERE = {"below": "below the detection limit", "above": "above the measuring range"}
_KEYS = {"below": "belowDetection", "above": "aboveRange"}
_SHARE_OF_LIMIT = {"limit": 1.0, "half_limit": 0.5}


@dataclass(frozen=True)
class PastLimit:
    side: Side
    limit: str | None
    """The number in the cell, as it is written."""


def read_past_limit(text: str) -> PastLimit | None:
    if text in BELOW_WORDS or text in ABOVE_WORDS:
        return PastLimit("below" if text in BELOW_WORDS else "above", None)
    if not (match := _BOUNDED.fullmatch(text)):
        return None
    side: Side = "below" if match["below"] else "above"
    if _LIMIT_NAME.fullmatch(match["limit"]):
        return PastLimit(side, None)
    return PastLimit(side, match["limit"]) if read_numeral(match["limit"]) else None


def with_limits(
    column: Column, cells: DistinctCells, found: dict[str, PastLimit], mark: str
) -> Column:
    """The column with these cells counted as the request says, or else with the question."""
    for side in ("below", "above"):
        limits = {
            text: _limit(past, mark, column) for text, past in found.items() if past.side == side
        }
        if limits:
            column = _with_side(column, cells, limits, side)
    return column


def _limit(past: PastLimit, mark: str, column: Column) -> float:
    """NaN if the cell gives none, or gives it in another unit than the column's."""
    numeral = read_numeral(past.limit) if past.limit else None
    if numeral is None or numeral.unit not in {None, column.cell_unit or column.unit}:
        return np.nan
    readings = [numeral.with_point, numeral.with_comma][:: -1 if mark == "," else 1]
    return next(each for each in readings if each is not None)


def _with_side(
    column: Column, cells: DistinctCells, limits: dict[str, float], side: Side
) -> Column:
    conventions, rows = column.conventions, cells.rows_of(limits)
    choice = conventions.below_detection if side == "below" else conventions.above_range
    has_limits = not np.isnan(list(limits.values())).any()
    what = f"{_WHERE[side]} ({', '.join(list(limits)[:3])}{', …' * (len(limits) > 3)})"
    if has_limits and _P_VALUE.fullmatch(column.name):
        choice, what = "limit", f"given only as a bound (such as {next(iter(limits))})"
    if choice is None or (choice in _SHARE_OF_LIMIT and not has_limits):
        doubt = Doubt(rows, _question(column, list(limits), side, has_limits=has_limits))
        return replace(column, doubts=[*column.doubts, doubt])
    if choice == "omit":
        return column.with_remark(Remark(rows, "left_out", what, "left out"))
    assert column.values is not None
    if isinstance(choice, str):
        each = cells.spread(np.array([limits.get(text, np.nan) for text in cells.texts]))
        values = np.where(rows, each * _SHARE_OF_LIMIT[choice], column.values)
        counted_as = "that limit" if choice == "limit" else "half that limit"
    else:
        values, counted_as = np.where(rows, choice, column.values), number_text(choice)
    remark = Remark(rows, "replaced", what, f"counted as {counted_as}")
    return replace(column, values=values, groups=None).with_remark(remark)


def _question(column: Column, texts: list[str], side: Side, *, has_limits: bool) -> Problem:
    key = _KEYS[side]
    choices: dict[str, float | str] = {}
    if side == "below" and _CYCLES.search(column.name):
        choices = {"Count them as 40 cycles": 40, "Count them as 45 cycles": 45}
    elif side == "below":
        choices = {"Count them as 0": 0}
        choices |= {"Count them as half the limit": "half_limit"} if has_limits else {}
    choices |= {"Count them as the limit": "limit"} if has_limits else {}
    choices["Leave them out"] = "omit"
    words = ", ".join(f'"{choice}"' for choice in choices.values() if isinstance(choice, str))
    return Problem(
        f"Column {column.name!r} holds {quoted_list(texts, 4)}, for values {_WHERE[side]}. "
        "They could be counted as a number or left out, and the results would differ.",
        f"Give data.{key} as a number, or as {words}.",
        field=f"data.{key}",
        answers=[Answer(label, {"data": {key: choice}}) for label, choice in choices.items()],
    )
