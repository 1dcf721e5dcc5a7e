"""Counts, lists and quotations for English messages and captions."""

from collections.abc import Callable, Iterable

MOST_LISTED = 6


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def truncated(text: str, most: int) -> str:
    """To at most that many characters, wherever the cut falls."""
    return text if len(text) <= most else f"{text[: most - 1].rstrip()}…"


def shortened(text: str, most: int = 120) -> str:
    """On one line, and cut after a word."""
    text = " ".join(text.split())
    return text if len(text) <= most else text[:most].rsplit(" ", 1)[0] + "…"


def quoted(text: str, most: int = 60) -> str:
    """A cell or a name, so that its spaces and control characters show."""
    return repr(truncated(text, most))


def listed(items: Iterable[str], most: int | None = MOST_LISTED) -> str:
    """As in a sentence: a, b and 3 others."""
    names = list(items)
    if most and len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1:,} others"]
    if len(names) < 3:
        return " and ".join(names)
    between = "; " if any(", " in name for name in names) else ", "
    return f"{between.join(names[:-1])}{between.rstrip(', ')} and {names[-1]}"


def quoted_list(texts: Iterable[str], most: int = 8, quote: Callable[[str], str] = quoted) -> str:
    """As in a message: 'a', 'b' and 3 more."""
    every = list(texts)
    shown = ", ".join(map(quote, every[:most]))
    return shown if len(every) <= most else f"{shown} and {len(every) - most:,} more"
