"""`data.where` as rows of fields: a column, and the values or the range to keep."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from figures.forms.fields import Choice, NumberOrText, TextList
from proofplate.errors import Refusal

Where = dict[str, Any]


class FilterForm(forms.Form):
    column = Choice(_("Column"), [])
    values = TextList(_("Is one of"))
    min = NumberOrText(_("Or is from"))
    max = NumberOrText(_("To"))

    def __init__(self, data: Any, prefix: str, columns: list[str], given: Where) -> None:
        """`given` is this row's one entry of `data.where`, or empty for a new row."""
        self.given = given
        initial = {}
        for name, condition in given.items():
            values = condition if isinstance(condition, list) else [condition]
            kept = condition if isinstance(condition, dict) else {"values": values}
            initial = {"column": name, **kept}
        super().__init__(data, prefix=prefix, initial=initial)
        field = self.fields["column"] = Choice(_("Column"), [("", "—"), *((c, c) for c in columns)])
        field.offer(initial.get("column"))

    def clean(self) -> None:
        data = self.cleaned_data
        has_range = any(data.get(end, "") != "" for end in ("min", "max"))
        if not self.has_changed() or self.errors:
            return
        if data["column"] and bool(data["values"]) == has_range:
            raise forms.ValidationError(_("Give either the values to keep, or a range."))
        if not (data["column"] or self.given):
            raise forms.ValidationError(_("Choose the column to filter by."))

    def where(self) -> Where:
        data = self.cleaned_data
        if not self.has_changed():
            return self.given
        if not data["column"]:
            return {}
        bounds = {end: data[end] for end in ("min", "max") if data[end] != ""}
        return {data["column"]: bounds or [value or None for value in data["values"]]}


def filter_forms(data: Any, columns: list[str], where: Where) -> list[FilterForm]:
    rows: list[Where] = [*({name: condition} for name, condition in where.items()), {}]
    return [FilterForm(data, f"where-{at}", columns, row) for at, row in enumerate(rows)]


def where_of(rows: list[FilterForm]) -> Where:
    where: Where = {}
    for row in rows:
        for column, condition in row.where().items():
            if column in where:
                raise Refusal(_("Two filters name %s. Put both in one.") % column)
            where[column] = condition
    return where
