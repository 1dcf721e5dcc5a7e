"""A real `proofplate serve`, on a free loopback port with a data folder of its own."""

import json
import os
import re
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import dataclass
from email.message import Message
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit
from uuid import uuid4

import pytest

from tests.support.cast import PASSWORD, TEAM_NAME
from tests.support.hosting import on_postgres

CHECKOUT = Path(__file__).parents[2]


def wait_until(condition, seconds=60):
    """Poll until `condition()` is true, and return its value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Still waiting after {seconds} s"
        time.sleep(0.05)
    return value


@dataclass
class Reply:
    status: int
    headers: Message
    content: bytes

    def json(self):
        return json.loads(self.content)


class Instance:
    """A data folder, the commands run on it, and the server, once started."""

    def __init__(self, home, *, program=(sys.executable, str(CHECKOUT / "manage.py")), **settings):
        self.home, self.program, self.process = Path(home), program, None
        self.log_path = self.home.with_name(f"{self.home.name}.log")
        inherited = {
            name: value
            for name, value in os.environ.items()
            if name not in ("DATABASE_URL", "DJANGO_SETTINGS_MODULE")
        }
        self.environment = inherited | {
            "PROOFPLATE_HOME": str(home),
            "PROOFPLATE_MODEL_WORKERS": "1",
            **{name: str(value) for name, value in settings.items()},
        }

    def spawn(self, *arguments, **options):
        command = [*self.program, *map(str, arguments)]
        return subprocess.Popen(
            command, env=self.environment, cwd=self.home.parent, text=True, **options
        )

    def run(self, *arguments, stdin=""):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        process = self.spawn(*arguments, **pipes)
        stdout, stderr = process.communicate(stdin, timeout=120)
        return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)

    def add_user(self, name, role="editor", team=TEAM_NAME):
        """Returns an API key. The password is `PASSWORD`."""
        options = ["--team", team, "--role", role, "--api-key", "--set-password"]
        done = self.run("adduser", name, *options, stdin=PASSWORD)
        assert done.returncode == 0, done.stderr
        return done.stdout.splitlines()[-1]

    def start(self, *arguments):
        """Run `serve`, or the given command, until it says that it is ready."""
        with self.log_path.open("w") as log:
            self.process = self.spawn(
                *(arguments or ["serve", "--port", 0]), stdout=log, stderr=log
            )
        wait_until(lambda: "Ctrl-C" in self.log or self.process.poll() is not None, 120)
        assert self.process.poll() is None, self.log
        return self

    def stop(self):
        """Stop at once: the second signal tells the supervisor not to wait for running work."""
        for number in (signal.SIGTERM, signal.SIGINT):
            if self.process:
                self.process.send_signal(number)
        if self.process:
            self.process.wait(30)

    @property
    def log(self):
        return self.log_path.read_text()

    @property
    def url(self):
        return re.search(r"running at (\S+)/", self.log)[1]

    @property
    def setup_link(self):
        return re.search(r"\S+/setup/\S+", self.log)[0]

    def request(self, method, path, *, key=None, body=None, files=None, headers=None):
        """`body` is JSON or bytes. `files` maps a field to (name, bytes), sent as multipart."""
        headers = dict(headers or {})
        if key:
            headers["Authorization"] = f"Bearer {key}"
        if files:
            body, headers["Content-Type"] = _multipart(files)
        elif body is not None:
            headers.setdefault("Content-Type", "application/json")
            body = json.dumps(body).encode() if isinstance(body, dict | list) else body
        with closing(HTTPConnection(urlsplit(self.url).netloc, timeout=60)) as client:
            client.request(method, path.removeprefix(self.url), body, headers)
            response = client.getresponse()
            return Reply(response.status, response.headers, response.read())

    def sql(self, query, *parameters):
        """With `?` for each parameter, on either database."""
        if (url := self.environment.get("DATABASE_URL", "")).startswith("postgres"):
            return on_postgres(url, query.replace("?", "%s"), *parameters)
        with closing(sqlite3.connect(self.home / "proofplate.sqlite3", timeout=20)) as db, db:
            return db.execute(query, parameters).fetchall()

    def descendants(self):
        """The ids of the live processes that the server has started."""
        parents = {pid: parent for pid, parent, _ in _processes()}
        found, level = set(), {self.process.pid}
        while level := {pid for pid, parent in parents.items() if parent in level}:
            found |= level
        return found

    def workers(self, queue="figures"):
        """The ids of the processes under a cluster's sentinel: workers, monitor and pusher."""
        ours = self.descendants()
        cluster = {
            pid: parent
            for pid, parent, command in _processes()
            if pid in ours and command.endswith(f"jobs.child {queue}")
        }
        return sorted(pid for pid, parent in cluster.items() if cluster.get(parent) in cluster)

    def request_workers(self):
        """The ids of the processes that are answering long requests."""
        ours = self.descendants()
        forked = {
            pid: parent
            for pid, parent, command in _processes()
            if pid in ours and "multiprocessing.forkserver" in command
        }
        return {pid for pid, parent in forked.items() if parent in forked}


def still_running(pids):
    return {pid for pid, _, _ in _processes()} & set(pids)


def _processes():
    listing = subprocess.check_output(["ps", "-Aww", "-o", "pid=,ppid=,stat=,args="], text=True)
    rows = [line.split(None, 3) for line in listing.splitlines()]
    return [(int(row[0]), int(row[1]), row[-1]) for row in rows if not row[2].startswith("Z")]


def _multipart(files):
    boundary, body = uuid4().hex, b""
    for field, (name, content) in files.items():
        disposition = f'Content-Disposition: form-data; name="{field}"; filename="{name}"'
        body += f"--{boundary}\r\n{disposition}\r\n\r\n".encode() + content + b"\r\n"
    return body + f"--{boundary}--\r\n".encode(), f"multipart/form-data; boundary={boundary}"


@pytest.fixture(scope="session")
def migrated_home(tmp_path_factory):
    """Copied for each instance, which saves migrating each."""
    instance = Instance(tmp_path_factory.mktemp("migrated") / "home")
    done = instance.run("migrate")
    assert done.returncode == 0, done.stderr
    return instance.home


@pytest.fixture
def make_instance(tmp_path, migrated_home):
    """`make_instance(PROOFPLATE_LEASE_SECONDS=1).start()`; it is stopped after the test.

    Hosts of one instance are each made with the same `**hosted` settings.
    """
    instances = []

    def make(**settings):
        home = shutil.copytree(migrated_home, tmp_path / f"home-{len(instances)}")
        instances.append(Instance(home, **settings))
        return instances[-1]

    yield make
    for instance in instances:
        instance.stop()


@pytest.fixture
def server(make_instance):
    """A running instance with no users."""
    return make_instance().start()
