"""What a page view needs: the current team, and rows from any team of the user's."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar
from uuid import UUID

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect
from django_htmx.middleware import HtmxDetails

from proofplate.teams.access import require_role, role_in
from proofplate.teams.models import Role, Team, TeamQuerySet, TeamScoped, User
from proofplate.web.errors import not_found

SESSION_KEY = "team"

Row = TypeVar("Row", bound=TeamScoped)
View = Callable[..., HttpResponseBase]


class TeamRequest(HttpRequest):
    """A signed-in user's request. `team` is set by `team_page` or by `find_for_page`."""

    user: User
    team: Team
    htmx: HtmxDetails


def team_page(role: Role = Role.VIEWER) -> Callable[[View], View]:
    """For a view of a whole team, such as a list or a "new" form. Sets `request.team`.

    That is the team in the URL's `team_id`, or in the form's `{% team_field %}`, or else the
    current one.
    """

    def decorate(view: View) -> View:
        @wraps(view)
        def with_team(request: TeamRequest, **kwargs: Any) -> HttpResponseBase:
            named = kwargs.pop("team_id", None) or request.POST.get("team")
            team = _find_team(request.user, named) if named else current_team(request)
            if team is None:
                return redirect("teams:create")
            enter_team(request, team)
            require_role(request.user, team, role)
            return view(request, **kwargs)

        return with_team

    return decorate


def find_for_page(
    request: TeamRequest, rows: TeamQuerySet[Row], pk: UUID | str, role: Role = Role.VIEWER
) -> Row:
    """For a view of one row, from any of the user's teams. Sets `request.team` to the row's."""
    row = rows.find(request.user, pk)
    enter_team(request, row.owning_team)
    require_role(request.user, request.team, role)
    return row


def enter_team(request: TeamRequest, team: Team) -> None:
    request.team = team
    # A picture, or a progress poll in a background tab, must not switch the team of the others.
    opens_a_page = request.headers.get("Sec-Fetch-Dest", "document") == "document"
    if opens_a_page and not request.htmx and request.session.get(SESSION_KEY) != str(team.pk):
        request.session[SESSION_KEY] = str(team.pk)


def current_team(request: TeamRequest) -> Team | None:
    """The team last visited, or else the first one joined."""
    visited = request.session.get(SESSION_KEY)
    last = request.user.teams().filter(pk=visited).first() if visited else None
    own = Team.objects.filter(memberships__user=request.user)
    return last or own.order_by("memberships__created_at").first()


def team_context(request: TeamRequest) -> dict[str, Any]:
    """Gives templates `team`, `role`, `can.edit`, `can.audit`, `can.manage` and `own_teams`."""
    user = getattr(request, "user", None)
    if user is None or not user.is_authenticated:
        return {}
    team = getattr(request, "team", None) or current_team(request)
    role = role_in(user, team) if team else None
    abilities = {"edit": Role.EDITOR, "audit": Role.AUDITOR, "manage": Role.ADMIN}
    return {
        "team": team,
        "role": role,
        "can": {name: bool(role and role.includes(needed)) for name, needed in abilities.items()},
        "own_teams": Team.objects.filter(memberships__user=user),
    }


def _find_team(user: User, pk: UUID | str) -> Team:
    try:
        return user.teams().get(pk=pk)
    except (Team.DoesNotExist, ValidationError):
        raise not_found() from None
