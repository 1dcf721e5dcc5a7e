"""From a table and a completed `map` to the Content, with a record of what was left out."""

import re
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from figures.charts.plot import Title
from figures.charts.source import at_most
from figures.charts.titles import Titles
from figures.engine import Evidence
from figures.maps.content import Content, Measure
from figures.maps.degrees import coordinates
from figures.maps.doubts import doubts_about
from figures.maps.geojson import Features
from figures.maps.join import Join, join, region_names
from figures.spec.chart import LARGEST_VALUE, Chart
from figures.spec.map import Map
from figures.spec.normalised import Spec
from figures.spec.response import Statistic
from figures.tables import Column, Table, in_natural_order, source_csv
from figures.tables.wording import counted, listed
from figures.text import markup
from proofplate.errors import Refusal

MAX_NAMES = 17
"""As many as there are colours that can be told apart."""
MAX_LABELS = 300
LONGEST_NAME = 200
_MAGNITUDE = re.compile(r"(?i)((earthquake|moment|richter) )?(mag|magnitude|mw)")

Rows = NDArray[np.intp]
_at_most = partial(at_most, figure="map")


def build_content(spec: Spec, table: Table, features: Features | None) -> tuple[Content, Evidence]:
    source = _Source(spec, table, features)
    content, rows = source.regions() if source.options.type == "choropleth" else source.points()
    rows = np.unique(rows)
    notes = [*table.notes, *(features.notes if features else []), *source.notes]
    count = Statistic(name="n", group=None, value=len(rows), method="rows on the map")
    return content, Evidence(
        list(dict.fromkeys(notes)), [count], lambda: source_csv(table.take(rows), source.used)
    )


