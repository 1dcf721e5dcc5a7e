"""Taking back a merge, or an import whose process died."""

from functools import partial

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from prompthistory.actions import HistoryAction
from prompthistory.models import Document, DocumentImport
from prompthistory.services.importing import staging
from prompthistory.services.importing.undo_log import taking_back
from prompthistory.services.locking import lock_document, mark_changed
from prompthistory.services.snapshot import count_changes
from proofplate.errors import Refusal
from proofplate.jobs.runner import Run
from proofplate.long_work import long_work
from proofplate.teams.access import require_role
from proofplate.teams.audit import audit
from proofplate.teams.audit.chain import content_hash
from proofplate.teams.models import Role, User
from proofplate.transactions import Task, batches


def last_merge(document: Document) -> DocumentImport | None:
    """The one that an undo would take back."""
    return document.imports.filter(undo__isnull=False, undone_at=None).order_by("created_at").last()


def can_undo(record: DocumentImport) -> bool:
    return bool(record.undo["changesAfter"] == count_changes(record.document_id))


def undo_merge(actor: User, document: Document) -> DocumentImport:
    """Take back the last merge. Its file, and its entries in the audit log, stay."""
    require_role(actor, document.team, Role.EDITOR)
    record = _merge_to_undo(document)
    long_work(_("Reading the document"))
    tasks, vouched = _undoing(record), content_hash(record)
    with transaction.atomic():
        if _merge_to_undo(lock_document(actor, document)) != record:
            raise _changed_since()
        if len(tasks) <= staging.MOST_BATCHES_AT_ONCE:
            for task in tasks:
                task()
            _note_undone(actor, record, vouched)
            return record
        run = staging.hold(actor, record, f"{__name__}.finish_undo")
    with staging.in_this_request(run):
        _carry_out_undo(run, record, tasks, vouched)
    return record


# Step rows name these two functions, so they stay here.


def finish_undo(run: Run) -> None:
    record = DocumentImport.objects.get(pk=run.subject_id)
    _carry_out_undo(run, record, _undoing(record), content_hash(record))


def abandon_import(run: Run) -> None:
    """Nobody has seen any of it, so it leaves no trace."""
    record = DocumentImport.objects.get(pk=run.subject_id)
    parts = [record.parts.filter(pk=pk).delete for pk in record.parts.values_list("pk", flat=True)]
    staging.carry_out(run, [*taking_back(record), *parts])
    with run.commit():
        staging.release(document := record.document)
        (document if document.is_arriving else record).delete()


def _merge_to_undo(document: Document) -> DocumentImport:
    if (record := last_merge(document)) is None:
        raise Refusal(_("There is no merge to undo."), code="conflict")
    if not can_undo(record):
        raise _changed_since()
    return record


def _changed_since() -> Refusal:
    return Refusal(
        _("The document has changed since that merge, and an undo would lose those changes."),
        code="conflict",
        suggestion=_("Revert single prompts in their histories, or import an earlier file."),
    )


def _undoing(record: DocumentImport) -> list[Task]:
    """First keep the facts that the audit log vouches for, and only then remove their rows."""
    if record.undone_at:
        return taking_back(record)

    def keep(kind: str, number: int, rows: list[object]) -> None:
        record.parts.update_or_create(kind=kind, number=number, defaults={"rows": rows})

    def mark_undone() -> None:
        record.undone_at = timezone.now()
        record.save(update_fields=["undone_at"])

    keeping = [
        partial(keep, kind, number, rows)
        for kind, facts in record.facts().items()
        for number, rows in enumerate(batches(facts))
    ]
    return [*keeping, mark_undone, *taking_back(record)]


def _carry_out_undo(run: Run, record: DocumentImport, tasks: list[Task], vouched: str) -> None:
    staging.carry_out(run, tasks)
    with run.commit():
        staging.release(record.document)
        _note_undone(run.actor, record, vouched)


def _note_undone(actor: User, record: DocumentImport, vouched: str) -> None:
    audit(actor, HistoryAction.IMPORT_UNDONE, record, before=record.counts, vouched=vouched)
    mark_changed(record.document_id)
    earlier = last_merge(record.document)
    if earlier and earlier.undo["changesAfter"] == record.undo["changesBefore"]:
        earlier.undo["changesAfter"] = count_changes(record.document_id)
        earlier.save(update_fields=["undo"])
