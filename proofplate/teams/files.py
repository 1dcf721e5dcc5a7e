"""Storing a team's bytes, and handing them back safely."""

import hashlib
import re
import secrets
from typing import Any

from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.http import FileResponse, HttpRequest, HttpResponseBase
from django.utils.cache import get_conditional_response

from proofplate.teams.access import require_role
from proofplate.teams.models import Role, StoredFile, Team, User
from proofplate.web.errors import absent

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


def store_file(team: Team, content: "bytes | File[Any]") -> StoredFile:
    """Keep `content`, once per team. The caller has checked the role."""
    file = ContentFile(content) if isinstance(content, bytes) else content
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    sha256, size = digest.hexdigest(), file.size
    if known := StoredFile.objects.of_team(team).filter(sha256=sha256).first():
        return known
    # The bytes go first, under a name of their own: a crash or a race can leave a spare file,
    # but never a row whose file is absent or half written.
    path = default_storage.save(f"{team.pk}/{sha256[:2]}/{sha256}.{secrets.token_hex(4)}", file)
    stored, created = StoredFile.objects.get_or_create(
        team=team, sha256=sha256, defaults={"size": size, "path": path}
    )
    if not created:
        default_storage.delete(path)
    return stored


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
        response = FileResponse(
            stored.open(),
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
