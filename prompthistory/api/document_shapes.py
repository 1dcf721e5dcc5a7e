"""The JSON of the routes for documents and messages."""

from collections.abc import Callable
from datetime import datetime
from typing import Any, Self
from uuid import UUID

from pydantic import Field

from prompthistory.core.elements import place_images
from prompthistory.services.exporting import Format, chat_element
from prompthistory.services.importing.changes import Change
from proofplate.api.pagination import ListQuery
from proofplate.schema import Schema

Url = Callable[..., str]


class DocumentQuery(ListQuery):
    q: str | None = None
    """Text to find in the title."""


class DocumentRequest(Schema):
    title: str
    text: str = ""
    """Becomes the first message."""


class DocumentChange(Schema):
    title: str


class Document(Schema):
    id: UUID
    url: str
    title: str
    message_count: int
    position_count: int
    created_at: datetime
    updated_at: datetime

    @classmethod
    def of(cls, row: Any, url: Url, **more: Any) -> Self:
        """`row` comes from `queries.counted_documents`."""
        return cls(
            id=row.pk,
            url=url("api:document", row.pk),
            title=row.title,
            message_count=row.message_count,
            position_count=row.position_count,
            created_at=row.created_at,
            updated_at=row.updated_at,
            **more,
        )


class ImportCounts(Schema):
    messages: int
    changed_messages: int
    positions: int
    versions: int
    images: int
    image_files: int


class ImportedDocument(Document):
    imported: ImportCounts
    """What was new in the file."""
    notes: list[str]


class MergedDocument(ImportedDocument):
    dry_run: bool
    """If true, nothing was saved: the document's own keys are as they were."""
    changes: list[Change]
    """The first 1,000, conflicts first."""
    change_count: int


class MergeQuery(Schema):
    dry_run: bool = False
    """Only say what the merge would do. It may also be sent as a part of the form."""


class ExportQuery(Schema):
    as_format: Format = Field(default="json", alias="as")


class MessageRequest(Schema):
    text: str
    name: str = ""
    """Who speaks."""
    is_user: bool = False


class MessageChange(Schema):
    text: str
    based_on: int | None = None
    """The `revision` that was edited. If it is no longer current, the answer is 409."""


class Message(Schema):
    id: UUID
    document: UUID
    message_id: int
    """Counts the document's messages from 0."""
    name: str
    is_user: bool
    text: str
    """As a chat holds it: each tag is followed by its images."""
    revision: int
    positions: list[UUID]
    created_at: datetime

    @classmethod
    def of(cls, row: Any) -> Self:
        """`row` comes from `queries.illustrated_messages`."""
        markups = ["".join(chat_element(p, image) for image in p.shown) for p in row.tagged]
        return cls(
            id=row.pk,
            document=row.document_id,
            message_id=row.number,
            name=row.speaker,
            is_user=bool(row.fields.get("is_user")),
            text=place_images(row.text, markups),
            revision=row.revision,
            positions=[position.pk for position in row.tagged],
            created_at=row.created_at,
        )
