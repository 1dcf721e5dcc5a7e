from uuid import UUID

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from prompthistory import queries
from prompthistory.forms import BatchForm
from prompthistory.models import ImageMode
from prompthistory.models.jobs import Progress
from prompthistory.services import jobs
from proofplate.teams.models import Role
from proofplate.teams.pages import TeamRequest, find_for_page
from proofplate.web.errors import unreadable
from proofplate.web.forms import refusals_as_messages, refusals_on
from proofplate.web.paging import asked_page

POSITIONS_PER_PAGE = 100
JOBS_PER_PAGE = 25
LONGEST_SEARCH = 200


def prompts(request: TeamRequest, pk: UUID) -> HttpResponse:
    """Every prompt of a document, and one feedback for those that are ticked."""
    role = Role.EDITOR if request.method == "POST" else Role.VIEWER
    document = find_for_page(request, queries.documents(), pk, role)
    form, ticked = BatchForm(request.POST or None), _ticked(request)
    if form.is_valid():
        with refusals_on(form):
            job = jobs.give_batch_feedback(
                request.user,
                document,
                form.cleaned_data["feedback"],
                position_ids=list(ticked),
                based_on=ticked,
                mode=ImageMode(form.cleaned_data["mode"]),
            )
            return redirect(job)
    words, removed = request.GET.get("q", "").strip()[:LONGEST_SEARCH], "removed" in request.GET
    rows = queries.illustrated_positions().filter(
        document=document,
        removed_at__isnull=not removed,
        current_version__prompt__text__mentions=words,
    )
    paginator = Paginator(rows.order_by("place", "pk"), POSITIONS_PER_PAGE)
    context = {
        "document": document,
        "page": paginator.get_page(request.GET.get("page")),
        "form": form,
        "ticked": ticked,
        "words": words,
        "removed": removed,
        "removed_count": document.positions.exclude(removed_at=None).count(),
        "presets": queries.presets().of_team(request.team),
    }
    return render(request, "prompthistory/prompts.html", context)


@require_safe
def index(request: TeamRequest, pk: UUID) -> HttpResponse:
    document = find_for_page(request, queries.documents(), pk)
    rows = queries.listed_jobs().filter(document=document).order_by("-created_at")
    context = {"document": document, "page": asked_page(request, rows, JOBS_PER_PAGE)}
    return render(request, "prompthistory/batches.html", context)


@require_safe
def job(request: TeamRequest, pk: UUID) -> HttpResponse:
    row = find_for_page(request, queries.jobs(), pk)
    items = queries.items_of(row)
    done = sum(item.is_finished for item in items)
    if done < len(items) and request.GET.get("seen") == str(done):
        return HttpResponse(status=204)
    context = {"job": row, "items": items, "done": done, "progress": Progress.of(items)}
    return render(request, "prompthistory/job.html", context)


@require_POST
def cancel(request: TeamRequest, pk: UUID) -> HttpResponse:
    row = find_for_page(request, queries.jobs(), pk, Role.EDITOR)
    jobs.cancel_job(request.user, row)
    return redirect(row)


@require_POST
def continue_job(request: TeamRequest, pk: UUID) -> HttpResponse:
    row = find_for_page(request, queries.jobs(), pk, Role.EDITOR)
    with refusals_as_messages(request):
        jobs.continue_job(request.user, row)
    return redirect(row)


def _ticked(request: TeamRequest) -> dict[UUID, UUID]:
    """Each box names a position, and the version that the page showed for it."""
    pairs = (value.partition(":") for value in request.POST.getlist("positions"))
    try:
        return {UUID(position): UUID(version) for position, _colon, version in pairs}
    except ValueError:
        raise unreadable() from None
