"""A histogram's bin width, as in "in 10-year bins" or "with a bin width of 0.5"."""

import math
import re

import numpy as np

from figures.core.language.draft import Draft
from figures.core.language.unmet import unread
from figures.core.tables.names.units import as_unit

_WIDTH = (
    r"(\d{1,9}(?:\.\d{1,9})?)(?:[ -]?(?!wide|with|by|for|in\b|and|intervals)([^\W\d][\w/]*|%))?"
)
_PHRASES = (
    rf"\b(?:in|with|using) (?!\d+ (?:equal|even|log)){_WIDTH}(?:[ -]wide)? "
    r"(?:bins|(?<!\d )intervals)\b",
    rf"\b(?:(?:in|with|using) (?:a )?)?bin(?:s of(?: width)?| ?(?:width|size)(?: of| =)?) {_WIDTH}",
)
_MOST_BINS = 1000


def take_bin_width(draft: Draft) -> re.Match[str] | None:
    """Sets the words aside until the column is known."""
    for pattern in _PHRASES if draft.kind.takes("bins") or draft.is_untyped else []:
        for match, is_negated in draft.find(pattern):
            if not is_negated:
                draft.take(match)
                draft.set("type", draft.get("type") or "histogram")
                return match
    return None


def apply_bin_width(draft: Draft, match: re.Match[str] | None) -> None:
    """The edges are multiples of the width, and the last lies past the largest value."""
    if match is None:
        return
    width, unit, drawn = float(match[1]), match[2], draft.drawn("x") or draft.drawn("y")
    numbers = [column for column in drawn if column.kind == "number"]
    is_in_unit = not unit or all(_plain(c.unit or unit) == _plain(unit) for c in numbers)
    if width and numbers and is_in_unit and draft.get("xScale") != "log":
        values = np.concatenate([column.numbers("prompt") for column in numbers])
        if len(values := values[np.isfinite(values)]) and np.ptp(values) / width < _MOST_BINS - 2:
            first, last = (math.floor(round(x / width, 9)) for x in (values.min(), values.max()))
            draft.set("bins", [round(at * width, 9) for at in range(first, last + 2)])
            for column in numbers:
                has_unit = column.unit or column.cell_unit or draft.request.data.units
                if unit and not has_unit and (known := as_unit(unit) or as_unit(f"{unit}s")):
                    draft.changes["data", "units", column.name] = known
            return
    raise unread(match[0], "Give the width in the column's own unit, or the edges in chart.bins.")


def _plain(unit: str) -> str:
    return re.sub(r"(?<=\w{3})s$", "", re.sub(r"^y(?:rs?)?$", "year", unit))
