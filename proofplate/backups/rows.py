"""Rows as lines of JSON, which mean the same on either database."""

import json
from collections.abc import Collection, Iterator
from datetime import UTC, datetime
from typing import Any

from django.apps.registry import Apps
from django.core.serializers.json import DjangoJSONEncoder
from django.db import models

Table = type[models.Model]


class _Exact(DjangoJSONEncoder):
    def default(self, o: Any) -> Any:
        # Django's own drops the microseconds, which the audit log's hashes cover.
        return o.astimezone(UTC).isoformat() if isinstance(o, datetime) else super().default(o)


def tables_of(registry: Apps) -> list[Table]:
    found = registry.get_models(include_auto_created=True)
    return sorted((table for table in found if not table._meta.proxy), key=label_of)


def label_of(table: Table) -> str:
    return table._meta.label_lower


def columns_of(table: Table) -> list["models.Field[Any, Any]"]:
    return [field for field in table._meta.concrete_fields if not field.generated]


def as_lines(rows: models.QuerySet[Any], *, without: Collection[str] = ()) -> Iterator[bytes]:
    names = [field.attname for field in columns_of(rows.model) if field.name not in without]
    encoder = _Exact(ensure_ascii=False, separators=(",", ":"))
    for row in rows.order_by().values(*names).iterator(chunk_size=100):
        yield encoder.encode(row).encode(errors="backslashreplace") + b"\n"


def from_line(table: Table, line: bytes) -> models.Model:
    values = json.loads(line)
    return table(**{f.attname: f.to_python(values[f.attname]) for f in columns_of(table)})
