"""The base of every model's admin: scoped to the user's teams, and read-only unless it says so."""

from typing import TYPE_CHECKING, Any, cast

from django.contrib import admin
from django.contrib.admin.utils import get_fields_from_path
from django.db import models
from django.http import Http404, HttpRequest

from proofplate.teams.access import has_role
from proofplate.teams.admin_filters import DaysFilter, OwnValuesFilter, TeamFilter
from proofplate.teams.models import Role, Team, TeamScoped, User
from proofplate.web.paging import LookAheadPaginator
from proofplate.web.search import narrowed

if TYPE_CHECKING:
    ModelAdmin = admin.ModelAdmin[Any]
    TabularInline = admin.TabularInline[Any, Any]
else:
    ModelAdmin, TabularInline = admin.ModelAdmin, admin.TabularInline


def acting_user(request: HttpRequest) -> User:
    return cast(User, request.user)


def within_teams(rows: models.QuerySet[Any], user: User, role: Role) -> models.QuerySet[Any]:
    """Those of `rows` that belong to a team in which `user` holds `role`."""
    if user.is_instance_admin:
        return rows
    teams = user.teams(role)
    if rows.model is Team:
        return rows.filter(pk__in=teams)
    if rows.model is User:
        return rows.filter(pk__in=User.objects.filter(memberships__team__in=teams))
    return rows.filter(**{f"{rows.model.team_path}__in": teams})


class TeamAdmin(ModelAdmin):
    """An action declares `permissions=["act"]` and calls a service, which checks each row."""

    # Whether a team's admins may add and change rows in a form. History never allows it.
    editable = False
    list_per_page = 50
    show_full_result_count = False

    def get_queryset(self, request: HttpRequest) -> models.QuerySet[Any]:
        return within_teams(super().get_queryset(request), acting_user(request), Role.AUDITOR)

    def get_object(self, request: HttpRequest, object_id: str, from_field: Any = None) -> Any:
        if (row := super().get_object(request, object_id, from_field)) is None:
            raise Http404
        return row

    def get_paginator(
        self, request: Any, queryset: Any, per_page: int, *args: Any, **options: Any
    ) -> Any:
        return LookAheadPaginator(
            queryset, per_page, request.GET.get("p") or request.GET.get("page")
        )

    def get_search_fields(self, request: HttpRequest) -> list[str]:
        return [name if name[0] in "^=" else f"{name}__mentions" for name in self.search_fields]

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> Any:
        fields = [name.lstrip("^=") for name in self.search_fields]
        rows = narrowed(queryset, search_term, fields) if fields else queryset
        return super().get_search_results(request, rows, search_term)

    def get_list_filter(self, request: HttpRequest) -> list[Any]:
        return [self._scoped_filter(entry) for entry in super().get_list_filter(request)]

    def _scoped_filter(self, entry: Any) -> Any:
        if not isinstance(entry, str):
            return entry
        field = get_fields_from_path(self.model, entry)[-1]
        if field.related_model is Team:
            return (entry, TeamFilter)
        if field.is_relation:
            return (entry, admin.RelatedOnlyFieldListFilter)
        if isinstance(field, models.DateTimeField):
            return (entry, DaysFilter)
        if field.choices or isinstance(field, models.BooleanField):
            return entry
        return (entry, OwnValuesFilter)

    def get_field_queryset(self, db: Any, db_field: Any, request: Any) -> models.QuerySet[Any]:
        rows = db_field.related_model._default_manager.using(db)
        return within_teams(rows, acting_user(request), Role.ADMIN)

    def get_view_on_site_url(self, obj: Any = None) -> str | None:
        return obj.get_absolute_url() if hasattr(obj, "get_absolute_url") else None

    def has_module_permission(self, request: HttpRequest) -> bool:
        # The site has let the user in, and the queryset decides what they see.
        return request.user.is_authenticated

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_module_permission(request)

    def has_act_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        user = acting_user(request)
        if obj is None:
            return user.is_instance_admin or user.teams(Role.ADMIN).exists()
        return has_role(user, obj.owning_team if isinstance(obj, TeamScoped) else obj, Role.ADMIN)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.editable and self.has_act_permission(request)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.editable and self.has_act_permission(request, obj)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        # Also covers an action that forgot to declare its permission.
        return super().get_actions(request) if self.has_act_permission(request) else {}


class TeamInline(TabularInline):
    """Read-only rows under a parent that `TeamAdmin` has already scoped."""

    extra = 0
    show_change_link = True
    view_on_site = False

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
