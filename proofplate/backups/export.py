"""All of one team's data, in a form that needs no Proofplate to read."""

import re
from collections.abc import Iterator
from tempfile import SpooledTemporaryFile
from typing import IO, Any, cast

from django.db import models, transaction

from proofplate.backups.archive import (
    BLOCK_BYTES,
    ArchiveWriter,
    Format,
    blocks_of,
    opened_if_there,
)
from proofplate.backups.ownership import rows_of
from proofplate.backups.rows import as_lines, columns_of, label_of
from proofplate.decoding import media_type
from proofplate.long_work import long_work
from proofplate.teams.access import require_role
from proofplate.teams.actions import TeamAction
from proofplate.teams.audit import audit
from proofplate.teams.models import AuditHead, Role, StoredFile, Team, User
from proofplate.transactions import read_only_transaction

EXPORT = Format("Proofplate team export", 2)
SECRET_COLUMNS = {"sealed_key", "secret_hash"}
# Answers that are kept to be repeated. Each is a copy of something else, and may hold a secret.
LEFT_OUT = {"api.rememberedrequest"}


class _Pipe:
    """Holds what the archive has written until it is sent on."""

    def __init__(self, buffer: IO[bytes]) -> None:
        self.buffer, self.write, self.flush = buffer, buffer.write, buffer.flush

    def drain(self) -> Iterator[bytes]:
        self.buffer.seek(0)
        yield from blocks_of(self.buffer)
        self.buffer.seek(0)
        self.buffer.truncate()


def export_team(actor: User | None, team: Team) -> Iterator[bytes]:
    """The blocks of a ZIP, made as they are read. No actor means the operator."""
    if actor:
        require_role(actor, team, Role.ADMIN)
    long_work()
    with transaction.atomic():
        audit(actor, TeamAction.TEAM_EXPORTED, team)
    return _blocks(team)


def _blocks(team: Team) -> Iterator[bytes]:
    with SpooledTemporaryFile(8 * BLOCK_BYTES) as buffer:
        pipe = _Pipe(buffer)
        writer = ArchiveWriter(cast(IO[bytes], pipe))
        with writer.zip:
            with read_only_transaction():
                _add_tables(writer, team)
                head = str(AuditHead.objects.get(team=team))
                files = list(StoredFile.objects.of_team(team).only("path", "sha256", "size"))
            for stored in files:
                yield from pipe.drain()
                with opened_if_there(stored) as file:
                    writer.add_file(f"files/{stored.sha256}{_ending(file)}", stored, file)
            writer.finish(EXPORT, team={"id": str(team.pk), "name": team.name}, auditHead=head)
        yield from pipe.drain()


def _add_tables(writer: ArchiveWriter, team: Team) -> None:
    tables = [rows for rows in rows_of(team) if label_of(rows.model) not in LEFT_OUT]
    for rows in tables:
        writer.add_table(label_of(rows.model), as_lines(rows, without=SECRET_COLUMNS))
    private = {field.name for field in columns_of(User)} - {"id", "username"}
    writer.add_table(label_of(User), as_lines(_people_in(tables), without=private))


def _people_in(tables: list[models.QuerySet[Any]]) -> models.QuerySet[User]:
    named = models.Q(pk__in=[])
    for rows in tables:
        for field in columns_of(rows.model):
            if field.related_model is User:
                named |= models.Q(pk__in=rows.values(field.attname))
    return User.objects.filter(named)


def _ending(file: IO[bytes] | None) -> str:
    """A stored file has no name of its own, so its first bytes give it an ending."""
    if file is None:
        return ""
    opening = file.read(200)
    file.seek(0)
    if re.match(rb"(<\?xml[^>]*>\s*)?<svg\b", opening):
        return ".svg"
    kind, _, name = media_type(opening).partition("/")
    return f".{name.replace('jpeg', 'jpg')}" if kind == "image" or name == "pdf" else ""
