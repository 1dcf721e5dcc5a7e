"""Storing a team's bytes, and handing them back safely."""

import hashlib
import logging
import re
import secrets
from collections.abc import Iterator, Sequence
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
from proofplate.web.errors import not_found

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
    return store_files(team, [content])[0]


def store_files(team: Team, contents: Sequence["bytes | File[Any]"]) -> list[StoredFile]:
    """As `store_file` for each, with one transaction for all."""
    files = [ContentFile(each) if isinstance(each, bytes) else each for each in contents]
    digests = [_sha256(file) for file in files]
    stored = _known(team, digests)
    new = {
        sha256: file for sha256, file in zip(digests, files, strict=True) if sha256 not in stored
    }
    if new:
        require_room(team, sum(file.size for file in new.values()))
        stored |= _store_new(team, new)
    return [stored[sha256] for sha256 in digests]


def _sha256(file: "File[Any]") -> str:
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    return digest.hexdigest()


def _known(team: Team, digests: list[str]) -> dict[str, StoredFile]:
    return {row.sha256: row for row in StoredFile.objects.of_team(team).filter(sha256__in=digests)}


def _store_new(team: Team, files: dict[str, "File[Any]"]) -> dict[str, StoredFile]:
    # The bytes go first, under a name of their own: a crash or a race can leave a spare file,
    # but never a row whose file is absent or half written.
    rows = []
    try:
        for sha256, file in files.items():
            path = f"{team.pk}/{sha256[:2]}/{sha256}.{secrets.token_hex(4)}"
            rows.append(StoredFile(team=team, sha256=sha256, size=file.size, path=path))
            with storage_faults():
                rows[-1].path = default_storage.save(path, file)
        stored = _record(team, rows)
    except (Refusal, IntegrityError):
        # Not after any other fault: a commit whose answer was lost may have kept the rows.
        for row in rows:
            discard(row.path)
        raise
    for row in rows:
        if stored[row.sha256].path != row.path:
            discard(row.path)
    return stored


@transaction.atomic
def _record(team: Team, rows: list[StoredFile]) -> dict[str, StoredFile]:
    lock_team(team)
    known = _known(team, [row.sha256 for row in rows])
    if new := [row for row in rows if row.sha256 not in known]:
        take_room(team, sum(row.size for row in new))
        StoredFile.objects.bulk_create(new)
    return {row.sha256: row for row in new} | known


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
        raise not_found()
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
