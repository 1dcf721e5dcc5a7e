"""Running one step in a worker: claim it, keep its lease, and commit only while it is ours."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string
from django_q.exceptions import TimeoutException

from proofplate.errors import Refusal
from proofplate.jobs.heartbeat import Heartbeat
from proofplate.jobs.hosts import require_instance_key
from proofplate.jobs.models import Status, Step, a_lease_from_now
from proofplate.jobs.scheduling import next_in_turn
from proofplate.jobs.steps import send_wake_up
from proofplate.teams.audit.chain import lock_team
from proofplate.teams.files import StorageFault
from proofplate.teams.quota import finishing_accepted_work
from proofplate.web.outages import outage

logger = logging.getLogger(__name__)

CLUSTER_VARIABLE = "PROOFPLATE_CLUSTER_ID"


class Superseded(BaseException):
    """The step was cancelled or given to another worker. `except Exception` must not hide it."""


class Run:
    """One attempt at a step, as its handler sees it."""

    def __init__(self, step: Step) -> None:
        self.step = step
        self.subject_id = step.subject_id
        self.arguments = step.arguments
        self.actor = step.actor
        self.actor.acting_key = step.api_key
        self.heartbeat = Heartbeat(held(step))
        self.has_committed = False

    def report(self, stage: str) -> None:
        """Say what is happening, for pages to show. A cancelled handler stops here."""
        self.heartbeat.stage = stage = stage[:200]
        ours = Step.objects.filter(pk=self.step.pk, token=self.step.token)
        if not ours.filter(status__in=[Status.RUNNING, Status.COMPLETE]).update(stage=stage):
            raise Superseded

    def report_soon(self, stage: str) -> None:
        """As `report`, but a heartbeat late, so that a brief stage costs no transaction.

        Not for use before a paid call, which a cancelled step must not make.
        """
        if self.heartbeat.has_lost_claim:
            raise Superseded
        self.heartbeat.stage = stage

    def stop_if_superseded(self) -> None:
        """For use before storing files, which a refused commit would leave behind."""
        if not held(self.step).exists():
            raise Superseded

    @contextmanager
    def commit(self) -> Iterator[None]:
        """The transaction in which to save the result and enqueue the next step.

        Of all the attempts at a step, at most one gets through it. Do slow work before it.
        """
        with transaction.atomic():
            # The team before the step, as cancelling takes them, or the two could deadlock.
            lock_team(self.step.team)
            if not _finish(held(self.step), Status.COMPLETE):
                raise Superseded
            yield
        self.has_committed = True


def run_next(queue: str) -> None:
    """What a queue message asks for. It may arrive twice, late, or with nothing left to do."""
    if step := claim_next(queue):
        _run(step)


def run_step(step_id: UUID | str) -> None:
    """Run this step out of turn, unless it has been taken or cancelled."""
    if step := claim(step_id):
        _run(step)


@finishing_accepted_work()
def _run(step: Step) -> None:
    run = Run(step)
    try:
        with run.heartbeat, suppress(Superseded):
            import_string(step.handler)(run)
            if not run.has_committed:
                _finish(held(step), Status.COMPLETE)
    except StorageFault as fault:
        _wait_out(step, fault)
    except Refusal as refusal:
        fail(held(step), refusal)
    except TimeoutException:
        fail(held(step), _timed_out(step))
        raise  # django-q2 replaces the worker, which was stopped at an arbitrary point.
    except Exception as error:
        logger.exception("Step %s (%s) failed on attempt %d", step.pk, step.handler, step.attempts)
        if passing := outage(error):
            _wait_out(step, passing)
        else:
            retry_or_fail(held(step), _crashed(step))
    if logger.isEnabledFor(logging.INFO):
        _log_attempt(step)


def _wait_out(step: Step, fault: Refusal) -> None:
    retry_or_fail(held(step), fault, pause=settings.STEP_LEASE_SECONDS * step.attempts**2)


def _log_attempt(step: Step) -> None:
    assert step.started_at
    fields = {
        "step": step.pk,
        "handler": step.handler,
        "team": step.team_id,
        "attempt": step.attempts,
        "status": Step.objects.filter(pk=step.pk).values_list("status", flat=True).first(),
        "ms": round((timezone.now() - step.started_at).total_seconds() * 1000),
    }
    logger.info("%s: %s", step.handler, fields["status"], extra={"fields": fields})


@transaction.atomic
def claim_next(queue: str) -> Step | None:
    # Its lock also makes workers choose one after another, each seeing the last one's choice.
    require_instance_key()
    while step_id := next_in_turn(queue):
        if step := claim(step_id):
            return step
    return None


@transaction.atomic(savepoint=False)
def claim(step_id: UUID | str) -> Step | None:
    won = Step.objects.filter(pk=step_id, status=Status.QUEUED).update(
        status=Status.RUNNING,
        token=F("token") + 1,
        attempts=F("attempts") + 1,
        cluster=os.environ.get(CLUSTER_VARIABLE, ""),
        started_at=timezone.now(),
        lease_expires_at=a_lease_from_now(),
    )
    return Step.objects.select_related("actor", "api_key", "team").get(pk=step_id) if won else None


def held(step: Step) -> QuerySet[Step]:
    """The step's row, for as long as this claim on it stands."""
    return Step.objects.filter(pk=step.pk, token=step.token, status=Status.RUNNING)


@transaction.atomic
def retry_or_fail(row: QuerySet[Step], error: Refusal, *, pause: int = 0) -> None:
    if (step := _locked(row)) is None:
        return
    if step.attempts >= step.max_attempts:
        fail(row, error)
        return
    step.status, step.stage, step.lease_expires_at = Status.QUEUED, "", None
    step.queued_at = timezone.now()
    step.due_at = step.queued_at + timedelta(seconds=pause)
    step.save()
    if not pause:  # Otherwise the sweeper sends it, once the step is due.
        send_wake_up(step.queue)


@transaction.atomic
@finishing_accepted_work()
def fail(row: QuerySet[Step], error: Refusal) -> None:
    if (step := _locked(row)) is None:
        return
    _finish(row, Status.FAILED, error)
    if step.on_failure:
        step.refresh_from_db()
        try:
            with transaction.atomic():
                import_string(step.on_failure)(step, error)
        except Exception:
            # A broken hook must not keep the step alive for the sweeper to trip over for ever.
            logger.exception("The failure hook of step %s failed too", step.pk)


def _locked(row: QuerySet[Step]) -> Step | None:
    """The team is locked first, as in `Run.commit`: a failure hook will want it."""
    if step := row.first():
        lock_team(step.team)
    return row.select_for_update().first()


def _finish(row: QuerySet[Step], status: Status, error: Refusal | None = None) -> int:
    return row.update(
        status=status,
        error=error.as_json() if error else None,
        finished_at=timezone.now(),
        lease_expires_at=None,
    )


def _crashed(step: Step) -> Refusal:
    return Refusal(
        "The work met a fault in Proofplate itself.",
        code="internal_error",
        suggestion=f"The operator will find the cause in the log, under step {step.pk}.",
    )


def _timed_out(step: Step) -> Refusal:
    seconds = settings.Q_CLUSTER["ALT_CLUSTERS"][step.queue]["timeout"]
    setting = f"PROOFPLATE_{step.queue.upper().removesuffix('S')}_TIMEOUT_SECONDS"
    return timed_out(seconds, setting)


def timed_out(seconds: int, setting: str) -> Refusal:
    return Refusal(
        f"The work took longer than the limit of {seconds} seconds ({setting}).",
        code="limit_exceeded",
        suggestion=f"Make it smaller, or ask the operator to raise {setting}.",
    )
