"""An upload is read and checked first, and then merged in one transaction.

Other writers wait for that transaction, so whatever can be done before it is.
"""

from dataclasses import dataclass

from django.db import transaction
from django.utils.translation import gettext as _

from prompthistory.actions import HistoryAction
from prompthistory.models import Document, DocumentImport
from prompthistory.models.documents import LONGEST_TITLE
from prompthistory.services.documents import save_new_document
from prompthistory.services.importing.histories import Histories, store_texts
from prompthistory.services.importing.messages import Merge
from prompthistory.services.importing.pictures import store_pictures
from prompthistory.services.locking import lock_document, mark_changed
from prompthistory.services.snapshot import Snapshot
from prompthistory.transfer.archives import Archive, is_zip
from prompthistory.transfer.reading import read_file
from prompthistory.transfer.reconciling import reconcile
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


def import_file(
    actor: User, team: Team, upload: Upload, *, into: Document | None = None, title: str = ""
) -> DocumentImport:
    """Make a document of the file, or add what is new in it to the document `into`."""
    require_role(actor, team, Role.EDITOR)
    size = len(upload.content) + len(upload.images or b"")
    limits.UPLOAD_MB.enforce(size / limits.MEGABYTE, "The upload", field="file")
    name, content, archives = _unpack(upload)
    reading = read_file(name, content, upload.encoding)
    arrivals, left_over = reconcile(reading)
    histories = [slot.history for arrival in arrivals for slot in arrival.slots] + left_over
    versions = [version for history in histories for version in history.versions]
    pictures = store_pictures(team, versions, archives)
    source = store_file(team, content)
    texts = store_texts(team, {version.text for version in versions})

    def merged_into(ours: Snapshot) -> Merge:
        record = DocumentImport(document=ours.document, name=name[-200:], source=source)
        histories = Histories(actor, record, ours, texts, pictures)
        merge = Merge(actor, ours, histories, reading.document.edited_stories)
        merge.run(arrivals, left_over)
        return merge

    if into:
        seen = Snapshot(into)
    else:
        named = " ".join(reading.document.title.split())[:LONGEST_TITLE]
        document = Document(team=team, title=title.strip() or named or _("Untitled"))
        merge = merged_into(Snapshot(document))
    with transaction.atomic():
        if into:
            document = lock_document(actor, into)
            merge = merged_into(seen if seen.is_current() else Snapshot(document))
        else:
            save_new_document(actor, document)
        merge.save()
        document.header = document.header | reading.document.header
        document.save(update_fields=["header"])
        record = merge.histories.record
        record.counts, record.notes = merge.counts(), _shortened(reading.notes + merge.notes)
        record.save(force_insert=True)
        audit(actor, HistoryAction.DOCUMENT_IMPORTED, record, after=record.counts)
        mark_changed(document.pk)
    return record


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
