"""Times what Proofplate adds to each provider call of the image loop.

It runs practice sessions on a real server, one at a time. From each session's whole time it takes
the seconds that the ledger records inside the provider. The rest is ours: waiting in the queue,
claiming the step, the ledger, thumbnails, files, the prompt history and the audit log.
"""

import argparse
import sqlite3
import statistics
import sys
import tempfile
from contextlib import closing
from datetime import datetime
from pathlib import Path
from uuid import UUID

from benchmarks.instances import ask, served

TARGET_SECONDS = 0.25
PROMPT = "three red circles left of a blue square"


def time_session(url: str, key: str, home: Path, seed: int) -> tuple[float, int]:
    """Our seconds, and the calls that they were spent on."""
    asked = {"prompt": PROMPT, "provider": "practice", "seed": seed}
    result = ask(f"{url}/api/v1/sessions/", key, asked)
    while result["status"] in ("queued", "running"):
        result = ask(result["url"], key)
    if result["status"] != "complete":
        raise SystemExit(f"A session failed, so its time means nothing: {result['error']}")
    began, ended = (datetime.fromisoformat(result[name]) for name in ("createdAt", "finishedAt"))
    query = "select sum(seconds), count(*) from providers_providercall where subject_id = ?"
    with closing(sqlite3.connect(home / "proofplate.sqlite3", timeout=20)) as database:
        theirs, calls = database.execute(query, [UUID(result["id"]).hex]).fetchone()
    return (ended - began).total_seconds() - theirs, calls


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sessions", type=int, default=10)
    count = parser.parse_args().sessions
    with tempfile.TemporaryDirectory() as folder, served(home := Path(folder)) as (url, key):
        # The first only warms the worker up.
        timed = [time_session(url, key, home, seed) for seed in range(count + 1)][1:]
    calls = sum(made for _seconds, made in timed)
    mean = sum(seconds for seconds, _made in timed) / calls
    by_session = [seconds / made for seconds, made in timed]
    print(
        f"Loop overhead: {mean:.3f} s a provider call (target: under {TARGET_SECONDS} s), over "
        f"{calls} calls in {count} sessions; median session {statistics.median(by_session):.3f} s, "
        f"worst {max(by_session):.3f} s"
    )
    return int(mean >= TARGET_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
