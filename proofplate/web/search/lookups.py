"""Lookups that ignore case in every alphabet. SQLite's own do so for A to Z alone."""

import re
from typing import Any

from django.db import models
from django.db.models import lookups


class Mentions(models.Lookup):  # type: ignore[type-arg]
    """`title__mentions="é"`: the text is somewhere in the field, in any letter case."""

    lookup_name = "mentions"
    prepare_rhs = False

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        contains = self.lhs.get_lookup("icontains")(self.lhs, self.rhs)
        is_sqlite = connection.vendor == "sqlite"
        return compiler.compile(_any_case(contains, "{}") if is_sqlite else contains)


class IExact(lookups.IExact):  # type: ignore[type-arg]
    """It keeps Django's name, by which allauth looks a username up."""

    def as_sqlite(self, compiler: Any, connection: Any) -> Any:
        return _any_case(self, r"\A{}\Z").as_sql(compiler, connection)


def register() -> None:
    for field in (models.CharField, models.TextField, models.JSONField, models.UUIDField):
        field.register_lookup(Mentions)
    models.CharField.register_lookup(IExact)


def _any_case(lookup: "lookups.Lookup[Any]", pattern: str) -> "lookups.Lookup[Any]":
    """A regular expression is slower, so it is used only for text that needs it."""
    text = lookup.rhs if isinstance(lookup.rhs, str) else ""
    if any(not letter.isascii() and letter.swapcase() != letter for letter in text):
        return lookups.IRegex(lookup.lhs, pattern.format(re.escape(text)))
    return lookup
