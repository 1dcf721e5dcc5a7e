"""Erasing one picture from a document that stays."""

import json

from django.db.models import Q
from django.utils import timezone

from prompthistory.models import Document, GeneratedImage
from proofplate.bin.removal import Removal
from proofplate.teams.models import TeamScoped

ERASED_LINK = "about:erased"


def empty_image(removal: Removal, image: GeneratedImage) -> None:
    """The row stays, as a deleted picture: runs count it, and a merge does not bring it back."""
    now, is_inline = timezone.now(), image.link.startswith("data:")
    removal.change(
        image,
        file=None,
        thumbnail=None,
        markup="",
        link=ERASED_LINK if is_inline else image.link,
        hidden_at=image.hidden_at or now,
        deleted_at=image.deleted_at or now,
        erased_at=now,
    )
    # Their entries in the audit log vouch for the picture.
    for record in filter(None, [image.imported_by, image.filled_by]):
        removal.change(record)
    if is_inline and image.position.document:
        _remove_inline(removal, image.position.document, image.link)


def _remove_inline(removal: Removal, document: Document, link: str) -> None:
    """A picture that is written out in its address is wherever that address is."""
    _replace(removal, document, link, ["header"])
    inline = Q(text__contains="data:") | Q(imported_text__contains="data:")
    for message in document.messages.filter(inline | Q(fields__mentions="data:")).iterator():
        _replace(removal, message, link, ["text", "fields", "imported_text"])
    for record in document.imports.all():
        _replace(removal, record, link, ["notes", "changes"])
        for part in record.parts.filter(rows__mentions="data:").iterator():
            _replace(removal, part, link, ["rows"])
        # The file may spell the address in another encoding, so no imported file is kept.
        removal.change(record, source=None)


def _replace(removal: Removal, row: TeamScoped, link: str, fields: list[str]) -> None:
    sought, values = json.dumps(link)[1:-1], {}
    for name in fields:
        if sought in (text := json.dumps(getattr(row, name))):
            values[name] = json.loads(text.replace(sought, ERASED_LINK))
    if values:
        removal.change(row, **values)
