"""The thread beside a running step, which renews its lease and records its stage."""

import logging
import time
from threading import Event, Thread

from django.conf import settings
from django.db import DatabaseError, connection
from django.db.models import QuerySet

from proofplate.jobs.models import Step, a_lease_from_now

logger = logging.getLogger(__name__)


class Heartbeat:
    """Beats for the length of a `with` block. A step that ends before the first writes nothing."""

    def __init__(self, row: QuerySet[Step]) -> None:
        self.stage = ""
        self.has_lost_claim = False
        self._row = row
        self._stopped = Event()

    def __enter__(self) -> None:
        Thread(target=self._beat, daemon=True).start()

    def __exit__(self, *_error: object) -> None:
        self._stopped.set()

    def _beat(self) -> None:
        written_stage, written_at = "", time.monotonic()
        while not self._stopped.wait(settings.STEP_HEARTBEAT_SECONDS):
            stage, now = self.stage, time.monotonic()
            if stage != written_stage or now - written_at > settings.STEP_LEASE_SECONDS / 4:
                self._write(stage)
                written_stage, written_at = stage, now

    def _write(self, stage: str) -> None:
        try:
            if not self._row.update(stage=stage, lease_expires_at=a_lease_from_now()):
                self.has_lost_claim = True
        except DatabaseError as error:
            logger.warning("A step's lease could not be renewed: %s", error)
        finally:
            connection.close()
