"""Which column goes on which axis, as in "with depth on the y axis"."""

import re

from figures.core.language.columns import is_whole_name
from figures.core.language.draft import Draft
from figures.core.language.unmet import unread

_PLACED = (
    r"((?:\b[^\s,;\0]{1,60} ){1,4})(?:on|along|as|up|down) (?:the )?"
    r"([xy]\b|(?:horizontal|vertical)(?=[ -]axis))(?:[ -]axis)?"
)
_ADVICE = (
    "Write “A against B” to put A on the y axis. A line joins its points in the order of x, "
    "so for a profile ask for a scatter plot."
)


def place_columns(draft: Draft) -> None:
    """Once the rest of the sentence has chosen its columns."""
    for match in list(re.finditer(_PLACED, draft.text, re.IGNORECASE)):
        phrase = re.split(r"(?i)\b(?:with|and|against|versus|vs|by|over)\b", match[1])[-1]
        axis, other = "xy" if match[2].lower() in {"x", "horizontal"} else "yx"
        column = draft.column(phrase)
        if column is None or column in draft.drawn(axis):
            continue
        is_opposite = draft.drawn(other) == [column]
        if not (is_opposite or is_whole_name(phrase, column)):
            continue
        held = draft.get(axis)
        is_plain = not (isinstance(held, list) or draft.get("xScale") or draft.get("yScale"))
        can_turn = is_plain and (draft.kind.plots_rows or draft.kind.has_categories)
        if can_turn and held and (is_opposite or not draft.get(other)):
            draft.set(other, held)
        elif held or is_opposite:
            raise unread(phrase + draft.text[match.end(1) : match.end()], _ADVICE)
        draft.set(axis, column.name)
