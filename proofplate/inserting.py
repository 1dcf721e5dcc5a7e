"""Inserting many rows while other writers wait."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, models


def insert_rows(rows: Sequence[models.Model]) -> None:
    """As `bulk_create`, for new rows of one model that have their ids.

    That compiles SQL for every value, which holds the lock for over a second at 5,000 rows.
    """
    if not rows:
        return
    connection, meta = connections[DEFAULT_DB_ALIAS], rows[0]._meta
    fields = [field for field in meta.concrete_fields if not field.generated]

    def column(field: "models.Field[Any, Any]") -> Iterator[Any]:
        prepare = partial(field.get_db_prep_save, connection=connection)
        values = (getattr(row, field.attname) for row in rows)
        # Most columns repeat a few values. JSON cannot be a cache's key.
        return map(prepare if isinstance(field, models.JSONField) else cache(prepare), values)

    quote = connection.ops.quote_name
    names = ", ".join(quote(str(field.column)) for field in fields)
    marks = ", ".join(["%s"] * len(fields))
    with connection.cursor() as cursor:
        cursor.executemany(
            f"INSERT INTO {quote(meta.db_table)} ({names}) VALUES ({marks})",
            list(zip(*map(column, fields), strict=True)),
        )
