"""Keeping long work out of the web process, which every team shares.

Code that is about to do some says so. The web server then drops the request, and a worker process
answers it from the beginning. So say it before the request changes anything.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from proofplate.limits import MEGABYTE

# A table of this size takes about a fifth of a second to read.
LARGE_BYTES = MEGABYTE

Listener = Callable[[str], None]

_listener: ContextVar[Listener | None] = ContextVar("long_work_listener", default=None)


class HandOver(BaseException):
    """The request needs a worker. `except Exception` must not hide it."""


def long_work(stage: str = "") -> None:
    """Go on in a worker, and show `stage` on the page. Outside a request this does nothing."""
    if listener := _listener.get():
        listener(stage)


def long_work_if_large(size: int, stage: str = "") -> None:
    if size > LARGE_BYTES:
        long_work(stage)


def hand_over(stage: str) -> None:
    """The web process's listener."""
    raise HandOver(stage)


def forbid_hand_over() -> None:
    """The request has done something that a worker would do a second time."""
    if _listener.get() is hand_over:
        _listener.set(None)


@contextmanager
def on_long_work(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
