"""Django on a fixed pool of threads, which no upload, wait or long request occupies."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from itertools import chain
from tempfile import SpooledTemporaryFile, TemporaryFile
from typing import IO, Any

from django.conf import settings
from django.core import signals
from django.core.handlers.asgi import ASGIRequest
from django.core.handlers.base import BaseHandler
from django.http import HttpResponseBase
from django.urls import get_resolver
from django.utils import translation

from proofplate.api.waiting import Hold, Waiter
from proofplate.jobs.request_workers import Job, WorkerLost, request_workers
from proofplate.long_work import HandOver, hand_over, on_long_work
from proofplate.teams.pages import SESSION_KEY
from proofplate.web.errors import refusal_response
from proofplate.web.outages import BODY_WAS_LOST, note_lost_upload, outage

logger = logging.getLogger(__name__)

Message = Mapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

# A client that is cut off while it sends never reads the answer that says why.
SECONDS_TO_DISCARD_EXCESS = 3
SECONDS_FOR_A_STALLED_READER = 60
# Each block crosses to the event loop and back, which is slow at Django's 4 kB.
FILE_BLOCK_BYTES = 1 << 18


@dataclass(frozen=True)
class Asked:
    """All of a request but its body, from which either process can build it."""

    scope: Message
    meta: dict[str, Any]

    def request(self, body: IO[bytes]) -> ASGIRequest:
        if not self.meta.get(BODY_WAS_LOST):
            body.seek(0)
        query = self.scope["query_string"].decode(errors="replace")
        request = ASGIRequest({**self.scope, "query_string": query}, body)
        request.META.update(self.meta)
        return request


class _Body(SpooledTemporaryFile[bytes]):
    """Lasts until its `with` block ends, since a worker may have to read it again."""

    def __init__(self) -> None:
        super().__init__(settings.FILE_UPLOAD_MAX_MEMORY_SIZE)

    def close(self) -> None:
        """Django calls this as soon as it has read a form."""

    def __exit__(self, *_error: object) -> None:
        with suppress(OSError):  # Closing tries once more to write what did not fit.
            super().close()


class Gateway(BaseHandler):
    """Django's own ASGI handler keeps a thread for every open request, and reads any size."""

    def __init__(self) -> None:
        self.load_middleware()
        get_resolver().reverse_dict  # noqa: B018 (imports the views before the first request)
        self.threads = ThreadPoolExecutor(settings.WEB_THREADS, "web")
        self.waiter = Waiter()

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        with _Body() as body:
            if (about_body := await _read_body(receive, body)) is None:
                return
            hold = await self._answer(Asked(scope, about_body), body, receive, send)
        if hold:
            await self.waiter.until_finished(hold)
            again = {**scope, "method": "GET", "path": hold.path}
            with _Body() as body:
                asked = Asked(again, {"CONTENT_LENGTH": "0", Hold.RESUMED: hold})
                await self._answer(asked, body, receive, send)

    async def _answer(
        self, asked: Asked, body: IO[bytes], receive: Receive, send: Send
    ) -> Hold | None:
        """Send Django's answer, unless the view asked for it to be held."""
        loop = asyncio.get_running_loop()

        async def deliver(message: Message) -> None:
            async with asyncio.timeout(SECONDS_FOR_A_STALLED_READER):
                await send(message)

        def respond() -> Any:
            request = asked.request(body)
            try:
                with on_long_work(hand_over):
                    response = self._response(request)
            except HandOver as handing:
                request.close()
                return _job_for(request, str(handing))
            with closing(response):
                if response.streaming:  # Its chunks may come from the database, so not on the loop.
                    for message in _messages(response):
                        asyncio.run_coroutine_threadsafe(deliver(message), loop).result()
            return response

        response = await loop.run_in_executor(self.threads, respond)
        if isinstance(response, Job):
            try:
                content, head = await _from_worker(response, asked, body, receive)
            except (WorkerLost, OSError) as error:
                response = await loop.run_in_executor(self.threads, _failure, asked, error)
            else:
                with content:
                    if isinstance(head, Mapping):
                        for message in chain([head], _body_messages(_blocks(content))):
                            await deliver(message)
                return head if isinstance(head, Hold) else None
        hold: Hold | None = getattr(response, "hold", None)
        if hold is None and not response.streaming:
            for message in _messages(response):
                await deliver(message)
        return hold

    def _response(self, request: ASGIRequest) -> HttpResponseBase:
        signals.request_started.send(sender=type(self), scope=request.scope)
        return self.get_response(request)


def _job_for(request: Any, stage: str) -> Job:
    """A page whose form has not been read yet counts for the team that its user last visited."""
    key, team = getattr(request, "auth", None), getattr(request, "team", None)
    team_id = key.team_id if key else team.pk if team else request.session.get(SESSION_KEY)
    return Job(str(team_id or request.user.pk), str(request.user.pk), stage)


async def _from_worker(
    job: Job, asked: Asked, body: IO[bytes], receive: Receive
) -> tuple[IO[bytes], Message | Hold | None]:
    """The answer goes through a file, so that neither this process nor a slow client holds it."""
    with ExitStack() as unless_answered:
        content = unless_answered.enter_context(TemporaryFile())
        work = partial(_answer_in_worker, asked)
        head = await request_workers.run(job, work, [body, content], abandoned=receive)
        if isinstance(head, OSError):
            raise head
        unless_answered.pop_all()
    return content, head


def _answer_in_worker(asked: Asked, body: IO[bytes], content: IO[bytes]) -> object:
    """Writes the content, and returns what is to be sent before it."""
    with closing(Gateway()._response(asked.request(body))) as response:
        if hold := getattr(response, "hold", None):
            return hold
        messages = _messages(response)
        head = next(messages)
        try:
            content.writelines(message["body"] for message in messages)
            content.flush()
        except OSError as error:
            return error
    return head


def _failure(asked: Asked, error: WorkerLost | OSError) -> HttpResponseBase:
    request = asked.request(BytesIO())
    with translation.override(translation.get_language_from_request(request)):
        refusal = error.refusal() if isinstance(error, WorkerLost) else outage(error)
        if refusal is None:
            raise error
        return refusal_response(request, refusal, with_navigation=False)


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
            # A chunked body declares no length, and an oversized one is refused by this number.
            return {"CONTENT_LENGTH": str(size), BODY_WAS_LOST: is_lost}


def _messages(response: Any) -> Iterator[Message]:
    status, headers = response.status_code, _headers(response)
    yield {"type": "http.response.start", "status": status, "headers": headers}
    if response.streaming:
        response.block_size = FILE_BLOCK_BYTES
        yield from _body_messages(response)
    else:
        yield {"type": "http.response.body", "body": response.content}


def _body_messages(chunks: Iterable[bytes]) -> Iterator[Message]:
    for chunk in chunks:
        yield {"type": "http.response.body", "body": chunk, "more_body": True}
    yield {"type": "http.response.body", "body": b""}


def _blocks(file: IO[bytes]) -> Iterator[bytes]:
    file.seek(0)
    return iter(partial(file.read, FILE_BLOCK_BYTES), b"")


def _headers(response: HttpResponseBase) -> list[tuple[bytes, bytes]]:
    cookies = [("Set-Cookie", cookie.OutputString()) for cookie in response.cookies.values()]
    return [
        (name.lower().encode("ascii"), value.encode("latin-1"))
        for name, value in [*response.items(), *cookies]
    ]
