from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.forms import ChangePasswordForm, LoginForm, SetPasswordForm
from django import forms
from django.contrib.auth import forms as auth_forms
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from proofplate.teams.forms import PASSWORD_HELP
from proofplate.teams.models import User

LABELS = {
    "remember": _("Keep me signed in"),
    "oldpassword": _("Current password"),
    "password1": _("New password"),
    "password2": _("New password again"),
    "email": _("E-mail address"),
}


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = DefaultAccountAdapter.error_messages | {
        "too_many_login_attempts": _(
            "Too many wrong passwords. Wait five minutes, or have your password reset."
        )
    }

    def _get_login_attempts_cache_key(self, request: HttpRequest, **credentials: Any) -> str:
        """Wrong guesses count against one password, so that any kind of reset unlocks."""
        name = credentials.get("username", "")
        user = User.objects.filter(username__iexact=name).first()
        return f"{user.pk}:{user.password}" if user else name.lower()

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
            kind = name.removeprefix("new_")
            field.label = LABELS.get(kind, field.label)
            field.help_text = PASSWORD_HELP if kind == "password1" else ""


class SignInForm(PlainFields, LoginForm):  # type: ignore[misc]
    pass


class PasswordChangeForm(PlainFields, ChangePasswordForm):  # type: ignore[misc]
    pass


class PasswordSetForm(PlainFields, SetPasswordForm):  # type: ignore[misc]
    pass


class LostPasswordForm(PlainFields, auth_forms.PasswordResetForm):
    pass


class NewPasswordForm(PlainFields, auth_forms.SetPasswordForm):  # type: ignore[type-arg]
    pass


class AddressForm(forms.Form):
    email = forms.EmailField(label=LABELS["email"], max_length=254, required=False)
    password = forms.CharField(
        label=LABELS["oldpassword"],
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )

    def __init__(self, user: User, data: Any) -> None:
        super().__init__(data, initial={"email": user.email})
        self.user = user

    def clean_password(self) -> None:
        if not self.user.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError(_("That is not your password."))
