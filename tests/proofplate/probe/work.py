"""Step handlers for the tests. Each effect is an audit entry, so a double one would show."""

import os
import time
from pathlib import Path

from django.conf import settings
from django.db import transaction

from proofplate.errors import Refusal
from proofplate.jobs.models import Queue
from proofplate.jobs.steps import enqueue
from proofplate.teams.audit import AuditAction, audit
from proofplate.teams.files import store_file
from proofplate.teams.models import StoredFile

warmed_by = None


class ProbeAction(AuditAction):
    DONE = "probe.done", "Did the work"
    FAILED = "probe.failed", "Gave up"


def start(actor, team, handler, queue=Queue.FIGURES, **arguments):
    with transaction.atomic():
        return enqueue(
            actor,
            f"{__name__}.{handler}",
            store_file(team, os.urandom(8)),
            queue=queue,
            on_failure=f"{__name__}.note_failure",
            arguments=arguments,
        )


def warm_up():
    global warmed_by
    warmed_by = os.getpid()


def idle(run):
    pass


def work(run):
    """Waits for the file named by `gate`, if any, then enqueues `more` steps one after another."""
    run.report(f"in process {os.getpid()}")
    while (gate := run.arguments.get("gate")) and not Path(settings.DATA_HOME, gate).exists():
        time.sleep(0.02)
    subject = StoredFile.objects.get(pk=run.subject_id)
    with run.commit():
        audit(run.actor, ProbeAction.DONE, subject, after={"warm": warmed_by is not None})
        if more := run.arguments.get("more"):
            arguments = {"more": more - 1}
            enqueue(run.actor, run.step.handler, subject, queue=run.step.queue, arguments=arguments)
        if run.arguments.get("crash"):
            raise RuntimeError("a secret detail")


def store(run):
    """Stores a file, as a render does, and then does `work`."""
    store_file(run.step.team, os.urandom(8))
    work(run)


def refuse(run):
    raise Refusal("The table is empty.", field="data")


def quote_binary(run):
    raise Refusal("There is no column a\0\udc80.")


def note_failure(step, error):
    subject = StoredFile.objects.get(pk=step.subject_id)
    audit(step.actor, ProbeAction.FAILED, subject, after={"code": error.code})
