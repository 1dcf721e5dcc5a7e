from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import admin
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.decorators import method_decorator
from django.utils.translation import gettext_lazy as _

from proofplate.teams.models import Role, User


class TeamAdminSite(admin.AdminSite):
    """Open to the instance admin, and to the admins and auditors of any team."""

    site_header = site_title = _("Proofplate admin")
    index_title = _("Records")
    enable_nav_sidebar = False

    def has_permission(self, request: HttpRequest) -> bool:
        user = request.user
        return isinstance(user, User) and (
            user.is_instance_admin or user.teams(Role.AUDITOR).exists()
        )

    def admin_view(self, view: Callable[..., Any], cacheable: bool = False) -> Any:
        guarded = super().admin_view(view, cacheable)

        @wraps(guarded)
        def refuse_other_roles(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
            # Django would offer a sign-in form to someone who is signed in already.
            if not self.has_permission(request):
                raise PermissionDenied
            return guarded(request, *args, **kwargs)

        return refuse_other_roles

    def get_urls(self) -> list[Any]:
        # This shortcut looks up any row of any model, whoever asks.
        return [url for url in super().get_urls() if getattr(url, "name", "") != "view_on_site"]

    @method_decorator(login_not_required)
    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """Django's own form would bypass the limit on sign-in attempts."""
        return redirect_to_login(request.GET.get("next") or reverse("admin:index"))

    def password_change(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return redirect("account_change_password")
