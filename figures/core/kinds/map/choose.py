"""Chooses the type and the columns that a request leaves open, and says what it chose."""

import re
from collections.abc import Sequence
from typing import Protocol

from figures.core.kinds.map.geojson import Features
from figures.core.kinds.map.join import join, region_names
from figures.core.spec.map import Map
from figures.core.tables import Column, Table
from proofplate.errors import Refusal
from proofplate.wording import quoted_list

_NAMES = {
    "lon": (r"(decimal)?longitude|lon|long|lng|lon(g)?(dd|deg)", r"x"),
    "lat": (r"(decimal)?latitude|lat|lat(dd|deg)", r"y"),
}
# Numbers that identify a row. "Cases per year" and "Gini index" are not among them.
_NO_MEASURE = re.compile(
    r"(?i)(.*[ _])?(id|code|fips|geoid|(?<!per[ _])year|rownames|no|column \d+)|(row[ _])?index"
)
_ONLY_FOR = {
    "points": ("lon", "lat", "size", "at_zero", "at_sea"),
    "choropleth": ("region", "key", "aggregate", "allow_unmatched"),
}


class _Headed(Protocol):
    """A column, or a summary of one."""

    @property
    def name(self) -> str: ...
    @property
    def label(self) -> str: ...
    @property
    def kind(self) -> str: ...


def complete_map(
    options: Map, prompt: str, table: Table, features: Features | None
) -> tuple[Map, list[str]]:
    lon, lat = (coordinate(table.columns, option) for option in ("lon", "lat"))
    asked = [kind for kind, names in _ONLY_FOR.items() if any(getattr(options, n) for n in names)]
    if "choropleth" in prompt.casefold():
        asked.append("choropleth")
    kind = options.type or (asked[0] if asked else "points" if lon and lat else "choropleth")
    for name in _ONLY_FOR["choropleth" if kind == "points" else "points"]:
        if getattr(options, name) and name != "allow_unmatched":
            field = f"map.{Map.model_fields[name].alias}"
            raise Refusal(f"A {kind} map has no use for {field}.", field=field)
    if options.color and options.value and options.color != options.value:
        raise Refusal("map.color and map.value both set the colours.", field="map.value")

    shade = options.color or options.value
    if kind == "points":
        columns = {"lon": options.lon or lon, "lat": options.lat or lat, "color": shade}
    else:
        region = options.region or _region(table, features, options)
        value = shade or (region if options.aggregate == "count" else _value(table, region, prompt))
        columns = {"region": region, "value": value}
    for option, column in columns.items():
        if column is None and option != "color":
            is_any_type = not (options.type or asked or option == "value")
            raise _lacking(option, table, is_any_type=is_any_type)
    given = options.model_dump(exclude={"geometry"}) | {"color": shade, "value": shade}
    chosen = [f"{name!r} as {key}" for key, name in columns.items() if name and not given[key]]
    notes = []
    if chosen or not options.type:
        how = f", with {', '.join(chosen)}" if chosen else ""
        notes.append(f"Drawn as a {kind} map{how}. Set `map` to choose otherwise.")
    return options.model_copy(update={"type": kind, "color": None, "value": None} | columns), notes


def coordinate(columns: Sequence[_Headed], option: str) -> str | None:
    named, lettered = _NAMES[option]
    words = {c.name: re.findall(r"[a-z]+", f"{c.label} {c.name}".casefold()) for c in columns}
    tests = (
        lambda column: re.fullmatch(named, re.sub(r"[\W_]", "", column.label.casefold())),
        lambda column: any(re.fullmatch(named, word) for word in words[column.name]),
        lambda column: column.name.casefold() == lettered and column.kind == "number",
    )
    return next((c.name for test in tests for c in columns if test(c)), None)


def _region(table: Table, features: Features | None, options: Map) -> str | None:
    def share_joined(column: Column) -> float:
        names = list(dict.fromkeys(region_names(column)[0]))[:300]
        return join(names, features, options.key).matched / len(names)

    # Numbers join by chance, so they are tried only under a name that says they are codes.
    codes = re.compile(r"(?i)iso|m49|code|fips|geoid" + (r"|id\b" if features else ""))
    columns = [c for c in table.columns[:60] if c.name not in {options.value, options.color}]
    for candidates in (
        [c for c in columns if c.kind == "text"],
        [c for c in columns if c.kind == "number" and codes.search(c.name)],
    ):
        best = max(candidates, key=share_joined, default=None)
        if best and share_joined(best) >= 0.5:
            return best.name
    return None


def _value(table: Table, region: str | None, prompt: str) -> str | None:
    taken = table.column(region, "map.region") if region else None
    others = [column for column in table.columns if column is not taken]
    measures = [c for c in others if c.kind == "number" and not _NO_MEASURE.fullmatch(c.name)]
    groups = [c for c in others if c.kind == "text"]
    mentioned = [
        column
        for column in [*measures, *groups]
        for name in (column.label, column.name)
        if len(name) > 1 and re.search(rf"(?i)(?<!\w){re.escape(name)}(?!\w)", prompt)
    ]
    return next((column.name for column in [*mentioned, *measures, *groups]), None)


def _lacking(option: str, table: Table, *, is_any_type: bool) -> Refusal:
    names = quoted_list([column.name for column in table.columns], 40)
    if is_any_type:
        return Refusal(
            "The table has no columns of longitude and latitude, and none that names the regions "
            f"of the outlines. Its columns are {names}.",
            field="map",
            suggestion="Name them as map.lon and map.lat, or as map.region. Regions other than "
            "countries need their outlines in map.geometry.",
        )
    return Refusal(
        f"This map needs map.{option}.", field=f"map.{option}", suggestion=f"Name one of {names}."
    )
