from uuid import UUID

from django.http import FileResponse
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from prompthistory import queries
from prompthistory.api import document_shapes as shapes
from prompthistory.models import Document
from prompthistory.services.importing import Upload, import_file
from prompthistory.serving import serve_export
from prompthistory.transfer.reading import ENCODINGS
from proofplate.api.base import ApiView
from proofplate.api.formats import UploadParser
from proofplate.api.openapi import ANY_FILE, query_parameters
from proofplate.errors import Refusal, advice_on_key

FILE = {"type": "string", "format": "binary"}
PARTS = {
    "file": FILE | {"description": "A SillyTavern chat, Markdown, text, or an export of ours."},
    "images": FILE | {"description": "A ZIP of the pictures that the file links to."},
    "title": {"type": "string", "description": "For a new document."},
    "encoding": {"type": "string", "enum": list(ENCODINGS)},
}
UPLOAD = {"multipart/form-data": {"type": "object", "properties": PARTS, "required": ["file"]}}


class ImportView(ApiView):
    parser_classes = [UploadParser]

    def take(self, into: Document | None) -> shapes.ImportedDocument:
        title = self.request.POST.get("title", "")
        record = import_file(self.actor, self.team, self._upload(), into=into, title=title)
        row = queries.counted_documents().get(pk=record.document_id)
        return shapes.ImportedDocument.of(row, self.url, imported=record.counts, notes=record.notes)

    def _upload(self) -> Upload:
        files, fields = self.request.FILES, self.request.POST
        for name in [*files, *fields]:
            if name not in PARTS:
                advice = advice_on_key(name, list(PARTS))
                raise Refusal(f"Unknown key {name!r}.", field=name, suggestion=advice)
        for name in ("file", "images"):
            sent = len(files.getlist(name))
            if sent > 1 or fields.get(name) or (name == "file" and not sent):
                raise Refusal(f"{name} must be one uploaded file.", field=name)
        if (encoding := fields.get("encoding", "").lower() or None) not in {None, *ENCODINGS}:
            raise Refusal(f"encoding must be one of {', '.join(ENCODINGS)}.", field="encoding")
        images = files["images"].read() if "images" in files else None
        return Upload(files["file"].name, files["file"].read(), images, encoding)


class Import(ImportView):
    @extend_schema(request=UPLOAD, responses={201: shapes.ImportedDocument})
    def post(self, request: Request) -> Response:
        """Make a document of a file. If any of it is broken, none of it is imported."""
        made = self.take(None)
        return Response(made, status=201, headers={"Location": made.url})


class Merge(ImportView):
    @extend_schema(
        operation_id="documents_merge", request=UPLOAD, responses=shapes.ImportedDocument
    )
    def post(self, request: Request, id: UUID) -> Response:
        """Add what is new in a chat that has grown or changed since it was imported."""
        return Response(self.take(queries.documents().find(self.actor, id)))


class Export(ApiView):
    @extend_schema(parameters=query_parameters(shapes.ExportQuery), responses=ANY_FILE)
    def get(self, request: Request, id: UUID) -> FileResponse:
        """The document and its history, as a file."""
        document = queries.documents().find(self.actor, id)
        return serve_export(request, self.actor, document, self.query(shapes.ExportQuery).as_format)
