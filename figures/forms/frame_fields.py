"""The chart form's fields for facets and layers, and how they are written into a request."""

from typing import Any

from django.utils.translation import gettext_lazy as _

from figures.core.kinds.chart.types import all_types
from figures.core.spec.chart import MAX_LAYERS, Chart
from figures.forms.fields import Choice, Section, Text
from figures.forms.paths import put
from figures.forms.shared_fields import aggregate, spread

FACET, LAYERS = "chart.facet.", "chart.layers."


def facet_fields(columns: list[str]) -> Section:
    names = [("", "—"), *((name, name) for name in columns)]
    scales = [
        ("", _("The same in all")),
        ("free_y", _("Each has its own y axis")),
        ("free_x", _("Each has its own x axis")),
        ("free", _("Each has its own axes")),
    ]
    return {
        f"{FACET}columns": Choice(_("A panel for each"), names),
        f"{FACET}rows": Choice(_("A row of panels for each"), names),
        f"{FACET}scales": Choice(_("The panels' axes"), scales),
    }


def layer_sections(chart: Chart, columns: list[str]) -> dict[str, Section]:
    """One for each layer that there is, and one to add another."""
    types = [(kind.name, _(kind.label)) for kind in all_types() if kind.takes("layers")]
    names = [("", _("The chart's own")), *((name, name) for name in columns)]
    sides = [("", _("Left, shared")), ("right", _("Right, its own"))]
    return {
        f"{LAYERS}{index}": {
            f"{LAYERS}{index}.type": Choice(_("Draw over it"), [("", _("Nothing")), *types]),
            f"{LAYERS}{index}.y": Choice(_("Its y column"), names),
            f"{LAYERS}{index}.axis": Choice(_("Its y axis"), sides),
            f"{LAYERS}{index}.error": spread(),
            f"{LAYERS}{index}.aggregate": aggregate(),
            f"{LAYERS}{index}.yLabel": Text(_("Label of the right axis")),
        }
        for index in range(min(len(chart.layers) + 1, MAX_LAYERS))
    }


def initial_of_frames(name: str, chart: dict[str, Any]) -> Any:
    key = name.rpartition(".")[2]
    if name.startswith(FACET):
        facet = chart.get("facet") or {}
        return ({"columns": facet} if isinstance(facet, str) else facet).get(key)
    layers, index = chart.get("layers", []), int(name.split(".")[2])
    if index >= len(layers):
        return None
    value = layers[index].get(key, chart.get("type") if key == "type" else None)
    return value[0] if isinstance(value, list) else value


def apply_frames(document: dict[str, Any], data: dict[str, Any], changed: list[str]) -> None:
    """`data` has every field's value, and `changed` names those to write."""
    if any(name.startswith(FACET) for name in changed):
        facet = {
            key: data[FACET + key] for key in ("rows", "columns", "scales") if data[FACET + key]
        }
        is_plain = facet.keys() <= {"columns"} or facet.keys() == {"scales"}
        put(document, ["chart", "facet"], facet.get("columns") if is_plain else facet)

    layers = dict(enumerate(document.get("chart", {}).get("layers", [])))
    edits = [name.split(".")[2:] for name in changed if name.startswith(LAYERS)]
    for number, key in edits:
        layer = layers.setdefault(int(number), {})
        put(layer, [key], data[f"{LAYERS}{number}.{key}"])
        if key == "y" and f"{LAYERS}{number}.yLabel" not in changed:
            # What was said of the old column goes with it.
            put(layer, ["yLabel"], None)
            put(layer, ["yRange"], None)
    for index in {int(number) for number, _key in edits}:
        kind = data[f"{LAYERS}{index}.type"]
        if not kind and f"{LAYERS}{index}.type" in changed:
            del layers[index]
    if edits:
        put(document, ["chart", "layers"], [layer for layer in layers.values() if layer])
