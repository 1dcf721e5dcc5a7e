"""Several hosts, each with a data folder of its own, on PostgreSQL and a bucket."""

import json
import os
import signal
from zipfile import ZipFile

import pytest

from proofplate.environment import bucket
from proofplate.errors import Refusal
from proofplate.jobs.hosts import require_instance_storage
from tests.proofplate.backups.sample import FIGURE, Api, audit_heads, fill, read_back
from tests.support.hosting import new_bucket_folder
from tests.support.server import wait_until


@pytest.mark.parametrize(
    ("given", "named"),
    [
        ({"ENDPOINT": "http://127.0.0.1:1"}, "BUCKET"),
        ({"BUCKET": "figures", "SECRET_KEY": "hunter2"}, "ACCESS_KEY"),
        ({"BUCKET": "figures", "ENDPOINT": "s3.example.org"}, "ENDPOINT"),
    ],
)
def test_settings_for_a_bucket_that_make_no_sense_are_refused_by_name(monkeypatch, given, named):
    for name, value in given.items():
        monkeypatch.setenv(f"PROOFPLATE_S3_{name}", value)
    with pytest.raises(Refusal, match=f"^PROOFPLATE_S3_{named} "):
        bucket()


def test_a_host_that_does_not_see_the_files_says_so(stocked, settings, files, tmp_path):
    require_instance_storage()
    settings.MEDIA_ROOT = tmp_path / "elsewhere"
    with pytest.raises(Refusal, match="files are not in"):
        require_instance_storage()
    (files / "instance-id").unlink()
    files.rename(settings.MEDIA_ROOT)
    require_instance_storage()
    assert (settings.MEDIA_ROOT / "instance-id").exists()


@pytest.mark.servers
def test_an_instance_of_two_hosts_from_its_first_figure_to_its_deletion(make_instance, hosted):
    shared = hosted | {"PROOFPLATE_FIGURE_WORKERS": 1, "PROOFPLATE_LEASE_SECONDS": 8}
    web, worker = make_instance(**shared).start(), make_instance(**shared).start("worker")
    for odd, complaint in [
        ({"PROOFPLATE_SECRET_KEY": ""}, "secret key is not the one"),
        (new_bucket_folder(), "files are not in the bucket"),
        ({"PROOFPLATE_S3_SECRET_KEY": "wrong"}, "SignatureDoesNotMatch"),
    ]:
        refused = make_instance(**shared | odd).run("worker")
        assert (refused.returncode, complaint in refused.stderr) == (2, True), refused.stderr

    fill(web)
    seen, api = read_back(web), Api(web)
    picture = api.get(f"figures/{api.oldest('figures/')['id']}/")["result"]["metadata"]["files"][
        "png"
    ]
    stranger = web.add_user("stranger", "admin", "Glacier Desk")
    assert [web.request("GET", picture, key=key).status for key in (None, stranger)] == [401, 404]

    # Rotating stops both hosts, with work in the queue.
    new_key = {"PROOFPLATE_SECRET_KEY": os.urandom(32).hex()}
    old_key = {"PROOFPLATE_OLD_SECRET_KEY": hosted["PROOFPLATE_SECRET_KEY"]}
    paused = [pid for host in (web, worker) for pid in host.workers("models")]
    for pid in paused:
        os.kill(pid, signal.SIGSTOP)
    waiting = api.post("sessions/", {"prompt": "a red circle", "maxIterations": 1})
    rotated = make_instance(**shared | new_key | old_key).run("rotatekey", "--json")
    assert json.loads(rotated.stdout)["waitingSteps"] == 1
    for host in (web, worker):
        assert host.process.wait(60) == 2
        assert "secret key is not the one" in host.log
        host.environment |= new_key
    worker.start("worker")
    wait_until(
        lambda: web.sql("SELECT status FROM refinement_refinementsession") == [("complete",)] * 2
    )
    assert read_back(web.start()) == seen
    assert api.get(f"sessions/{waiting['id']}/")["status"] == "complete"

    made = [api.post("figures/", FIGURE | {"caption": f"No. {n}"}) for n in range(8)]
    assert {api.get(f"figures/{each['id']}/?wait=30")["status"] for each in made} == {"complete"}
    latest = "SELECT cluster, attempts FROM jobs_step ORDER BY created_at DESC LIMIT 8"
    assert [attempts for _, attempts in set(web.sql(latest))] == [1, 1]
    assert set(audit_heads(worker)) == {"Seabird Lab", "Glacier Desk"}
    assert not any((host.home / "files").exists() for host in (web, worker))

    assert worker.run("exportteam", "Seabird Lab", worker.home / "team.zip").returncode == 0
    with ZipFile(worker.home / "team.zip") as export:
        assert f"files/{seen['files']['svg']}.svg" in export.namelist()
    assert len(objects_in(hosted)) > 10
    assert worker.run("deleteteam", "Seabird Lab", "--confirm", "Seabird Lab").returncode == 0
    assert objects_in(hosted) == ["instance-id"]


def objects_in(hosted):
    import boto3

    given = {name.removeprefix("PROOFPLATE_S3_"): value for name, value in hosted.items()}
    keys = {"aws_access_key_id": given["ACCESS_KEY"], "aws_secret_access_key": given["SECRET_KEY"]}
    client, prefix = boto3.client("s3", endpoint_url=given["ENDPOINT"], **keys), given["PREFIX"]
    found = client.list_objects_v2(Bucket=given["BUCKET"], Prefix=prefix)["Contents"]
    return [each["Key"].removeprefix(f"{prefix}/") for each in found]
