"""Signing in through an OpenID Connect provider. Authlib is an extra, so it is imported late."""

from allauth.account.views import password_set
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from proofplate.errors import Refusal
from proofplate.teams.models import User
from proofplate.teams.pages import TeamRequest
from proofplate.teams.services import identities
from proofplate.teams.views.joining import sign_in, welcome
from proofplate.web.errors import not_found
from proofplate.web.links import absolute_url

SESSION_KEY = "single_sign_on"


@login_not_required
@require_POST
def begin(request: HttpRequest) -> HttpResponse:
    if not settings.OIDC:
        raise not_found()
    from proofplate.teams.oidc import sign_in_address

    address = sign_in_address(request, absolute_url(request, reverse("oidc_finish")))
    request.session[SESSION_KEY] = {
        key: request.POST.get(key, "") for key in ("next", "invitation")
    }
    # The content policy lets a form lead only to this site, and a redirect counts as the form's.
    response = render(request, "account/leaving.html", {"address": address})
    response["Refresh"] = f"0; url={address}"
    return response


@login_not_required
@require_GET
@never_cache
def finish(request: HttpRequest) -> HttpResponse:
    if not settings.OIDC:
        raise not_found()
    from proofplate.teams.oidc import returning_visitor

    visitor = returning_visitor(request)
    purpose = request.session.pop(SESSION_KEY, {})
    if isinstance(request.user, User):
        identities.link_identity(request.user, visitor)
        done = _("You can now sign in with %(provider)s.") % {"provider": settings.OIDC["name"]}
        messages.success(request, done)
        return redirect("home")
    secret, wanted = purpose.get("invitation", ""), purpose.get("next")
    known = identities.known_user(visitor)
    user = known or identities.admit(visitor, secret)
    sign_in(request, user)
    if secret:
        return redirect("teams:join", secret) if known else welcome(request, user.memberships.get())
    is_ours = url_has_allowed_host_and_scheme(wanted, None) and wanted.startswith("/")
    return redirect(wanted if is_ours else "home")


def set_password(request: TeamRequest) -> HttpResponse:
    """A password would let someone in after the provider has stopped vouching for them."""
    if settings.OIDC and not request.user.has_usable_password():
        raise Refusal(
            _("You sign in with %(provider)s, so you have no password here.")
            % {"provider": settings.OIDC["name"]},
            code="forbidden",
        )
    response: HttpResponse = password_set(request)
    return response
