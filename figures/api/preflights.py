from datetime import datetime
from typing import Annotated, Any
from uuid import UUID

from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from pydantic import WithJsonSchema
from rest_framework.request import Request
from rest_framework.response import Response

from figures.core.kinds.outside.options import PreflightOptions
from figures.core.spec.request import JournalName
from figures.core.spec.response import FigureResponse, Verdict
from figures.models import preflights as rows
from figures.services.preflights import (
    PREVIEW,
    all_preflights,
    delete_preflight,
    search_preflights,
    start_preflight,
)
from figures.views.preflights import ORIGINAL, send_file
from proofplate.api.base import ApiView
from proofplate.api.errors import Error
from proofplate.api.formats import UploadParser
from proofplate.api.openapi import WAIT, query_parameters
from proofplate.api.pagination import ListQuery, page_of
from proofplate.api.shapes import Named, WorkStatus
from proofplate.errors import Refusal
from proofplate.schema import Schema


class PreflightUpload(PreflightOptions):
    file: Annotated[Any, WithJsonSchema({"type": "string", "format": "binary"})]
    """SVG, PDF, PNG, TIFF or JPEG."""


class PreflightQuery(ListQuery):
    q: str | None = None
    """Text to find in the file's name."""
    status: WorkStatus | None = None
    verdict: Verdict | None = None
    journal: JournalName | None = None


class Preflight(Schema):
    id: UUID
    url: str
    page: str
    """Where a person can see it."""
    name: str
    file: str
    """The URL of the bytes as they were uploaded."""
    sha256: str
    options: PreflightOptions
    status: WorkStatus
    error: Error | None
    """Why the file could not be read. One that fails its checks is `complete`."""
    result: FigureResponse | None
    """Its `resource` is a PNG with the findings outlined."""
    author: Named
    created_at: datetime


class PreflightView(ApiView):
    def described(self, row: rows.Preflight) -> Preflight:
        result = None
        if row.finished_report:
            stored, uri = row.report.result, self.url("api:preflight-file", row.pk, PREVIEW)
            result = stored | {
                "resource": stored["resource"] | {"uri": uri},
                "metadata": stored["metadata"] | {"files": {"png": uri}},
            }
        return Preflight(
            id=row.pk,
            url=self.url("api:preflight", row.pk),
            page=self.url("figures:preflight", row.pk),
            name=row.name,
            file=self.url("api:preflight-file", row.pk, ORIGINAL),
            sha256=row.file.sha256,
            options=row.options,
            status=row.status,
            error=row.error,
            result=result,
            author=Named.of(row.author),
            created_at=row.created_at,
        )


class Preflights(PreflightView):
    parser_classes = [UploadParser]

    @extend_schema(parameters=query_parameters(PreflightQuery), responses=page_of(Preflight))
    def get(self, request: Request) -> Response:
        """The team's preflights, newest first."""
        query = self.query(PreflightQuery)
        found = search_preflights(
            self.actor,
            self.team,
            query.q,
            status=query.status,
            verdict=query.verdict,
            journal=query.journal,
        )
        return self.page(query, found, self.described)

    @extend_schema(
        parameters=[WAIT], request=PreflightUpload, responses={201: Preflight, 202: Preflight}
    )
    def post(self, request: Request) -> Response:
        """Check a figure that was made elsewhere. Repeat `allowWords` for each word."""
        if len(uploads := request.FILES.getlist("file")) != 1:
            raise Refusal(
                "Send one file, with its file name.",
                field="file",
                suggestion="With curl: -F file=@figure.pdf",
            )
        given: dict[str, Any] = {key: value for key, value in request.POST.items() if value}
        options = PreflightOptions.parse(given | {"allowWords": request.POST.getlist("allowWords")})
        row = start_preflight(self.actor, self.team, uploads[0].name, uploads[0].read(), options)
        described = self.described(row)
        return self.started(described, row, described.url)


class OnePreflight(PreflightView):
    @extend_schema(parameters=[WAIT], responses=Preflight)
    def get(self, request: Request, id: UUID) -> Response:
        """A preflight. Once it is complete, `result` holds the report."""
        row = all_preflights().find(self.actor, id)
        return self.progress(self.described(row), row)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: UUID) -> Response:
        """Move a preflight to the bin."""
        delete_preflight(self.actor, all_preflights().find(self.actor, id))
        return Response(status=204)


class PreflightFile(PreflightView):
    @extend_schema(responses={(200, "*/*"): bytes})
    def get(self, request: Request, id: UUID, name: str) -> HttpResponseBase:
        """`preview.png`, `plain.png`, `preview-deutan.png` and the like, or `original`."""
        return send_file(request, all_preflights().find(self.actor, id), name)
