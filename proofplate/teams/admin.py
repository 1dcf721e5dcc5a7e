from typing import TYPE_CHECKING, Any

from allauth.account import admin as allauth_admin
from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.forms import UserChangeForm
from django.contrib.auth.models import Group
from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef
from django.http import HttpRequest, StreamingHttpResponse
from django.urls import path
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from proofplate.teams.actions import TeamAction
from proofplate.teams.admin_base import TeamAdmin, TeamInline, acting_user
from proofplate.teams.audit.accounts import audit_account, audit_account_change
from proofplate.teams.audit.export import send_log
from proofplate.teams.audit.reading import read_entries
from proofplate.teams.models import AuditEntry, Identity, Membership, StoredFile, Team, User
from proofplate.web.errors import unreadable

if TYPE_CHECKING:
    BaseUserAdmin = auth_admin.UserAdmin[User]
else:
    BaseUserAdmin = auth_admin.UserAdmin

# Roles replace groups, and an account has one e-mail address, in its own row.
admin.site.unregister([Group, allauth_admin.EmailAddress])


class IdentityInline(TeamInline):
    model = Identity
    fields = readonly_fields = ("issuer", "subject", "created_at")

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True


class UserForm(UserChangeForm):  # type: ignore[type-arg]
    def clean(self) -> None:
        super().clean()
        if self.cleaned_data.get("is_superuser") and self.cleaned_data.get("is_active"):
            return
        # Locked, or two admins could each untick the other.
        admins = User.objects.select_for_update().filter(is_superuser=True, is_active=True)
        if list(admins.order_by("pk")) == [self.instance]:
            raise ValidationError(
                _("This is the instance's only admin. Make someone else an admin first.")
            )


def _account(user: User) -> dict[str, Any]:
    return {
        "username": user.username,
        "email": user.email,
        "active": user.is_active,
        "instanceAdmin": user.is_superuser,
        "signsInAt": list(user.identities.order_by("issuer").values_list("issuer", flat=True)),
    }


@admin.register(User)
class UserAdmin(BaseUserAdmin):
    """For the instance admin alone: reset a password, or switch an account off."""

    form = UserForm
    fieldsets = [
        (None, {"fields": ["username", "email", "password", "is_active", "is_superuser"]}),
        (_("Dates"), {"fields": ["date_joined", "last_login"]}),
    ]
    readonly_fields = ["date_joined", "last_login"]
    list_display = ["username", "is_active", "is_superuser", "last_login"]
    list_filter = ["is_active", "is_superuser"]
    search_fields = ["username"]
    inlines = [IdentityInline]

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        form.before = _account(User.objects.get(pk=obj.pk) if change else obj)
        super().save_model(request, obj, form, change)

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        user = form.instance
        audit_account_change(acting_user(request), user, form.before, _account(user))

    def user_change_password(self, request: HttpRequest, id: str, form_url: str = "") -> Any:
        before = self.get_object(request, id)
        response = super().user_change_password(request, id, form_url)
        if before and not User.objects.filter(pk=before.pk, password=before.password).exists():
            audit_account(acting_user(request), TeamAction.PASSWORD_RESET, before)
        return response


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
    list_display = ["created_at", "team", "sequence", "actor_name", "what", "target_name"]
    list_filter = ["team", "action", "actor_name", "created_at"]
    search_fields = ["target_name", "=target_id", "actor_name", "before", "after"]
    readonly_fields = ["created_at", "change", "comparison", "related"]
    ordering = ["-created_at"]

    def get_urls(self) -> list[Any]:
        export = self.admin_site.admin_view(require_safe(self.export))
        return [path("export/", export, name="teams_auditentry_export"), *super().get_urls()]

    def export(self, request: HttpRequest) -> StreamingHttpResponse:
        """What the list shows with the same filters, on all of its pages."""
        filters = request.GET.copy()
        as_format = filters.pop("as", ["csv"])[-1]
        request.GET = filters  # type: ignore[assignment]
        try:
            entries = self.get_changelist_instance(request).queryset.select_related(None)
        except IncorrectLookupParameters:
            raise unreadable() from None
        teams = Team.objects.filter(Exists(entries.filter(team=OuterRef("pk"))))
        return send_log(request, entries, list(teams), as_format)

    @admin.display(description=_("action"), ordering="action")
    def what(self, entry: AuditEntry) -> str:
        return entry.action_label

    @admin.display(description=_("Change"))
    def change(self, entry: AuditEntry) -> str:
        return read_entries(entry.team_id, [entry])[0].summary

    @admin.display(description=_("comparison"))
    def comparison(self, entry: AuditEntry) -> str:
        link = read_entries(entry.team_id, [entry])[0].comparison
        return format_html('<a href="{}">{}</a>', link, _("Compare the versions")) if link else "-"

    @admin.display(description=_("related"))
    def related(self, entry: AuditEntry) -> object:
        return entry.related


@admin.register(StoredFile)
class StoredFileAdmin(TeamAdmin):
    list_display = ["sha256", "team", "size", "created_at"]
    list_filter = ["team"]
    search_fields = ["^sha256"]
    ordering = ["-created_at"]
