"""A file, in: read and checked first, and then merged in one transaction."""

import base64
import re
from collections.abc import Iterator
from dataclasses import dataclass

from django.db import transaction
from django.utils.translation import gettext as _

from prompthistory import queries
from prompthistory.actions import HistoryAction
from prompthistory.elements import image_key, linked_image_id
from prompthistory.models import Document, DocumentImport
from prompthistory.models.documents import LONGEST_TITLE
from prompthistory.records import ImageRecord, PositionRecord
from prompthistory.services.documents import open_document
from prompthistory.services.images import StoredPicture, store_picture
from prompthistory.services.locking import lock_document, touch
from prompthistory.services.merging import Merge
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
_INLINE_IMAGE = re.compile(r"data:image/(?:png|jpeg|webp|gif);base64,([A-Za-z0-9+/=]*)")


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes
    images: bytes | None = None
    encoding: str = "utf-8"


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
    pictures = _gather_pictures(team, list(_images_in(histories)), archives)
    source = store_file(team, content)

    def merged_into(document: Document) -> Merge:
        record = DocumentImport(document=document, name=name[-200:], source=source)
        merge = Merge(actor, record, pictures, reading.document.edited_stories)
        merge.run(arrivals, left_over)
        return merge

    if not into:
        # Nobody else can change a new document, so other writers need not wait for this part.
        named = " ".join(reading.document.title.split())[:LONGEST_TITLE]
        merge = merged_into(Document(team=team, title=title.strip() or named or _("Untitled")))
    with transaction.atomic():
        if into:
            merge = merged_into(lock_document(actor, into))
        else:
            open_document(actor, merge.document)
        merge.save()
        document, record = merge.document, merge.record
        document.header = document.header | reading.document.header
        document.save(update_fields=["header"])
        record.counts, record.notes = merge.counts(), _shortened(reading.notes + merge.notes)
        record.save(force_insert=True)
        audit(actor, HistoryAction.DOCUMENT_IMPORTED, record, after=record.counts)
        touch(document.pk)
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


def _images_in(histories: list[PositionRecord]) -> Iterator[ImageRecord]:
    for history in histories:
        for version in history.versions:
            yield from (image for image in version.images if not image.deleted)


def _gather_pictures(
    team: Team, images: list[ImageRecord], archives: list[Archive]
) -> dict[str, StoredPicture]:
    """The bytes that came with the file, or that the team has. An address is never fetched."""
    is_ours = any(image.sha256 or linked_image_id(image.url) for image in images)
    held = _held_pictures(team) if is_ours else {}
    matches = [(archive, archive.match(image.url for image in images)) for archive in archives]
    members: dict[tuple[str, str], StoredPicture] = {}

    def find(image: ImageRecord) -> StoredPicture | None:
        if inline := _INLINE_IMAGE.fullmatch(image.url):
            return store_picture(team, _decoded(inline[1]), _("An inline picture"), "file")
        for archive, names in matches:
            if name := names.get(image.url):
                if (key := (archive.field, name)) not in members:
                    members[key] = store_picture(team, archive.read(name), name, archive.field)
                return members[key]
        return held.get(image.sha256 or linked_image_id(image.url))

    return {image_key(image.url): picture for image in images if (picture := find(image))}


def _held_pictures(team: Team) -> dict[str, StoredPicture]:
    """By the hash of the bytes, and by the image's id."""
    images = queries.images().of_team(team).exclude(file=None)
    return {
        key: StoredPicture(i.file, i.thumbnail, i.content_type, i.width, i.height)
        for i in images.select_related(None).select_related("file", "thumbnail")
        if i.file and i.thumbnail and i.width and i.height
        for key in (i.file.sha256, i.pk.hex)
    }


def _decoded(text: str) -> bytes:
    try:
        return base64.b64decode(text + "==")
    except ValueError:
        return b""


def _shortened(notes: list[str]) -> list[str]:
    if len(notes) <= MOST_NOTES:
        return notes
    return [*notes[:MOST_NOTES], _("Further notes: %d.") % (len(notes) - MOST_NOTES)]
