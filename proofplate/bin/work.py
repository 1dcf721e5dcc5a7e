"""All that an erasure does, in order, in transactions so short that other teams do not stall."""

import time
from collections.abc import Callable, Iterable, Iterator
from datetime import timedelta
from functools import partial
from operator import attrgetter
from typing import Any
from uuid import UUID

from django.apps import apps
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from proofplate.bin.actions import BinAction
from proofplate.bin.dependents import Reach, chunks, dependent_tables, ids_of
from proofplate.bin.kinds import Ids, Table, kinds, rules
from proofplate.bin.mentions import forget_mentions, withdraw_answers
from proofplate.bin.models import Erasure
from proofplate.bin.removal import Removal, shared_tables, unused
from proofplate.bin.scrubbing import scrub_database
from proofplate.teams.audit.blanking import entries_about
from proofplate.teams.audit.chain import audit, content_hash, lock_team
from proofplate.teams.files import storage_faults
from proofplate.teams.models import AuditEntry, TeamScoped, User

SECONDS_PER_TRANSACTION = 0.2
LARGEST_BATCH = 200
FILES_AT_ONCE = 50
# A younger file that nothing links to may be on its way to its row.
SPARE_AFTER = timedelta(minutes=15)


class Work:
    def __init__(self, actor: User, erasure: Erasure, merged: dict[str, bool]) -> None:
        self.actor, self.erasure = actor, erasure
        self.merged = merged
        seeds = {apps.get_model(label): ids for label, ids in erasure.seeds.items()}
        self.reach = Reach({table: _still_there(table, ids) for table, ids in seeds.items()})

    def turns(self) -> Iterator[None]:
        """Yields after each turn at the write lock."""
        gone, emptied = self.reach.gone, self.reach.emptied
        ids = [pk for table in gone if issubclass(table, TeamScoped) for pk in gone[table]]
        withdraw_answers(self.erasure, {*map(str, ids), *self._holders_of_emptied()})
        yield from self._in_batches(self._spares(), _release)
        entries = {pk for some in chunks(ids) for pk in ids_of(entries_about(some))}
        yield from self._in_batches(entries, _blank)
        # Parts go before their wholes, so that no transaction has much to do.
        declared = gone.keys() & {*kinds(), *(rule.model for rule in rules())}
        for table in sorted(declared, key=lambda table: len(dependent_tables(table))):
            yield from self._in_batches(gone[table], partial(Removal.remove, table=table))
        for table, rows in emptied.items():
            yield from self._in_batches(rows, partial(Removal.empty, table=table))
        yield from self._remove_files()
        forget_mentions(pk for seeds in self.erasure.seeds.values() for pk in seeds)
        yield from scrub_database(self.merged)

    def _holders_of_emptied(self) -> Iterator[str]:
        for table, ids in self.reach.emptied.items():
            for row in kinds()[table].model.objects.filter(pk__in=ids):
                paths = ["pk", *row.audit_links.values()]
                yield from (str(attrgetter(path)(row)) for path in paths)

    def _spares(self) -> list[tuple[Any, UUID]]:
        """A failed import or an undone merge leaves files and texts that nothing links to."""
        times = [timezone.now() - SPARE_AFTER]
        for table, ids in self.reach.gone.items():
            for some in chunks(ids) if issubclass(table, TeamScoped) else ():
                rows = table._base_manager.filter(pk__in=some)
                times.append(rows.aggregate(last=Max("created_at", default=times[0]))["last"])
        old = {"team": self.erasure.team, "created_at__lte": min(max(times), timezone.now())}
        return [(table, pk) for table in shared_tables() for pk in ids_of(unused(table, **old))]

    def _in_batches(self, items: Iterable[Any], work: Callable[..., None]) -> Iterator[None]:
        """Rows differ greatly in size, so each batch is sized by how long the last one took."""
        waiting, size = list(items), 2
        while waiting:
            with transaction.atomic():
                lock_team(self.erasure.team)
                began, removal = time.monotonic(), Removal(self.actor, self.erasure)
                work(removal, ids=waiting[-size:])
                removal.finish()
            del waiting[-size:]
            fitting = size * SECONDS_PER_TRANSACTION / max(time.monotonic() - began, 0.001)
            size = max(1, min(int(fitting), 4 * size, LARGEST_BATCH))
            for row in removal.changed:
                self._vouch_for(row)
            yield

    def _vouch_for(self, row: TeamScoped) -> None:
        """For what is left of it. That may be much, so it is read before the lock is taken."""
        began, team = timezone.now(), self.erasure.team
        row.refresh_from_db()
        if digest := content_hash(row):
            others = Erasure.objects.of_team(team).exclude(pk=self.erasure.pk)
            with transaction.atomic():
                lock_team(team)
                # Another erasure may have changed it meanwhile.
                if not others.exclude(finished_at__lt=began).exists():
                    audit(self.actor, BinAction.PART_ERASED, row, vouched=digest)

    def _remove_files(self) -> Iterator[None]:
        for paths in chunks(self.erasure.paths, FILES_AT_ONCE):
            with storage_faults():
                for path in paths:
                    default_storage.delete(path)
            del self.erasure.paths[: len(paths)]
            self.erasure.save(update_fields=["paths"])
            yield


def _still_there(table: Table, ids: Ids) -> set[Any]:
    rows = table._base_manager.all()
    if table in kinds() and kinds()[table].empty:
        rows = rows.filter(erased_at=None)
    return {pk for some in chunks(ids) for pk in ids_of(rows.filter(pk__in=some))}


def _release(removal: Removal, ids: Ids) -> None:
    for table, pk in ids:
        removal.release(table, [pk])


def _blank(removal: Removal, ids: Ids) -> None:
    removal.blank(AuditEntry.objects.filter(pk__in=ids))
