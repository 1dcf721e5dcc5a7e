"""Bearer keys, and the limit on how often each may be used."""

import math
from datetime import timedelta

from django.db.models import F
from django.utils import timezone
from rest_framework.authentication import BaseAuthentication
from rest_framework.request import Request

from proofplate import limits
from proofplate.api.errors import TryAgain
from proofplate.api.waiting import Hold
from proofplate.errors import Refusal
from proofplate.teams.models import ApiKey, User
from proofplate.teams.services.keys import working_key

WINDOW = timedelta(minutes=1)


class BearerKey(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, ApiKey] | None:
        scheme, _, secret = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
        if scheme.lower() != "bearer":
            return None
        if (key := working_key(secret.strip())) is None:
            raise Refusal(
                "This API key is unknown or has been revoked.",
                code="unauthenticated",
                suggestion="Make a new one on the team's API keys page.",
            )
        if Hold.RESUMED not in request.META:
            _count_request(key)
        key.user.acting_key = key
        return key.user, key


def _count_request(key: ApiKey) -> None:
    limit, now = limits.API_REQUESTS_PER_MINUTE, timezone.now()
    row = ApiKey.objects.filter(pk=key.pk)
    if key.window_started_at <= now - WINDOW:
        # Of the requests that find the window lapsed together, only the first opens a new one.
        lapsed = row.filter(window_started_at__lte=now - WINDOW)
        lapsed.update(window_started_at=now, window_requests=0)
        key.window_started_at = now
    allowed = row.filter(window_requests__lt=limit.value)
    if not allowed.update(window_requests=F("window_requests") + 1, last_used_at=now):
        raise TryAgain(
            f"This key is over the limit of {limit.value:,} {limit.unit} ({limit.setting}).",
            code="rate_limited",
            seconds=max(1, math.ceil((key.window_started_at + WINDOW - now).total_seconds())),
        )
