"""Filling an empty instance from a backup, whichever database and storage made it."""

import re
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from django.apps.registry import Apps
from django.conf import settings
from django.contrib.contenttypes.models import ContentType
from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, models, transaction

from proofplate.backups.archive import Archive, checksum_of, table_member, verified
from proofplate.backups.backup import BACKUP, FILES, SECRET_KEY, kept_tables
from proofplate.backups.deletion import finish_deletions
from proofplate.backups.rotation import reseal_provider_keys
from proofplate.backups.rows import Table, from_line, label_of
from proofplate.backups.schema import Migrations, models_after, rebuild_as, unknown_among
from proofplate.bin.removal import delete_rows
from proofplate.errors import Refusal
from proofplate.jobs.hosts import MARK, require_instance_key, storage_mark
from proofplate.jobs.models import SharedSetup
from proofplate.providers.models import ProviderAccount
from proofplate.startup import migrate, sole_use_of_schema
from proofplate.teams.audit.verify import Verification, verify_team
from proofplate.teams.files import discard, storage_faults
from proofplate.teams.models import Team, User

BATCH_ROWS, BATCH_BYTES = 1000, 4 << 20
PLAIN_PATH = re.compile(r"(\w[\w.-]*/)+\w[\w.-]*", re.ASCII)


@dataclass(frozen=True)
class Restored:
    made_at: str
    rows: int
    files: int
    unreadable_keys: list[str]
    teams: list[Verification]


def restore(path: Path, *, old_key_lost: bool = False) -> Restored:
    """The tables are built as they were at the backup, filled, and migrated as in any upgrade."""
    with verified(path, BACKUP) as archive, sole_use_of_schema():
        migrations = frozenset((app, name) for app, name in archive.manifest["migrations"])
        if unknown := unknown_among(migrations):
            raise archive.from_a_later_release(f"has the migration {unknown[0]}")
        unreadable = _fill(archive, migrations, old_key_lost)
        ContentType.objects.clear_cache()
        migrate()
    require_instance_key()
    finish_deletions()  # The backup may have been made during one.
    return Restored(
        made_at=archive.manifest["createdAt"],
        rows=sum(archive.manifest["rows"].values()),
        files=archive.manifest["files"],
        unreadable_keys=unreadable,
        teams=[verify_team(team) for team in Team.objects.all()],
    )


def _fill(archive: Archive, migrations: Migrations, old_key_lost: bool) -> list[str]:
    """All of it or none. SQLite can change tables in a transaction only with its checks off."""
    registry = models_after(migrations)
    with connection.constraint_checks_disabled(), transaction.atomic():
        _require_empty_instance()
        rebuild_as(migrations)
        _load_tables(archive, kept_tables(registry))
        unreadable = _reseal(archive, registry, old_key_lost)
        _copy_files(archive)
    return unreadable


def _require_empty_instance() -> None:
    present = connection.introspection.table_names()
    if any(table._meta.db_table in present and table.objects.exists() for table in (Team, User)):
        raise Refusal(
            "This instance has users or teams already, and a restore never replaces them.",
            code="conflict",
            suggestion="Name a new PROOFPLATE_HOME, or an empty database in DATABASE_URL.",
        )
    ours = SharedSetup.objects.values_list("storage_mark", flat=True)
    mark = storage_mark()
    if mark and not (SharedSetup._meta.db_table in present and mark in ours):
        # Deleting a team in either would take the files from both.
        raise Refusal(
            f"Another instance keeps its files in {settings.FILES_PLACE}.",
            code="conflict",
            suggestion=f"Use another place. If that instance is gone, remove its file {MARK}.",
        )


def _load_tables(archive: Archive, tables: list[Table]) -> None:
    counts = archive.manifest["rows"]
    if strays := {label for label, count in counts.items() if count} - set(map(label_of, tables)):
        raise archive.from_a_later_release(f"has the table {min(strays)}")
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SET CONSTRAINTS ALL DEFERRED")  # A migration makes some immediate.
    for table in tables:
        # Django has made content types and permissions, under numbers of its own.
        delete_rows(table, list(table._base_manager.values_list("pk", flat=True)))
    for table in tables:
        if counts.get(label_of(table)):
            with archive.zip.open(table_member(label_of(table))) as lines:
                for batch in _batches(table, lines):
                    _insert(batch)
    try:
        connection.check_constraints()
    except IntegrityError as error:
        raise _unfit("rows", error) from None
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), tables):
            cursor.execute(statement)


def _batches(table: Table, lines: IO[bytes]) -> Iterator[list[models.Model]]:
    batch, size = [], 0
    for number, line in enumerate(lines, 1):
        try:
            batch.append(from_line(table, line))
        except (KeyError, TypeError, ValidationError, ValueError) as error:
            raise _unfit(f"line {number} of {label_of(table)}", repr(error)) from None
        size += len(line)
        if len(batch) == BATCH_ROWS or size > BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _insert(rows: list[models.Model]) -> None:
    try:
        with transaction.atomic():
            _create(rows)
    except (DataError, IntegrityError) as error:
        if len(rows) == 1:
            raise _unfit(f"row {rows[0].pk} of {label_of(type(rows[0]))}", error) from None
        for row in rows:  # One by one, to name the one at fault.
            _insert([row])


def _create(rows: list[models.Model]) -> None:
    """`bulk_create` gives the present time to some fields, so theirs are written again."""
    table = type(rows[0])
    fields = [f for f in table._meta.concrete_fields if isinstance(f, models.DateField)]
    stamped = [field.name for field in fields if field.auto_now or field.auto_now_add]
    table._base_manager.bulk_create(map(copy, rows) if stamped else rows)
    if stamped:
        table._base_manager.bulk_update(rows, stamped)


def _unfit(what: str, error: object) -> Refusal:
    cause = str(error).partition("\n")[0].rstrip(".")
    problem = f"The database does not accept the backup's {what}: {cause}."
    return Refusal(problem, suggestion="Nothing was changed.")


def _reseal(archive: Archive, registry: Apps, old_key_lost: bool) -> list[str]:
    enclosed = archive.zip.read(SECRET_KEY).decode() if SECRET_KEY in archive.checksums else ""
    accounts = registry.get_model(label_of(ProviderAccount))._base_manager.all()
    old = [*enclosed.splitlines(), *settings.SECRET_KEY_FALLBACKS]
    return reseal_provider_keys(accounts, old, settings.SECRET_KEY, old_key_lost=old_key_lost)


def _copy_files(archive: Archive) -> None:
    added: list[str] = []
    try:
        for name, checksum in archive.checksums.items():
            if name.startswith(FILES):
                with storage_faults():
                    _copy_file(archive, name, checksum, added)
    except BaseException:
        for path in added:
            discard(path)
        raise


def _copy_file(archive: Archive, name: str, checksum: str, added: list[str]) -> None:
    path = name.removeprefix(FILES)
    if not PLAIN_PATH.fullmatch(path):
        raise Refusal(
            f"The backup holds a file under a name that Proofplate never gives: {path!r}."
        )
    if default_storage.exists(path):  # from the lost instance, or a restore that was killed
        with default_storage.open(path) as present:
            if checksum_of(present) == checksum:
                return
        default_storage.delete(path)
    added.append(path)
    with archive.zip.open(name) as member:
        default_storage.save(path, File(member))
