"""A session's files, by name."""

import json

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from proofplate.long_work import long_work
from proofplate.providers.pictures import Picture
from proofplate.teams.audit import record_download
from proofplate.teams.files import serve_file
from proofplate.web.errors import not_found
from refinement.evidence.provenance import is_signed, provenance, with_provenance
from refinement.models import RefinementIteration, RefinementSession
from refinement.services.sessions import require_winner

WINNER, REPORT, REFERENCE = "winner.png", "report.pdf", "reference"
PROVENANCE = "provenance.json"


def picture_of(row: RefinementIteration) -> bytes:
    if row.image.file is None or row.image.deleted_at:
        raise not_found()
    return row.image.file.read()


def winner_picture(session: RefinementSession) -> Picture:
    """A PNG with its provenance in it, unless it is signed: any change would break that."""
    winner = require_winner(session)
    content = picture_of(winner)
    return Picture.read(
        content if is_signed(content) else with_provenance(session, winner, content)
    )


def provenance_json(session: RefinementSession) -> bytes:
    record = provenance(session, require_winner(session))
    return (json.dumps(record, indent=2, ensure_ascii=False) + "\n").encode()


def report_pdf(session: RefinementSession) -> bytes:
    long_work()
    from refinement.evidence.report import write_report  # reportlab is slow to import

    return write_report(session)


def send_file(request: HttpRequest, session: RefinementSession, name: str) -> HttpResponseBase:
    """The caller has found the session among the user's."""
    stem = slugify(session.user_prompt, allow_unicode=True)[:48].strip("-") or "image"
    if name == WINNER:
        warning = "" if require_winner(session).result.is_accepted else "-not-accepted"
        picture = winner_picture(session)
        record_download(request, session, name)
        return _download(
            picture.content, picture.media_type, f"{stem}{warning}.{picture.extension}"
        )
    if name == PROVENANCE:
        return _download(provenance_json(session), "application/json", f"{stem}-{name}")
    if name == REPORT:
        record_download(request, session, name)
        return _download(report_pdf(session), "application/pdf", f"{stem}-report.pdf")
    if name == REFERENCE and session.reference:
        picture = Picture.read(session.reference.read())
        name = f"{name}.{picture.extension}"
        return serve_file(
            request, session.reference, filename=name, content_type=picture.media_type
        )
    for row in session.rows:
        image = row.image
        if name == row.file_name and image.file and not image.deleted_at:
            return serve_file(request, image.file, filename=name, content_type=image.content_type)
        if name == row.thumbnail_name and image.thumbnail and not image.deleted_at:
            return serve_file(request, image.thumbnail, filename=name, content_type="image/webp")
    raise not_found()


def _download(content: bytes, content_type: str, filename: str) -> HttpResponse:
    headers = {
        "Content-Disposition": content_disposition_header(True, filename) or "",
        "Cache-Control": "private, no-store",
    }
    return HttpResponse(content, content_type=content_type, headers=headers)
