"""A request as sections of fields, each named by its path. Only what was changed is written."""

import json
from collections.abc import Sequence
from copy import deepcopy
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from figures.core.spec.request import FigureRequest
from figures.forms.fields import Choice, Section
from figures.forms.filters import filter_forms, where_of
from figures.forms.leftovers import drop_leftovers
from figures.forms.paths import put, value_at
from figures.forms.reading_fields import reading_fields
from figures.forms.value_names import put_value_names, value_names_forms
from figures.services.summaries import TableSummary
from proofplate.errors import Refusal

Sections = dict[Any, Section]
READING = _("How the table is read")


def reading_section() -> Section:
    return {f"data.{key}": field for key, field in reading_fields().items()}


class RequestForm(forms.Form):
    """Edits `base`, which travels in the page, so that keys with no field are kept."""

    template = "figures/parts/sectioned_form.html"
    uploads: dict[str, str] = {}
    """The path of the attachment that each file field sets."""
    folded: frozenset[Any] | None = None
    """The sections that are folded until they are used; by default, all after the second."""
    titled: frozenset[Any] = frozenset()
    """The open sections that show their titles."""
    repeated: Any = None
    """The section that is offered again each time that it is filled in."""
    is_outdated = False
    """Whether `request()` did more than the fields show, or changed what they offer."""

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

    def types_using(self, name: str) -> list[str]:
        """The types of chart or map that have a use for the field; none means that all do."""
        return []

    def initial_of(self, name: str) -> Any:
        return value_at(self._base, self.path_of(name))

    def apply(self, document: dict[str, Any], changed: list[str]) -> None:
        for name in changed:
            put(document, self.path_of(name), self.cleaned_data[name])

    def request(self) -> FigureRequest:
        document = deepcopy(self._base)
        self.apply(document, self.changed_data)
        self.tidy(document)
        return FigureRequest.parse(document)

    def tidy(self, document: dict[str, Any]) -> None:
        """Take out what the changes have left without a meaning."""

    @property
    def layout(self) -> dict[Any, dict[str, Any]]:
        """What a template needs to know of each section."""
        return {
            title: {
                "is_folded": at > 1 if self.folded is None else title in self.folded,
                "is_titled": title in self.titled,
                "repeats": title == self.repeated,
                "fields": [(self[name], " ".join(self.types_using(name))) for name in fields],
                "in_use": any(self[name].value() or self[name].errors for name in fields),
            }
            for at, (title, fields) in enumerate(self._sections.items())
        }


class TableRequestForm(RequestForm):
    """For a figure that is drawn from a table, whose rows can be filtered, and values renamed."""

    def __init__(self, data: Any, base: FigureRequest, table: TableSummary) -> None:
        self.table, self.columns = table, [column.name for column in table.columns]
        super().__init__(data, base)
        where = value_at(self._base, ["data", "where"]) or {}
        self.filters = filter_forms(data, self.columns, where)
        self.value_names = value_names_forms(data, self.columns, self._base)

    def is_valid(self) -> bool:
        rows = [*self.filters, *self.value_names]
        return all([super().is_valid(), *(row.is_valid() for row in rows)])

    def apply(self, document: dict[str, Any], changed: list[str]) -> None:
        super().apply(document, changed)
        put(document, ["data", "where"], where_of(self.filters) or None)
        put_value_names(document, self.value_names)

    def tidy(self, document: dict[str, Any]) -> None:
        has_dropped = drop_leftovers(self._base, document, self.table)
        self.is_outdated = has_dropped or any(n.startswith("data.") for n in self.changed_data)

    @property
    def filters_in_use(self) -> bool:
        return _are_in_use(self.filters)

    @property
    def value_names_in_use(self) -> bool:
        return _are_in_use(self.value_names)


def _are_in_use(rows: Sequence[forms.Form]) -> bool:
    """The last row is an empty one, to fill in."""
    return len(rows) > 1 or (rows[0].is_bound and rows[0].has_changed())


class UnreadTableForm(RequestForm):
    """Stands in for a chart's or a map's form until its table can be read."""

    def __init__(self, data: Any, base: FigureRequest, problem: Refusal) -> None:
        self.problem, self.titled = problem, frozenset({READING})
        super().__init__(data, base)

    def sections(self, base: FigureRequest) -> Sections:
        return {READING: reading_section()}
