from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone
from django.utils.translation import gettext as _

from proofplate.errors import Refusal
from proofplate.teams.access import has_role, require_role
from proofplate.teams.actions import TeamAction
from proofplate.teams.audit.chain import audit, lock_team
from proofplate.teams.models import ApiKey, Membership, Role, Team, TeamQuerySet, User
from proofplate.teams.services.names import one_line
from proofplate.teams.services.tokens import hash_secret, new_secret, require_unused

# Lets secret scanners spot a key, and names its format.
KEY_MARK = "pp1_"


@transaction.atomic
def create_key(actor: User, team: Team, name: str, pk: UUID | None = None) -> tuple[ApiKey, str]:
    """A key that acts as `actor` in `team`, and its secret, which cannot be had again."""
    require_role(actor, team, Role.VIEWER)
    if not team.memberships.filter(user=actor).exists():
        raise Refusal(_("Only a member of the team can have a key to it."))
    return issue_key(actor, actor, team, name, pk)


def issue_key(
    actor: User | None, user: User, team: Team, name: str, pk: UUID | None = None
) -> tuple[ApiKey, str]:
    lock_team(team)
    secret = KEY_MARK + new_secret()
    key = ApiKey.objects.create(
        pk=require_unused(ApiKey, pk),
        team=team,
        user=user,
        name=one_line(name, "name"),
        prefix=secret[:10],
        secret_hash=hash_secret(secret),
    )
    audit(actor, TeamAction.KEY_CREATED, key, after={"user": user.username, "prefix": key.prefix})
    return key, secret


@transaction.atomic
def revoke_key(actor: User, key: ApiKey) -> None:
    require_role(actor, key.team, Role.VIEWER if key.user_id == actor.pk else Role.ADMIN)
    withdraw_key(actor, key)


def withdraw_key(actor: User | None, key: ApiKey) -> None:
    if ApiKey.objects.filter(pk=key.pk, revoked_at=None).update(revoked_at=timezone.now()):
        before = {"user": key.user.username, "prefix": key.prefix}
        audit(actor, TeamAction.KEY_REVOKED, key, before=before)


def list_keys(actor: User, team: Team) -> TeamQuerySet[ApiKey]:
    """An admin sees the whole team's keys; anyone else, their own."""
    require_role(actor, team, Role.VIEWER)
    keys = ApiKey.objects.of_team(team).select_related("user").order_by("-created_at")
    return keys if has_role(actor, team, Role.ADMIN) else keys.filter(user=actor)


def working_key(secret: str) -> ApiKey | None:
    still_member = Exists(Membership.objects.filter(team=OuterRef("team"), user=OuterRef("user")))
    keys = ApiKey.objects.filter(still_member, revoked_at=None, user__is_active=True)
    return keys.select_related("user", "team").filter(secret_hash=hash_secret(secret)).first()
