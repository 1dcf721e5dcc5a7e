"""Committing a service's change together with what its caller writes afterwards."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from typing import Any

from django.db import connection, transaction
from django.db.models.signals import post_save
from django.dispatch import receiver

from proofplate.jobs.models import Step
from proofplate.teams.models import AuditEntry

_awaiting_a_change: ContextVar[ExitStack | None] = ContextVar("awaiting_a_change", default=None)


@contextmanager
def committing_at_the_end() -> Iterator[None]:
    """As `transaction.atomic`, but from the first transaction that audits or enqueues.

    One that began at once would hold SQLite's only write lock while an upload is being read.
    """
    with ExitStack() as ending:
        if connection.in_atomic_block:
            ending.enter_context(transaction.atomic())
        else:
            ending.callback(_awaiting_a_change.reset, _awaiting_a_change.set(ending))
        yield


@receiver(post_save, sender=AuditEntry)
@receiver(post_save, sender=Step)
def _keep_open(**_signal: Any) -> None:
    if (ending := _awaiting_a_change.get()) and connection.in_atomic_block:
        _awaiting_a_change.set(None)
        # Django commits when as many blocks have been left as were entered, so this defers it.
        ending.enter_context(transaction.atomic(savepoint=False))
