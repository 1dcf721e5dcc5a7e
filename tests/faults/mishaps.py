"""What goes wrong during a soak. It touches only the processes that the test has started."""

import os
import random
import resource
import signal
import sqlite3
import time
from collections import Counter
from contextlib import closing, suppress
from http.client import HTTPException
from pathlib import Path
from urllib.parse import urlsplit

from tests.faults.crowd import PATIENCE_SECONDS
from tests.support.hosting import pg_ctl
from tests.support.server import still_running, wait_until

SMALLEST_FILE_BYTES = 2_000


class Mishaps:
    def __init__(self, server, painter, crowd):
        self.server, self.painter, self.crowd = server, painter, crowd
        self.random, self.tally, self.earlier_log = random.Random(1), Counter(), ""

    def keep_killing(self, seconds):
        """Rounds of each mishap: one in a short run, and one a minute in a long one."""
        rounds = max(1, round(seconds / 60))
        pause = seconds / rounds / 5
        for number in range(rounds):
            queue, other = ("figures", "models")[:: -1 if number % 2 else 1]
            self._after(pause, self._kill_workers, queue)
            self._after(pause, self._kill_web_server)
            self._after(pause, self._kill_cluster, other)
            self._after(pause, self._kill_workers, other)
            self._fail_provider(pause)

    def fail_writes(self, seconds):
        """Until some user has been turned away, so that the limit is known to have bitten."""

        def refusals():
            return self.crowd.tally["retried after 503"] + self.crowd.tally["retried after 500"]

        before = refusals()
        self._limit_files(SMALLEST_FILE_BYTES)
        try:
            time.sleep(seconds)
            wait_until(lambda: refusals() > before)
        finally:
            self._limit_files(resource.RLIM_INFINITY)
        self.tally["requests refused while writes failed"] = refusals() - before

    def restart_postgres(self, seconds):
        self._when_busy("figures")
        pg_ctl("stop", "--mode", "immediate")
        time.sleep(seconds)
        pg_ctl("start")
        self.tally["database crashes"] += 1

    def restart_sqlite(self, seconds):
        """It has no server. Every process that has it open dies at once; later it is locked."""
        self._when_busy("figures")
        port, everything = urlsplit(self.server.url).port, self._everything()
        _kill(everything)
        self.server.process.wait()
        wait_until(lambda: not still_running(everything))
        self.earlier_log += self.server.log
        self.server.start("serve", "--port", port)
        self._when_busy("figures")
        with closing(sqlite3.connect(self.server.home / "proofplate.sqlite3", timeout=60)) as db:
            db.execute("BEGIN IMMEDIATE")
            time.sleep(seconds)
        self.tally["database crashes"] += 1

    def _after(self, seconds, mishap, *arguments):
        began = time.monotonic()
        mishap(*arguments)
        time.sleep(max(0, began + seconds - time.monotonic()))

    def _fail_provider(self, seconds):
        before, self.painter.is_failing = self.painter.failed_calls, True
        time.sleep(seconds)
        wait_until(lambda: self.painter.failed_calls > before, PATIENCE_SECONDS)
        self.painter.is_failing = False

    def _kill_workers(self, queue):
        self._when_busy(queue)
        # The oldest: at first the workers, and once those are replaced, the monitor and pusher.
        workers = wait_until(lambda: self.server.workers(queue)[:-2], PATIENCE_SECONDS)
        _kill(workers)
        self.tally["workers, monitors and pushers killed"] += len(workers)

    def _kill_cluster(self, queue):
        self._when_busy(queue)
        _kill(wait_until(lambda: self._child(queue)))
        self.tally["clusters killed"] += 1

    def _kill_web_server(self):
        processes = wait_until(lambda: self._child("web"))
        _briefly_await(lambda: self.crowd.posting)
        time.sleep(self.random.uniform(0, 0.1))
        _kill(processes)
        self.tally["web servers killed"] += 1
        wait_until(self._answers, PATIENCE_SECONDS)

    def _answers(self):
        with suppress(OSError, HTTPException):
            return self.server.request("GET", "/healthz").status == 200
        return False

    def _when_busy(self, queue):
        running = "SELECT 1 FROM jobs_step WHERE status = 'running' AND queue = ?"
        _briefly_await(lambda: self.server.sql(running, queue))

    def _child(self, role):
        """The supervisor's child, and what it has forked."""
        wanted = f"proofplate.jobs.child\0{role}\0"
        return [pid for pid in self.server.descendants() if wanted in _command(pid)]

    def _everything(self):
        return {self.server.process.pid, *self.server.descendants()}

    def _limit_files(self, size):
        # Twice, for a process that was forked meanwhile.
        for _ in range(2):
            for pid in self._everything():
                with suppress(ProcessLookupError):
                    resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


def _briefly_await(condition):
    deadline = time.monotonic() + 3
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)


def _command(pid):
    with suppress(OSError):
        return Path(f"/proc/{pid}/cmdline").read_text()
    return ""


def _kill(pids):
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
