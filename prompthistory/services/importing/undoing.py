"""Keeping what a merge overwrites, and putting it back."""

from datetime import datetime
from typing import Any
from uuid import UUID

from django.apps import apps
from django.db import models, transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from prompthistory.actions import HistoryAction
from prompthistory.models import Document, DocumentImport, GeneratedImage, Message, PromptPosition
from prompthistory.services.locking import lock_document, mark_changed
from prompthistory.services.snapshot import Snapshot, count_changes
from proofplate.errors import Refusal
from proofplate.teams.audit import audit
from proofplate.teams.models import User

# All that a merge may change in a row that the document already has.
MERGED_FIELDS: dict[type[models.Model], list[str]] = {
    Document: ["header"],
    Message: ["number", "text", "fields", "stories", "is_reworded_here", "imported_text"],
    PromptPosition: [
        *("message_id", "message_number", "prompt_index"),
        *("current_version_id", "removed_at", "imported_prompt"),
    ],
    GeneratedImage: [
        *("hidden_at", "file_id", "thumbnail_id", "content_type", "width", "height"),
        "filled_by_id",
    ],
}


class Journal:
    """The document's rows as they were before a merge changed them in memory."""

    def __init__(self, ours: Snapshot) -> None:
        images = [image for images in ours.images.values() for image in images]
        rows: list[models.Model] = [ours.document, *ours.messages, *ours.positions, *images]
        self.before = [
            (row, {name: getattr(row, name) for name in MERGED_FIELDS[type(row)]}) for row in rows
        ]

    def save(self) -> list[Any]:
        """Write what has changed. Returns each such row's model, id and former values."""
        overwritten = []
        for row, before in self.before:
            if old := {name: was for name, was in before.items() if getattr(row, name) != was}:
                _write(type(row), row.pk, {name: getattr(row, name) for name in old})
                plain = {name: _plain(was) for name, was in old.items()}
                overwritten.append([row._meta.label_lower, str(row.pk), plain])
        return overwritten


def last_merge(document: Document) -> DocumentImport | None:
    """The one that an undo would take back."""
    return document.imports.filter(undo__isnull=False, undone_at=None).order_by("created_at").last()


def can_undo(record: DocumentImport) -> bool:
    return bool(record.undo["changesAfter"] == count_changes(record.document_id))


@transaction.atomic
def undo_merge(actor: User, document: Document) -> DocumentImport:
    """Take back the last merge. Its file, and its entries in the audit log, stay."""
    document = lock_document(actor, document)
    if (record := last_merge(document)) is None:
        raise Refusal(_("There is no merge to undo."), code="conflict")
    if not can_undo(record):
        raise Refusal(
            _("The document has changed since that merge, and an undo would lose those changes."),
            code="conflict",
            suggestion=_("Revert single prompts in their histories, or import an earlier file."),
        )
    record.withdrawn, record.undone_at = record.audit_content(), timezone.now()
    record.save(update_fields=["withdrawn", "undone_at"])
    for label, pk, values in record.undo["overwritten"]:
        _write(apps.get_model(label), pk, values)
    record.images.all().delete()
    record.versions.all().delete()  # A new position goes with its current version.
    document.messages.filter(imported_by=record).delete()
    audit(actor, HistoryAction.IMPORT_UNDONE, record, before=record.counts)
    mark_changed(document.pk)
    earlier = last_merge(document)
    if earlier and earlier.undo["changesAfter"] == record.undo["changesBefore"]:
        earlier.undo["changesAfter"] = count_changes(document.pk)
        earlier.save(update_fields=["undo"])
    return record


def _write(model: type[models.Model], pk: UUID | str, values: dict[str, Any]) -> None:
    # A revision never goes back, or an open editor would overwrite a text that it has not seen.
    revision = {"revision": F("revision") + 1} if "text" in values else {}
    model._default_manager.filter(pk=pk).update(**values, **revision)


def _plain(value: Any) -> Any:
    return str(value) if isinstance(value, UUID | datetime) else value
