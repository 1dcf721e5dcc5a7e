"""Start-up checks, each with the way to mend what it finds."""

import os
from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.core import checks

SHORTEST_SECRET_KEY = 32


def check_setup(**kwargs: Any) -> list[checks.CheckMessage]:
    return [*_secret_key(), *_storage(), *_database(), *_exposure()]


def _secret_key() -> Iterator[checks.CheckMessage]:
    path = settings.DATA_HOME / "secret-key"
    if path.exists() and path.stat().st_mode & 0o077:
        yield checks.Warning(
            "Other users of this machine can read the secret key.",
            hint=f"Run: chmod 600 {path}",
            id="proofplate.W001",
        )
    if len(settings.SECRET_KEY) < SHORTEST_SECRET_KEY:
        yield checks.Error(
            f"The secret key is shorter than {SHORTEST_SECRET_KEY} characters.",
            hint="Set a longer PROOFPLATE_SECRET_KEY, or unset it to use a generated one.",
            id="proofplate.E001",
        )


def _storage() -> Iterator[checks.CheckMessage]:
    folder = settings.MEDIA_ROOT
    if folder.exists() and not (folder.is_dir() and os.access(folder, os.W_OK)):
        yield checks.Error(
            f"Files cannot be stored in {folder}.",
            hint="Make it a folder that this user can write to.",
            id="proofplate.E002",
        )


def _database() -> Iterator[checks.CheckMessage]:
    database: dict[str, Any] = settings.DATABASES["default"]
    if database.get("OPTIONS", {}).get("pool"):
        yield checks.Error(
            "A connection pool does not survive the fork that starts a worker.",
            hint="Remove `pool` from DATABASE_URL.",
            id="proofplate.E003",
        )
    if database["NAME"] == ":memory:":
        yield checks.Error(
            "The workers cannot share a database that is held in memory.",
            hint="Name a file in DATABASE_URL, or unset it.",
            id="proofplate.E004",
        )


def _exposure() -> Iterator[checks.CheckMessage]:
    if settings.DEBUG and settings.PUBLIC_URL:
        yield checks.Warning(
            f"Error pages at {settings.PUBLIC_URL} will show source code and settings.",
            hint="Unset PROOFPLATE_DEBUG.",
            id="proofplate.W002",
        )
