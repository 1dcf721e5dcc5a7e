"""Removing a team's rows a few at a time, since SQLite has one write lock for every team."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from django.db import models
from django.db.models.functions import Coalesce, Length

from proofplate.backups.ownership import rows_of
from proofplate.backups.rows import Table
from proofplate.bin.dependents import (
    chunks,
    dependent_tables,
    is_loose,
    linking,
    links_to,
    with_dependents,
)
from proofplate.bin.removal import delete_rows
from proofplate.long_work import long_work
from proofplate.teams.models import AuditHead, Team
from proofplate.transactions import Task, batches, in_short_transactions


def thin_out(team: Team) -> None:
    """Every link holds after each commit, so a backup or a crash in between does no harm."""
    tables = [rows for rows in rows_of(team) if rows.model not in (Team, AuditHead)]
    # What links to a row goes before it, so that no batch takes a great many others with it.
    tables.sort(key=lambda rows: _linking_tables(rows.model))
    tasks = [task for rows in tables for task in _tasks(rows)]
    in_short_transactions(tasks, long_work)  # Each turn counts as progress.


def _linking_tables(table: Table) -> tuple[int, int]:
    found = {table}
    while new := {link.model for each in found for link in links_to(each)} - found:
        found |= new
    return len(found), len(dependent_tables(table))


def _tasks(rows: models.QuerySet[Any]) -> Iterator[Task]:
    """Newest first, as a version links to the one before it."""
    fields = rows.model._meta.concrete_fields
    texts = [x.name for x in fields if isinstance(x, models.TextField | models.JSONField)]
    size = sum((Coalesce(Length(name), 0) for name in texts), models.Value(0))
    newest = "-created_at" if any(x.name == "created_at" for x in fields) else "-pk"
    for batch in batches(rows.order_by(newest).values_list("pk", size), lambda row: row[1]):
        yield partial(_remove, rows.model, [pk for pk, _size in batch])


def _remove(table: Table, ids: list[Any]) -> None:
    for each, all_ids in with_dependents({table: ids}).items():
        for some in chunks(all_ids):
            for link in filter(is_loose, links_to(each)):
                linking(link, some).update(**{link.name: None})
            delete_rows(each, some)
