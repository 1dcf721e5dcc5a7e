"""A sheet as it was saved, arranged for its template."""

import json
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from figures.core.tables import Survey

# These were given for one table, and would be wrong for another.
_PLACE = dict.fromkeys(["range", "headerRow", "headerRows", "columns"])


def sheet_context(found: "Survey") -> dict[str, Any]:
    """The buttons send their choice as the answer to a question does."""
    rows, above = [], 0
    for row in found.rows:
        cells = [(text, _look(found, row.number, at)) for at, text in enumerate(row.cells, 1)]
        rows.append({"number": row.number, "cells": cells, "follows_gap": row.number > above + 1})
        above = row.number
    return {
        "letters": found.column_letters,
        "rows": rows,
        "has_more": found.row_count > above,
        "sheets": [(name, _choice(sheet=name), name == found.sheet) for name in found.sheets],
        "tables": [
            (table, _choice(range=table.range), index == found.chosen)
            for index, table in enumerate(found.tables)
        ],
        "offers_choice": len(found.sheets) > 1 or len(found.tables) > 1,
    }


def _choice(**options: str) -> str:
    return json.dumps({"data": _PLACE | options}, ensure_ascii=False)


def _look(found: "Survey", row: int, column: int) -> str:
    """The classes of a cell: whose it is, and which edges of that table it lies on."""
    chosen = [] if found.chosen is None else [found.tables[found.chosen]]
    for table in [*chosen, *found.tables]:
        if table.top <= row <= table.bottom and table.left <= column <= table.right:
            places = {"top": row, "bottom": row, "left": column, "right": column}
            edges = [edge for edge, place in places.items() if place == getattr(table, edge)]
            return " ".join(["chosen" if table in chosen else "found", *edges])
    return ""
