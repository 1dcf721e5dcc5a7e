"""The part of a table that a chart or a map shows."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from figures.core.arrays import Rows
from figures.core.spec.data import Bounds, Data
from figures.core.tables import Column, Table
from figures.core.tables.cells import folded, value_text
from figures.core.tables.matching import Matcher

_PERSON = re.compile(
    r"(?i)((patient|participant|subject|donor|volunteer|person|first|last|full) ?)?"
    r"(id|name|no\.?|number|code|initials)?|surname|mrn|u?subjid|e-?mail"
)


@dataclass(frozen=True, eq=False)
class Plotted:
    data: Data
    table: Table
    """Filtered and renamed, with all its columns."""
    rows: Rows
    columns: list[Column]
    settled: dict[str, str]
    """What drawing took from the prompt, or from columns that are not plotted."""
    gaps: Rows = field(default_factory=lambda: np.arange(0))
    """Rows without a value, at which a line is broken."""
    patch: dict[str, Any] = field(default_factory=dict)
    """What the request needs, to name the columns of a table that was reshaped."""
    key: str | None = None
    """The property of a map's geometry that its regions are joined to."""

    @cached_property
    def filters(self) -> dict[str, Any]:
        """`data.where` with only the values that a plotted row has, by their new names.

        Where it picks individuals whom the figure does not name, it has an empty list.
        """
        if self.table.is_excerpt:
            return dict(self.data.where)
        return {name: self._held(name, wanted) for name, wanted in self.data.where.items()}

    def _held(self, name: str, wanted: Any) -> Any:
        if isinstance(wanted, Bounds):
            return wanted
        column = self.table.column(name, "data.where")
        is_shown = any(each.name == column.name for each in self.columns)
        if not is_shown and _PERSON.fullmatch(column.label or column.name):
            return []
        renamed = {
            folded(old): new
            for key, names in self.data.rename.items()
            if self.table.column(key, "data.rename") is column
            for old, new in names.items()
        }
        values = wanted if isinstance(wanted, list) else [wanted]
        values = list(dict.fromkeys(renamed.get(folded(value_text(x)), x) for x in values))
        if len(values) == 1:
            return values[0]
        held = column.as_names().take(self.rows)
        matcher = Matcher(held)
        if not is_shown and held.kind == "text" and len(matcher.groups.names) == len(self.rows):
            return []
        return [x for x in values if (held.missing.any() if x is None else matcher.find(x))]
