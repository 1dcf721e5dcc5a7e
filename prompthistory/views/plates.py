"""A plate is a position as the story shows it: its pictures, its progress and its actions."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from prompthistory import queries
from prompthistory.forms import PlateForm
from prompthistory.models import ImageMode, PromptPosition
from prompthistory.services import images, jobs, versions
from prompthistory.services.example import practises
from proofplate.errors import Refusal
from proofplate.providers.protocols import ModelRole
from proofplate.teams.models import Role
from proofplate.teams.pages import TeamRequest, find_for_page
from proofplate.web.errors import unreadable
from proofplate.web.forms import ACCESS_CODES, in_full

Sent = dict[str, Any]


@require_safe
def plate(request: TeamRequest, pk: UUID) -> HttpResponse:
    """With `seen`, it is a poll, and stays silent until the work has moved on."""
    position = find_for_page(request, queries.positions(), pk)
    seen = request.GET.get("seen")
    if position.work and position.is_busy and seen == position.work.stage:
        return HttpResponse(status=204)
    return _render(request, position, has_changed=seen is not None, is_open="open" in request.GET)


@require_POST
def feedback(request: TeamRequest, pk: UUID) -> HttpResponse:
    def act(position: PromptPosition, sent: Sent) -> None:
        mode = ImageMode(sent["mode"] or ImageMode.REPLACE)
        jobs.give_feedback(
            request.user, position, sent["feedback"], based_on=sent["based_on"], mode=mode
        )

    return _act_with_form(request, pk, act)


@require_POST
def draw(request: TeamRequest, pk: UUID) -> HttpResponse:
    def act(position: PromptPosition, sent: Sent) -> None:
        mode = ImageMode.APPEND if sent["mode"] == ImageMode.APPEND else ImageMode.REPLACE
        jobs.draw_position(request.user, position, mode=mode, based_on=sent["based_on"])

    return _act_with_form(request, pk, act)


@require_POST
def edit(request: TeamRequest, pk: UUID) -> HttpResponse:
    def act(position: PromptPosition, sent: Sent) -> None:
        versions.edit_prompt(request.user, position, sent["text"], based_on=sent["based_on"])
        if sent["mode"] == ImageMode.REPLACE:
            jobs.draw_position(request.user, position)

    return _act_with_form(request, pk, act)


@require_POST
def revert(request: TeamRequest, pk: UUID) -> HttpResponse:
    def act(position: PromptPosition, sent: Sent) -> None:
        target = queries.versions_of(position).find(request.user, sent["version"])
        versions.revert_prompt(request.user, target, based_on=sent["based_on"])
        if not request.htmx:
            messages.success(
                request, _("The prompt of version %d is current again.") % target.number
            )

    return _act_with_form(request, pk, act)


@require_POST
def cancel(request: TeamRequest, pk: UUID) -> HttpResponse:
    position = find_for_page(request, queries.positions(), pk, Role.EDITOR)
    work = position.work
    return _act(request, position, lambda: work and jobs.cancel_job(request.user, work.job))


@require_POST
def show_image(request: TeamRequest, pk: UUID) -> HttpResponse:
    image = find_for_page(request, queries.images(), pk, Role.EDITOR)
    shown = request.POST.get("shown") == "yes"
    return _act(request, image.position, lambda: images.set_image_shown(request.user, image, shown))


def plate_context(request: TeamRequest, position: PromptPosition) -> dict[str, Any]:
    """What an open plate needs."""
    position = queries.illustrated_positions().get(pk=position.pk)
    shown = position.shown  # type: ignore[attr-defined]
    clicked = [image for image in shown if str(image.pk) == request.GET.get("open")]
    return {
        "position": position,
        "chosen": (clicked or shown or [None])[-1],
        "presets": queries.presets().of_team(request.team),
        "is_practice": practises(request.team, ModelRole.WRITER),
        "modes": ImageMode.choices,
    }


def _act_with_form(
    request: TeamRequest, pk: UUID, act: Callable[[PromptPosition, Sent], None]
) -> HttpResponse:
    position = find_for_page(request, queries.positions(), pk, Role.EDITOR)
    form = PlateForm(request.POST)
    if not form.is_valid():
        raise unreadable()
    return _act(request, position, lambda: act(position, form.cleaned_data))


def _act(request: TeamRequest, position: PromptPosition, act: Callable[[], Any]) -> HttpResponse:
    refused = None
    try:
        act()
    except Refusal as refusal:
        if refusal.code in ACCESS_CODES:
            raise
        refused = refusal
    if request.htmx:
        typed = request.POST if refused else None
        return _render(
            request, position, has_changed=True, is_open=bool(refused), refusal=refused, typed=typed
        )
    if refused:
        messages.error(request, in_full(refused))
    return redirect(position)


def _render(
    request: TeamRequest, position: PromptPosition, *, has_changed: bool, **more: Any
) -> HttpResponse:
    # On its own page a plate is pinned open, beside a timeline that follows its changes.
    is_pinned = "pinned" in request.GET or "pinned" in request.POST
    context = plate_context(request, position) | more | {"is_pinned": is_pinned}
    context["is_fresh"] = "seen" in request.GET
    response = render(request, "prompthistory/parts/plate.html", context)
    if has_changed:
        response["HX-Trigger-After-Swap"] = '{"historyChanged": {"target": "body"}}'
    return response
