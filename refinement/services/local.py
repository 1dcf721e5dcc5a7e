"""The user and the team that `refine` and `reflect` act as."""

from itertools import count
from uuid import UUID

from django.db import transaction

from proofplate.providers.models import Allowance
from proofplate.providers.services.budget import LOCAL_TEAM
from proofplate.teams.actions import TeamAction
from proofplate.teams.audit import audit
from proofplate.teams.models import Membership, Role, Team, User

# Known by id, because anyone on a hosted instance can take a name.
LOCAL_USER = UUID("7a1c0a50-5d0e-4c57-9b0e-10ca10000001")


@transaction.atomic
def local_member() -> tuple[User, Team]:
    """Made on demand. The user has no password, and the team may use the environment's keys."""
    user = User.objects.filter(pk=LOCAL_USER).first() or _make_user()
    team, is_new = Team.objects.get_or_create(pk=LOCAL_TEAM, defaults={"name": "Local"})
    if is_new:
        audit(None, TeamAction.TEAM_CREATED, team)
        Allowance.objects.create(team=team, environment_keys=True)
    role = {"role": Role.ADMIN}
    membership, is_new = Membership.objects.get_or_create(team=team, user=user, defaults=role)
    if is_new:
        audit(None, TeamAction.MEMBER_ADDED, membership, after=role)
    return user, team


def _make_user() -> User:
    names = (f"local-{number}" if number > 1 else "local" for number in count(1))
    free = next(name for name in names if not User.objects.filter(username__iexact=name).exists())
    return User.objects.create_user(free, pk=LOCAL_USER)
