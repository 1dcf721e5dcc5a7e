import json
import logging
import socket

import pytest

from proofplate.web.logs import JsonFormatter, SecretPathFilter
from tests.support.server import wait_until

HOST = "figures.example.org"
BY_PROXY = {"Host": HOST, "X-Forwarded-Proto": "https"}


@pytest.fixture
def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@pytest.mark.slow
def test_an_https_address_passes_the_deployment_checks_and_the_doctor(make_instance):
    instance = make_instance(PROOFPLATE_URL=f"https://{HOST}")
    for command in (["check", "--deploy", "--fail-level", "WARNING"], ["doctor"]):
        done = instance.run(*command)
        assert done.returncode == 0, done.stdout + done.stderr
    assert make_instance().run("check", "--deploy", "--fail-level", "WARNING").returncode != 0


@pytest.mark.slow
def test_a_proxied_instance_insists_on_https_and_logs_json_without_secrets(
    make_instance, free_port, monkeypatch
):
    server = make_instance(
        PROOFPLATE_URL=f"https://{HOST}", PROOFPLATE_LOG_FORMAT="json", PROOFPLATE_LOG_LEVEL="info"
    )
    key = server.add_user("editor")
    server.start("serve", "--port", free_port)
    monkeypatch.setattr(type(server), "url", f"http://127.0.0.1:{free_port}")

    plain = server.request("GET", "/accounts/login/", headers={"Host": HOST})
    assert (plain.status, plain.headers["Location"]) == (301, f"https://{HOST}/accounts/login/")
    assert server.request("GET", "/healthz").status == 200
    page = server.request("GET", "/accounts/login/", headers=BY_PROXY)
    assert "max-age=31536000" in page.headers["Strict-Transport-Security"]
    assert "Secure" in page.headers["Set-Cookie"]
    assert "unsafe" not in page.headers["Content-Security-Policy"]

    server.request("GET", "/join/not-for-the-log/", headers=BY_PROXY)
    figure = {"diagram": {"source": "flowchart LR\n A --> B"}}
    made = server.request(
        "POST", "/api/v1/figures/?wait=30", key=key, body=figure, headers=BY_PROXY
    )
    assert made.json()["url"].startswith(f"https://{HOST}/")

    def logged(**wanted):
        lines = [json.loads(line) for line in server.log.splitlines() if line.startswith("{")]
        return [line for line in lines if wanted.items() <= line.items()]

    [line] = wait_until(lambda: logged(requestId=made.headers["X-Request-ID"]))
    assert line["user"]
    wait_until(lambda: logged(handler="figures.tasks.render", status="complete"))
    assert logged(route="teams:join", status=404)
    assert "not-for-the-log" not in server.log
    assert key not in server.log


def test_a_failed_request_is_logged_without_its_invitation():
    record = logging.makeLogRecord({"msg": "Failed: %s\nforged", "args": ("/join/s3cret/",)})
    record.levelname = "ERROR"
    SecretPathFilter().filter(record)
    [line] = JsonFormatter().format(record).splitlines()
    assert json.loads(line)["message"] == "Failed: /join/…/\nforged"
