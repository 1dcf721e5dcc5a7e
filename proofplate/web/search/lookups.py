"""`icontains` and `iexact` for every alphabet. SQLite's own ignore the case of A to Z alone."""

import re
from typing import Any

from django.db import models
from django.db.models import lookups


class IContains(lookups.IContains):
    def as_sqlite(self, compiler: Any, connection: Any) -> Any:
        return _any_case(self, "{}").as_sql(compiler, connection)


class IExact(lookups.IExact):  # type: ignore[type-arg]
    def as_sqlite(self, compiler: Any, connection: Any) -> Any:
        return _any_case(self, r"\A{}\Z").as_sql(compiler, connection)


def register() -> None:
    for field in (models.CharField, models.TextField, models.JSONField):
        field.register_lookup(IContains)
    models.CharField.register_lookup(IExact)


def _any_case(lookup: "lookups.Lookup[Any]", pattern: str) -> "lookups.Lookup[Any]":
    """A regular expression is slower, so it is used only for text that needs it."""
    text = lookup.rhs if isinstance(lookup.rhs, str) else ""
    if any(not letter.isascii() and letter.swapcase() != letter for letter in text):
        return lookups.IRegex(lookup.lhs, pattern.format(re.escape(text)))
    return lookup
