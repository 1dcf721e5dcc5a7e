"""List filters that show nothing of other teams, and stay quick on a long list."""

from collections.abc import Iterator
from datetime import date
from hashlib import sha256
from typing import Any

from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.core.cache import caches
from django.core.exceptions import ValidationError
from django.db.models import QuerySet

from proofplate.teams.models import Role
from proofplate.web.days import end_of, start_of

NEWEST_ROWS = 300
SECONDS_TO_KEEP_VALUES = 300


class TeamFilter(admin.RelatedFieldListFilter):
    def field_choices(self, field: Any, request: Any, model_admin: Any) -> list[Any]:
        return list(request.user.teams(Role.AUDITOR).values_list("pk", "name"))


class OwnValuesFilter(admin.AllValuesFieldListFilter):
    """Django's filter offers every team's values when the field is on a related model."""

    def __init__(
        self, field: Any, request: Any, params: Any, model: Any, model_admin: Any, field_path: str
    ) -> None:
        super().__init__(field, request, params, model, model_admin, field_path)
        rows = model_admin.get_queryset(request)
        # Chosen before the join to the field's table, with which SQLite would sort every row.
        newest = rows.order_by("-created_at").values("pk")[:NEWEST_ROWS]
        found = list(model._base_manager.filter(pk__in=newest).values_list(field_path, flat=True))
        if len(found) == NEWEST_ROWS:
            # Older rows seldom change, so what they hold is remembered for a while.
            teams = sorted(request.user.teams(Role.AUDITOR).values_list("pk", flat=True))
            key = sha256(f"{model._meta.label}.{field_path}{teams}".encode()).hexdigest()
            values = rows.order_by().values_list(field_path, flat=True).distinct()
            older: Any = caches["process"].get_or_set(
                key, lambda: list(values), SECONDS_TO_KEEP_VALUES
            )
            found += older
        self.lookup_choices = sorted(set(found), key=str)  # type: ignore[assignment]


class DaysFilter(admin.FieldListFilter):
    """From one day to another, both included."""

    template = "admin/days_filter.html"

    def expected_parameters(self) -> list[str | None]:
        return [f"{self.field_path}__gte", f"{self.field_path}__lte"]

    def choices(self, changelist: Any) -> Iterator[Any]:
        ours = self.expected_parameters()
        yield {
            "ends": [(name, changelist.params.get(name, "")) for name in ours],
            "others": [pair for pair in changelist.params.items() if pair[0] not in ours],
        }

    def queryset(self, request: Any, queryset: QuerySet[Any]) -> QuerySet[Any]:
        first, last = (request.GET.get(name) for name in self.expected_parameters())
        bounds = {}
        try:
            if first:
                bounds[f"{self.field_path}__gte"] = start_of(date.fromisoformat(first))
            if last:
                bounds[f"{self.field_path}__lt"] = end_of(date.fromisoformat(last))
        except (ValidationError, ValueError) as error:
            raise IncorrectLookupParameters(error) from None
        return queryset.filter(**bounds)