class _Source:
    def __init__(self, spec: Spec, table: Table, features: Features | None) -> None:
        self.spec, self.table, self.features = spec, table, features
        self.options = spec.map or Map()
        self.notes: list[str] = []
        self.used: list[str] = []

    def points(self) -> tuple[Content, Rows]:
        lon, lat = self._column("lon"), self._column("lat")
        if lon is lat:
            raise Refusal("map.lon and map.lat name the same column.", field="map.lat")
        places = np.column_stack([coordinates(lon, "lon"), coordinates(lat, "lat")])
        needed = [lon, lat, *([self._column("size")] if self.options.size else [])]
        rows = np.flatnonzero(~np.any([column.missing for column in needed], axis=0))
        lacking = " or ".join(column.name for column in needed if column.missing.any())
        if not len(rows):
            raise Refusal(f"There is nothing to map: every row lacks {lacking}.", field="data")
        if left_out := self.table.row_count - len(rows):
            self.notes.append(
                f"{len(rows):,} of {self.table.row_count:,} rows are mapped; {left_out:,} left "
                f"out because {lacking} is missing."
            )
        self.notes += doubts_about(places[rows])
        content = Content(
            self.features,
            places[rows],
            color=self._measure("color", rows) if self.options.color else None,
            size=self._measure("size", rows) if self.options.size else None,
            labels=self._labels(rows),
        )
        return content, rows

    def regions(self) -> tuple[Content, Rows]:
        column, value = self._column("region", quietly=True), self._column("value")
        names, notes = region_names(column)
        joined = join(names, self.features, self.options.key)
        if not joined.matched:
            raise _nothing_joined(column, joined)
        row_of: dict[int, int] = {}
        codes = value.categories().codes
        for row, name in enumerate(names):
            for outline in joined.matches.get(name, []):
                if codes[first := row_of.setdefault(outline, row)] != codes[row]:
                    raise self._repeated(names, first, row)
        regions = np.array(sorted(row_of), dtype=np.intp)
        rows = np.array([row_of[outline] for outline in regions.tolist()], dtype=np.intp)

        by = f"the geometry's {joined.key!r}" if joined.key else "the world's countries"
        rest = f" Not drawn: {listed(joined.unmatched, 100)}." if joined.unmatched else ""
        counts = f"{joined.matched:,} of {counted(len(joined.matches), 'region')}"
        self.notes += [*notes, f"Joined {counts} in {column.name!r} to {by}.{rest}"]
        nameless = np.flatnonzero((np.array(names) == "") & ~value.missing)
        content = Content(
            self.features,
            regions=regions,
            join=joined,
            names=self._outline_names(joined, column, {o: names[r] for o, r in row_of.items()}),
            nameless=[f"{column.conventions.place} {line}" for line in column.lines[nameless]],
            color=self._measure("value", rows),
            labels=self._labels(rows),
        )
        return content, rows

    def _outline_names(self, joined: Join, column: Column, tabled: dict[int, str]) -> list[str]:
        """A reader knows Alaska better than 02 or AK."""
        properties = self.features.values if self.features else {}
        named = [values for key, values in properties.items() if key.casefold() in {"name", "nom"}]
        if named or not self.features or column.kind != "text":
            return named[0] if named else joined.names
        return [tabled.get(outline, name) for outline, name in enumerate(joined.names)]

    def _repeated(self, names: list[str], first: int, second: int) -> Refusal:
        pair = self.table.take(np.array([first, second]))
        differing = [c for c in pair.columns if len(set(c.categories().texts())) > 1]
        other = next((column for column in differing if column.name not in self.used), None)
        example = (
            f', such as {{"{other.name}": {other.categories().texts()[1]!r}}}' if other else ""
        )
        column = pair.columns[0]
        return Refusal(
            f"{listed(list(dict.fromkeys([names[first], names[second]])))} has more than one value "
            f"({column.conventions.place}s {column.lines[0]} and {column.lines[1]}), and a region "
            "has one colour.",
            field="map.region",
            suggestion="Keep one row for each region with a row filter (data.where)"
            + example.replace("'", '"')
            + ".",
        )

    def _measure(self, option: str, rows: Rows) -> Measure:
        column, field = self._column(option), f"map.{option}"
        if column.missing[rows].all():
            raise Refusal(f"Column {column.name!r} has no value to draw.", field=field)
        title = self._title(column, option)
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
        if (np.abs(values) > LARGEST_VALUE).any():
            raise Refusal(f"Column {column.name!r} holds a value too large to draw.", field=field)
        if column.kind == "date":
            self.notes.append(f"The dates in {column.name!r} are shown as years.")
            values = 1970 + values / 365.2425
        return Measure(title, values)

    def _title(self, column: Column, option: str) -> Title:
        """Named, and given its unit, as a chart's colour bar is."""
        is_size, data = option == "size", self.spec.data
        label = self.options.size_label if is_size else self.options.value_label
        if is_size:
            units = {key: unit for key, unit in data.units.items() if key != "value"}
            data = data.model_copy(update={"units": units})
        spec = self.spec.model_copy(update={"chart": Chart(value_label=label), "data": data})
        titles = Titles(spec, self.table)
        title = titles.of("value", [column])
        self.notes += titles.notes
        if not (title.unit or title.exemption) and _MAGNITUDE.fullmatch(markup.plain(title.text)):
            return replace(title, exemption="a logarithm")
        return title

    def _labels(self, rows: Rows) -> dict[int, str]:
        if not self.options.label:
            return {}
        texts = self._column("label").categories().take(rows).texts()
        labels = {item: text for item, text in enumerate(texts) if text}
        _at_most(len(labels), MAX_LABELS, "labels", "map.label")
        return {item: self._text(text, "map.label") for item, text in labels.items()}

    def _text(self, value: str, field: str) -> str:
        """What the request's author typed is markup; what comes from a table is text."""
        _at_most(len(value), LONGEST_NAME, "characters in one name", field)
        is_typed = any(value in names.values() for names in self.spec.data.rename.values())
        return value if is_typed else markup.escape(value)

    def _column(self, option: str, *, quietly: bool = False) -> Column:
        column = self.table.column(getattr(self.options, option), f"map.{option}")
        if column.name not in self.used:
            self.used.append(column.name)
            self.notes += [] if quietly else column.notes
        return column


def _nothing_joined(column: Column, joined: Join) -> Refusal:
    known = f"The geometry's {joined.key!r} holds {listed(joined.names, 3)}."
    return Refusal(
        f"No value of {column.name!r} ({listed(joined.unmatched, 3)}) names an outline.",
        field="map.region",
        suggestion=f"{known} Set map.key to the property that the table uses."
        if joined.key
        else "Only countries are bundled; give other outlines as map.geometry.",
    )
