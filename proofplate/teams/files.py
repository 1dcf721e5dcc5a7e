"""Storing a team's bytes, and handing them back safely."""

import hashlib
import logging
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from django.conf import settings
from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import IntegrityError, transaction
from django.http import FileResponse, HttpRequest, HttpResponseBase
from django.utils.cache import get_conditional_response
from django.utils.translation import gettext as _

from proofplate.errors import Refusal
from proofplate.teams.access import require_role
from proofplate.teams.audit.chain import lock_team
from proofplate.teams.models import Role, StoredFile, Team, User
from proofplate.teams.quota import require_room, take_room
from proofplate.web.errors import absent

logger = logging.getLogger(__name__)

SHOWN_IN_BROWSER = {
    "application/pdf",
    "image/gif",
    "image/jpeg",
    "image/png",
    "image/svg+xml",
    "image/webp",
}
# An SVG opened on its own is a document: it may style itself, but never run or fetch anything.
INERT = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:"


class StorageFault(Refusal):
    """The disk is full or the bucket does not answer. It may pass, so a step tries again."""


@contextmanager
def storage_faults() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        # The cause may name paths and hosts, which are the operator's business.
        logger.error("The files in %s cannot be used: %s", settings.FILES_PLACE, error)
        raise StorageFault(
            _("The server's file storage failed: %s.") % (error.strerror or _("see its log")),
            code="unavailable",
            suggestion=_("Try again. If it goes on, the operator will find the cause in the log."),
        ) from error


def store_file(team: Team, content: "bytes | File[Any]") -> StoredFile:
    """Keep `content`, once per team. The caller has checked the role."""
    file = ContentFile(content) if isinstance(content, bytes) else content
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    sha256, size = digest.hexdigest(), file.size
    if known := StoredFile.objects.of_team(team).filter(sha256=sha256).first():
        return known
    require_room(team, size)
    # The bytes go first, under a name of their own: a crash or a race can leave a spare file,
    # but never a row whose file is absent or half written.
    path = f"{team.pk}/{sha256[:2]}/{sha256}.{secrets.token_hex(4)}"
    try:
        with storage_faults():
            path = default_storage.save(path, file)
        stored = _record(StoredFile(team=team, sha256=sha256, size=size, path=path))
    except (Refusal, IntegrityError):
        # Not after any other fault: a commit whose answer was lost may have kept the row.
        discard(path)
        raise
    if stored.path != path:
        discard(path)
    return stored


@transaction.atomic
def _record(new: StoredFile) -> StoredFile:
    lock_team(new.team)
    if known := StoredFile.objects.of_team(new.team).filter(sha256=new.sha256).first():
        return known
    take_room(new.team, new.size)
    new.save(force_insert=True)
    return new


def discard(path: str) -> None:
    """Remove bytes that no row names. If that fails, they only take up room."""
    with suppress(OSError):
        default_storage.delete(path)


def serve_file(
    request: HttpRequest,
    stored: StoredFile,
    *,
    filename: str,
    content_type: str,
    download: bool = False,
) -> HttpResponseBase:
    """Answer a page or API request with the file, if the user is in its team."""
    if not isinstance(request.user, User):
        raise absent()
    require_role(request.user, stored.team, Role.VIEWER)
    etag = f'"{stored.sha256}"'
    response: HttpResponseBase | None = get_conditional_response(request, etag=etag)
    if response is None:
        with storage_faults():
            file = stored.open()
        response = FileResponse(
            file,
            content_type=content_type,
            as_attachment=download or content_type not in SHOWN_IN_BROWSER,
            filename=re.sub(r"[\x00-\x1f\x7f/\\]", "_", filename) or "file",
        )
    response["ETag"] = etag
    # Asked for again each time, so that leaving the team ends access.
    response["Cache-Control"] = "private, no-cache"
    # Browsers' PDF viewers do not start in a sandbox.
    sandbox = "" if content_type == "application/pdf" else "; sandbox"
    response["Content-Security-Policy"] = INERT + sandbox
    return response
