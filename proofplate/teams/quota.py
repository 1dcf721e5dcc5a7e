"""How much a team may store. Work that was accepted is always finished, even past the quota."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.db import transaction
from django.db.models import F, Sum
from django.db.models.functions import Greatest
from django.utils.translation import gettext as _

from proofplate.errors import Refusal
from proofplate.limits import MEGABYTE, TEAM_STORAGE_MB
from proofplate.teams.access import require_role
from proofplate.teams.actions import TeamAction
from proofplate.teams.audit.chain import audit, lock_team
from proofplate.teams.models import Role, StorageQuota, StoredFile, Team, User

_is_accepted_work = ContextVar("is_accepted_work", default=False)


@contextmanager
def finishing_accepted_work() -> Iterator[None]:
    """A picture that has been paid for must not be dropped for want of room."""
    token = _is_accepted_work.set(True)
    try:
        yield
    finally:
        _is_accepted_work.reset(token)


def quota_of(team: Team) -> StorageQuota:
    def stored_so_far() -> int:
        return StoredFile.objects.of_team(team).aggregate(total=Sum("size"))["total"] or 0

    return StorageQuota.objects.get_or_create(team=team, defaults={"used_bytes": stored_so_far})[0]


def require_room(team: Team, size: int = 1) -> None:
    if _is_accepted_work.get():
        return
    quota = quota_of(team)
    if quota.used_bytes + size <= quota.limit_bytes:
        return
    message = _(
        "The team has no room for this: it stores %(used)s MB, and its quota is %(limit)s MB "
        "(%(setting)s)."
    )
    amounts = {"used": f"{quota.used_bytes / MEGABYTE:,.1f}", "limit": f"{quota.limit_mb:,}"}
    raise Refusal(
        message % (amounts | {"setting": TEAM_STORAGE_MB.setting}),
        code="limit_exceeded",
        suggestion=_("Nothing has been lost. An instance admin can raise the team's quota."),
    )


def take_room(team: Team, size: int) -> None:
    """Count a new file, before its row is made and under the team's lock."""
    require_room(team, size)
    counted = StorageQuota.objects.filter(team=team)
    if not counted.update(used_bytes=F("used_bytes") + size):
        quota_of(team)
        counted.update(used_bytes=F("used_bytes") + size)


def give_back_room(team: Team, size: int) -> None:
    """Count erased files, under the team's lock."""
    StorageQuota.objects.filter(team=team).update(used_bytes=Greatest(F("used_bytes") - size, 0))


@transaction.atomic
def set_quota(actor: User, team: Team, megabytes: int | None) -> None:
    """None follows the instance's default. A quota below what is stored removes nothing."""
    require_role(actor, team, Role.ADMIN)
    if not actor.is_instance_admin:
        raise Refusal(_("Only an instance admin can change a team's quota."), code="forbidden")
    lock_team(team)
    quota = quota_of(team)
    before, quota.megabytes = quota.megabytes, megabytes
    if megabytes != before:
        quota.save(update_fields=["megabytes"])
        old, new = {"megabytes": before}, {"megabytes": megabytes}
        audit(actor, TeamAction.QUOTA_CHANGED, team, before=old, after=new)
