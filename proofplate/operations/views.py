import shutil
import tempfile
from datetime import date
from pathlib import Path
from uuid import UUID

from django.conf import settings
from django.contrib import admin, messages
from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError, connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from proofplate.errors import Refusal
from proofplate.jobs.models import Status, Step
from proofplate.operations import queues, retrying, usage
from proofplate.providers.models import ProviderCall
from proofplate.providers.services.budget import month_after
from proofplate.teams.admin_base import within_teams
from proofplate.teams.models import Role
from proofplate.teams.pages import TeamRequest
from proofplate.web.forms import refusals_as_messages
from proofplate.web.outages import full_disk, lost_an_upload_lately

FAILURES_SHOWN = 50


@login_not_required
@require_safe
@never_cache
def health(request: HttpRequest) -> HttpResponse:
    _require_room()
    _require_database()
    return JsonResponse({"status": "ok"})


@login_not_required
@require_safe
@never_cache
def work_health(request: HttpRequest) -> HttpResponse:
    """Apart from `health`, since restarting a web server does nothing for the workers."""
    _require_database()
    queues.require_workers()
    return JsonResponse({"status": "ok"})


@require_safe
def overview(request: TeamRequest) -> HttpResponse:
    steps = within_teams(Step.objects.all(), request.user, Role.AUDITOR)
    calls = within_teams(ProviderCall.objects.all(), request.user, Role.AUDITOR)
    failures = steps.filter(status=Status.FAILED).select_related("team", "actor")
    newest = list(failures.order_by("-finished_at")[:FAILURES_SHOWN])
    retried, managed = retrying.already_retried(newest), set(request.user.teams(Role.ADMIN))
    this_month = timezone.localdate().replace(day=1)
    month = _month(request.GET["month"]) if "month" in request.GET else this_month
    context = {
        **admin.site.each_context(request),
        "title": _("Queues and usage"),
        "depths": queues.depths(steps),
        "stalled": queues.stalled_queues(),
        "failures": [(step, str(step.pk) in retried, step.team in managed) for step in newest],
        "usage": usage.usage_in(calls, month),
        "month": month,
        "earlier": usage.month_before(month),
        "later": month_after(month) if month < this_month else None,
    }
    return render(request, "admin/operations/overview.html", context)


@require_POST
def retry(request: TeamRequest, pk: UUID) -> HttpResponse:
    with refusals_as_messages(request):
        retrying.retry(request.user, Step.objects.find(request.user, pk))
        messages.success(request, _("The work is queued again."))
    return redirect("operations:overview")


def _require_database() -> None:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
    except DatabaseError:
        raise Refusal(_("The database does not answer."), code="unavailable") from None


def _require_room() -> None:
    try:
        folders = [Path(tempfile.gettempdir()), settings.DATA_HOME, settings.MEDIA_ROOT]
    except FileNotFoundError:  # It found no folder in which it could write.
        raise full_disk() from None
    free = min(shutil.disk_usage(each).free for each in folders if each.is_dir())
    # An upload is held twice: as it came, and as the file that it carries.
    if free < 2 * settings.DATA_UPLOAD_MAX_MEMORY_SIZE or lost_an_upload_lately():
        raise full_disk()


def _month(text: str) -> date:
    try:
        month = date.fromisoformat(f"{text}-01")
    except ValueError:
        month = date.min
    if not 2000 <= month.year < 3000:
        raise Refusal(_("Write the month like 2026-03."), field="month")
    return month
