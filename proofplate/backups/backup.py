"""Writing a whole instance to one archive while it is in use."""

from pathlib import Path
from typing import IO

from django.apps.registry import Apps
from django.conf import settings

from proofplate.backups.archive import ArchiveWriter, Contents, Format, creating, opened_if_there
from proofplate.backups.rows import Table, as_lines, label_of, tables_of
from proofplate.backups.schema import applied_migrations, models_after, unknown_among
from proofplate.errors import Refusal
from proofplate.teams.models import StoredFile
from proofplate.transactions import read_only_transaction

BACKUP = Format("Proofplate backup", 1)
FILES = "files/"
SECRET_KEY = "secret-key"
# Apps and tables that belong to one installation, and are made again as needed.
NOT_KEPT = {"django_q", "sessions", "jobs.sharedsetup", "teams.setuplink"}
ATTEMPTS = 3


class _FileRemovedMeanwhile(Exception):
    """An erasure, or the deletion of a team, took a file before it was copied."""


def kept_tables(registry: Apps) -> list[Table]:
    return [t for t in tables_of(registry) if not NOT_KEPT & {t._meta.app_label, label_of(t)}]


def back_up(path: Path, *, with_key: bool, replace: bool = False) -> Contents:
    for _ in range(ATTEMPTS):
        try:
            with creating(path, replace=replace) as target:
                return _write(target, with_key)
        except _FileRemovedMeanwhile:
            continue
    problem = f"Files were erased during each of {ATTEMPTS} attempts at the backup."
    raise Refusal(problem, code="conflict", suggestion="Run it again.")


def _write(target: IO[bytes], with_key: bool) -> Contents:
    writer = ArchiveWriter(target)
    with writer.zip:
        with read_only_transaction():
            # As it stands, since a backup is wanted most just before an upgrade.
            migrations = applied_migrations()
            if unknown := unknown_among(migrations):
                raise Refusal(
                    f"The database has the migration {unknown[0]}, from a later release.",
                    code="bad_setup",
                    suggestion="Back it up with the release that runs it.",
                )
            registry = models_after(migrations)
            for table in kept_tables(registry):
                writer.add_table(label_of(table), as_lines(table._base_manager.all()))
            stored_files = registry.get_model(label_of(StoredFile))._base_manager
            files = list(stored_files.values_list("path", "sha256", "size"))
        for path, sha256, size in files:
            stored = StoredFile(path=path, sha256=sha256, size=size)
            with opened_if_there(stored) as file:
                if file is None and not stored_files.filter(sha256=sha256, path=path).exists():
                    raise _FileRemovedMeanwhile
                writer.add_file(FILES + path, stored, file)
        if with_key:
            keys = [settings.SECRET_KEY, *settings.SECRET_KEY_FALLBACKS]
            writer.add(SECRET_KEY, [f"{key}\n".encode() for key in keys])
        writer.finish(BACKUP, migrations=sorted(migrations))
    return writer.contents
