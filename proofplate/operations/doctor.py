"""Trying each part of an instance. A test returns what it saw, or raises a Refusal."""

import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal
from uuid import uuid4

from django.conf import settings
from django.core import checks
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection
from django.utils.module_loading import import_string

from proofplate.errors import Refusal
from proofplate.jobs.hosts import require_instance_key
from proofplate.jobs.models import SharedSetup, Step
from proofplate.limits import MEGABYTE
from proofplate.operations.queues import depths, require_workers
from proofplate.providers.encryption import unseal
from proofplate.providers.models import ProviderAccount
from proofplate.startup import pending_migrations
from proofplate.teams.models import StoredFile

LEAST_FREE_MB = 500
NEWEST_FILES = 200


@dataclass(frozen=True)
class Finding:
    name: str
    status: Literal["ok", "problem", "unchecked"]
    message: str
    suggestion: str | None = None


def examine(*, all_files: bool) -> Iterator[Finding]:
    yield _try("settings", _settings)
    yield _try("disk", _disk)
    yield _try("storage", _storage)
    yield (database := _try("database", _database))
    in_the_database = {"files": lambda: _files(all_files), "keys": _keys, "work": _work}
    for name, test in in_the_database.items():
        skipped = Finding(name, "unchecked", "It needs the database.")
        yield _try(name, test) if database.status == "ok" else skipped
    if settings.OIDC:
        yield _try("sign-on", _single_sign_on)
    for name, path in settings.DOCTOR_TESTS.items():
        yield _try(name, import_string(path))


def _try(name: str, test: Callable[[], str]) -> Finding:
    try:
        return Finding(name, "ok", test())
    except Refusal as refusal:
        return Finding(name, "problem", refusal.message, refusal.suggestion)
    except Exception as error:
        # Each database driver and file store has errors of its own.
        return Finding(name, "problem", f"{type(error).__name__}: {error}".strip())


def _settings() -> str:
    is_public = bool(settings.PUBLIC_URL)
    if is_public and not settings.PUBLIC_URL.startswith("https:"):
        raise Refusal(
            f"Passwords and keys travel to {settings.PUBLIC_URL} unencrypted.",
            suggestion="Put a proxy with HTTPS in front, and give its address in PROOFPLATE_URL.",
        )
    found = checks.run_checks(include_deployment_checks=is_public)
    if serious := [each for each in found if each.is_serious(checks.WARNING)]:
        hints = " ".join(each.hint for each in serious if each.hint)
        raise Refusal(" ".join(each.msg for each in serious), suggestion=hints or None)
    return "The deployment checks pass." if is_public else "They suit use on this machine."


def _disk() -> str:
    free = shutil.disk_usage(settings.DATA_HOME).free // MEGABYTE
    message = f"{free:,} MB are free in {settings.DATA_HOME}."
    if free < LEAST_FREE_MB:
        raise Refusal(f"Only {message}", suggestion="Make room, or move PROOFPLATE_HOME.")
    return message


def _storage() -> str:
    content = uuid4().hex
    path = default_storage.save(f"doctor-{content}", ContentFile(content.encode()))
    try:
        with default_storage.open(path) as file:
            if file.read() != content.encode():
                raise Refusal("A file that was just written reads back changed.")
    finally:
        default_storage.delete(path)
    return "A file was written, read and deleted."


def _database() -> str:
    if pending := pending_migrations():
        raise Refusal(
            f"It lacks {len(pending)} of this version's migrations.",
            suggestion="`proofplate serve` applies them, and so does `proofplate migrate`.",
        )
    version = ".".join(map(str, connection.get_database_version()))
    return f"{connection.display_name} {version} answers, and is up to date."


def _files(all_files: bool) -> str:
    paths = StoredFile.objects.order_by("-created_at").values_list("path", flat=True)
    sought = list(paths if all_files else paths[:NEWEST_FILES])
    if missing := [path for path in sought if not default_storage.exists(path)]:
        raise Refusal(
            f"{len(missing):,} of {len(sought):,} are missing, such as {missing[0]}.",
            suggestion="Check that this host has the instance's file storage, or restore a backup.",
        )
    return f"{len(sought):,} of {paths.count():,} were looked for, and are there."


def _keys() -> str:
    if SharedSetup.objects.exists():  # Or else this host's key would become the instance's.
        require_instance_key()
    accounts = ProviderAccount.objects.exclude(sealed_key="").select_related("team")
    for account in accounts:
        try:
            unseal(account.sealed_key)
        except Refusal as refusal:
            message = f"{account} of {account.team}: {refusal.message}"
            raise Refusal(message, suggestion=refusal.suggestion) from None
    return f"Every stored provider key opens ({len(accounts)}). None was sent to its service."


def _work() -> str:
    require_workers()
    waiting = sum(depth.waiting for depth in depths(Step.objects.all()))
    return f"No queue is stalled. Steps waiting: {waiting:,}."


def _single_sign_on() -> str:
    from proofplate.teams.oidc import check_provider

    check_provider()
    return f"{settings.OIDC['issuer']} answers. Only signing in tests the client's secret."
