"""A request as titled sections of fields, each named by its path. The chart has its own form."""

import json
from copy import deepcopy
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from figures.forms import chart_fields
from figures.forms.fields import Choice, Text
from figures.forms.paths import put, value_at
from figures.spec.request import FigureRequest

Sections = dict[Any, dict[str, forms.Field]]


class OutlineForm(forms.Form):
    uploads: dict[str, str] = {}
    """The path of the attachment that each file field sets."""
    folded: frozenset[Any] | None = None
    """The sections that are folded until they are used; by default, all after the second."""
    titled: frozenset[Any] = frozenset()
    """The open sections that show their titles."""
    repeated: Any = None
    """The section that is offered again each time that it is filled in."""

    def __init__(self, data: Any, base: FigureRequest) -> None:
        super().__init__(data)
        self._base = base.as_given()
        self.base_json = json.dumps(self._base, ensure_ascii=False)
        self._sections = self.sections(base)
        for fields in self._sections.values():
            self.fields |= fields
        self.initial = {name: self.initial_of(name) for name in self.fields}
        for name, field in self.fields.items():
            if isinstance(field, Choice):
                field.offer(self.initial[name])

    def sections(self, base: FigureRequest) -> Sections:
        raise NotImplementedError

    def path_of(self, name: str) -> list[str]:
        return name.split(".")

    def types_using(self, name: str) -> str:
        """The only type of figure that has a use for the field, if there is one."""
        return ""

    def initial_of(self, name: str) -> Any:
        return value_at(self._base, self.path_of(name))

    def apply(self, document: dict[str, Any], changed: list[str]) -> None:
        for name in changed:
            put(document, self.path_of(name), self.cleaned_data[name])

    def request(self) -> FigureRequest:
        document = deepcopy(self._base)
        self.apply(document, self.changed_data)
        return FigureRequest.parse(document)

    @property
    def outline(self) -> list[dict[str, Any]]:
        return [
            {
                "title": title,
                "is_folded": at > 1 if self.folded is None else title in self.folded,
                "is_titled": title in self.titled,
                "repeats": title == self.repeated,
                "fields": [(self[name], self.types_using(name)) for name in fields],
                "in_use": any(self[name].value() or self[name].errors for name in fields),
            }
            for at, (title, fields) in enumerate(self._sections.items())
        ]


class Switch(forms.TypedChoiceField):
    """Yes, no, or whatever the default is."""

    def __init__(
        self,
        label: Any,
    ) -> None:
        choices = [("", _("Automatic")), ("True", _("Show")), ("False", _("Hide"))]
        super().__init__(
            label=label, choices=choices, coerce="True".__eq__, empty_value=None, required=False
        )


class Lines(Text):
    """A list, one item to a line."""

    def __init__(self, label: Any, **options: Any) -> None:
        super().__init__(label, widget=forms.Textarea({"rows": 3}), **options)

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return [line.strip() for line in super().clean(value).splitlines() if line.strip()]


class Structure(forms.JSONField):
    def __init__(self, label: Any, **options: Any) -> None:
        super().__init__(label=label, required=False, widget=code_area(14), **options)

    def prepare_value(self, value: Any) -> Any:
        if isinstance(value, dict | list):
            return json.dumps(value, indent=2, ensure_ascii=False)
        return "" if value is None else super().prepare_value(value)


def code_area(rows: int, **attributes: Any) -> forms.Textarea:
    return forms.Textarea({"rows": rows, "class": "code", "spellcheck": "false"} | attributes)


def upload(label: Any, accept: str, help_text: Any) -> forms.FileField:
    widget = forms.FileInput({"accept": accept})
    return forms.FileField(label=label, required=False, widget=widget, help_text=help_text)


def page_fields() -> dict[str, forms.Field]:
    return chart_fields.sections([])["page"]


def caption() -> Text:
    hint = {"rows": 3, "placeholder": _("Drafted for you if left empty")}
    return Text(_("Caption"), widget=forms.Textarea(hint))
