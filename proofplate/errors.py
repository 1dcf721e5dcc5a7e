"""The one error that users see, in the same shape on every front end."""

from collections.abc import Iterable
from difflib import get_close_matches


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
        super().__init__(message)
        self.message = message
        self.code = code
        self.field = field
        self.suggestion = suggestion

    def as_json(self) -> dict[str, str | None]:
        return {
            "code": self.code,
            "message": self.message,
            "field": self.field,
            "suggestion": self.suggestion,
        }


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known word that was most likely meant, if any is close."""
    by_folded = {name.casefold(): name for name in known}
    matches = get_close_matches(word.casefold()[:200], by_folded, n=1)
    return by_folded[matches[0]] if matches else None
