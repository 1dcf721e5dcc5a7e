"""Settings from the environment, refused by name when they make no sense."""

import re
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import environ
from django.core.exceptions import ImproperlyConfigured

from proofplate.errors import Refusal

env = environ.Env()


def positive_number(name: str, default: int) -> int:
    text = env.str(name, default="") or str(default)
    if not text.isdecimal() or int(text) == 0:
        raise Refusal(f"{name} must be a whole number above 0, not {text!r}.", code="bad_setup")
    return int(text)


def whole_number(name: str, default: int) -> int:
    text = env.str(name, default="") or str(int(default))
    if not text.isdecimal():
        raise Refusal(f"{name} must be a whole number, not {text!r}.", code="bad_setup")
    return int(text)


def one_of(name: str, default: str, *others: str) -> str:
    choice: str = env.str(name, default="").lower() or default
    if choice not in (choices := (default, *others)):
        problem = f"{name} must be one of {', '.join(choices)}, not {choice!r}."
        raise Refusal(problem, code="bad_setup")
    return choice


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


def mail() -> dict[str, Any]:
    """Django's EMAIL_ settings, or none if no e-mail is to be sent."""
    if not (url := env.str("EMAIL_URL", default="")):
        return {}
    try:
        config: dict[str, Any] = env.email_url_config(url)
    except (ImproperlyConfigured, ValueError):
        config = {}
    if not config or (url.startswith("smtp") and not config["EMAIL_HOST"]):
        # The address is left out of the message, since it may hold a password.
        raise Refusal(
            "EMAIL_URL names no mail server.",
            code="bad_setup",
            suggestion="Write it like smtp+tls://USER:PASSWORD@HOST:587, or unset it.",
        )
    if not (sender := env.str("PROOFPLATE_EMAIL_FROM", default="")):
        sender = f"proofplate@{urlsplit(public_url()).hostname or 'localhost'}"
    port = 465 if config.get("EMAIL_USE_SSL") else 587 if config.get("EMAIL_USE_TLS") else 25
    config["EMAIL_PORT"] = config["EMAIL_PORT"] or port
    return config | {"DEFAULT_FROM_EMAIL": sender, "EMAIL_TIMEOUT": 10}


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
            # Only some builds overwrite deleted rows unasked.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON",
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
        }
    else:
        config["OPTIONS"] = {"connect_timeout": 10, **config.get("OPTIONS", {})}
    # The web server's threads are a fixed pool, so their connections are bounded too.
    config["CONN_MAX_AGE"] = 60
    config["CONN_HEALTH_CHECKS"] = True
    return config


def bucket() -> dict[str, Any] | None:
    """The options of django-storages, if the files are kept in a bucket."""
    names = ("BUCKET", "ENDPOINT", "REGION", "PREFIX", "ACCESS_KEY", "SECRET_KEY")
    given = {name: text for name in names if (text := env.str(f"PROOFPLATE_S3_{name}", ""))}
    if not given:
        return None
    needed = ["BUCKET"]
    if "ACCESS_KEY" in given or "SECRET_KEY" in given:
        needed += ["ACCESS_KEY", "SECRET_KEY"]
    if missing := [name for name in needed if name not in given]:
        problem = f"PROOFPLATE_S3_{missing[0]} is needed beside the other PROOFPLATE_S3 settings."
        raise Refusal(problem, code="bad_setup")
    if not re.fullmatch(r"https?://[^\s/@]+/?", given.get("ENDPOINT", "https://default")):
        raise Refusal(
            "PROOFPLATE_S3_ENDPOINT must be a scheme and a host, with no path or password.",
            code="bad_setup",
            suggestion="Write it like https://s3.example.org.",
        )
    if not find_spec("storages") or not find_spec("boto3"):
        raise Refusal(
            "PROOFPLATE_S3_BUCKET is set, but the libraries for S3 are not installed.",
            code="bad_setup",
            suggestion="Run: pip install 'django-storages[s3]'",
        )
    return {
        "bucket_name": given["BUCKET"],
        "endpoint_url": given.get("ENDPOINT"),
        "region_name": given.get("REGION"),
        "location": given.get("PREFIX", "").strip("/"),
        "access_key": given.get("ACCESS_KEY"),
        "secret_key": given.get("SECRET_KEY"),
    }
