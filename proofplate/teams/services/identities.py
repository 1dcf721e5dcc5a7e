"""Accounts for people whom the single sign-on provider vouches for."""

import re
from dataclasses import dataclass
from itertools import count

from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext as _

from proofplate.errors import Refusal
from proofplate.teams.actions import TeamAction
from proofplate.teams.audit.accounts import audit_account
from proofplate.teams.models import Identity, User
from proofplate.teams.services.invitations import accept_invitation


@dataclass(frozen=True)
class Visitor:
    issuer: str
    subject: str
    name: str
    """Only suggests a username. It never finds an account, since anyone may be able to claim it."""


def known_user(visitor: Visitor) -> User | None:
    user = User.objects.filter(
        identities__issuer=visitor.issuer, identities__subject=visitor.subject
    ).first()
    if user and not user.is_active:
        raise Refusal(_("This account is switched off"), code="forbidden")
    return user


@transaction.atomic
def admit(visitor: Visitor, invitation_secret: str) -> User:
    """A stranger gets an account if invited, or if the operator admits all."""
    if not (invitation_secret or settings.OIDC_ADMITS_ALL):
        raise Refusal(
            _("You have no account here yet."),
            code="forbidden",
            suggestion=_(
                "Ask a team’s admin for an invitation link. If you have an account with a "
                "password, sign in with that and link it from the account menu."
            ),
        )
    user = User.objects.create_user(_free_username(visitor.name))
    link_identity(user, visitor)
    if invitation_secret:
        accept_invitation(user, invitation_secret)
    return user


@transaction.atomic
def link_identity(user: User, visitor: Visitor) -> None:
    identity, is_new = Identity.objects.get_or_create(
        issuer=visitor.issuer, subject=visitor.subject, defaults={"user": user}
    )
    if identity.user_id != user.pk:
        raise Refusal(_("That identity is linked to another account here."), code="conflict")
    if is_new:
        audit_account(user, TeamAction.ACCOUNT_CHANGED, user, after={"signsInAt": visitor.issuer})


def _free_username(name: str) -> str:
    stem = re.sub(r"[^\w.@+-]+", "-", User.normalize_username(name))[:100].strip("-") or "user"
    candidates = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return next(each for each in candidates if not User.objects.filter(username__iexact=each))
