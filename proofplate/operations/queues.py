"""How much work waits, and whether any is being done."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Count, Min, Q, QuerySet
from django.utils import timezone

from proofplate.errors import Refusal
from proofplate.jobs.models import UNFINISHED, Queue, Status, Step

# The supervisor restarts a cluster that hangs for two. After this many, nothing is mending it.
LEASES_BEFORE_STALLED = 4


@dataclass(frozen=True)
class Depth:
    queue: Queue
    waiting: int
    running: int
    oldest: datetime | None


def depths(steps: QuerySet[Step]) -> list[Depth]:
    is_waiting = Q(status=Status.QUEUED)
    measures = {
        "waiting": Count("pk", filter=is_waiting),
        "running": Count("pk", filter=~is_waiting),
        "oldest": Min("queued_at", filter=is_waiting),
    }
    unfinished = steps.filter(status__in=UNFINISHED)
    return [Depth(queue, **unfinished.filter(queue=queue).aggregate(**measures)) for queue in Queue]


def stalled_queues() -> list[Queue]:
    """Those in which work has waited while no worker did any. A long backlog is no stall."""
    now = timezone.now()
    cutoff = now - timedelta(seconds=LEASES_BEFORE_STALLED * settings.STEP_LEASE_SECONDS)
    neglected = Q(status=Status.QUEUED, due_at__lt=cutoff) | Q(
        status=Status.RUNNING, lease_expires_at__lt=cutoff
    )
    attended = Q(status=Status.RUNNING, lease_expires_at__gt=now) | Q(
        status__in=[Status.COMPLETE, Status.FAILED], finished_at__gt=cutoff
    )
    return [
        queue
        for queue in Queue
        if Step.objects.filter(neglected, queue=queue).exists()
        and not Step.objects.filter(attended, queue=queue).exists()
    ]


def require_workers() -> None:
    if stalled := stalled_queues():
        raise Refusal(
            f"No worker is taking work from: {', '.join(stalled)}.",
            code="unavailable",
            suggestion="Start `proofplate serve` or `proofplate worker`.",
        )
