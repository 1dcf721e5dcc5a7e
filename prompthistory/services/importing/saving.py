"""Writing a merge that has been worked out in memory: all of it, or none."""

from django.db import transaction

from prompthistory.actions import HistoryAction
from prompthistory.services.importing import staging, undoing
from prompthistory.services.importing.messages import Merge
from prompthistory.services.locking import lock_as_editor, lock_document, mark_changed
from prompthistory.services.snapshot import count_changes
from prompthistory.services.tagging import are_too_many
from proofplate.teams.audit import audit
from proofplate.teams.audit.chain import content_hash
from proofplate.teams.models import User


def save_merge(actor: User, merge: Merge) -> bool:
    """Returns False, having written nothing, if the document has changed since it was read."""
    record, document = merge.histories.record, merge.ours.document
    tasks, entries, is_new = merge.saving(), merge.entries(), document._state.adding
    if are_too_many([(entry.before, entry.after) for entry in entries]):
        entries = []  # The import's own entry stands for them, and its journal has the old texts.

    def finish(vouched: str | None = None) -> None:
        staging.release(document)
        document.is_arriving = False
        if is_new:
            audit(actor, HistoryAction.DOCUMENT_CREATED, document)
        for action, target, *texts in entries:
            before, after = ({"text": text} if text else None for text in texts)
            audit(actor, action, target, before=before, after=after)
        audit(actor, HistoryAction.DOCUMENT_IMPORTED, record, after=record.counts, vouched=vouched)
        if not is_new:
            before_it, after_it = merge.ours.changes_seen, count_changes(document.pk)
            record.undo = {"changesBefore": before_it, "changesAfter": after_it}
            record.save(update_fields=["undo"])
        mark_changed(document.pk)

    with transaction.atomic():
        if is_new:
            lock_as_editor(actor, document.team)
            document.is_arriving = True
            document.save(force_insert=True)
        else:
            lock_document(actor, document)
            if not merge.ours.is_current():
                return False
        record.save(force_insert=True)
        if len(tasks) <= staging.MOST_BATCHES_AT_ONCE:
            for task in tasks:
                task()
            finish()
            return True
        run = staging.hold(actor, record, f"{undoing.__name__}.abandon_import")
    with staging.in_this_request(run):
        staging.carry_out(run, tasks)
        vouched = content_hash(record)
        with run.commit():
            finish(vouched)
    return True
