"""Small pieces of the messages and notes about tables."""

from collections.abc import Sequence

from proofplate.errors import nearest


def quoted(text: str, limit: int = 60) -> str:
    return repr(text if len(text) <= limit else text[: limit - 1] + "…")


def listed(texts: Sequence[str], limit: int = 8) -> str:
    shown = ", ".join(map(quoted, texts[:limit]))
    return shown if len(texts) <= limit else f"{shown} and {len(texts) - limit:,} more"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def did_you_mean(word: str, known: Sequence[str]) -> str | None:
    # Comparing is slow, and a column can hold a million different values.
    meant = nearest(word, [text for text in known[:5000] if len(text) <= 200])
    return f"Did you mean {meant!r}?" if meant else None
