"""What one team notices while another posts the largest document and four 41 MB tables at once."""

import json
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from http.client import HTTPConnection
from itertools import cycle
from pathlib import Path
from statistics import median
from threading import Event
from typing import TypeVar
from urllib.parse import urlsplit

from benchmarks import samples
from benchmarks.instances import new_team, served

TARGET_RATIO, TARGET_SECONDS, TARGET_LOCK_SECONDS, TARGET_MEGABYTES = 5, 0.5, 1, 400
TABLE_ROWS, TABLES = 970_000, 4
# Each counts three times towards a document's 250,000 parts, and together they fill 50 MB.
MESSAGES, MESSAGE_BYTES = 83_000, 600
IDLE_READS = 60
FIGURE = {
    "data": {"rows": [{"day (d)": day, "height (cm)": 1.5 * day + 2} for day in range(6)]},
    "chart": {"type": "line", "x": "day (d)", "y": "height (cm)"},
}
_BOUNDARY = "benchmark-boundary"

Sample = TypeVar("Sample")


@dataclass(frozen=True)
class Timed:
    status: int
    seconds: float


@dataclass(frozen=True)
class Team:
    url: str
    key: str

    def send(self, path: str, body: bytes | None = None, kind: str = "application/json") -> Timed:
        headers = {"Authorization": f"Bearer {self.key}", "Content-Type": kind}
        start = time.perf_counter()
        with closing(HTTPConnection(urlsplit(self.url).netloc)) as client:
            client.request("POST" if body else "GET", f"/api/v1/{path}", body, headers)
            response = client.getresponse()
            response.read()
        return Timed(response.status, time.perf_counter() - start)

    def upload(self, path: str, form: bytes) -> Timed:
        return self.send(path, form, f"multipart/form-data; boundary={_BOUNDARY}")


def as_form(name: str, content: bytes) -> bytes:
    head = f'--{_BOUNDARY}\r\nContent-Disposition: form-data; name="file"; filename="{name}"'
    return b"%s\r\n\r\n%s\r\n--%s--\r\n" % (head.encode(), content, _BOUNDARY.encode())


def largest_chat() -> bytes:
    lines = [json.dumps({"user_name": "Writer", "character_name": "Fox", "chat_metadata": {}})]
    for number in range(MESSAGES):
        tag = f'<img-prompt="a red fox on day {number}">'
        words = (f"Day {number} passed in the long grass. " * 20)[: MESSAGE_BYTES - 90]
        lines.append(json.dumps({"name": "Fox", "is_user": False, "mes": words + tag}))
    return "\n".join(lines).encode()


def megabytes_in_use() -> tuple[float, float]:
    """Resident in the web server's processes, and in its request workers."""
    listing = subprocess.check_output(["ps", "-Aww", "-o", "pid=,ppid=,rss=,args="], text=True)
    rows = [line.split(None, 3) for line in listing.splitlines()]
    ours, parents = [], {str(os.getpid())}
    while children := [row for row in rows if row[1] in parents]:
        ours += children
        parents = {row[0] for row in children}
    web, workers = (
        sum(int(row[2]) for row in ours if name in row[-1]) * 1024 / 1e6
        for name in ("jobs.child web", "multiprocessing.forkserver")
    )
    return web, workers


def seconds_locked(database: Path) -> float:
    """How long SQLite's write lock stays taken, from now."""
    start = time.perf_counter()
    with closing(sqlite3.connect(database, timeout=0)) as connection:
        while True:
            try:
                connection.execute("BEGIN IMMEDIATE")
            except sqlite3.OperationalError:
                time.sleep(0.01)
            else:
                return time.perf_counter() - start


def repeat(measure: Callable[[], Sample], pause: float, until: Event) -> list[Sample]:
    taken = [measure()]
    while not until.wait(pause):
        taken.append(measure())
    return taken


def measure(home: Path, busy: Team, other: Team) -> bool:
    table = samples.write_penguins(home / "table.csv", TABLE_ROWS).read_bytes()
    chat, ended = largest_chat(), Event()
    # Tables that differ, since a team's equal files are stored once.
    uploads = [("documents/import/", as_form("chat.jsonl", chat))] + [
        ("datasets/", as_form("table.csv", table.replace(b"Dream", b"Isle%d" % number)))
        for number in range(TABLES)
    ]
    paths = cycle(["figures/", "documents/", "datasets/"])
    draw = partial(other.send, "figures/?wait=30", json.dumps(FIGURE).encode())
    draw()

    def read() -> Timed:
        return other.send(f"{next(paths)}?limit=1")  # No list grows longer than when idle.

    idle = median(read().seconds for _ in range(IDLE_READS))

    with ThreadPoolExecutor(len(uploads) + 4) as pool:
        reading = pool.submit(repeat, read, 0.05, ended)
        drawing = pool.submit(repeat, draw, 2, ended)
        weighing = pool.submit(repeat, megabytes_in_use, 0.25, ended)
        locking = pool.submit(
            repeat, partial(seconds_locked, home / "proofplate.sqlite3"), 0.02, ended
        )
        try:
            posted = list(pool.map(lambda upload: busy.upload(*upload), uploads))
        finally:
            ended.set()

    reads, figures, lock = reading.result(), drawing.result(), max(locking.result())
    web, workers = map(max, zip(*weighing.result(), strict=True))
    slowest, allowed = max(x.seconds for x in reads), max(TARGET_RATIO * idle, TARGET_SECONDS)
    failed = [x.status for x in [*posted, *reads, *figures] if x.status not in (200, 201)]
    tables = ", ".join(f"{seconds:.0f}" for seconds in sorted(x.seconds for x in posted[1:]))
    print(f"A chat of {len(chat) / 1e6:.1f} MB was answered after {posted[0].seconds:.0f} s")
    print(f"Tables of {len(table) / 1e6:.1f} MB were answered after {tables} s")
    print(f"The other team's {len(reads)} reads: idle median {idle:.3f} s, slowest {slowest:.3f} s")
    print(f"Its {len(figures)} figures: slowest {max(x.seconds for x in figures):.2f} s")
    print(f"Statuses other than 200 and 201: {failed or 'none'}")
    print(f"The write lock was taken for at most {lock:.2f} s on end")
    print(f"At their peak: the web server {web:.0f} MB, its request workers {workers:.0f} MB")
    is_quick = slowest <= allowed and lock <= TARGET_LOCK_SECONDS
    return is_quick and not failed and 0 < web < TARGET_MEGABYTES


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        other_key = new_team(home, "other")
        with served(home, PROOFPLATE_MAX_API_REQUESTS_PER_MINUTE="100000") as (url, key):
            return int(not measure(home, Team(url, key), Team(url, other_key)))


if __name__ == "__main__":
    sys.exit(main())
