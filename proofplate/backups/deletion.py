"""Deleting a team for good: its rows in one transaction, then its files."""

import logging
from contextlib import suppress
from pathlib import Path

from django.core.files.storage import default_storage
from django.db import models, transaction
from django.utils.translation import gettext as _

from proofplate.backups.ownership import rows_of
from proofplate.bin.mentions import forget_mentions
from proofplate.bin.removal import delete_rows
from proofplate.errors import Refusal
from proofplate.teams.access import require_role
from proofplate.teams.audit.chain import lock_team
from proofplate.teams.files import StorageFault, storage_faults
from proofplate.teams.models import DeletedTeam, Role, StoredFile, Team, User
from proofplate.web.errors import absent

logger = logging.getLogger(__name__)


def delete_team(actor: User | None, team: Team, *, confirmation: str) -> DeletedTeam:
    """No actor means the operator. `files_removed` is false if the storage failed."""
    record = _delete_rows(actor, team, confirmation)
    logger.warning("Team %s was deleted by %s.", team.pk, record.deleted_by or "the operator")
    remove_leftover_files()
    record.refresh_from_db()
    return record


@transaction.atomic
def _delete_rows(actor: User | None, team: Team, confirmation: str) -> DeletedTeam:
    head = lock_team(team)
    # Whatever tries to add a row to the team from now on waits, and then fails.
    current = Team.objects.select_for_update().filter(pk=team.pk).first()
    if current is None:
        raise absent()
    if actor:
        require_role(actor, team, Role.ADMIN)
    if confirmation.split() != current.name.split():
        raise Refusal(_("That is not the team's name, so nothing was deleted."), field="name")
    tables = rows_of(team)
    named = [rows for rows in tables if isinstance(rows.model._meta.pk, models.UUIDField)]
    forget_mentions(pk for rows in named for pk in rows.values_list("pk", flat=True).iterator())
    for rows in tables:
        delete_rows(rows.model, list(rows.values_list("pk", flat=True)))
    return DeletedTeam.objects.create(
        team_id=team.pk,
        team_created_at=current.created_at,
        deleted_by=actor.username if actor else "",
        audit_head=str(head),
    )


def remove_leftover_files() -> None:
    """Also run when a host starts, for a deletion that was cut short."""
    for record in DeletedTeam.objects.filter(files_removed=False):
        # The team that `refine` and `reflect` work in is made again under the same id.
        in_use = Team.objects.filter(pk=record.team_id).first()
        kept = {row.path for row in StoredFile.objects.of_team(in_use)} if in_use else set()
        with suppress(StorageFault):
            with storage_faults():
                _remove_folder(str(record.team_id), kept)
            DeletedTeam.objects.filter(pk=record.pk).update(files_removed=True)


def _remove_folder(folder: str, kept: set[str]) -> None:
    """By listing, which also finds the spare files that a crash leaves."""
    try:
        folders, files = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    for name in folders:
        _remove_folder(f"{folder}/{name}", kept)
    for path in {f"{folder}/{name}" for name in files} - kept:
        default_storage.delete(path)
    with suppress(NotImplementedError, OSError):  # A bucket has no folders.
        Path(default_storage.path(folder)).rmdir()
