"""Settings from the environment, refused by name when they make no sense."""

from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import environ

from proofplate.errors import Refusal

env = environ.Env()


def positive_number(name: str, default: int) -> int:
    text = env.str(name, default="") or str(default)
    if not text.isdecimal() or int(text) == 0:
        raise Refusal(f"{name} must be a whole number above 0, not {text!r}.", code="bad_setup")
    return int(text)


def time_zone() -> str:
    if not (name := env.str("PROOFPLATE_TIME_ZONE", default="")):
        return "UTC"
    try:
        return ZoneInfo(name).key
    except (KeyError, OSError, ValueError):
        raise Refusal(
            f"PROOFPLATE_TIME_ZONE names no time zone: {name!r}.",
            code="bad_setup",
            suggestion="Write it like Europe/Berlin.",
        ) from None


def public_url() -> str:
    """The address that people type, if it is not the one that the server listens on."""
    url: str = env.str("PROOFPLATE_URL", default="").rstrip("/")
    parts = urlsplit(url)
    if url and (parts.scheme not in ("http", "https") or not parts.hostname or parts.path):
        raise Refusal(
            f"PROOFPLATE_URL must be a scheme and a host with no path, not {url!r}.",
            code="bad_setup",
            suggestion="Write it like https://figures.example.org.",
        )
    return url


def database(home: Path) -> dict[str, Any]:
    config: dict[str, Any] = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": str(home / "proofplate.sqlite3"),
    }
    if url := env.str("DATABASE_URL", default=""):
        # The address is left out of the message, since it may hold a password.
        if url.partition("://")[0] not in ("sqlite", "postgres", "postgresql"):
            raise Refusal(
                "DATABASE_URL names neither PostgreSQL nor SQLite.",
                code="bad_setup",
                suggestion="Write it like postgres://USER:PASSWORD@HOST/NAME, or unset it.",
            )
        config = env.db_url_config(url)
    if config["ENGINE"].endswith("sqlite3"):
        # A deferred transaction that starts to write fails at once instead of waiting its turn.
        config["OPTIONS"] = {
            "init_command": "PRAGMA journal_mode=WAL",
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
        }
    # A cluster polls all the time; in the threaded web server, kept connections stall SQLite.
    config["CONN_MAX_AGE"] = 60 if env.str("Q_CLUSTER_NAME", default="") else 0
    config["CONN_HEALTH_CHECKS"] = True
    return config
