"""`data.rename` and `data.order` as rows of fields: a column, new names, and an order."""

import re
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from figures.forms.fields import Choice, Lines, TextList
from figures.forms.paths import put, value_at

Document = dict[str, Any]
_KEYS = ("rename", "order")


class NewNames(Lines):
    """A line such as `pbo = Placebo` for each. Spaces set the sign apart from one in a name."""

    def prepare_value(self, value: Any) -> Any:
        if isinstance(value, dict):
            return "\n".join(f"{old} = {new}" for old, new in value.items())
        return value

    def clean(self, value: Any) -> dict[str, str]:  # type: ignore[override]
        lines = super().clean(value)
        pairs = [re.split(" = " if " = " in line else "=", line, maxsplit=1) for line in lines]
        if not all(len(pair) == 2 and all(pair) for pair in pairs):
            raise forms.ValidationError(_("Write each line as: old name = new name"))
        return {old.strip(): new.strip() for old, new in pairs}


class ValueNamesForm(forms.Form):
    column = Choice(_("Column"), [])
    order = TextList(_("Order of values"), help_text=_("Between commas: Placebo, Drug"))
    rename = NewNames(_("New names"), help_text=_("One to a line: pbo = Placebo"))

    def __init__(self, data: Any, prefix: str, columns: list[str], given: Document) -> None:
        """`given` has this row's column and its entries, and is empty for a new row."""
        super().__init__(data, prefix=prefix, initial=given)
        field = self.fields["column"] = Choice(_("Column"), [("", "—"), *((c, c) for c in columns)])
        field.offer(given.get("column"))

    def clean(self) -> None:
        if self.has_changed() and not (self.cleaned_data.get("column") or self.initial):
            raise forms.ValidationError(_("Choose the column whose values these are."))

    def entry(self, key: str) -> Any:
        """What was not edited stays as the request has it, since a field shows 2 as text."""
        return self.cleaned_data[key] if key in self.changed_data else self.initial.get(key)


def value_names_forms(data: Any, columns: list[str], base: Document) -> list[ValueNamesForm]:
    rows: dict[str, Document] = {}
    for key in _KEYS:
        for column, entry in (value_at(base, ["data", key]) or {}).items():
            rows.setdefault(column, {"column": column})[key] = entry
    given = [*rows.values(), {}]
    return [ValueNamesForm(data, f"names-{at}", columns, row) for at, row in enumerate(given)]


def put_value_names(document: Document, rows: list[ValueNamesForm]) -> None:
    for key in _KEYS if any(row.has_changed() for row in rows) else ():
        entries: Document = {}
        for row in rows:
            if (column := row.cleaned_data["column"]) and (entry := row.entry(key)):
                entries[column] = entries.get(column, {}) | entry if key == "rename" else entry
        put(document, ["data", key], entries or None)
