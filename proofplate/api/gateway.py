"""Django on a fixed pool of threads, which neither an upload nor a waiting request occupies."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from io import BytesIO
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from django.conf import settings
from django.core import signals
from django.core.handlers.asgi import ASGIRequest
from django.core.handlers.base import BaseHandler
from django.http import HttpResponseBase
from django.urls import get_resolver

from proofplate.api.waiting import Hold, Waiter
from proofplate.web.outages import BODY_WAS_LOST, note_lost_upload

logger = logging.getLogger(__name__)

Message = Mapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

# A client that is cut off while it sends never reads the answer that says why.
SECONDS_TO_DISCARD_EXCESS = 3
SECONDS_FOR_A_STALLED_READER = 60
# Each block crosses to the event loop and back, which is slow at Django's 4 kB.
FILE_BLOCK_BYTES = 1 << 18


class Gateway(BaseHandler):
    """Django's own ASGI handler keeps a thread for every open request, and reads any size."""

    def __init__(self) -> None:
        self.load_middleware()
        get_resolver().reverse_dict  # noqa: B018 (imports the views before the first request)
        self.threads = ThreadPoolExecutor(settings.WEB_THREADS, "web")
        self.waiter = Waiter()

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        body = SpooledTemporaryFile(settings.FILE_UPLOAD_MAX_MEMORY_SIZE)  # noqa: SIM115
        try:
            if (about_body := await _read_body(receive, body)) is None:
                return
            request = _request(scope, body)
            request.META.update(about_body)
            hold = await self._answer(request, send)
        finally:
            with suppress(OSError):  # Closing tries once more to write what did not fit.
                body.close()
        if hold:
            await self.waiter.until_finished(hold)
            request = _request({**scope, "method": "GET", "path": hold.path}, BytesIO())
            request.META.update({"CONTENT_LENGTH": "0", Hold.RESUMED: hold})
            await self._answer(request, send)

    async def _answer(self, request: ASGIRequest, send: Send) -> Hold | None:
        """Send Django's answer, unless the view asked for it to be held."""
        loop = asyncio.get_running_loop()

        async def deliver(message: Message) -> None:
            async with asyncio.timeout(SECONDS_FOR_A_STALLED_READER):
                await send(message)

        def respond() -> Any:
            signals.request_started.send(sender=type(self), scope=request.scope)
            with closing(self.get_response(request)) as response:
                if response.streaming:  # Its chunks may come from the database, so not on the loop.
                    for message in _messages(response):
                        asyncio.run_coroutine_threadsafe(deliver(message), loop).result()
            return response

        response = await loop.run_in_executor(self.threads, respond)
        hold: Hold | None = getattr(response, "hold", None)
        if hold is None and not response.streaming:
            for message in _messages(response):
                await deliver(message)
        return hold


def _request(scope: Message, body: IO[bytes]) -> ASGIRequest:
    query = scope["query_string"].decode(errors="replace")
    return ASGIRequest({**scope, "query_string": query}, body)


async def _read_body(receive: Receive, body: IO[bytes]) -> dict[str, Any] | None:
    """What to add to the request's META, or None if the client left. No excess is kept."""
    size, deadline, is_lost = 0, None, False
    while True:
        message = await receive()
        if message["type"] == "http.disconnect":
            return None
        size += len(chunk := message.get("body", b""))
        if size > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            deadline = deadline or time.monotonic() + SECONDS_TO_DISCARD_EXCESS
        elif not is_lost:
            try:
                body.write(chunk)
                body.flush()
            except OSError as error:
                logger.error("An upload could not be kept in the temporary folder: %s", error)
                note_lost_upload()
                is_lost = True
        if not message.get("more_body") or (deadline and time.monotonic() > deadline):
            if not is_lost:
                body.seek(0)
            # A chunked body declares no length, and an oversized one is refused by this number.
            return {"CONTENT_LENGTH": str(size), BODY_WAS_LOST: is_lost}


def _messages(response: Any) -> Iterator[Message]:
    status, headers = response.status_code, _headers(response)
    yield {"type": "http.response.start", "status": status, "headers": headers}
    if response.streaming:
        response.block_size = FILE_BLOCK_BYTES
        for chunk in response:
            yield {"type": "http.response.body", "body": chunk, "more_body": True}
    yield {"type": "http.response.body", "body": b"" if response.streaming else response.content}


def _headers(response: HttpResponseBase) -> list[tuple[bytes, bytes]]:
    cookies = [("Set-Cookie", cookie.OutputString()) for cookie in response.cookies.values()]
    return [
        (name.lower().encode("ascii"), value.encode("latin-1"))
        for name, value in [*response.items(), *cookies]
    ]
