"""Deleted rows linger in SQLite's log, in its pages and in its search indexes."""

import time
from collections.abc import Iterator

from django.db import connection

from proofplate.teams.files import StorageFault
from proofplate.web.search.indexes import compact_indexes

# Writers wait while the file is rewritten, so a larger one is left to the operator.
LARGEST_REWRITTEN_BYTES = 32_000_000
CHECKPOINT_TRIES = 20
CHECKPOINT_WAIT_MILLISECONDS = 200


def scrub_database(merged: dict[str, bool]) -> Iterator[None]:
    """Yields after each turn at the write lock. `secure_delete` has zeroed the freed pages."""
    if connection.vendor != "sqlite":
        return
    yield from compact_indexes(merged)
    if connection.in_atomic_block:  # SQLite does neither of these inside a transaction.
        return
    # A page that was rearranged may have stale copies of rows in its unused middle.
    if _pragma("page_count") * _pragma("page_size") <= LARGEST_REWRITTEN_BYTES:
        connection.cursor().execute("VACUUM")
        time.sleep(CHECKPOINT_WAIT_MILLISECONDS / 1000)
    for _try in range(CHECKPOINT_TRIES):
        if _empty_log():
            return
        time.sleep(CHECKPOINT_WAIT_MILLISECONDS / 1000)
    raise StorageFault(
        "A long read, such as a backup, keeps the database's log from being emptied.",
        code="unavailable",
    )


def _empty_log() -> bool:
    """The copying is done first, which blocks nobody. Writers wait for the readers with us."""
    _pragma("wal_checkpoint(PASSIVE)")
    patience = _pragma("busy_timeout")
    _pragma(f"busy_timeout={CHECKPOINT_WAIT_MILLISECONDS}")
    try:
        return not _pragma("wal_checkpoint(TRUNCATE)")
    finally:
        _pragma(f"busy_timeout={patience}")


def _pragma(text: str) -> int:
    with connection.cursor() as cursor:
        return int(cursor.execute(f"PRAGMA {text}").fetchone()[0])
