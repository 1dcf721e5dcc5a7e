from datetime import datetime
from typing import Any
from uuid import uuid4

from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from proofplate.teams.actions import action_choices
from proofplate.teams.audit.search import link_kinds
from proofplate.teams.models import Role
from proofplate.teams.services.names import LONGEST_NAME
from proofplate.web.days import end_of, start_of

PASSWORD_HELP = _("At least 8 characters, and not a common one.")


class TeamForm(forms.Form):
    name = forms.CharField(label=_("Team name"), max_length=LONGEST_NAME)


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(
        label=_("Role"), choices=Role.choices, coerce=Role, initial=Role.EDITOR
    )


class FreshId(forms.HiddenInput):
    def format_value(self, value: Any) -> str:
        return str(uuid4())


class OnceForm(forms.Form):
    """Each showing of it names the one row that it can make, however often it is sent."""

    pk = forms.UUIDField(required=False, widget=FreshId)


class InvitationForm(OnceForm, RoleForm):
    email = forms.EmailField(label=_("Send to this e-mail address (optional)"), required=False)
    note = forms.CharField(label=_("Note (optional)"), max_length=LONGEST_NAME, required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not settings.SENDS_EMAIL:
            del self.fields["email"]


class KeyForm(OnceForm):
    name = forms.CharField(label=_("What the key is for"), max_length=LONGEST_NAME)


class AccountForm(forms.Form):
    username = forms.CharField(
        label=_("Username"),
        max_length=150,
        widget=forms.TextInput({"autocomplete": "username", "autocapitalize": "none"}),
    )
    password = forms.CharField(
        label=_("Password"),
        help_text=PASSWORD_HELP,
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    password_again = forms.CharField(
        label=_("Password again"),
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )

    def clean_password_again(self) -> str:
        again: str = self.cleaned_data["password_again"]
        if again != self.cleaned_data.get("password", again):
            raise forms.ValidationError(_("The two passwords differ."))
        return again


class SetupForm(AccountForm):
    name = forms.CharField(
        label=_("Team name"),
        help_text=_("Your lab, desk or project. You can rename it later."),
        max_length=LONGEST_NAME,
    )


def _any_action() -> list[tuple[str, str]]:
    return [("", str(_("Any"))), *action_choices()]


class AuditFilterForm(forms.Form):
    q = forms.CharField(label=_("Search"), required=False, widget=forms.SearchInput)
    actor = forms.CharField(label=_("Username"), required=False)
    action = forms.ChoiceField(label=_("Action"), required=False, choices=_any_action)
    since = forms.DateField(
        label=_("From"), required=False, widget=forms.DateInput({"type": "date"})
    )
    until = forms.DateField(label=_("To"), required=False, widget=forms.DateInput({"type": "date"}))

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for kind in link_kinds():
            self.fields[kind] = forms.UUIDField(required=False, widget=forms.HiddenInput)

    def filters(self) -> dict[str, Any]:
        """The arguments for `search_log`. Both days are included."""
        given = self.cleaned_data
        return {
            "text": given["q"],
            "actor": given["actor"],
            "action": given["action"],
            "since": given["since"],
            "until": given["until"],
            "related": {kind: given[kind] for kind in link_kinds()},
        }

    def clean_since(self) -> datetime | None:
        return start_of(day) if (day := self.cleaned_data["since"]) else None

    def clean_until(self) -> datetime | None:
        return end_of(day) if (day := self.cleaned_data["until"]) else None
