import os
import socket

import pytest

from tests.proofplate.providers.fake import scripted  # noqa: F401
from tests.proofplate.providers.loopback import Loopback

VENDORS = ("OPENAI_", "ANTHROPIC_", "GEMINI_", "GOOGLE_")


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    """A developer's keys and proxies are out of sight, and no other host can be looked up."""
    for name in list(os.environ):
        if name.startswith(VENDORS) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    look_up = socket.getaddrinfo

    def look_up_loopback(host, *args, **kwargs):
        if host not in ("127.0.0.1", "localhost"):
            pytest.fail(f"A test tried to reach {host}")
        return look_up(host, *args, **kwargs)

    monkeypatch.setattr(socket, "getaddrinfo", look_up_loopback)


@pytest.fixture
def vendor():
    with Loopback() as server:
        yield server
