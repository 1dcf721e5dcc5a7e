"""One transaction of an erasure. It leaves the rows, the files and the audit log in agreement."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from django.db import connection
from django.db.models import Exists, Model, OuterRef, QuerySet

from proofplate.bin.dependents import (
    Found,
    chunks,
    ids_of,
    is_loose,
    linking,
    links_to,
    with_dependents,
)
from proofplate.bin.kinds import Ids, Table, kinds, rules
from proofplate.bin.models import Erasure
from proofplate.jobs.models import Step
from proofplate.providers.models import ProviderCall
from proofplate.teams.audit.blanking import blank_entries, entries_about
from proofplate.teams.models import AuditEntry, StoredFile, TeamScoped, User
from proofplate.teams.quota import give_back_room


def shared_tables() -> list[Table]:
    return [StoredFile, *(rule.model for rule in rules() if rule.is_shared)]


def unused(table: Table, **filters: Any) -> QuerySet[Any]:
    rows = table._base_manager.filter(**filters)
    for link in links_to(table):
        rows = rows.exclude(Exists(link.model._base_manager.filter(**{link.name: OuterRef("pk")})))
    return rows


class Removal:
    """The caller holds the team's lock, and calls `finish` in the same transaction."""

    def __init__(self, actor: User, erasure: Erasure) -> None:
        self.actor, self.erasure = actor, erasure
        self._entries: set[Any] = set()
        self._let_go: Found = defaultdict(set)
        self.changed: set[TeamScoped] = set()

    def remove(self, table: Table, ids: Ids) -> None:
        # Found again under the lock, since rows may have been linked to them meanwhile.
        found = with_dependents({table: ids})
        for rule in rules():
            if rule.mend and rule.model in found:
                rule.mend(self, list(found[rule.model]))
        for each, all_ids in found.items():
            for some in chunks(all_ids):
                self._delete(each, some)

    def empty(self, table: Table, ids: Ids) -> None:
        empty = kinds()[table].empty
        assert empty
        for row in kinds()[table].model.objects.filter(pk__in=ids):
            empty(self, row)

    def release(self, table: Table, ids: Iterable[Any]) -> None:
        """Have these shared rows go, unless something links to them."""
        self._let_go[table] |= set(ids)

    def change(self, row: TeamScoped, **values: Any) -> None:
        """Erase a part of a row that stays."""
        rows = type(row).objects.filter(pk=row.pk)
        self._note_shared(rows)
        self.blank(AuditEntry.objects.filter(target_id=str(row.pk)))
        rows.update(**values)
        self.changed.add(row)

    def blank(self, entries: QuerySet[AuditEntry]) -> None:
        self._entries |= ids_of(entries)

    def finish(self) -> None:
        blank_entries(self.actor, self.erasure, self._entries)
        for table, ids in self._let_go.items():
            for some in chunks(ids):
                self._delete_shared(unused(table, pk__in=some))

    def _delete(self, table: Table, ids: Ids) -> None:
        rows = table._base_manager.filter(pk__in=ids)
        self._note_shared(rows)
        for link in filter(is_loose, links_to(table)):
            linking(link, ids).update(**{link.name: None})
        if issubclass(table, TeamScoped):
            self.blank(entries_about(ids))
            # A worker that holds one of these steps can no longer commit.
            Step.objects.filter(subject_id__in=ids).delete()
            # The ledger keeps what was spent. A provider's error may quote what it was sent.
            ProviderCall.objects.filter(subject_id__in=ids).exclude(error="").update(error="")
        delete_rows(table, ids)

    def _note_shared(self, rows: QuerySet[Any]) -> None:
        for table in shared_tables():
            for link in links_to(table):
                if link.model is rows.model:
                    self.release(table, ids_of(rows, link.name))

    def _delete_shared(self, rows: QuerySet[Model]) -> None:
        if rows.model is StoredFile and (files := dict(rows.values_list("path", "size"))):
            give_back_room(self.erasure.team, sum(files.values()))
            self.erasure.paths += files
            self.erasure.save(update_fields=["paths"])
        delete_rows(rows.model, list(ids_of(rows)))


def delete_rows(table: Table, ids: Ids) -> None:
    """Not Django's delete, which minds links that the same transaction is about to remove."""
    key, quote = table._meta.pk, connection.ops.quote_name
    statement = f"DELETE FROM {quote(table._meta.db_table)} WHERE {quote(str(key.column))} = %s"
    with connection.cursor() as cursor:
        cursor.executemany(statement, [[key.get_db_prep_value(pk, connection)] for pk in ids])
