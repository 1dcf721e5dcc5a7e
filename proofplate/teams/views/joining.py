"""The pages that someone sees before they are in a team."""

from typing import Any

from allauth.account.views import LoginView
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from proofplate.teams.forms import AccountForm, SetupForm
from proofplate.teams.models import Membership, User
from proofplate.teams.services import invitations, users
from proofplate.teams.signals import record_sign_in
from proofplate.web.forms import refusals_on


class SignIn(LoginView):  # type: ignore[misc]
    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return {**super().get_context_data(**kwargs), "is_new": not User.objects.exists()}


@login_not_required
@never_cache
@sensitive_post_parameters()
def setup(request: HttpRequest, secret: str) -> HttpResponse:
    users.find_setup_link(secret)
    form = SetupForm(request.POST or None)
    if form.is_valid():
        given = form.cleaned_data
        with refusals_on(form):
            member = users.set_up(secret, given["username"], given["password"], given["name"])
            sign_in(request, member.user)
            return welcome(request, member)
    return render(request, "teams/setup.html", {"form": form})


@login_not_required
@never_cache
@sensitive_post_parameters()
def join(request: HttpRequest, secret: str) -> HttpResponse:
    invitation = invitations.find_invitation(secret)
    if isinstance(request.user, User):
        if request.method == "POST":
            return welcome(request, invitations.accept_invitation(request.user, secret))
        is_member = invitation.team.memberships.filter(user=request.user).exists()
        context = {"invitation": invitation, "is_member": is_member}
        return render(request, "teams/join.html", context)
    form = AccountForm(request.POST or None)
    if form.is_valid():
        given = form.cleaned_data
        with refusals_on(form):
            member = users.register_by_invitation(secret, given["username"], given["password"])
            sign_in(request, member.user)
            return welcome(request, member)
    return render(request, "teams/join.html", {"invitation": invitation, "form": form})


def sign_in(request: HttpRequest, user: User) -> None:
    """For someone whom a link or the single sign-on provider vouches for."""
    login(request, user)
    record_sign_in(user)


def welcome(request: HttpRequest, member: Membership) -> HttpResponse:
    messages.success(request, _("Welcome to %(team)s.") % {"team": member.team})
    return redirect("teams:switch", member.team_id)
