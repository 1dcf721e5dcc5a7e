"""The limit on how often a browser may send forms. API keys and sign-in have their own."""

import time
from collections.abc import Callable

from allauth.account.adapter import get_adapter
from django.core.cache import caches
from django.http import HttpRequest, HttpResponseBase
from django.utils.translation import gettext as _

from proofplate import limits
from proofplate.errors import Refusal
from proofplate.web.errors import refusal_response

WINDOW_SECONDS = 60


class RateLimitMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if request.method in ("GET", "HEAD") or request.path.startswith("/api/"):
            return self.get_response(request)
        window, elapsed = divmod(int(time.time()), WINDOW_SECONDS)
        sender = request.user.pk or get_adapter(request).get_client_ip(request)
        # Counted in this process, so that a flood costs the database no writes.
        counts, key = caches["process"], f"forms:{sender}:{window}"
        counts.add(key, 0, 2 * WINDOW_SECONDS)
        if counts.incr(key) <= limits.FORMS_PER_MINUTE.value:
            return self.get_response(request)
        return _too_many(request, WINDOW_SECONDS - elapsed)


def _too_many(request: HttpRequest, seconds: int) -> HttpResponseBase:
    limit = limits.FORMS_PER_MINUTE
    refusal = Refusal(
        _("You have sent more than %(count)d forms in a minute (%(setting)s).")
        % {"count": limit.value, "setting": limit.setting},
        code="rate_limited",
        suggestion=_("Nothing was changed. Send it again in %d s.") % seconds,
    )
    response = refusal_response(request, refusal)
    response["Retry-After"] = str(seconds)
    return response
