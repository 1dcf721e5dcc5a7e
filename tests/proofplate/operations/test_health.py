from datetime import timedelta
from types import SimpleNamespace

from django.utils import timezone

from proofplate.jobs.models import Status, Step
from proofplate.jobs.runner import claim
from tests.refinement.making import trimmed_reflection

LONG_AGO = timedelta(days=1)


def test_work_is_unhealthy_only_while_nobody_takes_what_has_waited(cast, client):
    trimmed_reflection(cast)
    assert client.get("/healthz/work").status_code == 200

    Step.objects.update(due_at=timezone.now() - LONG_AGO)
    stalled = client.get("/healthz/work")
    assert stalled.status_code == 503
    assert "models" in stalled.json()["error"]["message"]
    assert client.get("/healthz").status_code == 200

    claim(Step.objects.get(subject_id=trimmed_reflection(cast).pk).pk)
    assert client.get("/healthz/work").status_code == 200

    Step.objects.filter(status=Status.RUNNING).update(lease_expires_at=timezone.now() - LONG_AGO)
    assert client.get("/healthz/work").status_code == 503


def test_health_fails_while_the_largest_upload_would_not_fit(client, db, monkeypatch):
    disk = SimpleNamespace(free=60_000_000)
    monkeypatch.setattr("shutil.disk_usage", lambda folder: disk)
    reply = client.get("/healthz")
    assert (reply.status_code, "disk" in reply.json()["error"]["message"]) == (503, True)
    disk.free *= 2
    assert client.get("/healthz").status_code == 200
