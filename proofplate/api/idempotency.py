"""Idempotency-Key: a repeated POST gets the first one's answer, and does nothing."""

import hashlib
import json
from datetime import timedelta
from typing import Any

from django.http import QueryDict
from django.utils import timezone
from rest_framework.request import Request

from proofplate.api.models import RememberedRequest
from proofplate.errors import Refusal
from proofplate.teams.models import ApiKey

HEADER = "Idempotency-Key"
REMEMBERED_FOR = timedelta(hours=24)


class KeyedRequest:
    def __init__(self, request: Request, api_key: ApiKey) -> None:
        name = request.headers[HEADER]
        if not (0 < len(name) <= 255 and name.isascii() and name.isprintable()):
            raise Refusal(f"{HEADER} must be 1 to 255 ASCII characters.", field=HEADER)
        self.identity = {"api_key": api_key, "idempotency_key": name}
        self.fingerprint = _fingerprint(request)
        RememberedRequest.objects.filter(created_at__lt=timezone.now() - REMEMBERED_FOR).delete()

    def first_answer(self) -> RememberedRequest | None:
        first = RememberedRequest.objects.filter(**self.identity).first()
        if first and first.fingerprint != self.fingerprint:
            raise Refusal(
                f"This {HEADER} was first used for a different request.",
                code="idempotency_mismatch",
                field=HEADER,
                suggestion="Use a new one for each new request.",
            )
        return first

    def remember(self, **answer: Any) -> None:
        """Raises IntegrityError if a repeat was answered meanwhile."""
        RememberedRequest.objects.create(**self.identity, fingerprint=self.fingerprint, **answer)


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
