from typing import TYPE_CHECKING, Any

from allauth.account import admin as allauth_admin
from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from proofplate.teams.admin_base import TeamAdmin, TeamInline
from proofplate.teams.models import AuditEntry, Identity, Membership, StoredFile, Team, User

if TYPE_CHECKING:
    BaseUserAdmin = auth_admin.UserAdmin[User]
else:
    BaseUserAdmin = auth_admin.UserAdmin

# Roles replace groups, and accounts have no e-mail address.
admin.site.unregister([Group, allauth_admin.EmailAddress])


class IdentityInline(TeamInline):
    model = Identity
    fields = readonly_fields = ("issuer", "subject", "created_at")

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True


@admin.register(User)
class UserAdmin(BaseUserAdmin):
    """For the instance admin alone: reset a password, or switch an account off."""

    fieldsets = [
        (None, {"fields": ["username", "password", "is_active", "is_superuser"]}),
        (_("Dates"), {"fields": ["date_joined", "last_login"]}),
    ]
    readonly_fields = ["date_joined", "last_login"]
    list_display = ["username", "is_active", "is_superuser", "last_login"]
    list_filter = ["is_active", "is_superuser"]
    search_fields = ["username"]
    inlines = [IdentityInline]

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class MemberInline(TeamInline):
    model = Membership
    fields = ["user", "role", "created_at"]
    readonly_fields = ["created_at"]


@admin.register(Team)
class TeamsAdmin(TeamAdmin):
    list_display = ["name", "created_at"]
    search_fields = ["name"]
    fields = ["name", "id", "created_at"]
    inlines = [MemberInline]


@admin.register(AuditEntry)
class AuditEntryAdmin(TeamAdmin):
    list_display = ["created_at", "team", "sequence", "actor_name", "action", "target_name"]
    list_filter = ["team", "action", "actor_name", "created_at"]
    search_fields = ["target_name", "=target_id", "actor_name", "before", "after"]
    readonly_fields = ["created_at", "related"]
    ordering = ["-created_at"]

    @admin.display(description=_("related"))
    def related(self, entry: AuditEntry) -> object:
        return entry.related


@admin.register(StoredFile)
class StoredFileAdmin(TeamAdmin):
    list_display = ["sha256", "team", "size", "created_at"]
    list_filter = ["team"]
    search_fields = ["^sha256"]
    ordering = ["-created_at"]
