"""Changing a document in many short transactions, and yet all at once for its users.

Meanwhile the document is held: nobody can read or change it. The process that writes has claimed a
step, so that if it dies, a worker takes the step over and settles the document.
"""

import gc
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.utils.translation import gettext as _

from prompthistory import queries
from prompthistory.models import Document, DocumentImport, JobItem
from prompthistory.signals import document_held
from proofplate.errors import Refusal
from proofplate.jobs.models import UNFINISHED, Queue, Step
from proofplate.jobs.runner import Run, Superseded, claim
from proofplate.long_work import long_work
from proofplate.teams.audit.chain import lock_team
from proofplate.teams.models import User
from proofplate.transactions import Task, in_short_transactions

# Work of up to this many batches is done in one transaction, and holds nothing.
MOST_BATCHES_AT_ONCE = 6
COUNTS = ["message_count", "position_count"]


def hold(actor: User, record: DocumentImport, settle: str) -> Run:
    """Under the team's lock. `settle` is the handler that a worker calls if this process dies."""
    document = record.document
    # A paid answer could not be saved while the document is held.
    if JobItem.objects.filter(job__document=document, status__in=UNFINISHED).exists():
        raise still_at_work()
    document_held.send(Document, document=document)
    counted = queries.counted(Document.objects.filter(pk=document.pk))
    counts = counted.values(*COUNTS).get()
    Document.objects.filter(pk=document.pk).update(held_counts=counts)
    step = Step(
        team=document.team,
        queue=Queue.MODELS,
        handler=settle,
        subject_id=record.pk,
        actor=actor,
        api_key=actor.acting_key,
        max_attempts=5,
    )
    # Not `save`, after which a request with an Idempotency-Key would keep its transaction open.
    Step.objects.bulk_create([step])
    claimed = claim(step.pk)
    assert claimed
    return Run(claimed)


@contextmanager
def in_this_request(run: Run) -> Iterator[None]:
    try:
        with run.heartbeat:
            yield
    except Superseded:
        raise Refusal(
            _("The work was interrupted, and a worker is putting the document in order."),
            code="unavailable",
            suggestion=_("Look at the document again in a moment."),
        ) from None


def carry_out(run: Run, tasks: list[Task]) -> None:
    def begin() -> None:
        lock_team(run.step.team)
        run.stop_if_superseded()

    # One pass of the collector over a large document's rows would hold the lock for a second.
    gc.freeze()
    in_short_transactions(_with_progress(tasks), begin)


def release(document: Document) -> None:
    Document.objects.filter(pk=document.pk).update(held_counts=None, is_arriving=False)


def still_at_work() -> Refusal:
    return Refusal(
        _("So large a change cannot be made while a model is working on the document."),
        code="conflict",
        suggestion=_("Wait for it to end, or cancel it."),
    )


def _with_progress(tasks: list[Task]) -> Iterable[Task]:
    for done, task in enumerate(tasks):
        long_work(_("Saving: %d%%") % (100 * done // len(tasks)))
        yield task
