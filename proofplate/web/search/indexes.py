"""Each database's trigram index. It is derived data, built after the migrations."""

import logging
from collections.abc import Iterator
from typing import Any, Protocol
from uuid import UUID

from django.apps import apps as installed_apps
from django.db import DatabaseError, connection, models, transaction

logger = logging.getLogger(__name__)

# SQLite indexes under its write lock, and a million characters take half a second. A longer text
# than this is indexed as one private trigram, which makes its row a candidate in every search.
LONGEST_INDEXED = 100_000
TOO_LONG = "\U0010fffd" * 3

PAGES_MERGED_AT_ONCE = 200


class TrigramIndex(Protocol):
    def build(self) -> None: ...
    def drop(self) -> None: ...
    def lookup(self, word: str, limit: int) -> list[UUID] | None:
        """The ids of rows that may hold the word, or None if there is no index to say."""


def index_of(model: Any) -> TrigramIndex:
    kind = _SqliteIndex if connection.vendor == "sqlite" else _PostgresIndex
    return kind(model._meta.db_table, model.indexed_text)


def drop_before_migrating(plan: list[Any], **signal: Any) -> None:
    """SQLite alters a table by copying it, which loses its triggers."""
    changing = {migration.app_label for migration, _backwards in plan}
    for model in _indexed_models():
        if model._meta.app_label in changing:
            index_of(model).drop()


def build_after_migrating(apps: Any = installed_apps, **signal: Any) -> None:
    columns = {
        model._meta.db_table: {field.name for field in model._meta.fields}
        for model in apps.get_models()
    }
    for model in _indexed_models():
        # A restore stops at its backup's migrations first, where a column may not exist yet.
        if columns.get(model._meta.db_table, set()) >= set(model.indexed_text):  # type: ignore[attr-defined]
            try:
                with transaction.atomic():
                    index_of(model).build()
            except DatabaseError as error:
                logger.warning("Search will be slower without its index: %s", error)
                return


def compact_indexes(merged: dict[str, bool]) -> Iterator[None]:
    """SQLite's keep a deleted row's trigrams until they are merged. Yields after each write.

    `merged` notes whether each index that has been begun is done, so that a later call can go on.
    """
    for model in _indexed_models():
        if isinstance(index := index_of(model), _SqliteIndex):
            yield from index.compact(merged)


def _indexed_models() -> Iterator[type[models.Model]]:
    return (model for model in installed_apps.get_models() if hasattr(model, "indexed_text"))


def _execute(statement: str, *parameters: Any) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(statement, parameters or None)
        return [row[0] for row in cursor.fetchall()] if cursor.description else []


class _Index:
    def __init__(self, table: str, columns: tuple[str, ...]) -> None:
        self.table, self.columns, self.name = table, columns, f"{table}_trigrams"

    def text(self, row: str = "") -> str:
        parts = (f"""coalesce(CAST({row}"{name}" AS text), '')""" for name in self.columns)
        return " || ' ' || ".join(parts)


class _PostgresIndex(_Index):
    def build(self) -> None:
        _execute("CREATE EXTENSION IF NOT EXISTS pg_trgm")
        _execute(
            f"CREATE INDEX IF NOT EXISTS {self.name} ON {self.table} "
            f"USING gin (upper({self.text()}) gin_trgm_ops) WITH (gin_pending_list_limit = 64)"
        )
        # Without these, the planner takes every word to be rare, and sorts the whole table.
        for column in self.columns:
            _execute(
                f"CREATE STATISTICS IF NOT EXISTS {self.name}_{column} "
                f'ON (upper("{column}"::text)) FROM {self.table}'
            )

    def drop(self) -> None:
        _execute(f"DROP INDEX IF EXISTS {self.name}")
        for column in self.columns:
            _execute(f"DROP STATISTICS IF EXISTS {self.name}_{column}")

    def lookup(self, word: str, limit: int) -> list[UUID] | None:
        pattern = f"%{connection.ops.prep_for_like_query(word)}%"
        query = f"SELECT id FROM {self.table} WHERE upper({self.text()}) LIKE upper(%s) LIMIT %s"
        return _execute(query, pattern, limit)


class _SqliteIndex(_Index):
    """FTS5 knows a row by a number. The table's own rowid would not survive a dump."""

    def build(self) -> None:
        if self._exists():
            return
        name, columns = self.name, ", ".join(f'"{column}"' for column in self.columns)
        add = f"INSERT INTO {name} (rowid, text) SELECT n, {self._entry('new.')} FROM {name}_rows"
        remove = (
            f"INSERT INTO {name} ({name}, rowid, text) "
            f"SELECT 'delete', n, {self._entry('old.')} FROM {name}_rows WHERE id = old.id"
        )
        changed = f"{self.text('old.')} != {self.text('new.')}"
        for statement in (
            f"CREATE VIRTUAL TABLE {name} USING "
            "fts5(text, content='', tokenize=trigram, detail=none, columnsize=0)",
            f"CREATE TABLE {name}_rows (n INTEGER PRIMARY KEY, id TEXT UNIQUE)",
            f"INSERT INTO {name}_rows (id) SELECT id FROM {self.table}",
            f"{add} JOIN {self.table} AS new USING (id)",
            f"CREATE TRIGGER {name}_insert AFTER INSERT ON {self.table} BEGIN "
            f"INSERT INTO {name}_rows (id) VALUES (new.id); {add} WHERE id = new.id; END",
            f"CREATE TRIGGER {name}_update AFTER UPDATE OF {columns} ON {self.table} "
            f"WHEN {changed} BEGIN {remove}; {add} WHERE id = new.id; END",
            f"CREATE TRIGGER {name}_delete AFTER DELETE ON {self.table} BEGIN "
            f"{remove}; DELETE FROM {name}_rows WHERE id = old.id; END",
        ):
            _execute(statement)

    @transaction.atomic
    def drop(self) -> None:
        for event in ("insert", "update", "delete"):
            _execute(f"DROP TRIGGER IF EXISTS {self.name}_{event}")
        for table in (self.name, f"{self.name}_rows"):
            _execute(f"DROP TABLE IF EXISTS {table}")

    def lookup(self, word: str, limit: int) -> list[UUID] | None:
        if not self._exists():
            return None
        trigrams = " ".join(f'"{word[start : start + 3]}"' for start in range(len(word) - 2))
        numbers = f"SELECT rowid FROM {self.name} WHERE {self.name} MATCH %s LIMIT %s"
        query = f"SELECT id FROM {self.name}_rows WHERE n IN ({numbers})"
        return [UUID(found) for found in _execute(query, f'({trigrams}) OR "{TOO_LONG}"', limit)]

    def compact(self, merged: dict[str, bool]) -> Iterator[None]:
        # A negative number of pages starts a merge of the whole index, and a positive one goes on.
        merge = f"INSERT INTO {self.name} ({self.name}, rank) VALUES ('merge', %s)"
        while self._exists() and not merged.get(self.name):
            [before] = _execute("SELECT total_changes()")
            _execute(merge, PAGES_MERGED_AT_ONCE * (1 if self.name in merged else -1))
            merged[self.name] = _execute("SELECT total_changes()")[0] - before < 2
            yield

    def _entry(self, row: str) -> str:
        text = self.text(row)
        return f"CASE WHEN length({text}) > {LONGEST_INDEXED} THEN '{TOO_LONG}' ELSE {text} END"

    def _exists(self) -> bool:
        return bool(_execute("SELECT 1 FROM sqlite_master WHERE name = %s", self.name))
