"""Stores a small instance of this release, which every later one must open.

    python -m tests.backups.store_instance

Run it once for each release, and never change what it wrote for an earlier one.
"""

import json
import os
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

from proofplate import __version__
from proofplate.startup import set_up_django

STORED = Path(__file__).with_name("stored")


def store(folder, scratch):
    from tests.backups.sample import audit_heads, fill, read_back
    from tests.support.server import Instance

    server = Instance(scratch / "home")
    try:
        fill(server.start())
        expected = {"seen": read_back(server), "heads": audit_heads(server)}
    finally:
        server.stop()
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "expected.json").write_text(json.dumps(expected, indent=1) + "\n")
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
        store(STORED / __version__, Path(scratch))
