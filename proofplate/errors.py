"""The one error that users see, in the same shape on every front end."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any


class Refusal(Exception):
    """Something that we will not or cannot do, with its cause and, if known, the way out."""

    def __init__(
        self,
        message: str,
        *,
        code: str = "invalid_request",
        field: str | None = None,
        suggestion: str | None = None,
    ) -> None:
        self.message = _storable(message)
        self.code = code
        self.field = field and _storable(field)
        self.suggestion = suggestion and _storable(suggestion)
        super().__init__(self.message)

    def reword(self, message: str) -> None:
        self.message = _storable(message)
        self.args = (self.message,)

    def as_json(self) -> dict[str, Any]:
        return {
            "code": self.code,
            "message": self.message,
            "field": self.field,
            "suggestion": self.suggestion,
        }


@dataclass(frozen=True)
class Answer:
    label: str
    """For a button: a few words that name no key."""
    change: dict[str, Any]
    """The part of a request that gives this answer, such as `{"chart": {"effect": "ratio"}}`."""


class Question(Refusal):
    """Input with several readings that give different results, where nothing settles which.

    The message names the readings, and the suggestion names the key that chooses.
    """

    def __init__(
        self, message: str, answers: Sequence[Answer], *, field: str, suggestion: str
    ) -> None:
        super().__init__(message, field=field, suggestion=suggestion)
        self.answers = list(answers)

    def as_json(self) -> dict[str, Any]:
        answers = [{"label": _storable(x.label), "change": x.change} for x in self.answers]
        return super().as_json() | {"answers": answers}


def _storable(text: str) -> str:
    """A refusal may quote anything, and PostgreSQL stores neither NUL nor half a surrogate pair."""
    return str(text).replace("\0", "\\0").encode(errors="backslashreplace").decode()


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known word that was most likely meant, if any is close."""
    by_folded = {name.casefold(): name for name in known}
    matches = get_close_matches(word.casefold()[:200], by_folded, n=1)
    return by_folded[matches[0]] if matches else None


def did_you_mean(word: str, known: Sequence[str]) -> str | None:
    # Comparing is slow, and a column can hold a million different values.
    meant = nearest(word, [text for text in known[:5000] if len(text) <= 200])
    return f"Did you mean {meant!r}?" if meant else None


def advice_on_key(key: str, known: Sequence[str]) -> str:
    return did_you_mean(key, known) or f"Known keys: {', '.join(known)}."
