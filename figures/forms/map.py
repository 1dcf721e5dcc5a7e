from typing import Any

from figures.core.spec.map import Map
from figures.core.spec.request import FigureRequest
from figures.forms.base import READING, Sections, TableRequestForm, reading_section
from figures.forms.map_fields import map_sections
from figures.forms.paths import put, value_at
from figures.services.summaries import TableSummary

# The columns that each unit field may stand for.
_UNITS = {"color_unit": ("color", "value"), "size_unit": ("size",)}
_ONLY_FOR = {
    "points": {
        "map.lon",
        "map.lat",
        "map.color",
        "map.size",
        "size_unit",
        "map.sizeLabel",
        "map.atZero",
    },
    "choropleth": {"map.region", "map.value", "map.key", "map.allowUnmatched", "map.aggregate"},
}


def suggested_map(table: TableSummary) -> Map:
    from figures.core.kinds.map.choose import coordinate

    lon, lat = (coordinate(table.columns, option) for option in ("lon", "lat"))
    return Map(type="points", lon=lon, lat=lat) if lon and lat else Map(type="choropleth")


class MapForm(TableRequestForm):
    uploads = {"outlines": "map.geometry"}

    def types_using(self, name: str) -> list[str]:
        return [kind for kind, names in _ONLY_FOR.items() if name in names]

    def initial_of(self, name: str) -> Any:
        given = super().initial_of(name)
        return given or self._base_units.get("value") if name == "color_unit" else given

    def apply(self, document: dict[str, Any], changed: list[str]) -> None:
        is_loose = "value" in self._base_units.keys() - {*self.columns}
        if is_loose and "color_unit" in changed:
            put(document, ["data", "units", "value"], None)
        super().apply(document, changed)
        kind = self.cleaned_data["map.type"]
        for name in self.fields if kind else ():
            is_unused = self.types_using(name) not in ([], [kind]) and name.startswith("map.")
            if is_unused:
                put(document, name.split("."), None)

    def tidy(self, document: dict[str, Any]) -> None:
        put(document, ["chart"], None)
        super().tidy(document)

    @property
    def _base_units(self) -> dict[str, str]:
        return value_at(self._base, ["data", "units"]) or {}

    def path_of(self, name: str) -> list[str]:
        if name not in _UNITS:
            return super().path_of(name)
        chosen = getattr(self, "cleaned_data", self.initial_columns)
        roles = _UNITS[name][::-1] if chosen.get("map.type") == "choropleth" else _UNITS[name]
        column = next(filter(None, (chosen.get(f"map.{role}") for role in roles)), None)
        return ["data", "units", column or _UNITS[name][-1]]

    @property
    def initial_columns(self) -> dict[str, Any]:
        return {f"map.{key}": value for key, value in self._base.get("map", {}).items()}

    def sections(self, base: FigureRequest) -> Sections:
        sections = map_sections(self.columns, has_outlines=bool(base.map and base.map.geometry))
        return sections | {READING: reading_section()}
