"""Faults that lie in the database or the disk rather than in Proofplate, and that may pass."""

import errno

from django.db import InterfaceError, OperationalError
from django.utils.translation import gettext as _

from proofplate.errors import Refusal

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def outage(error: BaseException | None) -> Refusal | None:
    """What to tell the user, if `error` is one."""
    if isinstance(error, OperationalError | InterfaceError):
        message = _("The database is out of reach, busy or full.")
    elif isinstance(error, OSError) and error.errno in _NO_ROOM:
        message = _("The server's disk is full.")
    else:
        return None
    advice = _("Try again. If it goes on, the operator will find the cause in the log.")
    return Refusal(message, code="unavailable", suggestion=advice)
