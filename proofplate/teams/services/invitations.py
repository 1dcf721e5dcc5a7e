from collections.abc import Callable
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from proofplate.errors import Refusal
from proofplate.teams.access import require_role
from proofplate.teams.actions import TeamAction
from proofplate.teams.audit.chain import audit, lock_team
from proofplate.teams.models import Invitation, Membership, Role, Team, TeamQuerySet, User
from proofplate.teams.services.names import one_line
from proofplate.teams.services.tokens import hash_secret, new_secret, require_unused

LIFETIME = timedelta(days=7)


def invite(
    actor: User,
    team: Team,
    role: Role,
    note: str = "",
    email: str = "",
    pk: UUID | None = None,
    send: Callable[[Invitation, str], None] | None = None,
) -> tuple[Invitation, str]:
    """An invitation for one person, and the secret of its link, which cannot be had again."""
    require_role(actor, team, Role.ADMIN)
    secret = new_secret()
    invitation = Invitation(
        team=team,
        role=role,
        note=one_line(note, "note", required=False),
        email=email.strip(),
        secret_hash=hash_secret(secret),
        invited_by=actor,
        expires_at=timezone.now() + LIFETIME,
    )
    if invitation.email:
        assert send
        _check_address(invitation.email)
        require_unused(Invitation, pk)
        send(invitation, secret)  # First, so that no lock is held while the mail server thinks.
    with transaction.atomic():
        lock_team(team)
        require_role(actor, team, Role.ADMIN)
        invitation.pk = require_unused(Invitation, pk)
        invitation.save(force_insert=True)
        after = {"role": role} | ({"email": invitation.email} if invitation.email else {})
        audit(actor, TeamAction.INVITATION_CREATED, invitation, after=after)
    return invitation, secret


@transaction.atomic
def accept_invitation(actor: User, secret: str) -> Membership:
    lock_team(find_invitation(secret).team)
    invitation = find_invitation(secret)
    if invitation.team.memberships.filter(user=actor).exists():
        raise Refusal(_("You are in this team already."), code="conflict")
    invitation.accepted_at = timezone.now()
    invitation.save(update_fields=["accepted_at"])
    audit(actor, TeamAction.INVITATION_ACCEPTED, invitation, after={"role": invitation.role})
    return Membership.objects.create(team=invitation.team, user=actor, role=invitation.role)


@transaction.atomic
def revoke_invitation(actor: User, invitation: Invitation) -> None:
    require_role(actor, invitation.team, Role.ADMIN)
    withdraw_invitation(actor, invitation)


def withdraw_invitation(actor: User | None, invitation: Invitation) -> None:
    lock_team(invitation.team)
    if _open().filter(pk=invitation.pk).update(revoked_at=timezone.now()):
        audit(actor, TeamAction.INVITATION_REVOKED, invitation, before={"role": invitation.role})


def list_invitations(actor: User, team: Team) -> TeamQuerySet[Invitation]:
    require_role(actor, team, Role.ADMIN)
    return open_invitations(team).select_related("invited_by").order_by("-created_at")


def open_invitations(team: Team) -> TeamQuerySet[Invitation]:
    return _open().of_team(team)


def find_invitation(secret: str) -> Invitation:
    usable = _open().filter(invited_by__is_active=True)
    if invitation := usable.filter(secret_hash=hash_secret(secret)).first():
        return invitation
    raise Refusal(
        _("This invitation has been used, has been revoked or has expired."),
        code="not_found",
        suggestion=_("Ask an admin of the team for a new link."),
    )


def _check_address(email: str) -> None:
    if not settings.SENDS_EMAIL:
        advice = _("Leave the address out, and hand over the link yourself.")
        raise Refusal(_("This instance sends no e-mail."), field="email", suggestion=advice)
    try:
        Invitation._meta.get_field("email").run_validators(email)
    except ValidationError as error:
        raise Refusal(error.messages[0], field="email") from None


def _open() -> TeamQuerySet[Invitation]:
    return Invitation.objects.filter(
        accepted_at=None, revoked_at=None, expires_at__gt=timezone.now()
    )
