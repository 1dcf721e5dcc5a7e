import re
from collections.abc import Iterable
from typing import Any, TypeVar

from django.contrib.admin.utils import get_fields_from_path
from django.db import models

from proofplate.web.search.indexes import index_of

# A word in more rows than this is common enough for a scan to fill a page soon.
MOST_CANDIDATES = 200
MOST_WORDS = 5
# A trigram needs three characters. Quotes and backslashes are escaped in a JSON column.
_WORD = re.compile(r"""[^\s"'\\\x00-\x1f\ud800-\udfff]{3,40}""")
_PART_OF_AN_ID = re.compile(r"[0-9a-f-]+", re.IGNORECASE)

Rows = TypeVar("Rows", bound=models.QuerySet[Any])


def narrowed(rows: Rows, text: str, fields: Iterable[str]) -> Rows:
    """At least those of `rows` that have each word of `text` in one or another of `fields`."""
    words, tables = _WORD.findall(text), {}
    for path in fields:
        field = get_fields_from_path(rows.model, path)[-1]
        if isinstance(field, models.UUIDField):
            words = [word for word in words if not _PART_OF_AN_ID.fullmatch(word)]
        elif field.name in getattr(field.model, "indexed_text", ()):
            tables[path.rpartition("__")[0] or "pk"] = field.model
        else:
            return rows
    for word in sorted(words, key=len, reverse=True)[:MOST_WORDS]:
        if (found := _candidates(rows.model, tables, word)) is not None:
            return rows.filter(pk__in=found)
    return rows


def _candidates(model: Any, tables: dict[str, Any], word: str) -> set[Any] | None:
    found: set[Any] = set()
    for path, table in tables.items():
        ids = index_of(table).lookup(word, MOST_CANDIDATES + 1)
        if ids is None or len(ids) > MOST_CANDIDATES:
            return None
        owners = model._base_manager.filter(**{f"{path}__in": ids}).values_list("pk", flat=True)
        found.update(ids if path == "pk" else owners.order_by().distinct()[: MOST_CANDIDATES + 1])
        if len(found) > MOST_CANDIDATES:
            return None
    return found
