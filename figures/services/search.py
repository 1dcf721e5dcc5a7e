"""Finding figures and their versions. A deleted figure is found by none of these."""

from figures.models import Figure, FigureSpec
from proofplate.teams.access import require_role
from proofplate.teams.models import Role, Team, TeamQuerySet, User
from proofplate.web.errors import not_found
from proofplate.web.search import narrowed

_MOST_SEARCH_WORDS = 20


def live_figures() -> TeamQuerySet[Figure]:
    return Figure.objects.filter(deleted_at=None)


def live_versions() -> TeamQuerySet[FigureSpec]:
    """A request can hold a whole table, so it is loaded only when it is read."""
    versions = FigureSpec.objects.filter(figure__deleted_at=None).defer("request_json")
    return versions.select_related("figure__team", "author")


def versions_of(figure: Figure) -> TeamQuerySet[FigureSpec]:
    return live_versions().filter(figure=figure)


def numbered(figure: Figure, number: int | str) -> FigureSpec:
    try:
        return figure.versions.get(number=number)
    except (FigureSpec.DoesNotExist, ValueError):
        raise not_found() from None


def search_figures(
    actor: User, team: Team, text: str | None = None, **wanted: object
) -> TeamQuerySet[Figure]:
    """The figures whose current version has every word of `text`, and each value in `wanted`."""
    require_role(actor, team, Role.VIEWER)
    words = (text or "").casefold().split()[:_MOST_SEARCH_WORDS]
    values = {f"current__{key}": value for key, value in wanted.items() if value}
    sought = " ".join([*words, *map(str, values.values())])
    figures = narrowed(live_figures().of_team(team), sought, ["current__search_text", *values])
    for word in words:
        figures = figures.filter(current__search_text__contains=word)
    figures = (
        figures.filter(**values).select_related("current__author").defer("current__request_json")
    )
    return figures.order_by("-updated_at", "pk")
