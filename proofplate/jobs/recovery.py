"""Noticing work that has stopped: dead workers, lost messages and hung clusters."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Min, Q
from django.utils import timezone
from django_q.models import OrmQ

from proofplate.errors import Refusal
from proofplate.jobs.models import Queue, Status, Step
from proofplate.jobs.runner import retry_or_fail
from proofplate.jobs.steps import send_wake_up


def sweep() -> None:
    """Safe to run on any number of hosts at once."""
    _reclaim_expired_leases()
    for queue in Queue:
        _resend_lost_messages(queue)


def release_steps_of(cluster: str) -> None:
    """The cluster's processes are known to be dead, so its leases need not run out."""
    running = Step.objects.filter(cluster=cluster, status=Status.RUNNING)
    running.update(lease_expires_at=timezone.now())


def is_hung(queue: Queue, cluster: str, ready_at: datetime) -> bool:
    """Whether the cluster has stood idle while work waited.

    A worker that is killed while idle takes the lock of its cluster's inner queue with it.
    Two leases give the sweeper time to rule out a lost message first.
    """
    cutoff = timezone.now() - 2 * _lease()
    waiting = Step.objects.filter(status=Status.QUEUED, queue=queue, queued_at__lt=cutoff)
    active = Step.objects.filter(
        Q(status=Status.RUNNING) | Q(finished_at__gte=cutoff), cluster=cluster
    )
    return ready_at < cutoff and waiting.exists() and not active.exists()


def _reclaim_expired_leases() -> None:
    expired = Step.objects.filter(status=Status.RUNNING, lease_expires_at__lte=timezone.now())
    error = Refusal(
        "The worker stopped during every attempt at this work.",
        code="worker_lost",
        suggestion="It may need more memory or time than it has. Try less data.",
    )
    for pk in list(expired.values_list("pk", flat=True)):
        retry_or_fail(expired.filter(pk=pk), error)


def _resend_lost_messages(queue: Queue) -> None:
    """A message is lost when a dead cluster had fetched it, or when the secret key changed."""
    now = timezone.now()
    # Messages leave in order, so a step woken after the oldest waiting one still has its own.
    oldest = OrmQ.objects.filter(key=queue, lock__lte=now).aggregate(at=Min("lock"))["at"]
    cutoff = min(oldest or now, now - _lease())
    forgotten = Step.objects.filter(status=Status.QUEUED, queue=queue, woken_at__lt=cutoff)
    for step in list(forgotten.order_by("queued_at")):
        with transaction.atomic():
            send_wake_up(step)
            Step.objects.filter(pk=step.pk).update(woken_at=step.woken_at)


def _lease() -> timedelta:
    return timedelta(seconds=settings.STEP_LEASE_SECONDS)
