"""Standard input, held to our limits. The SDK would read and parse a message of any size."""

import re
import sys
from collections.abc import Awaitable, Callable

import anyio
import anyio.to_thread
from pydantic import TypeAdapter, ValidationError

from proofplate import limits
from proofplate.errors import Refusal
from proofplate.json_input import parse_json

RequestId = int | str

_REQUEST_ID: TypeAdapter[RequestId] = TypeAdapter(RequestId)
_SUBJECT = "The call"
_END_BYTES = 1000
# A message that is too large to parse still has its id in sight, before or after its `params`.
_ID = rb'"id"\s*:\s*(0|-?[1-9]\d*|"(?:[^"\\]|\\.)*")'
_OTHER = rb'"(?:jsonrpc|method)"\s*:\s*"[^"]*"'
_ID_FIRST = re.compile(rb"\A\s*\{\s*(?:%s\s*,\s*)*%s" % (_OTHER, _ID))
_ID_LAST = re.compile(rb"%s(?:\s*,\s*%s)*\s*\}\s*\Z" % (_ID, _OTHER))


class BoundedInput(anyio.AsyncFile[str]):
    """A message over a limit goes to `refuse`, with its id if that is found, and is skipped."""

    def __init__(self, refuse: Callable[[RequestId | None, Refusal], Awaitable[None]]) -> None:
        super().__init__(sys.stdin)
        self._refuse = refuse
        self._most_bytes = limits.UPLOAD_MB.value * limits.MEGABYTE

    async def readline(self) -> str:
        while True:
            line, ending = await anyio.to_thread.run_sync(self._next_line)
            try:
                limits.UPLOAD_MB.enforce(len(line) / limits.MEGABYTE, _SUBJECT)
                parse_json(line, _SUBJECT)
            except Refusal as refusal:
                # Any other fault is the SDK's to answer, as the protocol says.
                if refusal.code == "limit_exceeded":
                    await self._refuse(_id_in(line[:_END_BYTES], ending), refusal)
                    continue
            return line.decode(errors="replace")

    def _next_line(self) -> tuple[bytes, bytes]:
        """As much of it as shows whether it is too long, and its last bytes."""
        line = piece = sys.stdin.buffer.readline(self._most_bytes + 1)
        ending = line[-_END_BYTES:]
        while piece and not piece.endswith(b"\n"):
            piece = sys.stdin.buffer.readline(limits.MEGABYTE)
            ending = (ending + piece)[-_END_BYTES:]
        return line, ending


def _id_in(opening: bytes, ending: bytes) -> RequestId | None:
    found = _ID_FIRST.search(opening) or _ID_LAST.search(ending)
    try:
        return _REQUEST_ID.validate_json(found[1]) if found else None
    except ValidationError:
        return None
