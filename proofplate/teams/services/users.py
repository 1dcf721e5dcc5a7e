"""Accounts with a password: from the set-up link, an invitation, or the operator."""

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from proofplate.errors import Refusal
from proofplate.teams.actions import TeamAction
from proofplate.teams.audit.accounts import audit_account, audit_account_change
from proofplate.teams.audit.chain import audit, lock_team
from proofplate.teams.models import Membership, Role, SetupLink, Team, User
from proofplate.teams.services.invitations import accept_invitation, find_invitation
from proofplate.teams.services.names import one_line
from proofplate.teams.services.teams import create_team, set_role, team_named
from proofplate.teams.services.tokens import hash_secret, new_secret


def needs_setup() -> bool:
    return not User.objects.filter(is_superuser=True).exists()


@transaction.atomic
def new_setup_secret() -> str | None:
    """The secret of a fresh set-up link, unless there is an instance admin already."""
    SetupLink.objects.all().delete()
    if not needs_setup():
        return None
    secret = new_secret()
    SetupLink.objects.create(secret_hash=hash_secret(secret))
    return secret


def find_setup_link(secret: str) -> SetupLink:
    link = SetupLink.objects.filter(secret_hash=hash_secret(secret)).first()
    if link is None or not needs_setup():
        raise _spent_setup_link()
    return link


@transaction.atomic
def set_up(secret: str, username: str, password: str, team_name: str) -> Membership:
    deleted, _by_model = find_setup_link(secret).delete()
    if not deleted:
        raise _spent_setup_link()
    user = _create_user(username, password)
    make_instance_admin(user)
    return create_team(user, team_name).memberships.get()


@transaction.atomic
def register_by_invitation(secret: str, username: str, password: str) -> Membership:
    user = _create_user(username, password, find_invitation(secret).email)
    return accept_invitation(user, secret)


@transaction.atomic
def enrol(username: str, team_name: str, role: Role, password: str | None = None) -> Membership:
    """The operator's way in: no role is checked, since the caller has the database."""
    user = User.objects.filter(username__iexact=User.normalize_username(username)).first()
    if user is None:
        user = _create_user(username, password)
    elif password is not None:
        _set_password(user, password)
        user.save(update_fields=["password"])
        audit_account(None, TeamAction.PASSWORD_RESET, user)
    team = team_named(team_name)
    if team is None:
        team = Team.objects.create(name=one_line(team_name, "team"))
        audit(None, TeamAction.TEAM_CREATED, team)
    lock_team(team)
    membership, added = Membership.objects.get_or_create(
        team=team, user=user, defaults={"role": role}
    )
    if added:
        audit(None, TeamAction.MEMBER_ADDED, membership, after={"role": role})
    return set_role(None, membership, role)


def make_instance_admin(user: User) -> None:
    audit_account_change(None, user, {"instanceAdmin": user.is_superuser}, {"instanceAdmin": True})
    user.is_superuser = user.is_staff = True
    user.save(update_fields=["is_superuser", "is_staff"])


def _create_user(username: str, password: str | None, email: str = "") -> User:
    user = User(username=User.normalize_username(username), email=email)
    user.set_unusable_password()
    try:
        user.full_clean()
    except ValidationError as error:
        raise Refusal(error.messages[0], field="username") from None
    # SQLite's constraint would let in both Émile and émile, and PostgreSQL could not restore them.
    if User.objects.filter(username__iexact=user.username).exists():
        raise Refusal(_("That username is taken."), field="username")
    if password is not None:
        _set_password(user, password)
    user.save()
    return user


def _set_password(user: User, password: str) -> None:
    try:
        validate_password(password, user)
    except ValidationError as error:
        raise Refusal(" ".join(error.messages), field="password") from None
    user.set_password(password)


def _spent_setup_link() -> Refusal:
    return Refusal(
        _("This set-up link has been used or replaced."),
        code="not_found",
        suggestion=_("Sign in, or use the link that the server printed when it last started."),
    )
