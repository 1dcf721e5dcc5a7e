from typing import Any, get_args

from django import forms
from django.utils.translation import gettext_lazy as _

from figures.forms.base import Sections, TableRequestForm
from figures.forms.fields import Choice, Switch, Text, upload
from figures.forms.paths import put, value_at
from figures.forms.shared_fields import caption, page_fields
from figures.services.summaries import TableSummary
from figures.spec.map import Map, ProjectionName
from figures.spec.request import FigureRequest

_TYPES = [("", _("Automatic")), ("points", _("Points")), ("choropleth", _("Coloured regions"))]
_PROJECTIONS = [("", _("Fitted to the extent"))] + [
    (name, name.replace("_", " ").title()) for name in get_args(ProjectionName) if name != "auto"
]
_LEGENDS = [("", _("Automatic")), ("right", _("To the right")), ("bottom", _("Below"))]
# The columns that each unit field may stand for.
_UNITS = {"color_unit": ("color", "value"), "size_unit": ("size",)}
_ONLY_FOR = {
    "points": {"map.lon", "map.lat", "map.color", "map.size", "size_unit"},
    "choropleth": {"map.region", "map.value", "map.key", "map.allowUnmatched"},
}


def suggested_map(table: TableSummary) -> Map:
    from figures.maps.choose import coordinate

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
        # A unit given for the colours, and not for a column, is not that of their next column.
        is_loose = "value" in self._base_units.keys() - {*self.columns}
        if is_loose and {"map.color", "map.value", "color_unit"} & {*changed}:
            put(document, ["data", "units", "value"], None)
        super().apply(document, changed)
        kind = self.cleaned_data["map.type"]
        for name in self.fields if kind else ():
            is_unused = self.types_using(name) not in ([], [kind]) and name.startswith("map.")
            if is_unused and {name, "map.type"} & {*changed}:
                put(document, name.split("."), None)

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
        names = [(name, name) for name in self.columns]

        def column(label: Any, otherwise: Any = "—") -> Choice:
            return Choice(label, [("", otherwise), *names])

        found = _("Find it")
        has_outlines = base.map and base.map.geometry
        outlines = _("This map has its own; a new file replaces them.") if has_outlines else ""
        return {
            _("Columns"): {
                "map.type": Choice(_("Map type"), _TYPES),
                "map.region": column(_("Region name or code"), found),
                "map.value": column(_("Colour regions by"), found),
                "map.lon": column(_("Longitude"), found),
                "map.lat": column(_("Latitude"), found),
                "map.color": column(_("Colour points by")),
                "map.size": column(_("Size points by")),
                "map.label": column(_("Label with")),
                "color_unit": Text(_("Unit of the colours"), help_text=_("Or “unitless”.")),
                "size_unit": Text(_("Unit of the sizes"), help_text=_("Or “unitless”.")),
            },
            _("Page"): page_fields(),
            _("Outlines"): {
                "outlines": upload(
                    _("GeoJSON"),
                    ".geojson,.json",
                    outlines or _("Without it, the world's countries."),
                ),
                "map.key": Text(_("Property to join on")),
                "map.allowUnmatched": forms.BooleanField(
                    label=_("Allow rows that match no region"), required=False
                ),
            },
            _("Projection and keys"): {
                "map.projection": Choice(_("Projection"), _PROJECTIONS),
                "map.scale": Choice(
                    _("Colour scale"), [("", _("Linear")), ("log", _("Logarithmic"))]
                ),
                "map.legend": Choice(_("Legend"), _LEGENDS),
                "map.inset": Switch(_("Locator inset")),
                "map.northArrow": Switch(_("North arrow")),
                "map.graticule": Switch(_("Graticule")),
            },
            _("Title, labels and caption"): {
                "map.title": Text(_("Title")),
                "map.valueLabel": Text(_("Colour bar label")),
                "caption": caption(),
            },
        }
