"""Deleting a team for good: it is closed, then its rows go, and then its files."""

import logging
from contextlib import suppress
from pathlib import Path

from django.core.files.storage import default_storage
from django.db import connection, models, transaction
from django.db.models import Exists, OuterRef
from django.utils.translation import gettext as _

from proofplate.backups.batched_deletion import thin_out
from proofplate.backups.ownership import rows_of
from proofplate.bin.mentions import forget_mentions
from proofplate.bin.removal import delete_rows
from proofplate.errors import Refusal
from proofplate.jobs.models import UNFINISHED, Status, Step
from proofplate.long_work import long_work
from proofplate.teams.access import require_role
from proofplate.teams.audit.chain import lock_team
from proofplate.teams.files import StorageFault, storage_faults
from proofplate.teams.models import (
    DeletedTeam,
    Invitation,
    Membership,
    Role,
    StoredFile,
    Team,
    User,
)
from proofplate.web.errors import not_found

logger = logging.getLogger(__name__)


def delete_team(actor: User | None, team: Team, *, confirmation: str) -> DeletedTeam:
    """No actor means the operator. `files_removed` is false if the storage failed."""
    long_work()
    record = _close(actor, team, confirmation)
    logger.warning("Team %s was deleted by %s.", team.pk, record.deleted_by or "the operator")
    _delete_rows(team)
    remove_leftover_files()
    record.refresh_from_db()
    return record


def finish_deletions() -> None:
    """Run when a host starts and after a restore, for those that were cut short."""
    records = DeletedTeam.objects.filter(
        team_id=OuterRef("pk"), team_created_at=OuterRef("created_at")
    )
    for team in Team.objects.filter(Exists(records)):
        _delete_rows(team)
    remove_leftover_files()


@transaction.atomic
def _close(actor: User | None, team: Team, confirmation: str) -> DeletedTeam:
    """From here on it has no members and no work, and its deletion is bound to be finished."""
    head = lock_team(team)
    if (current := Team.objects.filter(pk=team.pk).first()) is None:
        raise not_found()
    if actor:
        require_role(actor, team, Role.ADMIN)
    if confirmation.split() != current.name.split():
        raise Refusal(_("That is not the team's name, so nothing was deleted."), field="name")
    for table in (Membership, Invitation):
        delete_rows(table, list(table.objects.filter(team=team).values_list("pk", flat=True)))
    Step.objects.filter(team=team, status__in=UNFINISHED).update(status=Status.CANCELLED)
    return DeletedTeam.objects.get_or_create(
        team_id=team.pk,
        team_created_at=current.created_at,
        defaults={"deleted_by": actor.username if actor else "", "audit_head": str(head)},
    )[0]


def _delete_rows(team: Team) -> None:
    if connection.vendor == "sqlite":
        _forget_mentions_of(team)
        thin_out(team)
    with transaction.atomic():
        # Whatever tries to add a row to the team from now on waits, and then fails.
        if Team.objects.filter(pk=team.pk).exists():
            lock_team(team)
            Team.objects.select_for_update().filter(pk=team.pk).first()
            _forget_mentions_of(team)
            for rows in rows_of(team):
                delete_rows(rows.model, list(rows.values_list("pk", flat=True)))


def _forget_mentions_of(team: Team) -> None:
    named = [rows for rows in rows_of(team) if isinstance(rows.model._meta.pk, models.UUIDField)]
    forget_mentions(pk for rows in named for pk in list(rows.values_list("pk", flat=True)))


def remove_leftover_files() -> None:
    for record in DeletedTeam.objects.filter(files_removed=False):
        in_use = Team.objects.filter(pk=record.team_id).first()
        if in_use and in_use.created_at == record.team_created_at:
            continue  # Its rows are still being removed.
        # The team that `refine` and `reflect` work in is made again under the same id.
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
