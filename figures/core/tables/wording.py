"""Small pieces of the messages and notes about tables."""

from collections.abc import Sequence


def quoted(text: str, limit: int = 60) -> str:
    return repr(text if len(text) <= limit else text[: limit - 1] + "…")


def listed(texts: Sequence[str], limit: int = 8) -> str:
    shown = ", ".join(map(quoted, texts[:limit]))
    return shown if len(texts) <= limit else f"{shown} and {len(texts) - limit:,} more"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
