"""An upload is read and checked first, and then merged in one transaction.

Other writers wait for that transaction, so whatever can be done before it is.
"""

import hashlib
from dataclasses import dataclass

from django.db import transaction
from django.utils.translation import gettext as _

from prompthistory import queries
from prompthistory.actions import HistoryAction
from prompthistory.core.transfer.archives import Archive, is_zip
from prompthistory.core.transfer.reading import read_file
from prompthistory.core.transfer.reconciling import reconcile
from prompthistory.models import Document, DocumentImport
from prompthistory.models.documents import LONGEST_TITLE
from prompthistory.services.documents import save_new_document
from prompthistory.services.images import store_picture
from prompthistory.services.importing.changes import Side
from prompthistory.services.importing.histories import Histories
from prompthistory.services.importing.messages import Merge
from prompthistory.services.importing.pictures import check_picture, find_pictures
from prompthistory.services.locking import lock_document, mark_changed
from prompthistory.services.snapshot import Snapshot, count_changes
from prompthistory.services.texts import prompt_text, store_texts
from proofplate import limits
from proofplate.errors import Refusal
from proofplate.teams.access import require_role
from proofplate.teams.audit import audit
from proofplate.teams.files import store_file
from proofplate.teams.models import Role, Team, User

MOST_NOTES = 20


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes
    images: bytes | None = None
    encoding: str | None = None
    on_conflict: Side = "here"


def preview_import(actor: User, into: Document, upload: Upload) -> DocumentImport:
    """What `import_file` would do, as a record that is not saved. Nothing is written."""
    require_role(actor, into.team, Role.EDITOR)
    ours = Snapshot(queries.documents().find(actor, into.pk))
    return _File(actor, upload, ours, stores=False).merged_into(ours).histories.record


def import_file(
    actor: User, team: Team, upload: Upload, *, into: Document | None = None, title: str = ""
) -> DocumentImport:
    """Make a document of the file, or merge it into the document `into`."""
    require_role(actor, team, Role.EDITOR)
    ours = Snapshot(queries.documents().find(actor, into.pk) if into else Document(team=team))
    file = _File(actor, upload, ours, stores=True)
    merge = file.merged_into(ours)
    source = store_file(team, file.content)
    with transaction.atomic():
        if into:
            document = lock_document(actor, into)
            if not ours.is_current():
                merge = file.merged_into(ours := Snapshot(document))
        else:
            named = " ".join(file.reading.document.title.split())[:LONGEST_TITLE]
            ours.document.title = title.strip() or named or _("Untitled")
            save_new_document(actor, ours.document)
        record, overwritten = merge.histories.record, merge.save()
        record.source = source
        record.save(force_insert=True)
        audit(actor, HistoryAction.DOCUMENT_IMPORTED, record, after=record.counts)
        if into:
            changes = {"changesBefore": ours.changes_seen, "changesAfter": count_changes(into.pk)}
            record.undo = {"overwritten": overwritten, **changes}
            record.save(update_fields=["undo"])
        mark_changed(ours.document.pk)
    return record


class _File:
    """An upload, read for a document. Unless it `stores` its pictures and texts, none is kept."""

    def __init__(self, actor: User, upload: Upload, ours: Snapshot, *, stores: bool) -> None:
        self.actor, self.upload, team = actor, upload, ours.document.team
        size = len(upload.content) + len(upload.images or b"")
        limits.UPLOAD_MB.enforce(size / limits.MEGABYTE, "The upload", field="file")
        self.name, self.content, archives = _unpack(upload)
        messages = [*ours.messages, *ours.deleted_messages]
        wordings = [[message.text, message.imported_text or ""] for message in messages]
        self.reading = read_file(self.name, self.content, upload.encoding, wordings)
        self.arrivals, self.left_over = reconcile(self.reading, queries.links(ours.document))
        histories = [slot.history for a in self.arrivals for slot in a.slots] + self.left_over
        versions = [version for history in histories for version in history.versions]
        store = store_picture if stores else check_picture
        self.pictures = find_pictures(team, versions, archives, store)
        texts = {version.text for version in versions}
        self.texts = (
            store_texts(team, texts) if stores else {t: prompt_text(team, t) for t in texts}
        )

    def merged_into(self, ours: Snapshot) -> Merge:
        record = DocumentImport(document=ours.document, name=self.name[-200:])
        earlier = ours.document.imports.filter(undone_at=None)
        known = {v.text: v.prompt for versions in ours.versions.values() for v in versions}
        histories = Histories(
            self.actor,
            record,
            ours,
            known | self.texts,
            self.pictures,
            file_wins=self.upload.on_conflict == "file",
            is_old_file=earlier.filter(
                source__sha256=hashlib.sha256(self.content).hexdigest()
            ).exists(),
        )
        merge = Merge(self.actor, ours, histories, self.reading.document)
        merge.run(self.arrivals, self.left_over)
        record.counts, record.notes = merge.counts(), _shortened(self.reading.notes + merge.notes)
        record.changes = [change.as_json() for change in merge.changes]
        return merge


def _unpack(upload: Upload) -> tuple[str, bytes, list[Archive]]:
    """The story's name and bytes, and the ZIPs to look for its pictures in."""
    archives = [Archive(upload.images, "images")] if upload.images is not None else []
    if not is_zip(upload.content):
        return upload.name, upload.content, archives
    bundle = Archive(upload.content, "file")
    for suffixes in ((".jsonl",), (".md", ".markdown", ".txt")):
        names = [name for name in bundle.names if name.lower().endswith(suffixes)]
        if len(names) == 1:
            return names[0], bundle.read(names[0]), [*archives, bundle]
        if names:
            break
    raise Refusal(
        _("A ZIP must hold exactly one chat (.jsonl), Markdown or text file."),
        field="file",
        suggestion=_(
            "Save a Word document as plain text. Upload a ZIP of pictures beside its chat."
        ),
    )


def _shortened(notes: list[str]) -> list[str]:
    if len(notes) <= MOST_NOTES:
        return notes
    return [*notes[:MOST_NOTES], _("Further notes: %d.") % (len(notes) - MOST_NOTES)]
