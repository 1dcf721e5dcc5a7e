from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from proofplate.teams.models import Role
from proofplate.teams.pages import TeamRequest, find_for_page, team_page
from proofplate.web.forms import refusals_as_messages, refusals_on
from proofplate.web.paging import asked_page
from refinement.forms.reflections import ReflectionForm
from refinement.services.reflections import (
    cancel_reflection,
    lack_of_writer,
    reflections,
    resume_reflection,
    start_reflection,
)
from refinement.views.polling import live_page

ROWS_PER_PAGE = 30


@require_safe
@team_page()
def listing(request: TeamRequest) -> HttpResponse:
    rows = reflections().of_team(request.team)
    page = asked_page(request, rows, ROWS_PER_PAGE)
    return render(request, "refinement/reflections.html", {"page": page})


@require_http_methods(["GET", "HEAD", "POST"])
@team_page(Role.EDITOR)
def start(request: TeamRequest) -> HttpResponse:
    lack = lack_of_writer(request.team)
    by_rule = {"critic": "checks", "reviser": "trim"} if lack else {}
    form = ReflectionForm(request.POST or None, initial=by_rule)
    if form.is_valid():
        with refusals_on(form):
            return redirect(start_reflection(request.user, request.team, form.as_request()))
    return render(request, "refinement/reflection_start.html", {"form": form, "lack": lack})


@require_safe
def detail(request: TeamRequest, pk: UUID) -> HttpResponse:
    run = find_for_page(request, reflections(), pk)
    progress = f"{run.status}-{sum(1 + len(round_.critiques) for round_ in run.rounds)}"
    earlier = [None, *run.rounds]
    return live_page(
        request,
        "refinement/reflection.html",
        progress,
        lambda: {"run": run, "rounds": list(zip(earlier, run.rounds, strict=False))},
    )


@require_POST
def cancel(request: TeamRequest, pk: UUID) -> HttpResponse:
    run = find_for_page(request, reflections(), pk)
    with refusals_as_messages(request):
        cancel_reflection(request.user, run)
    return redirect(run)


@require_POST
def resume(request: TeamRequest, pk: UUID) -> HttpResponse:
    run = find_for_page(request, reflections(), pk)
    with refusals_as_messages(request):
        resume_reflection(request.user, run)
    return redirect(run)
