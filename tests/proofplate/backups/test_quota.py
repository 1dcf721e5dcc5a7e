import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from proofplate.errors import Refusal
from proofplate.jobs.models import Step
from proofplate.teams.files import store_file
from proofplate.teams.models import AuditEntry, StorageQuota
from proofplate.teams.quota import quota_of, set_quota
from proofplate.teams.services.users import make_instance_admin
from tests.proofplate.backups.looking import every_file
from tests.proofplate.backups.sample import FIGURE
from tests.proofplate.probe import work
from tests.support.cast import api_client, signed_in

MOST = b"x" * 999_990


@pytest.fixture(autouse=True)
def one_megabyte(monkeypatch, files):
    monkeypatch.setenv("PROOFPLATE_TEAM_STORAGE_MB", "1")


def test_an_upload_past_the_quota_is_refused_by_name_and_leaves_nothing(cast, files):
    stored = store_file(cast.team, MOST)
    table = {"file": SimpleUploadedFile("terns.csv", b"wing,mass\n1,2\n3,4\n")}
    reply = api_client(cast.editor).post("/api/v1/datasets/", table, format="multipart")
    assert (reply.status_code, reply.json()["error"]["code"]) == (413, "limit_exceeded")
    assert "its quota is 1 MB (PROOFPLATE_TEAM_STORAGE_MB)" in reply.json()["error"]["message"]
    assert list(every_file(files)) == [stored.path]
    assert store_file(cast.team, MOST) == stored
    assert store_file(cast.other_team, MOST).size == quota_of(cast.team).used_bytes == len(MOST)


def test_accepted_work_is_finished_past_the_quota_and_new_work_is_refused(cast, run_steps):
    store_file(cast.team, MOST)
    work.start(cast.editor, cast.team, "store", more=1)
    assert [step.status for step in run_steps()] == ["complete"] * 2
    assert quota_of(cast.team).used_bytes == len(MOST) + 3 * 8
    reply = api_client(cast.editor).post("/api/v1/figures/", FIGURE)
    assert (reply.status_code, Step.objects.count()) == (413, 2)
    page = signed_in(cast.owner).get(reverse("backups:data", args=[cast.team.pk])).text
    assert ("1.0 of 1 MB used" in page, "Quota reached" in page) == (True, True)


def test_files_from_before_there_were_quotas_count(team):
    store_file(team, b"old")
    StorageQuota.objects.all().delete()
    store_file(team, b"newer")
    assert quota_of(team).used_bytes == 8


def test_only_an_instance_admin_gives_a_team_a_quota_of_its_own(cast):
    with pytest.raises(Refusal, match="Only an instance admin"):
        set_quota(cast.owner, cast.team, 2)
    make_instance_admin(cast.outsider)
    client = signed_in(cast.outsider)
    assert cast.team.name in client.get(reverse("admin:teams_storagequota_changelist")).text
    url = reverse("admin:teams_storagequota_change", args=[quota_of(cast.team).pk])
    assert client.post(url, {"megabytes": 2}).status_code == 302
    assert AuditEntry.objects.get(action="team.quota_changed").after == {"megabytes": 2}
    assert store_file(cast.team, MOST * 2)
    with pytest.raises(Refusal, match="no room"):
        store_file(cast.other_team, MOST * 2)
