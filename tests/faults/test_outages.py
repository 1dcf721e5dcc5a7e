"""A database or a disk that fails is reported as that, and waited for."""

import errno

import pytest
from django.db import OperationalError
from django.utils import timezone

from proofplate.api.base import ApiView
from proofplate.jobs.models import Queue, Status, Step
from proofplate.jobs.runner import claim_next, run_next
from tests.proofplate.probe import work
from tests.support.cast import api_client

OUTAGES = [OperationalError("database is locked"), OSError(errno.ENOSPC, "No space left")]


def raising(error):
    def fail(*_):
        raise error

    return fail


@pytest.mark.parametrize(
    ("error", "status", "code"),
    [*((each, 503, "unavailable") for each in OUTAGES), (KeyError(), 500, "internal_error")],
)
def test_a_request_is_told_whether_the_fault_is_an_outage(owner, monkeypatch, error, status, code):
    api = api_client(owner)
    api.raise_request_exception = False
    monkeypatch.setattr(ApiView, "query", raising(error))
    reply = api.get("/api/v1/keys/")
    assert (reply.status_code, reply.json()["error"]["code"]) == (status, code)


@pytest.mark.parametrize("error", OUTAGES)
def test_a_step_pauses_between_its_attempts_and_names_the_outage(editor, team, monkeypatch, error):
    step = work.start(editor, team, "work")
    monkeypatch.setattr(work, "work", raising(error))
    for _ in range(step.max_attempts):
        Step.objects.update(due_at=timezone.now())
        run_next(Queue.FIGURES)
        assert claim_next(Queue.FIGURES) is None
    step.refresh_from_db()
    assert (step.status, step.error["code"]) == (Status.FAILED, "unavailable")
