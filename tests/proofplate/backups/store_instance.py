"""Stores a small instance of this release, which every later one must open.

    python -m tests.proofplate.backups.store_instance [NAME CHECKOUT]

Run it once for each release, and never change what it wrote for an earlier one. With a CHECKOUT,
that code makes the instance.
"""

import json
import os
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

from proofplate import __version__
from proofplate.startup import set_up_django

STORED = Path(__file__).with_name("stored")


def store(folder, scratch, checkout):
    from tests.proofplate.backups.records import add_records, answers_of, queue_work
    from tests.proofplate.backups.sample import audit_heads, fill, read_back
    from tests.support.server import Instance

    server = Instance(
        scratch / "home", program=(sys.executable, checkout / "manage.py"), PYTHONPATH=checkout
    )
    try:
        fill(server.start())
        posts, changing = add_records(server)
        expected = {"seen": read_back(server), "answers": answers_of(server, changing)}
    finally:
        server.stop()
    expected |= {"queued": queue_work(server, posts), "heads": audit_heads(server)}
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "expected.json").write_text(json.dumps(expected) + "\n")
    done = server.run("backup", folder / "backup.zip", "--replace")
    assert done.returncode == 0, done.stderr
    (folder / "backup.zip").chmod(0o644)
    server.sql("VACUUM")
    with tarfile.open(folder / "home.tar.xz", "w:xz") as archive:
        for name in ("proofplate.sqlite3", "secret-key", "files"):
            archive.add(server.home / name, name)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"  # which shuts out your own instance
        set_up_django()
        name, checkout = sys.argv[1:] or (__version__, STORED.parents[2])
        store(STORED / name, Path(scratch), Path(checkout).resolve())
