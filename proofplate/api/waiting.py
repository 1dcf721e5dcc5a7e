"""`?wait=SECONDS`: a view marks its answer as held, and the gateway asks again when it is time."""

import asyncio
import logging
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import ClassVar
from uuid import UUID

from django.db import Error as DatabaseError
from django.db import connections

from proofplate.errors import Refusal
from proofplate.jobs.models import UNFINISHED, Step

logger = logging.getLogger(__name__)

LONGEST_WAIT_SECONDS = 30
POLL_SECONDS = 0.05


@dataclass(frozen=True)
class Hold:
    """Once the subject's steps have ended or the time is up, answer with a GET of `path`."""

    subject_id: UUID
    seconds: float
    path: str
    started_by_request: bool

    # The key in `request.META` that marks that second request. No header can spell it.
    RESUMED: ClassVar[str] = "proofplate.resumed"


def parse_wait(text: str | None) -> float:
    with suppress(ValueError):
        if 0 <= (seconds := float(text or 0)) <= LONGEST_WAIT_SECONDS:
            return seconds
    raise Refusal(
        f"wait must be a number of seconds from 0 to {LONGEST_WAIT_SECONDS}.", field="wait"
    )


def still_working(subject_ids: set[UUID]) -> set[UUID]:
    steps = Step.objects.filter(subject_id__in=subject_ids, status__in=UNFINISHED)
    return set(steps.values_list("subject_id", flat=True))


class Waiter:
    """Watches for all the held requests at once, with one query on one thread."""

    def __init__(self) -> None:
        self.waiting: dict[asyncio.Event, UUID] = {}
        self.thread = ThreadPoolExecutor(1, "waiter")
        self.polling: asyncio.Task[None] | None = None

    async def until_finished(self, hold: Hold) -> None:
        finished = asyncio.Event()
        self.waiting[finished] = hold.subject_id
        if self.polling is None or self.polling.done():
            self.polling = asyncio.create_task(self._poll())
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(finished.wait(), hold.seconds)
        finally:
            del self.waiting[finished]

    async def _poll(self) -> None:
        loop = asyncio.get_running_loop()
        while watched := dict(self.waiting):
            busy = await loop.run_in_executor(self.thread, _ask, set(watched.values()))
            for finished, subject_id in watched.items():
                if subject_id not in busy:
                    finished.set()
            await asyncio.sleep(POLL_SECONDS)
        self.thread.submit(connections.close_all)


def _ask(subject_ids: set[UUID]) -> set[UUID]:
    try:
        return still_working(subject_ids)
    except DatabaseError as error:
        logger.warning("The database does not answer: %s", error)
        connections.close_all()
        return subject_ids
