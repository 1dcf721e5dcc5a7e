"""Copies that name a row by its id, with no link that we could follow."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from django.conf import settings
from django.contrib.admin.models import LogEntry
from django.db import connection

from proofplate.api.models import RememberedRequest
from proofplate.bin.models import Erasure
from proofplate.errors import Refusal

UUID_PATTERN = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def forget_mentions(ids: Iterable[object]) -> None:
    """In the admin site's history and the cache."""
    caches: dict[str, Any] = settings.CACHES
    cache_table = connection.ops.quote_name(caches["default"]["LOCATION"])
    logged = set(LogEntry.objects.values_list("object_id", flat=True))
    cached = defaultdict(list)
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT cache_key FROM {cache_table}")
        for (key,) in cursor.fetchall():
            for mentioned in UUID_PATTERN.findall(key):
                cached[mentioned].append([key])
        for pk in map(str, ids if logged or cached else ()):
            if pk in logged:
                LogEntry.objects.filter(object_id=pk).delete()
            if pk in cached:
                cursor.executemany(f"DELETE FROM {cache_table} WHERE cache_key = %s", cached[pk])


def withdraw_answers(erasure: Erasure, ids: set[str]) -> None:
    """Each keeps its Idempotency-Key, or a repeat of the POST would bring the content back."""
    orders = Erasure.objects.of_team(erasure.team).values("pk")
    answers = RememberedRequest.objects.filter(api_key__team=erasure.team)
    answers = answers.exclude(pk__in=answers.filter(subject_id__in=orders))
    mentioning = [
        pk
        for pk, body in answers.values_list("pk", "body").iterator(chunk_size=20)
        if not ids.isdisjoint(UUID_PATTERN.findall(body))
    ]
    error = Refusal("The answer to this request named something erased since.", code="not_found")
    body = json.dumps({"error": error.as_json()})
    for pk in mentioning:
        answers.filter(pk=pk).update(status=404, body=body, location="", subject_id=None)
