from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from proofplate.jobs.request_workers import request_workers


@never_cache
@require_safe
def progress(request: HttpRequest) -> HttpResponse:
    """What a worker is doing for this browser, as text. It is empty if there is nothing."""
    key, stage = request.session.session_key, ""
    if own := [job for job in request_workers.jobs.copy() if job.session_key == key]:
        running = [job.stage or _("Working") for job in own if job.is_running]
        stage = running[-1] if running else _("Waiting for a worker")
    return HttpResponse(stage, content_type="text/plain; charset=utf-8")
