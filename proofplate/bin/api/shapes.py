from datetime import datetime
from typing import Any, Self
from uuid import UUID

from pydantic import Field

from proofplate.bin.groups import Group
from proofplate.jobs.models import Status
from proofplate.schema import Schema


class BinQuery(Schema):
    kind: str | None = None
    """Such as `figures`."""
    limit: int = Field(default=50, ge=1, le=200)
    cursor: str | None = None
    """Taken from `next`."""


class BinItem(Schema):
    kind: str
    id: UUID
    name: str
    deleted_at: datetime


class NamedThing(Schema):
    id: UUID
    name: str


class Things(Schema):
    kind: str
    """As in the paths, or for a part of something, the name of its model."""
    count: int
    first: list[NamedThing]
    """Ten at most."""

    @classmethod
    def of(cls, groups: list[Group]) -> list[Self]:
        return [
            cls(
                kind=group.kind,
                count=group.count,
                first=[NamedThing(id=pk, name=name) for pk, name in group.named.items()],
            )
            for group in groups
        ]


class Dependents(Schema):
    dependents: list[Things]


class EraseOptions(Schema):
    copies: bool = False
    """Also erase what was uploaded separately with the very same file."""


class ErasePreview(Schema):
    erases: list[Things]
    copies: list[Things]
    """These hold the very same file, and would stay."""


class Erasure(Schema):
    id: UUID
    url: str
    kind: str
    subject: UUID
    status: Status
    error: dict[str, Any] | None
    copies: dict[str, list[UUID]]
    """By kind, the things that stay and hold the very same file. Erase them to be rid of it."""
