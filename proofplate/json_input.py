"""JSON from users: parsed within limits, with errors that say where."""

import json
import re
from typing import Any, NoReturn

from proofplate import limits
from proofplate.errors import Refusal

# About what a small one takes in memory. Written out, it can be as short as three bytes.
_BYTES_EACH = {b"[": 56, b"{": 160}
_NEXT_OPENING = re.compile(rb'(?:[^"\[{]++|"(?:[^"\\]++|\\.)*+"?)*+([\[{]|\Z)', re.DOTALL)


def parse_json(content: bytes | str, subject: str, *, copies: int = 1) -> Any:
    """Parse `content`; `subject` ("The request") names it in errors.

    A format of ours that holds a request's rows more than once says how many `copies`.
    """
    if not content.strip():
        raise Refusal(f"{subject} is empty.")
    _check_size(content, subject, copies)

    def refuse_constant(name: str) -> NoReturn:
        raise Refusal(f"{subject} holds {name}, which JSON does not allow.", suggestion="Use null.")

    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        merged = dict(pairs)
        if len(merged) < len(pairs):
            seen: set[str] = set()
            for key, _ in pairs:
                if key in seen:
                    raise Refusal(f"{subject} gives the key {key!r} twice in one object.")
                seen.add(key)
        return merged

    try:
        value = json.loads(
            content, parse_constant=refuse_constant, object_pairs_hook=without_repeats
        )
    except json.JSONDecodeError as error:
        raise Refusal(
            f"{subject} is not valid JSON: {error.msg} (line {error.lineno}, column {error.colno})."
        ) from None
    except UnicodeDecodeError:
        raise Refusal(f"{subject} is not JSON text.", suggestion="Save it as UTF-8.") from None
    except ValueError:
        raise Refusal(f"{subject} holds a number with too many digits.") from None
    except RecursionError:
        limits.NESTING_DEPTH.enforce(float("inf"), subject)
        raise
    _check_contents(value, subject)
    return value


def _check_size(content: bytes | str, subject: str, copies: int) -> None:
    if len(content) < limits.MEGABYTE:
        return
    text = content.encode(errors="replace") if isinstance(content, str) else content
    room = limits.UNPACKED_MB.value * limits.MEGABYTE * copies
    if sum(size * text.count(mark) for mark, size in _BYTES_EACH.items()) <= room:
        return
    # That count is quick, but includes the brackets inside strings.
    for opening in _NEXT_OPENING.finditer(text):
        if (room := room - _BYTES_EACH.get(opening[1], 0)) < 0:
            limits.UNPACKED_MB.enforce(float("inf"), f"{subject}, with its many parts,")


def _check_contents(value: Any, subject: str) -> None:
    level, depth = [value], 0
    while level:
        _check_text("".join(item for item in level if isinstance(item, str)), subject)
        containers = [item for item in level if isinstance(item, dict | list)]
        depth += bool(containers)
        limits.NESTING_DEPTH.enforce(depth, subject)
        level = []
        for container in containers:
            level.extend(container)
            if isinstance(container, dict):
                level.extend(container.values())


def _check_text(text: str, subject: str) -> None:
    """JSON can spell two things that neither a UTF-8 file nor PostgreSQL can store."""
    if "\0" in text:
        raise Refusal(f"{subject} holds a NUL character (\\u0000).")
    try:
        text.encode()
    except UnicodeEncodeError:
        raise Refusal(f"{subject} holds half of a surrogate pair, which is not text.") from None
