"""Recording who took a copy of what."""

from functools import partial
from typing import Any, cast

from django.http import HttpRequest

from proofplate.long_work import unless_handed_over
from proofplate.teams.actions import TeamAction
from proofplate.teams.audit.chain import audit
from proofplate.teams.background_writes import write_in_background
from proofplate.teams.models import Team, TeamScoped, User


def record_download(
    request: HttpRequest, target: TeamScoped | Team, file: str, **details: Any
) -> None:
    """Call it once the user is known to get the export called `file`. It never waits."""
    if request.method != "HEAD":
        actor, after = cast(User, request.user), {"file": file, **details}
        write = partial(audit, actor, TeamAction.DOWNLOADED, target, after=after)
        unless_handed_over(partial(write_in_background, write))
