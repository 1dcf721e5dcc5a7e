"""What differs between two versions: in what was asked, and in what the checks found."""

from collections.abc import Iterator
from typing import Any

from figures.core.spec.response import Status
from figures.models import FigureSpec
from proofplate.schema import Schema
from proofplate.teams.access import require_role
from proofplate.teams.models import Role, User


class Change(Schema):
    path: str
    """A place in the request, such as `chart.yScale`."""
    before: Any
    after: Any


class CheckChange(Schema):
    id: str
    before: Status | None
    """Null if that version has no report."""
    after: Status | None


class Differences(Schema):
    changes: list[Change]
    checks: list[CheckChange]


def compare_versions(actor: User, before: FigureSpec, after: FigureSpec) -> Differences:
    for version in (before, after):
        require_role(actor, version.figure.team, Role.VIEWER)
    was, now = _statuses(before), _statuses(after)
    return Differences(
        changes=list(_changes(before.request.as_json(), after.request.as_json(), ())),
        checks=[
            CheckChange(id=check, before=was.get(check), after=now.get(check))
            for check in was | now
            if was.get(check) != now.get(check)
        ],
    )


def _changes(before: Any, after: Any, path: tuple[str, ...]) -> Iterator[Change]:
    was: Any = {} if before is None else before
    now: Any = {} if after is None else after
    if isinstance(was, dict) and isinstance(now, dict):
        for key in was | now:
            yield from _changes(was.get(key), now.get(key), (*path, key))
    elif before != after:
        yield Change(path=".".join(path), before=before, after=after)


def _statuses(version: FigureSpec) -> dict[str, Status]:
    checks = version.result["metadata"]["checks"] if version.result else []
    return {check["id"]: check["status"] for check in checks}
