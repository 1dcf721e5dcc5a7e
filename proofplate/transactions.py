"""Reading or writing much without making other writers wait."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from django.db import connection, transaction

TURN_SECONDS = 0.3
# A writer that waits for SQLite's lock asks again every 0.1 s, and has no place in any queue.
PAUSE_SECONDS = 0.11
BATCH_ROWS = 250
BATCH_CHARACTERS = 250_000

Item = TypeVar("Item")
Task = Callable[[], object]


@contextmanager
def read_only_transaction() -> Iterator[None]:
    """Every query in the block sees the database at one moment, and no writer has to wait."""
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield
    else:
        # Not atomic(), which here takes the write lock at once.
        with connection.cursor() as cursor:
            cursor.execute("BEGIN DEFERRED")
            try:
                yield
            finally:
                cursor.execute("ROLLBACK")


def in_short_transactions(tasks: Iterable[Task], begin: Task) -> None:
    """Commit every so often between tasks, and let others write. `begin` opens each turn."""
    waiting = iter(tasks)
    task = next(waiting, None)
    while task:
        with transaction.atomic():
            begin()
            deadline = time.monotonic() + TURN_SECONDS
            task()
            while (task := next(waiting, None)) and time.monotonic() < deadline:
                task()
        if task and connection.vendor == "sqlite" and not connection.in_atomic_block:
            time.sleep(PAUSE_SECONDS)


def batches(
    items: Iterable[Item], characters: Callable[[Item], int] = lambda item: len(str(item))
) -> Iterator[list[Item]]:
    """Lists of rows that are few and short enough to write in a moment."""
    batch: list[Item] = []
    size = 0
    for item in items:
        batch.append(item)
        size += characters(item)
        if len(batch) == BATCH_ROWS or size >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
