"""The map form's fields, in sections. Most are named by their paths in the request."""

from typing import Any, get_args

from django import forms
from django.utils.translation import gettext_lazy as _

from figures.core.spec.map import ProjectionName
from figures.forms.fields import Choice, Section, Switch, Text, upload
from figures.forms.shared_fields import aggregate, caption, page_fields

_TYPES = [("", _("Automatic")), ("points", _("Points")), ("choropleth", _("Coloured regions"))]
_PROJECTIONS = [("", _("Fitted to the extent"))] + [
    (name, name.replace("_", " ").title()) for name in get_args(ProjectionName) if name != "auto"
]
_AT_ZERO = [("", _("Ask")), ("draw", _("Draw them")), ("omit", _("Leave them out"))]
_LEGENDS = [("", _("Automatic")), ("right", _("To the right")), ("bottom", _("Below"))]


def map_sections(columns: list[str], *, has_outlines: bool) -> dict[Any, Section]:
    names = [(name, name) for name in columns]

    def column(label: Any, otherwise: Any = "—") -> Choice:
        return Choice(label, [("", otherwise), *names])

    found = _("Find it")
    outlines = _("This map has its own; a new file replaces them.") if has_outlines else ""
    return {
        _("Columns"): {
            "map.type": Choice(_("Map type"), _TYPES),
            "map.region": column(_("Region name or code"), found),
            "map.value": column(_("Colour regions by"), found),
            "map.aggregate": aggregate(),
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
            "map.scale": Choice(_("Colour scale"), [("", _("Linear")), ("log", _("Logarithmic"))]),
            "map.legend": Choice(_("Legend"), _LEGENDS),
            "map.atZero": Choice(_("Points at 0°, 0°"), _AT_ZERO),
            "map.inset": Switch(_("Locator inset")),
            "map.northArrow": Switch(_("North arrow")),
            "map.graticule": Switch(_("Graticule")),
        },
        _("Title, labels and caption"): {
            "map.title": Text(_("Title")),
            "map.valueLabel": Text(_("Colour bar label")),
            "map.sizeLabel": Text(_("Label of the sizes")),
            "caption": caption(),
        },
    }
