from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_safe

from prompthistory import queries
from prompthistory.downloads import serve_image
from prompthistory.models import GeneratedImage, PromptPosition, PromptVersion
from prompthistory.services.sizing import long_work_if_many
from prompthistory.views.plates import plate_context
from proofplate.teams.access import has_role
from proofplate.teams.models import Role, User
from proofplate.teams.pages import TeamRequest, find_for_page
from proofplate.web.paging import asked_page

VERSIONS_PER_PAGE = 20


@require_safe
def timeline(request: TeamRequest, pk: UUID) -> HttpResponse:
    position = find_for_page(request, queries.positions(), pk)
    context = plate_context(request, position) | timeline_context(request, position)
    context |= {"is_pinned": True, "may_revert": _may_revert(request, position)}
    return render(request, "prompthistory/timeline.html", context)


@require_safe
def compare(request: TeamRequest, pk: UUID) -> HttpResponse:
    position = find_for_page(request, queries.positions(), pk)
    context = comparison_context(request, request.user, position)
    context["may_revert"] = _may_revert(request, position)
    return render(request, "prompthistory/compare.html", context)


@require_safe
def image(request: TeamRequest, pk: UUID) -> HttpResponseBase:
    row = find_for_page(request, queries.images(), pk)
    return serve_image(
        request, row, small="small" in request.GET, download="download" in request.GET
    )


def timeline_context(request: HttpRequest, position: PromptPosition) -> dict[str, Any]:
    long_work_if_many(position.images.all())
    return {"page": asked_page(request, queries.versions_of(position).reverse(), VERSIONS_PER_PAGE)}


def comparison_context(
    request: HttpRequest, user: User, position: PromptPosition
) -> dict[str, Any]:
    long_work_if_many(position.versions.all(), position.images.all())
    before, after = queries.two_versions(
        user, position, request.GET.get("from"), request.GET.get("to")
    )
    return {
        "position": position,
        "before": before,
        "after": after,
        "sides": [
            ("from", before, _pictures(before), "added"),
            ("to", after, _pictures(after), "removed"),
        ],
        "choices": position.versions.select_related("prompt").order_by("-number"),
    }


def _pictures(version: PromptVersion) -> list[GeneratedImage]:
    """A revert draws nothing, so it is shown with the pictures that its text has made."""
    kept = GeneratedImage.objects.filter(position=version.position_id, deleted_at=None)
    same_text = kept.filter(version__prompt=version.prompt_id).select_related("version")
    return list(version.images.all()) or list(same_text.order_by("number"))


def _may_revert(request: TeamRequest, position: PromptPosition) -> bool:
    return not position.removed_at and has_role(request.user, request.team, Role.EDITOR)
