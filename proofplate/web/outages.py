"""Faults that lie in the database or the disk rather than in Proofplate, and that may pass."""

import errno

from django.core.cache import caches
from django.db import InterfaceError, OperationalError
from django.utils.translation import gettext as _

from proofplate.errors import Refusal

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
# In a request's META: the server had no room for its body.
BODY_WAS_LOST = "proofplate.body_was_lost"
SECONDS_TO_REMEMBER_A_LOSS = 60


def outage(error: BaseException | None) -> Refusal | None:
    """What to tell the user, if `error` is one."""
    if isinstance(error, OperationalError | InterfaceError):
        return _unavailable(_("The database is out of reach, busy or full."))
    if isinstance(error, OSError) and error.errno in _NO_ROOM:
        return full_disk()
    return None


def full_disk() -> Refusal:
    return _unavailable(_("The server's disk is full."))


def note_lost_upload() -> None:
    """For the health check, since a disk's free space does not show a quota."""
    caches["process"].set(BODY_WAS_LOST, True, SECONDS_TO_REMEMBER_A_LOSS)


def lost_an_upload_lately() -> bool:
    return BODY_WAS_LOST in caches["process"]


def _unavailable(message: str) -> Refusal:
    advice = _("Try again. If it goes on, the operator will find the cause in the log.")
    return Refusal(message, code="unavailable", suggestion=advice)
