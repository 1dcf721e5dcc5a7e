"""A lost password, and the address to which its reset goes."""

from contextlib import suppress
from typing import Any

from allauth.core import ratelimit
from allauth.decorators import rate_limit
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import PasswordResetConfirmView
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters

from proofplate.errors import Refusal
from proofplate.teams.accounts import AddressForm, LostPasswordForm, NewPasswordForm
from proofplate.teams.actions import TeamAction
from proofplate.teams.audit.accounts import audit_account, audit_account_change
from proofplate.teams.mail import send_reset
from proofplate.teams.pages import TeamRequest
from proofplate.teams.services.resets import ResetTokens, reset_path
from proofplate.web.errors import not_found


@login_not_required
def ask_for_reset(request: HttpRequest) -> HttpResponse:
    if not settings.SENDS_EMAIL:
        raise not_found()
    form = LostPasswordForm(request.POST or None)
    if not form.is_valid():
        return render(request, "account/lost_password.html", {"form": form})
    address = form.cleaned_data["email"]
    refused: HttpResponse | None = ratelimit.consume_or_429(
        request, action="reset_password", key=address.lower()
    )
    if refused:
        return refused
    user: Any
    for user in form.get_users(address):
        audit_account(None, TeamAction.RESET_ASKED, user)
        with suppress(Refusal):  # The answer must not tell whether the address has an account.
            send_reset(request, user, reset_path(user))
    messages.success(request, _("If an account has that address, a link is on its way to it."))
    return redirect("account_login")


class ChoosePassword(PasswordResetConfirmView):
    form_class = NewPasswordForm
    success_url = reverse_lazy("account_login")
    template_name = "account/new_password.html"
    token_generator = ResetTokens()

    def form_valid(self, form: Any) -> HttpResponse:
        response = super().form_valid(form)
        audit_account(form.user, TeamAction.PASSWORD_RESET, form.user)
        messages.success(self.request, _("The new password is saved. Sign in with it."))
        return response


@sensitive_post_parameters()
@rate_limit(action="change_password")  # type: ignore[untyped-decorator]
def set_address(request: TeamRequest) -> HttpResponse:
    user = request.user
    if not (settings.SENDS_EMAIL and user.has_usable_password()):
        raise not_found()
    form = AddressForm(user, request.POST or None)
    if not form.is_valid():
        return render(request, "account/address.html", {"form": form})
    before, user.email = user.email, form.cleaned_data["email"]
    with transaction.atomic():
        user.save(update_fields=["email"])
        audit_account_change(user, user, {"email": before}, {"email": user.email})
    messages.success(request, _("Your e-mail address is saved."))
    return redirect("home")
