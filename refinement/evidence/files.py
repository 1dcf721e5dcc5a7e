"""A session's files, by name."""

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from proofplate.providers.pictures import Picture
from proofplate.teams.files import serve_file
from proofplate.web.errors import absent
from refinement.evidence.provenance import with_provenance
from refinement.models import RefinementIteration, RefinementSession
from refinement.services.sessions import require_winner

WINNER, REPORT, REFERENCE = "winner.png", "report.pdf", "reference"


def picture_of(row: RefinementIteration) -> bytes:
    if row.image.file is None or row.image.deleted_at:
        raise absent()
    return row.image.file.read()


def winner_png(session: RefinementSession) -> bytes:
    winner = require_winner(session)
    return with_provenance(session, winner, picture_of(winner))


def report_pdf(session: RefinementSession) -> bytes:
    from refinement.evidence.report import write_report  # reportlab is slow to import

    return write_report(session)


def send_file(request: HttpRequest, session: RefinementSession, name: str) -> HttpResponseBase:
    """The caller has found the session among the user's."""
    stem = slugify(session.user_prompt, allow_unicode=True)[:48].strip("-") or "image"
    if name == WINNER:
        warning = "" if require_winner(session).result.is_accepted else "-not-accepted"
        return _download(winner_png(session), "image/png", f"{stem}{warning}.png")
    if name == REPORT:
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
    raise absent()


def _download(content: bytes, content_type: str, filename: str) -> HttpResponse:
    headers = {
        "Content-Disposition": content_disposition_header(True, filename) or "",
        "Cache-Control": "private, no-store",
    }
    return HttpResponse(content, content_type=content_type, headers=headers)
