from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from prompthistory import queries
from prompthistory.api import document_shapes as shapes
from prompthistory.services import documents
from prompthistory.services.sizing import long_work_if_long
from proofplate.api.base import ApiView
from proofplate.api.openapi import query_parameters
from proofplate.api.pagination import ListQuery, page_of


class DocumentView(ApiView):
    def document(self, id: UUID) -> shapes.Document:
        return shapes.Document.of(queries.counted_documents().find(self.actor, id), self.url)

    def message(self, id: UUID) -> shapes.Message:
        return shapes.Message.of(queries.illustrated_messages().find(self.actor, id))


class Documents(DocumentView):
    @extend_schema(
        parameters=query_parameters(shapes.DocumentQuery), responses=page_of(shapes.Document)
    )
    def get(self, request: Request) -> Response:
        """The team's documents, newest first."""
        query = self.query(shapes.DocumentQuery)
        rows = queries.counted_documents().of_team(self.team).filter(title__mentions=query.q or "")
        return self.page(query, rows, lambda row: shapes.Document.of(row, self.url))

    @extend_schema(request=shapes.DocumentRequest, responses={201: shapes.Document})
    def post(self, request: Request) -> Response:
        """Make a document. Each prompt tag in its text gets a position."""
        asked = self.body(shapes.DocumentRequest)
        row = documents.create_document(self.actor, self.team, asked.title, asked.text)
        made = self.document(row.pk)
        return Response(made, status=201, headers={"Location": made.url})


class Document(DocumentView):
    @extend_schema(responses=shapes.Document)
    def get(self, request: Request, id: UUID) -> Response:
        """One document."""
        return Response(self.document(id))

    @extend_schema(request=shapes.DocumentChange, responses=shapes.Document)
    def patch(self, request: Request, id: UUID) -> Response:
        """Rename a document."""
        row = queries.documents().find(self.actor, id)
        documents.rename_document(self.actor, row, self.body(shapes.DocumentChange).title)
        return Response(self.document(id))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: UUID) -> Response:
        """Delete a document. Auditors still see it, and an admin can restore it."""
        documents.delete_document(self.actor, queries.documents().find(self.actor, id))
        return Response(status=204)


class Messages(DocumentView):
    @extend_schema(parameters=query_parameters(ListQuery), responses=page_of(shapes.Message))
    def get(self, request: Request, id: UUID) -> Response:
        """A document's messages, in order."""
        document = queries.documents().find(self.actor, id)
        rows = queries.illustrated_messages().filter(document=document)
        query = self.query(ListQuery)
        start = rows.filter(pk__in=[query.cursor]).values_list("number", flat=True).first() or 0
        long_work_if_long(rows.filter(number__range=(start, start + query.limit)))
        return self.page(query, rows, shapes.Message.of, "number")

    @extend_schema(request=shapes.MessageRequest, responses={201: shapes.Message})
    def post(self, request: Request, id: UUID) -> Response:
        """Append a message."""
        document = queries.documents().find(self.actor, id)
        asked = self.body(shapes.MessageRequest)
        row = documents.append_message(
            self.actor, document, asked.text, name=asked.name, is_user=asked.is_user
        )
        location = {"Location": self.url("api:message", row.pk)}
        return Response(self.message(row.pk), status=201, headers=location)


class Message(DocumentView):
    @extend_schema(responses=shapes.Message)
    def get(self, request: Request, id: UUID) -> Response:
        """One message."""
        return Response(self.message(id))

    @extend_schema(request=shapes.MessageChange, responses=shapes.Message)
    def patch(self, request: Request, id: UUID) -> Response:
        """Edit a message. Each history follows its tag, and a tag's images stay with it."""
        row, asked = queries.messages().find(self.actor, id), self.body(shapes.MessageChange)
        documents.edit_message(self.actor, row, asked.text, based_on=asked.based_on)
        return Response(self.message(id))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: UUID) -> Response:
        """Delete a message. The histories of its tags are kept."""
        documents.delete_message(self.actor, queries.messages().find(self.actor, id))
        return Response(status=204)
