"""What every HTTP service has in common."""

import base64
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from math import isfinite, log
from typing import Any

from proofplate.errors import Refusal
from proofplate.providers.errors import Problem, ProviderError
from proofplate.providers.pictures import Picture
from proofplate.providers.protocols import Result

Size = tuple[int, int]

BY_STATUS = {
    401: Problem.BAD_KEY,
    402: Problem.OUT_OF_QUOTA,
    403: Problem.BAD_KEY,
    404: Problem.RETIRED_MODEL,
    408: Problem.UNAVAILABLE,
    410: Problem.RETIRED_MODEL,
    429: Problem.RATE_LIMITED,
}


def failure(
    status: int, detail: str, headers: Mapping[str, str], problem: Problem | None = None
) -> ProviderError:
    """`problem` is what the body says, where it says more than the status."""
    if problem is None and status == 404 and "model" not in detail.lower():
        message = "Nothing answers at that address. Check the account's base URL."
        return ProviderError(Problem.REJECTED, message)
    by_status = BY_STATUS.get(status, Problem.UNAVAILABLE if status >= 500 else Problem.REJECTED)
    if detail.lstrip().startswith("<"):  # a proxy's error page
        detail = ""
    return ProviderError(
        problem or by_status, detail or f"HTTP {status}.", retry_after=retry_after(headers)
    )


def retry_after(headers: Mapping[str, str]) -> float | None:
    if (milliseconds := seconds(headers.get("retry-after-ms", ""))) is not None:
        return milliseconds / 1000
    text = headers.get("retry-after", "")
    try:
        return max((parsedate_to_datetime(text) - datetime.now(UTC)).total_seconds(), 0)
    except (TypeError, ValueError):
        return seconds(text)


def seconds(text: str) -> float | None:
    try:
        value = float(text)
    except ValueError:
        return None
    return value if isfinite(value) and value >= 0 else None


def unreached(error: BaseException) -> ProviderError:
    """By name, since the SDKs use different builds of httpx. Its words may quote a header."""
    names = {type(cause).__name__ for cause in (error, error.__cause__)}
    was_sent = names & {"ReadTimeout", "WriteTimeout"}
    return ProviderError(Problem.TIMED_OUT if was_sent else Problem.UNAVAILABLE)


@contextmanager
def expecting(service: str) -> Iterator[None]:
    """The SDKs pass on any 200, such as the home page that a wrong base URL gives."""
    try:
        yield
    except (AttributeError, LookupError, TypeError, ValueError):
        raise ProviderError(Problem.UNREADABLE, f"It is not in the form of {service}.") from None


def picture_from(content: bytes | str, usage: Result) -> Picture:
    """Text is base64, bare or in a data URL."""
    try:
        if isinstance(content, str):
            content = base64.b64decode(content.rpartition(",")[2])
        return Picture.read(content)
    except (Refusal, ValueError) as error:
        detail = error.message if isinstance(error, Refusal) else "Its picture is not base64."
        raise ProviderError(Problem.UNREADABLE, detail, usage=usage) from None


def usage_of(model: Any, input_tokens: Any = None, output_tokens: Any = None) -> Result:
    def count(value: Any) -> int | None:
        return value if isinstance(value, int) and 0 <= value < 2**53 else None

    return Result(
        model=str(model), input_tokens=count(input_tokens), output_tokens=count(output_tokens)
    )


def nearest_shape(size: Size, offered: Iterable[Size]) -> Size:
    return min(offered, key=lambda other: abs(log(other[0] / other[1] * size[1] / size[0])))


def in_blocks(size: Size, block: int = 8) -> Size:
    """The same shape, in the blocks of pixels and at a size that a diffusion model works in."""
    scale = min(max(64 / min(size), 1), 2048 / max(size))
    width, height = (max(round(side * scale / block) * block, 64) for side in size)
    return width, height
