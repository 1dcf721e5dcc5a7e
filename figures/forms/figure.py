"""A request, edited as fields or as JSON. The fields change only what the person changed."""

import json
from copy import deepcopy
from typing import Any, get_args

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic.alias_generators import to_snake

from figures.forms.chart_fields import FURTHER_Y, sections, table_choice
from figures.forms.fields import Choice, Text
from figures.forms.filters import filter_forms, where_of
from figures.forms.paths import put, value_at
from figures.journals import HOUSE_STYLE, JOURNALS
from figures.models import Dataset
from figures.services.summaries import TableSummary
from figures.spec.chart import ChartType
from figures.spec.request import ColumnWidth, FigureRequest
from proofplate.json_input import parse_json

# Django reads at most 1,000 fields from a form.
MOST_UNIT_FIELDS = 200


class JsonForm(forms.Form):
    json = forms.CharField(
        label=gettext_lazy("The whole request"),
        widget=forms.Textarea({"rows": 24, "class": "code", "spellcheck": "false"}),
    )

    @classmethod
    def showing(cls, request: FigureRequest) -> "JsonForm":
        return cls(initial={"json": json.dumps(request.as_given(), indent=2, ensure_ascii=False)})

    def request(self) -> FigureRequest:
        return parse_request(self.cleaned_data["json"])


class FigureForm(forms.Form):
    def __init__(
        self, data: Any, base: FigureRequest, table: TableSummary, others: list[Dataset]
    ) -> None:
        """`others` are the tables that may take the place of the request's own."""
        super().__init__(data)
        self.table, self._base = table, base.as_given()
        self.base_json = json.dumps(self._base, ensure_ascii=False)
        columns = [column.name for column in table.columns]
        self._sections = sections(columns)
        if isinstance(base.chart.bins, list):
            del self._sections["marks"]["chart.bins"]
        if others:
            self._sections["table"] = {"data.dataset": table_choice(others)}
        for fields in self._sections.values():
            self.fields |= fields
        self._show(base)
        self._unit_keys = self._add_unit_fields(base)
        self.filters = filter_forms(data, columns, self._base.get("data", {}).get("where", {}))

    def is_valid(self) -> bool:
        return all([super().is_valid(), *(row.is_valid() for row in self.filters)])

    def request(self) -> FigureRequest:
        document = deepcopy(self._base)
        chart_type = self.cleaned_data["chart.type"]
        for name in self.fields:
            applies = not chart_type or chart_type in self._types_using(name)
            if name in self._unit_keys:
                if name in self.changed_data:
                    put(document, ["data", "units", self._unit_keys[name]], self.cleaned_data[name])
            elif applies and name in self.changed_data:
                put(document, *self._entry(name))
            elif not applies and "chart.type" in self.changed_data:
                put(document, name.split(".")[:2], None)
        put(document, ["data", "where"], where_of(self.filters) or None)
        return FigureRequest.parse(document)

    @property
    def layout(self) -> dict[str, dict[str, Any]]:
        """Each section's fields, the chart types that use each, and whether any is set."""
        return {
            title: {
                "fields": [(self[name], " ".join(self._types_using(name))) for name in fields],
                "in_use": any(self[name].value() or self[name].errors for name in fields),
            }
            for title, fields in self._sections.items()
        }

    @property
    def unit_fields(self) -> list[tuple[forms.BoundField, str]]:
        return [(self[name], key) for name, key in self._unit_keys.items()]

    @property
    def filters_in_use(self) -> bool:
        return len(self.filters) > 1 or (self.filters[0].is_bound and self.filters[0].has_changed())

    @property
    def script_data(self) -> dict[str, Any]:
        journals = {"": HOUSE_STYLE, **JOURNALS}
        return {
            "suggestions": {chart.type: chart.as_given() for chart in self.table.suggested_charts},
            "widths": {
                name: {column: journal.width_mm(column) for column in get_args(ColumnWidth)}
                for name, journal in journals.items()
            },
        }

    def _show(self, base: FigureRequest) -> None:
        first, *further = base.chart.y_columns or [""]
        self.initial = {name: value_at(self._base, name.split(".")) for name in self.fields}
        self.initial |= {"chart.y": first, FURTHER_Y: further}
        for name, field in self.fields.items():
            if isinstance(field, Choice):
                field.offer(self.initial[name])
        several: Any = self.fields[FURTHER_Y]
        several.choices += [(name, name) for name in further if not several.valid_value(name)]
        if base.chart.type is None:
            types: Any = self.fields["chart.type"]
            types.choices = [("", _("Automatic")), *types.choices]

    def _add_unit_fields(self, base: FigureRequest) -> dict[str, str]:
        """For each unit given, each column that would need one, and each axis of many columns."""
        needy = [column.name for column in self.table.columns if column.needs_unit]
        plotted = [base.chart.x, base.chart.value, *base.chart.y_columns]
        given = {key.casefold() for key in base.data.units}
        needy = [name for name in needy if name.casefold() not in given]
        needy.sort(key=lambda name: name not in plotted)
        shared = {"y": _("Unit of the y columns"), "value": _("Unit of the colour bar")}
        if len(needy) < 2:
            shared = {}
        keys = list(dict.fromkeys([*base.data.units, *needy[:MOST_UNIT_FIELDS], *shared]))
        for at, key in enumerate(keys):
            label = shared[key] if key in shared and key not in needy else _("Unit of %s") % key
            widget = forms.TextInput({"list": "units", "autocapitalize": "off"})
            self.fields[f"unit-{at}"] = Text(label, widget=widget)
            self.initial[f"unit-{at}"] = base.data.units.get(key)
        return {f"unit-{at}": key for at, key in enumerate(keys)}

    def _types_using(self, name: str) -> list[str]:
        from figures.charts.build import options_of

        types = list(get_args(ChartType))
        if not name.startswith("chart."):
            return types
        option = to_snake(name.split(".")[1])
        # A histogram takes x or y. The form offers x, unless the request already has it otherwise.
        is_sideways = self.initial["chart.type"] == "histogram" and self.initial["chart.y"]
        if option == "y" and not is_sideways:
            types.remove("histogram")
        return [chart_type for chart_type in types if option in options_of(chart_type)]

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


def parse_request(text: str) -> FigureRequest:
    return FigureRequest.parse(parse_json(text, _("The request")))
