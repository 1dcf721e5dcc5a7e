from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.forms import ChangePasswordForm, LoginForm, SetPasswordForm
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from proofplate.teams.forms import PASSWORD_HELP

LABELS = {
    "remember": _("Keep me signed in"),
    "oldpassword": _("Current password"),
    "password1": _("New password"),
    "password2": _("New password again"),
}


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("home")

    def add_message(
        self, request: HttpRequest, level: int, template: str = "", *args: Any, **kwargs: Any
    ) -> None:
        # The header already shows who is signed in.
        if template != "account/messages/logged_in.txt":
            super().add_message(request, level, template, *args, **kwargs)


class PlainFields:
    """allauth repeats each label as a placeholder, and Django's password help is a wall of text."""

    fields: dict[str, Any]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, field in self.fields.items():
            field.widget.attrs.pop("placeholder", None)
            field.label = LABELS.get(name, field.label)
            field.help_text = PASSWORD_HELP if name == "password1" else ""


class SignInForm(PlainFields, LoginForm):  # type: ignore[misc]
    pass


class PasswordChangeForm(PlainFields, ChangePasswordForm):  # type: ignore[misc]
    pass


class PasswordSetForm(PlainFields, SetPasswordForm):  # type: ignore[misc]
    pass
