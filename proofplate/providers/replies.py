"""Getting at what a model meant to say, whatever it wrapped it in."""

import ast
import json
import re
import warnings
from typing import Any

from proofplate.providers.errors import Problem, ProviderError

MOST_STARTS = 50
_THOUGHT = "(?:think|thinking|reasoning)"


def storable(text: str) -> str:
    """Less NUL and halves of surrogate pairs, which PostgreSQL refuses."""
    return re.sub("[\0\ud800-\udfff]", "", text)


def without_reasoning(text: str) -> str:
    """Drops <think> blocks, one that never closes, and one whose opening was in the template."""
    after = re.split(f"</{_THOUGHT}>", text, flags=re.IGNORECASE)[-1]
    return re.split(f"<{_THOUGHT}>", after, flags=re.IGNORECASE)[0].strip()


def read_json(text: str) -> dict[str, Any]:
    """The reply's last JSON object: an earlier one may be an echo of the request's example."""
    reply, found, position = without_reasoning(text), None, 0
    for _ in range(MOST_STARTS):
        if (start := reply.find("{", position)) < 0:
            break
        value, position = _object_at(reply, start)
        found = found if value is None else value
    if found is None:
        raise ProviderError(Problem.UNREADABLE, "It holds no JSON object.", reply=text)
    return found


def _object_at(text: str, start: int) -> tuple[dict[str, Any] | None, int]:
    try:
        return json.JSONDecoder(strict=False).raw_decode(text, start)
    except (ValueError, RecursionError):
        pass
    end = text.rfind("}") + 1
    try:
        with warnings.catch_warnings(action="ignore"):
            value = ast.literal_eval(text[start:end])  # single quotes, or a trailing comma
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        value = None
    return (value, end) if isinstance(value, dict) else (None, start + 1)
