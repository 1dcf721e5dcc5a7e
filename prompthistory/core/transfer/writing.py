"""A document record as JSON, CSV or Markdown."""

import csv
import json
import re
from io import StringIO

from prompthistory.core.records import DocumentRecord
from proofplate.spreadsheets import inert

CSV_COLUMNS = [
    *("position", "messageId", "promptIndex", "removed", "version", "current", "parent"),
    *("origin", "text", "feedback", "author", "model", "createdAt", "images"),
]
_MARKUP = re.compile(r"[\\`*_\[\]<>&#]")


def write_json(document: DocumentRecord) -> str:
    return json.dumps(
        {"format": document.format} | document.as_json(), ensure_ascii=False, indent=1
    )


def write_csv(document: DocumentRecord) -> str:
    """One row for each version. The byte-order mark makes Excel read it as UTF-8."""
    table = StringIO("\ufeff")
    table.seek(1)
    writer = csv.writer(table, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(CSV_COLUMNS)
    for position in document.positions:
        place = [str(position.id), position.message_id, position.prompt_index]
        for number, version in enumerate(position.versions, 1):
            urls = [image.url[:2000] for image in version.images if not image.deleted]
            row = [
                *place,
                json.dumps(position.removed),
                number,
                json.dumps(number == position.current),
                version.parent,
                version.origin,
                version.text,
                version.feedback,
                version.author,
                version.model,
                version.created_at.isoformat() if version.created_at else None,
                "\n".join(urls),
            ]
            writer.writerow(inert(cell) if isinstance(cell, str) else cell for cell in row)
    return table.getvalue()


def write_markdown(document: DocumentRecord) -> str:
    pieces: list[str] = []
    for message in document.messages:
        text = message.text
        if speaker := " ".join(str(message.fields.get("name") or "").split()):
            text = "**{}**\n\n{}".format(_MARKUP.sub(r"\\\g<0>", speaker), text)
        # The chapters of one imported file join up as they were.
        if pieces and not (pieces[-1].endswith("\n") and text.startswith("#")):
            pieces.append("\n\n")
        pieces.append(text)
    return "".join(pieces)
