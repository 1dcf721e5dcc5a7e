"""The form for a chart. Which fields apply depends on the type that is chosen."""

from typing import Any, get_args

from django import forms
from django.utils.translation import gettext as _
from pydantic.alias_generators import to_snake

from figures.core.kinds.chart.types import all_types, chart_type
from figures.core.spec.journals import HOUSE_STYLE, JOURNALS
from figures.core.spec.request import ColumnWidth, FigureRequest
from figures.forms.base import Sections, TableRequestForm, reading_section
from figures.forms.chart_fields import FURTHER_Y, chart_sections, table_choice
from figures.forms.fields import Section, Text
from figures.forms.frame_fields import (
    FACET,
    LAYERS,
    apply_frames,
    facet_fields,
    initial_of_frames,
    layer_sections,
)
from figures.forms.paths import put
from figures.models import Dataset
from figures.services.summaries import TableSummary

# Django reads at most 1,000 fields from a form.
MOST_UNIT_FIELDS = 200


class ChartForm(TableRequestForm):
    template = "figures/parts/chart_form.html"

    def __init__(
        self, data: Any, base: FigureRequest, table: TableSummary, others: list[Dataset]
    ) -> None:
        """`others` are the tables that may take the place of the request's own."""
        self._others, self._y_columns = others, base.chart.y_columns or [""]
        self._base_layers = base.chart.layers
        self._unit_keys: dict[str, str] = {}
        super().__init__(data, base, table)

    def sections(self, base: FigureRequest) -> Sections:
        sections = chart_sections(self.columns) | {"units": self._unit_section(base)}
        sections["facets"] = facet_fields(self.columns)
        sections |= layer_sections(base.chart, self.columns)
        sections["reading"] = reading_section()
        if isinstance(base.chart.bins, list):
            del sections["marks"]["chart.bins"]
        if isinstance(base.chart.annotation_bar, dict):
            del sections["marks"]["chart.annotationBar"]
        if self._others:
            sections["table"] = {"data.dataset": table_choice(self._others)}
        further: Any = sections["further"][FURTHER_Y]
        further.choices += [(y, y) for y in self._y_columns[1:] if not further.valid_value(y)]
        if base.chart.type is None:
            types: Any = sections["type"]["chart.type"]
            types.choices = [("", _("Automatic")), *types.choices]
        return sections

    def path_of(self, name: str) -> list[str]:
        key = self._unit_keys.get(name)
        return super().path_of(name) if key is None else ["data", "units", key]

    def initial_of(self, name: str) -> Any:
        if name.startswith((FACET, LAYERS)):
            return initial_of_frames(name, self._base.get("chart", {}))
        if name == "chart.y":
            return self._y_columns[0]
        return self._y_columns[1:] if name == FURTHER_Y else super().initial_of(name)

    def types_using(self, name: str) -> list[str]:
        kinds, initial = all_types(), self.initial
        if not name.startswith("chart."):
            return [kind.name for kind in kinds]
        option = to_snake(name.split(".")[1])
        if option == "y":
            # One that counts rows has a y only where the request already gives it one.
            with_y = initial["chart.type"] if initial["chart.y"] else None
            kinds = [kind for kind in kinds if kind.name == with_y or not kind.counts_rows]
        return [kind.name for kind in kinds if kind.takes(option)]

    def apply(self, document: dict[str, Any], changed: list[str]) -> None:
        """A field that the type does not show is never sent."""
        chosen = self.cleaned_data["chart.type"]
        options = [name for name in self.fields if name.startswith("chart.")]
        apply_frames(document, self.cleaned_data, changed)
        for name in options:
            applies = not chosen or chosen in self.types_using(name)
            if applies and name in changed and not name.startswith((FACET, LAYERS)):
                put(document, *self._entry(name))
            elif not applies:
                put(document, name.split(".")[:2], None)
        super().apply(document, [name for name in changed if name not in options])

    def tidy(self, document: dict[str, Any]) -> None:
        chart = document.get("chart", {})
        # Those that have no field too, which nobody could otherwise clear.
        kind = chart_type(chart.get("type"))
        unused = [key for key in chart if "type" in chart and not kind.takes(to_snake(key))]
        if "compare" not in chart:
            of_a_test = ["pairs", "correction", "posthoc", "control", "testScale"]
            of_a_test += [] if "pValues" in chart else ["pStyle", "pShow", "pMethod"]
            if not {f"chart.{key}" for key in of_a_test} & {*self.changed_data}:
                unused += of_a_test
        for key in unused:
            chart.pop(key, None)
        super().tidy(document)
        self.is_outdated |= len(chart.get("layers", [])) != len(self._base_layers)

    @property
    def layer_sections(self) -> list[dict[str, Any]]:
        return [section for key, section in self.layout.items() if key.startswith(LAYERS)]

    @property
    def type_icons(self) -> list[tuple[Any, Any]]:
        """Each type's radio button, with its icon."""
        return [(radio, chart_type(radio.data["value"]).icon) for radio in self["chart.type"]]

    @property
    def unit_fields(self) -> list[tuple[forms.BoundField, str]]:
        return [(self[name], key) for name, key in self._unit_keys.items()]

    @property
    def script_data(self) -> dict[str, Any]:
        journals = {"": HOUSE_STYLE, **JOURNALS}
        return {
            "suggestions": {chart.type: chart.as_given() for chart in self.table.suggested_charts},
            "types": {
                kind.name: {
                    "choices": kind.choices,
                    "isGrid": kind.is_grid,
                    "yHasUnit": not kind.takes("p_scale"),
                }
                for kind in all_types()
            },
            "widths": {
                name: {column: journal.width_mm(column) for column in get_args(ColumnWidth)}
                for name, journal in journals.items()
            },
        }

    def _unit_section(self, base: FigureRequest) -> Section:
        """For each unit given, each column that would need one, and each axis of many columns."""
        given = {key.casefold() for key in base.data.units}
        needy = [column.name for column in self.table.columns if column.needs_unit]
        needy = [name for name in needy if name.casefold() not in given]
        plotted = [base.chart.x, base.chart.value, *base.chart.y_columns]
        plotted += [name for layer in base.chart.layers for name in layer.y_columns]
        needy.sort(key=lambda name: name not in plotted)
        shared = {"y": _("Unit of the y columns"), "value": _("Unit of the colour bar")}
        if len(needy) < 2:
            shared = {}
        keys = dict.fromkeys([*base.data.units, *needy[:MOST_UNIT_FIELDS], *shared])
        section: Section = {}
        for at, key in enumerate(keys):
            label = shared[key] if key in shared and key not in needy else _("Unit of %s") % key
            widget = forms.TextInput({"list": "units", "autocapitalize": "off"})
            section[f"unit-{at}"], self._unit_keys[f"unit-{at}"] = Text(label, widget=widget), key
        return section

    def _entry(self, name: str) -> tuple[list[str], Any]:
        """The path and the value that a field sets, alone or with its partner."""
        path, data = name.split(".")[:2], self.cleaned_data
        if path == ["chart", "y"]:
            ys = list(dict.fromkeys(filter(None, [data["chart.y"], *data[FURTHER_Y]])))
            return path, ys[0] if len(ys) == 1 else ys
        if path[-1].endswith("Range"):
            ends = [data[f"chart.{path[1]}.{end}"] for end in (0, 1)]
            return path, None if ends == ["", ""] else [None if e == "" else e for e in ends]
        return path, data[name]
