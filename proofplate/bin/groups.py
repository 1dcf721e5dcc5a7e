"""Rows as a warning lists them: by what they are, with a count and the first few names."""

from dataclasses import dataclass
from typing import Any

from proofplate.bin.dependents import Found, ids_of
from proofplate.bin.kinds import Table, kind_named, kinds, rules, title_of
from proofplate.bin.models import Erasure
from proofplate.teams.models import TeamScoped

MOST_NAMED = 10


@dataclass(frozen=True)
class Group:
    table: Table
    count: int
    rows: list[Any]

    @property
    def kind(self) -> str:
        return kinds()[self.table].name if self.table in kinds() else self.table._meta.label_lower

    @property
    def label(self) -> str:
        if self.count == 1 and self.table in kinds():
            return kinds()[self.table].label_of(self.rows[0])
        headings = (rule.listed_as for rule in rules() if rule.model is self.table)
        return str(next(filter(None, headings), self.table._meta.verbose_name_plural))

    @property
    def named(self) -> dict[Any, str]:
        return {row.pk: title_of(row) for row in self.rows}

    @property
    def unnamed(self) -> int:
        return self.count - len(self.rows)


def grouped(found: Found) -> list[Group]:
    groups = []
    for table, ids in found.items():
        rows = table._base_manager.filter(pk__in=sorted(ids)[:MOST_NAMED]).order_by("created_at")
        groups += [Group(table, len(ids), list(rows))] if rows else []
    return groups


def dependents(row: TeamScoped) -> list[Group]:
    """What would miss the row, if it were deleted."""
    users = (rows for rule in rules() if rule.model is type(row) for rows in rule.used_by(row))
    return grouped({rows.model: ids_of(rows) for rows in users})


def copies_left_by(erasure: Erasure) -> list[Group]:
    return grouped({kind_named(name).model: set(ids) for name, ids in erasure.copies.items()})
