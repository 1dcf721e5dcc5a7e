"""Handing out a version's files, to pages and to the API alike."""

import shutil
from io import BytesIO
from tempfile import SpooledTemporaryFile
from typing import IO, get_args
from zipfile import ZIP_DEFLATED, ZipFile

from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase
from django.utils.cache import get_conditional_response
from django.utils.text import slugify

from figures.models import Dataset, FigureSpec
from figures.services.outgoing import is_named_after_sentence, outgoing_of
from proofplate.limits import MEGABYTE
from proofplate.teams.audit import record_download
from proofplate.teams.files import serve_file
from proofplate.web.errors import not_found

ARCHIVE, WHOLE_ARCHIVE, SIDECAR = "figure.zip", "figure.whole-inputs.zip", "figure.sidecar.json"


def send_table(request: HttpRequest, dataset: Dataset) -> HttpResponseBase:
    record_download(request, dataset, dataset.name)
    media_type = "application/octet-stream"
    return serve_file(request, dataset.file, filename=dataset.name, content_type=media_type)


def send_file(request: HttpRequest, version: FigureSpec, name: str) -> HttpResponseBase:
    """`version` must have been found among those that the user may see."""
    if not version.result:
        raise not_found()
    if name in {ARCHIVE, WHOLE_ARCHIVE}:
        record_download(request, version, name)
        return _archive(version, name)
    if name == SIDECAR:
        content = outgoing_of(version).files["sidecar"].content
        return _attachment(BytesIO(content), _saved_name(version, name), "application/json")
    if name.startswith("preview-"):
        return _preview(request, version, name)
    for row in version.files.select_related("file__team"):
        if row.name == name:
            saved_as = _saved_name(version, name)
            if row.kind.startswith("input"):
                record_download(request, version, name)
                saved_as = name  # The sidecar finds its input by name.
            return serve_file(request, row.file, filename=saved_as, content_type=row.media_type)
    for attempt in version.attempts.all():
        if attempt.file_name == name:
            return serve_file(request, attempt.svg, filename=name, content_type="image/svg+xml")
    raise not_found()


def _saved_name(version: FigureSpec, name: str) -> str:
    if "figure" not in name:
        return name
    title = version.chart_type if is_named_after_sentence(version) else version.title
    stem = slugify(title, allow_unicode=True)[:60].strip("-") or "figure"
    return name.replace("figure", f"{stem}-v{version.number}", 1)


def _archive(version: FigureSpec, name: str) -> HttpResponseBase:
    rows = version.files.exclude(kind="thumbnail").select_related("file").order_by("name")
    if name == ARCHIVE:
        rows = rows.exclude(kind="sidecar").exclude(kind__startswith="input")
    target = SpooledTemporaryFile(10 * MEGABYTE)  # noqa: SIM115 (the response closes it)
    with ZipFile(target, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for row in rows:
            with row.file.open() as source, archive.open(row.name, "w") as member:
                shutil.copyfileobj(source, member)
        for file in outgoing_of(version).files.values() if name == ARCHIVE else ():
            archive.writestr(file.name, file.content)
    target.seek(0)
    return _attachment(target, _saved_name(version, name), "application/zip")


def _attachment(content: IO[bytes], filename: str, content_type: str) -> HttpResponseBase:
    return FileResponse(
        content,
        as_attachment=True,
        filename=filename,
        content_type=content_type,
        headers={"Cache-Control": "private, no-cache"},
    )


def _preview(request: HttpRequest, version: FigureSpec, name: str) -> HttpResponseBase:
    from figures.core.graphics.color_vision import Vision, simulate

    vision = {f"preview-{vision}.png": vision for vision in get_args(Vision)}.get(name)
    if vision is None:
        raise not_found()
    png = version.files.get(kind="png").file
    etag = f'"{png.sha256}-{vision}"'
    response = get_conditional_response(request, etag=etag) or HttpResponse(
        simulate(png.read(), vision), content_type="image/png"
    )
    response["ETag"], response["Cache-Control"] = etag, "private, no-cache"
    return response
