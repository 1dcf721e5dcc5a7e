"""The columns that a map reads, with a record of what was assumed and left out."""

import re
from dataclasses import replace
from functools import partial

import numpy as np

from figures.core.arrays import Rows
from figures.core.graphics.axes.title import Title
from figures.core.graphics.axes.titles import Titles
from figures.core.graphics.text import markup
from figures.core.kinds.map.content import Measure
from figures.core.kinds.map.geojson import Features
from figures.core.spec.chart import LARGEST_VALUE, Chart
from figures.core.spec.limits import at_most
from figures.core.spec.map import Map
from figures.core.spec.normalised import Spec
from figures.core.tables import Column, Table, in_natural_order
from figures.core.tables.caveats import Caveat
from proofplate.errors import Refusal

MAX_NAMES = 17
"""As many as there are colours that can be told apart."""
MAX_LABELS = 300
LONGEST_NAME = 200
_MAGNITUDE = re.compile(r"(?i)((earthquake|moment|richter) )?(mag|magnitude|mw)")

_at_most = partial(at_most, figure="map")


class Source:
    def __init__(self, spec: Spec, table: Table, features: Features | None) -> None:
        self.spec, self.table, self.features = spec, table, features
        self.options = spec.map or Map()
        self.notes: list[str] = []
        self.caveats: list[Caveat] = []
        self.used: list[str] = []
        self.settled: dict[str, str] = {}

    def column(self, option: str, *, quietly: bool = False) -> Column:
        column = self.table.column(getattr(self.options, option), f"map.{option}")
        if column.name not in self.used:
            self.used.append(column.name)
            self.notes += [] if quietly else column.notes
            self.caveats += column.caveats
        return column

    def measure(self, option: str, rows: Rows) -> Measure:
        column, field = self.column(option), f"map.{option}"
        if column.missing[rows].all():
            raise Refusal(f"Column {column.name!r} has no value to draw.", field=field)
        title = self.title(column, option)
        is_named = isinstance(self.options.colors, dict) or column.is_ordered
        groups = None
        if column.kind != "number" or is_named:
            groups, notes = in_natural_order(column.take(rows))
            self.notes += notes
        few_dates = groups and column.kind == "date" and len(groups.names) <= 8
        if groups and option != "size" and (column.holds_names or is_named or few_dates):
            _at_most(len(groups.names), MAX_NAMES, f"values of {column.name!r}", field)
            names = [self._text(name, field) for name in groups.names]
            return Measure(title, np.where(groups.codes < 0, np.nan, groups.codes), names)
        values = column.numbers(field)[rows]
        if len(beyond := np.flatnonzero(np.abs(values) > LARGEST_VALUE)):
            value, line = values[beyond[0]], column.lines[rows[beyond[0]]]
            raise Refusal(
                f"Column {column.name!r} holds {value:g} on {column.conventions.place} {line}, "
                "which is too large to draw.",
                field=field,
                suggestion="Mend it, or list it in data.missing.",
            )
        if column.kind == "date":
            self.notes.append(f"The dates in {column.name!r} are shown as years.")
            values = 1970 + values / 365.2425
        return Measure(title, values)

    def title(self, column: Column, option: str, *, counts: bool = False) -> Title:
        """Named, and given its unit, as a chart's colour bar is."""
        is_size, data = option == "size", self.spec.data
        label = self.options.size_label if is_size else self.options.value_label
        if is_size:
            units = {key: unit for key, unit in data.units.items() if key != "value"}
            data = data.model_copy(update={"units": units})
        spec = self.spec.model_copy(update={"chart": Chart(value_label=label), "data": data})
        titles = Titles(spec, self.table)
        title = titles.of("value", [] if counts else [column], counts=counts)
        self.notes += titles.notes
        self.settled |= titles.prompted
        if not (title.unit or title.exemption) and _MAGNITUDE.fullmatch(markup.plain(title.text)):
            return replace(title, exemption="a logarithm")
        return title

    def labels(self, rows: Rows) -> dict[int, str]:
        if not self.options.label:
            return {}
        texts = self.column("label").categories().take(rows).texts()
        labels = {item: text for item, text in enumerate(texts) if text}
        _at_most(len(labels), MAX_LABELS, "labels", "map.label")
        return {item: self._text(text, "map.label") for item, text in labels.items()}

    def leave_out(self, count: int, reason: str, reason_of_one: str) -> None:
        if count:
            told = f"{reason_of_one} and is" if count == 1 else f"{reason} and are"
            text = f"Of {self.table.row_count:,} observations, {count:,} {told} left out"
            self.caveats.append(Caveat("left_out", text, count))

    def _text(self, value: str, field: str) -> str:
        """What the request's author typed is markup; what comes from a table is text."""
        _at_most(len(value), LONGEST_NAME, "characters in one name", field)
        is_typed = any(value in names.values() for names in self.spec.data.rename.values())
        return value if is_typed else markup.escape(value)
