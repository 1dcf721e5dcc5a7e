"""Listing what is in a team's bin, putting things there, and taking them out."""

from dataclasses import dataclass
from datetime import UTC, datetime
from uuid import UUID

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from proofplate.bin.actions import BinAction
from proofplate.bin.kinds import Kind, kinds
from proofplate.bin.models import Erasure
from proofplate.errors import Refusal
from proofplate.teams.access import require_role
from proofplate.teams.audit import audit
from proofplate.teams.audit.chain import lock_team
from proofplate.teams.models import Role, Team, TeamQuerySet, TeamScoped, User


@dataclass(frozen=True, order=True)
class Item:
    deleted_at: datetime
    id: UUID
    kind: Kind
    label: str
    name: str

    @property
    def cursor(self) -> str:
        return f"{self.deleted_at.astimezone(UTC):%Y%m%dT%H%M%S.%fZ}_{self.id}"


def list_bin(
    actor: User, team: Team, limit: int, cursor: str | None = None, only: Kind | None = None
) -> tuple[list[Item], str | None]:
    """The last deleted first, and the cursor from which to go on."""
    require_role(actor, team, Role.EDITOR)
    items = []
    for kind in [only] if only else kinds().values():
        rows = kind.deleted().of_team(team).filter(_before(cursor, kind.field) if cursor else Q())
        rows = rows.exclude(pk__in=unfinished_erasures(team).values("subject_id"))
        for row in rows.order_by(f"-{kind.field}", "-pk")[: limit + 1]:
            deleted_at = getattr(row, kind.field)
            items.append(Item(deleted_at, row.pk, kind, kind.label_of(row), kind.title(row)))
    items.sort(reverse=True)
    return items[:limit], items[limit - 1].cursor if len(items) > limit else None


def _before(cursor: str, field: str) -> Q:
    try:
        time, pk = cursor.split("_")
        moment, last = datetime.strptime(time, "%Y%m%dT%H%M%S.%f%z").astimezone(UTC), UUID(pk)
    except (ValueError, OverflowError):
        raise Refusal(_("That is not a cursor of this list."), field="cursor") from None
    return Q(**{f"{field}__lt": moment}) | Q(**{field: moment, "pk__lt": last})


def unfinished_erasures(team: Team) -> TeamQuerySet[Erasure]:
    return Erasure.objects.of_team(team).filter(finished_at=None).order_by("created_at")


def move_to_bin(actor: User, row: TeamScoped) -> None:
    """The end of a deletion. The caller has checked the role, and holds the team's lock."""
    kind = kinds()[type(row)]
    if kind.live().filter(pk=row.pk).update(**{kind.field: timezone.now()}):
        audit(actor, BinAction.DELETED, row)


@transaction.atomic
def restore(actor: User, row: TeamScoped) -> None:
    """Work that the deletion cancelled stays cancelled."""
    kind, team = kinds()[type(row)], row.owning_team
    require_role(actor, team, Role.EDITOR)
    lock_team(team)
    if unfinished_erasures(team).filter(subject_id=row.pk).exists():
        raise Refusal(_("It is being erased, and cannot be restored."), code="conflict")
    deleted = kind.deleted().filter(pk=row.pk)
    if (fresh := deleted.first()) is None:
        return
    if kind.restore:
        kind.restore(actor, fresh)
    else:
        deleted.update(**{kind.field: None})
        audit(actor, BinAction.RESTORED, fresh)
