from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from proofplate.teams.admin_base import TeamAdmin, acting_user
from proofplate.teams.models import DeletedTeam, Role, StorageQuota
from proofplate.teams.quota import quota_of, set_quota


@admin.register(StorageQuota)
class StorageQuotaAdmin(TeamAdmin):
    list_display = ["team", "stored", "in_force", "has_room"]
    search_fields = ["team__name"]
    ordering = ["-used_bytes"]
    fields = ["team", "stored", "in_force", "megabytes"]
    readonly_fields = ["team", "stored", "in_force"]

    @admin.display(description=_("stored"), ordering="used_bytes")
    def stored(self, quota: StorageQuota) -> str:
        return f"{quota.used_mb:,.1f} MB"

    @admin.display(description=_("quota in force"))
    def in_force(self, quota: StorageQuota) -> str:
        return f"{quota.limit_mb:,} MB"

    @admin.display(description=_("has room"), boolean=True)
    def has_room(self, quota: StorageQuota) -> bool:
        return not quota.is_full

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        # A team that has stored nothing has no row yet.
        teams = acting_user(request).teams(Role.AUDITOR)
        for team in teams.exclude(pk__in=StorageQuota.objects.values("team")):
            quota_of(team)
        return super().changelist_view(request, extra_context)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return acting_user(request).is_instance_admin

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        set_quota(acting_user(request), obj.team, obj.megabytes)


@admin.register(DeletedTeam)
class DeletedTeamAdmin(TeamAdmin):
    """For the instance admin alone, since such a team has no members."""

    list_display = ["team_id", "deleted_at", "deleted_by", "files_removed"]
    ordering = ["-deleted_at"]

    def has_module_permission(self, request: HttpRequest) -> bool:
        return request.user.is_authenticated and acting_user(request).is_instance_admin

    def get_queryset(self, request: HttpRequest) -> QuerySet[DeletedTeam]:
        rows = DeletedTeam.objects.all()
        return rows if self.has_module_permission(request) else rows.none()
