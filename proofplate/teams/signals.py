"""Recording what Django's and allauth's own views do to an account."""

from typing import Any

from allauth.account import signals
from django.contrib.auth.signals import user_login_failed
from django.dispatch import receiver

from proofplate.teams.actions import TeamAction
from proofplate.teams.audit.accounts import audit_account
from proofplate.teams.models import User


@receiver(signals.user_logged_in)
def record_sign_in(user: User, **_signal: Any) -> None:
    audit_account(user, TeamAction.SIGNED_IN, user)


@receiver(user_login_failed)
def record_failed_sign_in(credentials: dict[str, Any], **_signal: Any) -> None:
    # An unknown name concerns no team, and may be a password typed into the wrong box.
    if user := User.objects.filter(username__iexact=credentials.get("username", "")).first():
        audit_account(None, TeamAction.SIGN_IN_FAILED, user)


@receiver([signals.password_changed, signals.password_set])
def record_new_password(user: User, **_signal: Any) -> None:
    audit_account(user, TeamAction.PASSWORD_CHANGED, user)
