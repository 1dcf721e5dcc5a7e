"""The log as a file. Each entry has all that its hash covers, so it can be checked offline."""

import codecs
import csv
import json
from collections.abc import Iterator
from datetime import UTC
from heapq import merge
from io import StringIO
from itertools import groupby, islice
from operator import attrgetter
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest, StreamingHttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from proofplate.errors import Refusal
from proofplate.long_work import long_work
from proofplate.spreadsheets import inert
from proofplate.teams.audit.blanking import is_blank, vouchers_among
from proofplate.teams.audit.downloads import record_download
from proofplate.teams.audit.reading import Reading, read_entries
from proofplate.teams.models import AuditEntry, Team
from proofplate.web.links import absolute_url

MEDIA_TYPES = {"csv": "text/csv", "jsonl": "application/x-ndjson"}
ENTRIES_PER_BLOCK = 200
COLUMNS = [
    *["sequence", "at", "actor.name", "description", "target.name", "change", "comparison"],
    *["action", "apiKey.name", "before", "after", "related", "id", "team", "actor.id"],
    *["apiKey.id", "target.type", "target.id", "format", "contentHash", "previousHash", "hash"],
]
JSON_COLUMNS = {"before", "after", "related"}

Record = dict[str, Any]


def send_log(
    request: HttpRequest, entries: QuerySet[AuditEntry], teams: list[Team], as_format: str
) -> StreamingHttpResponse:
    """Stream `entries`, which the user may read and which belong to `teams`, oldest first."""
    if as_format not in MEDIA_TYPES:
        raise Refusal(_("The log downloads as csv or jsonl."), field="as")
    long_work()
    name = f"audit-log-{timezone.localdate()}.{as_format}"
    filters = [f"{key}={value}" for key, value in request.GET.items() if value and key != "as"]
    for team in teams:
        record_download(request, team, name, filters=filters or None)
    blocks = _blocks(request, entries.order_by("team_id", "sequence"))
    return StreamingHttpResponse(
        _as_csv(blocks) if as_format == "csv" else _as_lines(blocks),
        content_type=f"{MEDIA_TYPES[as_format]}; charset=utf-8",
        headers={
            "Content-Disposition": content_disposition_header(True, name),
            "Cache-Control": "no-store",
        },
    )


def _blocks(request: HttpRequest, entries: QuerySet[AuditEntry]) -> Iterator[list[Record]]:
    rows = entries.prefetch_related("links").iterator(ENTRIES_PER_BLOCK)
    for team_id, of_team in groupby(rows, attrgetter("team_id")):
        complete = _with_vouchers(team_id, of_team)
        while block := list(islice(complete, ENTRIES_PER_BLOCK)):
            yield [_record(request, reading) for reading in read_entries(team_id, block)]


def _with_vouchers(team_id: UUID, entries: Iterator[AuditEntry]) -> Iterator[AuditEntry]:
    """A blanked entry can be checked only with the one that vouches for it, whatever the filter."""
    vouchers = vouchers_among(AuditEntry.objects.filter(team=team_id)).order_by("sequence")
    marked = merge(
        ((entry, True) for entry in entries),
        (
            (entry, False)
            for entry in vouchers.prefetch_related("links").iterator(ENTRIES_PER_BLOCK)
        ),
        key=lambda pair: pair[0].sequence,
    )
    blanked: set[str] = set()
    last = 0
    for entry, matches in marked:
        if matches or (entry.sequence > last and not blanked.isdisjoint(entry.after["entries"])):
            last = entry.sequence
            if is_blank(entry):
                blanked.add(str(last))
            yield entry


def _record(request: HttpRequest, reading: Reading) -> Record:
    """The keys of the API's list of entries, and more."""
    entry = reading.entry
    return {
        "id": str(entry.pk),
        "team": str(entry.team_id),
        "sequence": entry.sequence,
        "at": entry.created_at.astimezone(UTC).isoformat(timespec="microseconds"),
        "actor": _named(entry.actor_id, entry.actor_name),
        "apiKey": _named(entry.api_key_id, entry.api_key_name),
        "action": entry.action,
        "description": reading.what,
        "target": {"id": entry.target_id, "name": entry.target_name, "type": entry.target_type},
        "change": reading.summary,
        "comparison": reading.comparison and absolute_url(request, reading.comparison),
        "related": entry.related,
        "before": entry.before,
        "after": entry.after,
        "format": entry.format,
        "contentHash": entry.content_hash,
        "previousHash": entry.previous_hash,
        "hash": entry.hash,
    }


def _named(pk: str, name: str) -> Record | None:
    return {"id": pk, "name": name} if pk else None


def _as_lines(blocks: Iterator[list[Record]]) -> Iterator[str]:
    for block in blocks:
        # In ASCII, since some readers also end a line at U+2028 and its like.
        yield "".join(f"{json.dumps(record)}\n" for record in block)


def _as_csv(blocks: Iterator[list[Record]]) -> Iterator[bytes]:
    # Without the mark, Excel does not read the file as UTF-8.
    yield codecs.BOM_UTF8 + f"{','.join(COLUMNS)}\r\n".encode()
    for block in blocks:
        text = StringIO()
        csv.writer(text).writerows([_cell(record, name) for name in COLUMNS] for record in block)
        yield text.getvalue().encode()


def _cell(record: Record, column: str) -> str:
    key, _dot, part = column.partition(".")
    if (value := record[key]) is None:
        return ""
    value = value[part] if part else value
    text = json.dumps(value, ensure_ascii=False) if key in JSON_COLUMNS else str(value)
    # An apostrophe of the text's own is doubled, so that taking one off always undoes this.
    return f"'{text}" if text.startswith("'") else inert(text)
