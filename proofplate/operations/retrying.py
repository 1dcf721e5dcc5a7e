"""Starting a failed step's work again, through the service that its own page would call."""

from django.conf import settings
from django.db import transaction
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from proofplate.errors import Refusal
from proofplate.jobs.models import Status, Step
from proofplate.teams.access import require_role
from proofplate.teams.audit import AuditAction, audit
from proofplate.teams.audit.chain import lock_team
from proofplate.teams.models import AuditEntry, Role, User


class OperationsAction(AuditAction):
    STEP_RETRIED = "step.retried", gettext_lazy("Retried a failed step")


@transaction.atomic
def retry(actor: User, step: Step) -> None:
    """The failed step stays on record, and the work gets a new one."""
    require_role(actor, step.team, Role.ADMIN)
    lock_team(step.team)
    if step.status != Status.FAILED or already_retried([step]):
        raise Refusal(_("Only a failed step can be retried, and only once."), code="conflict")
    import_string(settings.STEP_RETRIES[step.handler.partition(".")[0]])(actor, step)
    audit(actor, OperationsAction.STEP_RETRIED, step)


def already_retried(steps: list[Step]) -> set[str]:
    entries = AuditEntry.objects.filter(
        team__in={step.team_id for step in steps},
        action=OperationsAction.STEP_RETRIED,
        target_id__in=[str(step.pk) for step in steps],
    )
    return set(entries.values_list("target_id", flat=True))
