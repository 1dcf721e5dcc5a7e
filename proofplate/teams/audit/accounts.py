"""An account belongs to no one team, so what happens to it goes into the log of each of its own."""

from typing import Any

from django.db import transaction

from proofplate.teams.actions import TeamAction
from proofplate.teams.audit.chain import audit
from proofplate.teams.models import User


@transaction.atomic
def audit_account(
    actor: User | None, action: TeamAction, user: User, *, before: Any = None, after: Any = None
) -> None:
    # Always in one order, or two of these could each hold a lock that the other needs.
    for membership in user.memberships.select_related("team").order_by("team_id"):
        audit(actor, action, membership, before=before, after=after)


def audit_account_change(
    actor: User | None, user: User, before: dict[str, Any], after: dict[str, Any]
) -> None:
    if changed := [name for name in after if after[name] != before[name]]:
        before, after = ({name: state[name] for name in changed} for state in (before, after))
        audit_account(actor, TeamAction.ACCOUNT_CHANGED, user, before=before, after=after)
