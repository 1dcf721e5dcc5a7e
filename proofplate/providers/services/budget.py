"""What the operator grants a team: calls each month, and the use of the server's own keys."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from uuid import UUID

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from proofplate.errors import Refusal
from proofplate.limits import Limit
from proofplate.providers.actions import ProviderAction
from proofplate.providers.models import Allowance, ProviderCall
from proofplate.teams.access import require_role
from proofplate.teams.audit import audit
from proofplate.teams.models import DeletedTeam, Role, Team, User

MONTHLY_CALLS = Limit("PROOFPLATE_MONTHLY_CALLS", 5_000, "calls a month")
LOCAL_TEAM = UUID("7a1c0a50-5d0e-4c57-9b0e-10ca10000002")
"""The team that commands act in. It has a grant of its own, and never counts as the first."""


@dataclass(frozen=True)
class Budget:
    limit: int
    used: int
    since: datetime
    renews_on: date

    @property
    def left(self) -> int:
        return max(self.limit - self.used, 0)

    def require_a_call(self) -> None:
        if not self.left:
            raise Refusal(
                _("The team has used this month's budget of %(limit)d model calls.")
                % {"limit": self.limit},
                code="budget_spent",
                suggestion=_("It starts again on %(day)s. An instance admin can raise it.")
                % {"day": self.renews_on.isoformat()},
            )


def allowance_of(team: Team) -> Allowance:
    def is_the_first_team() -> bool:
        first = Team.objects.exclude(pk=LOCAL_TEAM).order_by("created_at", "pk").first()
        # No team becomes the first because those before it were deleted.
        deleted = DeletedTeam.objects.exclude(team_id=LOCAL_TEAM)
        return first == team and not deleted.filter(team_created_at__lte=team.created_at).exists()

    # A default is not saved here, since a read must not write.
    stored = Allowance.objects.filter(team=team).first()
    return stored or Allowance(team=team, environment_keys=is_the_first_team())


def month_after(month: date) -> date:
    """Each month is named by its first day."""
    return (month + timedelta(days=31)).replace(day=1)


def budget_of(team: Team) -> Budget:
    """Months are those of the instance's time zone."""
    now = timezone.localtime(timezone=timezone.get_default_timezone())
    start = now.replace(day=1, hour=0, minute=0, second=0, microsecond=0)
    limit = allowance_of(team).monthly_calls
    return Budget(
        limit=MONTHLY_CALLS.value if limit is None else limit,
        used=ProviderCall.objects.of_team(team).filter(created_at__gte=start).count(),
        since=start,
        renews_on=month_after(start.date()),
    )


def require_instance_admin(actor: User, message: str, field: str | None = None) -> None:
    if not actor.is_instance_admin:
        raise Refusal(message, code="forbidden", field=field)


@transaction.atomic
def set_allowance(
    actor: User, team: Team, *, monthly_calls: int | None, environment_keys: bool
) -> Allowance:
    """`monthly_calls` of None follows the instance's default."""
    require_role(actor, team, Role.ADMIN)
    require_instance_admin(actor, _("Only an instance admin can change a team's budget."))
    allowance = allowance_of(team)
    before = _described(allowance)
    allowance.monthly_calls, allowance.environment_keys = monthly_calls, environment_keys
    if (after := _described(allowance)) != before:
        allowance.save()
        audit(actor, ProviderAction.ALLOWANCE_CHANGED, allowance, before=before, after=after)
    return allowance


def _described(allowance: Allowance) -> dict[str, int | None]:
    return {"monthlyCalls": allowance.monthly_calls, "environmentKeys": allowance.environment_keys}
