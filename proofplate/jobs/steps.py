"""What a service calls to start, watch and cancel background work."""

from typing import Any

from django.db import transaction
from django.utils import timezone
from django_q.tasks import async_task

from proofplate.jobs.models import UNFINISHED, Queue, Status, Step
from proofplate.teams.models import TeamScoped, User
from proofplate.teams.quota import require_room


@transaction.atomic
def enqueue(
    actor: User,
    handler: str,
    subject: TeamScoped,
    *,
    queue: Queue,
    on_failure: str = "",
    arguments: dict[str, Any] | None = None,
    max_attempts: int = 3,
) -> Step:
    """Have a worker call `handler(run)`, if and when the caller's transaction commits.

    `subject` is the row that the work is for. If the step fails for good,
    `on_failure(step, refusal)` runs in the transaction that records it.
    """
    require_room(subject.owning_team)
    step = Step(
        team=subject.owning_team,
        queue=queue,
        handler=handler,
        on_failure=on_failure,
        subject_id=subject.pk,
        arguments=arguments or {},
        actor=actor,
        api_key=actor.acting_key,
        max_attempts=max_attempts,
        due_at=timezone.now(),
    )
    step.save(force_insert=True)
    send_wake_up(queue)
    return step


def send_wake_up(queue: str) -> None:
    """Have a worker run one step. The message names none: whose turn it is may change."""
    async_task("proofplate.jobs.runner.run_next", str(queue), cluster=str(queue))


def latest_step(subject: TeamScoped) -> Step | None:
    """The step whose `status` and `stage` say how the subject's work is going."""
    return Step.objects.filter(subject_id=subject.pk).order_by("created_at").last()


def cancel_steps(subject: TeamScoped) -> int:
    """Stop the subject's work: a running handler can no longer commit. Returns how many steps.

    The calling service checks the role, and marks the subject cancelled in the same transaction.
    """
    unfinished = Step.objects.filter(subject_id=subject.pk, status__in=UNFINISHED)
    return unfinished.update(
        status=Status.CANCELLED, finished_at=timezone.now(), lease_expires_at=None
    )
