"""Idempotency-Key: a repeated POST gets the first one's answer, and does nothing."""

import hashlib
import json
from datetime import timedelta

from django.db.models import Q
from django.http import QueryDict
from django.utils import timezone
from rest_framework.request import Request

from proofplate.api.errors import TryAgain
from proofplate.api.models import RememberedRequest
from proofplate.errors import Refusal
from proofplate.teams.models import ApiKey

HEADER = "Idempotency-Key"
REMEMBERED_FOR = timedelta(hours=24)
# With no answer after this long, the first request died with its server.
ABANDONED_AFTER = timedelta(minutes=5)


def reserve(request: Request, api_key: ApiKey) -> RememberedRequest:
    """The record of this request. If it has a `status`, the request is a repeat."""
    name = request.headers[HEADER]
    if not (0 < len(name) <= 255 and name.isascii() and name.isprintable()):
        raise Refusal(f"{HEADER} must be 1 to 255 ASCII characters.", field=HEADER)
    fingerprint = _fingerprint(request)
    _forget_old_requests()
    record, is_first = RememberedRequest.objects.get_or_create(
        api_key=api_key, idempotency_key=name, defaults={"fingerprint": fingerprint}
    )
    if record.fingerprint != fingerprint:
        raise Refusal(
            f"This {HEADER} was first used for a different request.",
            code="idempotency_mismatch",
            field=HEADER,
            suggestion="Use a new one for each new request.",
        )
    if not is_first and record.status is None:
        message = f"The first request with this {HEADER} is still being answered."
        raise TryAgain(message, code="conflict", seconds=1)
    return record


def _fingerprint(request: Request) -> str:
    """Of what was asked, not of how it was spelt: clients pick a new boundary for each retry."""
    query = {name: values for name, values in request.query_params.lists() if name != "wait"}
    is_form = isinstance(request.data, QueryDict)
    body = dict(request.POST.lists()) if is_form else request.data
    digest = hashlib.sha256(json.dumps([request.path, query, body], sort_keys=True).encode())
    for field in sorted(request.FILES):
        for upload in request.FILES.getlist(field):
            digest.update(json.dumps([field, upload.name, upload.size]).encode())
            for chunk in upload.chunks():
                digest.update(chunk)
            upload.seek(0)
    return digest.hexdigest()


def _forget_old_requests() -> None:
    now = timezone.now()
    abandoned = Q(status=None, created_at__lt=now - ABANDONED_AFTER)
    RememberedRequest.objects.filter(abandoned | Q(created_at__lt=now - REMEMBERED_FOR)).delete()
