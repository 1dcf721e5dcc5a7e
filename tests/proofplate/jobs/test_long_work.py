"""Long requests on a real server: a worker answers them as the web process would have."""

import asyncio
import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from proofplate.jobs import request_workers as workers
from proofplate.long_work import HandOver, in_web_process, long_work
from tests.support.server import wait_until

LARGE = b"group,mass (g)\n" + b"control,20.5\ntreated,23.25\n" * 45_000


def test_no_team_takes_every_worker_and_teams_take_turns(settings):
    settings.REQUEST_WORKERS = 3
    pool = workers.RequestWorkers()
    jobs = {name: workers.Job(name[0], "user", "") for name in ("a1", "a2", "a3", "b1", "b2", "c1")}

    def running():
        return {name for name, job in jobs.items() if job in pool.jobs and job.is_running}

    for job in jobs.values():
        pool.jobs.append(job)
        pool._give_turns()
    assert running() == {"a1", "a2", "b1"}

    pool.jobs.remove(jobs["a1"])
    pool._give_turns()
    assert running() == {"a2", "b1", "c1"}


def test_a_caller_who_leaves_before_the_turn_costs_nothing(settings):
    settings.REQUEST_WORKERS = 1
    pool = workers.RequestWorkers()
    pool.jobs.append(first := workers.Job("a", "user", ""))
    job = workers.Job("a", "user", "")
    asyncio.run(pool.run(job, None, None, None, left=lambda: asyncio.sleep(0)))
    assert (pool.jobs, job.is_running) == ([first], False)


def test_a_request_that_has_changed_something_stays_where_it_is(cast):
    from figures.services.datasets import upload_dataset

    with in_web_process():
        with pytest.raises(HandOver):
            long_work()
        upload_dataset(cast.editor, cast.team, "small.csv", b"a,b\n1,2\n")
        long_work()


@pytest.mark.slow
def test_a_worker_answers_as_the_web_process_would(make_instance):
    server = make_instance()
    key = server.add_user("ada")
    server.start()

    def upload(content, **headers):
        files = {"file": ("mice.csv", content)}
        return server.request("POST", "/api/v1/datasets/", key=key, files=files, headers=headers)

    before = server.descendants()
    first, again = (upload(LARGE, **{"Idempotency-Key": "one"}) for _ in range(2))
    assert (first.status, first.json()["rowCount"]) == (201, 90_000)
    assert (again.json(), again.headers["Idempotent-Replayed"]) == (first.json(), "true")
    assert server.descendants() > before

    def draw(**chart):
        body = {"data": {"dataset": first.json()["id"]}, "chart": {"type": "box", **chart}}
        return server.request("POST", "/api/v1/figures/?wait=30", key=key, body=body)

    refused, drawn = draw(x="grop", y="mass (g)"), draw(x="group", y="mass (g)")
    assert (refused.status, refused.json()["error"]["field"]) == (400, "chart.x")
    assert (drawn.status, drawn.json()["status"]) == (201, "complete")
    assert server.sql("select count(*) from figures_figure") == [(1,)]

    version = f"{drawn.json()['url']}versions/{drawn.json()['currentVersion']}/"
    archive = server.request("GET", f"{version}files/figure.zip", key=key)
    assert (archive.status, archive.content[:2]) == (200, b"PK")

    settled = server.descendants()
    with ThreadPoolExecutor() as pool:
        killed = pool.submit(upload, LARGE * 20)
        (worker,) = wait_until(lambda: server.request_workers() - settled)
        os.kill(worker, signal.SIGKILL)
    assert (killed.result().status, killed.result().json()["error"]["code"]) == (503, "unavailable")
    assert upload(LARGE).status == 201
