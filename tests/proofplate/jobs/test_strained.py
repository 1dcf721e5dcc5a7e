"""A real server whose database is being written to, or whose disk has no room."""

import resource
import sqlite3
import time
from contextlib import closing

import pytest

from tests.support.server import wait_until

pytestmark = pytest.mark.slow


def test_reads_and_downloads_wait_for_no_writer_and_are_recorded_afterwards(make_instance):
    server = make_instance()
    key = server.add_user("reader", "auditor")
    server.start()
    with closing(sqlite3.connect(server.home / "proofplate.sqlite3", timeout=20)) as writer:
        writer.execute("BEGIN IMMEDIATE")
        started = time.monotonic()
        for route in ("me", "figures", "documents", "audit", "audit/export"):
            assert server.request("GET", f"/api/v1/{route}/", key=key).status == 200
        assert time.monotonic() - started < 15  # A write would have waited for 20 s.
    downloads = "SELECT actor_name FROM teams_auditentry WHERE action = 'export.downloaded'"
    assert wait_until(lambda: server.sql(downloads)) == [("reader",)]
    assert server.sql("SELECT COUNT(last_used_at) FROM teams_apikey") == [(1,)]


def test_a_held_request_counts_once(make_instance):
    server = make_instance(PROOFPLATE_MAX_API_REQUESTS_PER_MINUTE=1)
    key = server.add_user("editor")
    body = {"task": "Shorten", "draft": "Auks dive.", "critic": "checks", "reviser": "trim"}
    body["checks"] = {"maxWords": 1}
    server.start()
    assert server.request("POST", "/api/v1/reflections/?wait=30", key=key, body=body).status == 201


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="Only Linux can limit a live process.")
def test_an_upload_that_finds_no_room_gets_a_503_and_health_says_so(make_instance):
    server = make_instance()
    key = server.add_user("editor")
    assert server.start().request("GET", "/healthz").status == 200
    for pid in server.descendants():
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (8_000_000, 8_000_000))
    files = {"file": ("big.csv", b"1,2\n" * 3_000_000)}
    upload = server.request("POST", "/api/v1/datasets/", key=key, files=files)
    for reply in (upload, server.request("GET", "/healthz")):
        error = reply.json()["error"]
        assert (reply.status, error["code"]) == (503, "unavailable")
        assert "disk is full" in error["message"]
    assert server.request("GET", "/api/v1/me/", key=key).status == 200
