"""A POST with an Idempotency-Key takes effect once, wherever its server dies."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import OperationalError, connection

from proofplate.api.base import ApiView
from proofplate.api.models import RememberedRequest
from proofplate.jobs.models import Step
from proofplate.teams.models import AuditEntry, Invitation
from tests.faults.oversized import CHART
from tests.faults.target import API_ROUTES, Target, undone
from tests.support.cast import api_client

ONCE = {"Idempotency-Key": "once"}


class Killed(BaseException):
    pass


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("fault", [Killed, OperationalError])
def test_a_change_is_kept_only_together_with_its_answer(owner, monkeypatch, fault):
    api, entries = api_client(owner), AuditEntry.objects.count()
    save = RememberedRequest.save

    def save_all_but_the_answer(record, **options):
        if record.status:
            raise fault
        save(record, **options)

    with monkeypatch.context() as patch:
        patch.setattr(RememberedRequest, "save", save_all_but_the_answer)
        with pytest.raises(fault):
            api.post("/api/v1/figures/", CHART, headers=ONCE)
    assert (Step.objects.count(), AuditEntry.objects.count()) == (0, entries)
    first, again = (api.post("/api/v1/figures/", CHART, headers=ONCE) for _ in range(2))
    assert (first.status_code, first.json(), Step.objects.count()) == (202, again.json(), 1)


@pytest.mark.django_db(transaction=True)
def test_a_repeat_that_overtakes_the_first_request_gets_the_same_answer(owner, monkeypatch):
    api, both_have_begun, read_body = api_client(owner), Barrier(2, timeout=20), ApiView.body

    def body(view, shape):
        both_have_begun.wait()  # which also shows that no lock is held before the change
        return read_body(view, shape)

    def post(_):
        try:
            return api.post("/api/v1/invitations/", {"role": "viewer"}, headers=ONCE)
        finally:
            connection.close()

    monkeypatch.setattr(ApiView, "body", body)
    with ThreadPoolExecutor(2) as threads:
        replies = list(threads.map(post, range(2)))
    assert [reply.json()["id"] for reply in replies] == [str(Invitation.objects.get().pk)] * 2
    assert sum("Idempotent-Replayed" in reply for reply in replies) == 1


@pytest.mark.slow
def test_every_post_that_changes_something_audits_or_enqueues(cast):
    """That is how the API knows which transaction must wait for the answer."""
    silent = []
    for name, route in API_ROUTES.items():
        if route.method == "POST" and route.status < 300:
            with undone():
                target = Target(route, cast)
                before = AuditEntry.objects.count() + Step.objects.count()
                assert target.send_good(ONCE).status_code == route.status
                if AuditEntry.objects.count() + Step.objects.count() == before:
                    silent.append(name)
    # The route's table chooses the iteration that is the winner already.
    unchanging = ["dataset-preview", "session-choose", "session-estimate"]
    assert sorted(silent) == [f"POST api:{name}" for name in unchanging]
