"""Ordering an erasure, and the steps that carry it out. Step rows name `advance`."""

import time

from django.db import transaction
from django.utils import timezone

from proofplate.bin.actions import BinAction
from proofplate.bin.contents import unfinished_erasures
from proofplate.bin.dependents import Reach, seeds_of
from proofplate.bin.kinds import kinds
from proofplate.bin.models import Erasure
from proofplate.bin.work import SECONDS_PER_TRANSACTION, Work
from proofplate.jobs.models import UNFINISHED, Queue, Step
from proofplate.jobs.runner import Run
from proofplate.jobs.steps import enqueue
from proofplate.teams.access import require_role
from proofplate.teams.audit import audit
from proofplate.teams.audit.chain import lock_team
from proofplate.teams.models import Role, TeamScoped, User
from proofplate.teams.quota import finishing_accepted_work

SECONDS_PER_STEP = 120
# Longer than a waiting writer of SQLite sleeps between its tries.
PAUSE_SECONDS = 0.12


def with_copies(row: TeamScoped) -> list[TeamScoped]:
    copies = Reach(seeds_of([row])).copies(row.owning_team)
    return [row, *(kinds()[t].model.objects.get(pk=pk) for t, ids in copies.items() for pk in ids)]


def erase(actor: User, row: TeamScoped, *, copies: bool = False) -> Erasure:
    """Put it in the bin at once, and have a worker remove every trace of it.

    Things that were uploaded separately with the same file go too only if `copies`.
    """
    kind, team = kinds()[type(row)], row.owning_team
    require_role(actor, team, Role.ADMIN)
    things = with_copies(row) if copies else [row]
    seeds = seeds_of(things)
    staying = Reach(seeds).copies(team)
    with transaction.atomic():
        lock_team(team)
        if not (erasure := unfinished_erasures(team).filter(subject_id=row.pk).first()):
            erasure = Erasure.objects.create(
                team=team,
                kind=kind.name,
                subject_id=row.pk,
                seeds={t._meta.label_lower: sorted(map(str, ids)) for t, ids in seeds.items()},
                copies={kinds()[t].name: sorted(map(str, ids)) for t, ids in staying.items()},
            )
            if kind.live().filter(pk=row.pk).exists():
                kind.delete(actor, row)
            audit(actor, BinAction.ERASED, kind.model.objects.find(actor, row.pk))
        resume(actor, erasure)
    return erasure


@transaction.atomic
@finishing_accepted_work()
def resume(actor: User, erasure: Erasure) -> None:
    """Queue its next step, unless it has one. A team at its quota may erase too."""
    require_role(actor, erasure.team, Role.ADMIN)
    lock_team(erasure.team)
    if not Step.objects.filter(subject_id=erasure.pk, status__in=UNFINISHED).exists():
        _queue(actor, erasure)


def retry_step(actor: User, step: Step) -> None:
    resume(actor, Erasure.objects.get(pk=step.subject_id))


def _queue(actor: User, erasure: Erasure, **arguments: object) -> None:
    enqueue(
        actor,
        f"{__name__}.advance",
        erasure,
        queue=Queue.MODELS,
        arguments=arguments,
        max_attempts=10,
    )


def advance(run: Run) -> None:
    """Starts from the seeds each time, and so finds whatever an earlier step has left."""
    erasure = Erasure.objects.get(pk=run.subject_id)
    work = Work(run.actor, erasure, run.arguments.get("merged", {}))
    began = rested = time.monotonic()
    for _turn in work.turns():
        if time.monotonic() > began + SECONDS_PER_STEP:
            with run.commit():
                _queue(run.actor, erasure, merged=work.merged)
            return
        if time.monotonic() > rested + SECONDS_PER_TRANSACTION:
            time.sleep(PAUSE_SECONDS)
            rested = time.monotonic()
    with run.commit():
        Erasure.objects.filter(pk=erasure.pk).update(finished_at=timezone.now())
