"""Single cells as text: how they are tidied, compared and written."""

import re
import unicodedata
from collections import defaultdict
from datetime import date, datetime, timedelta

import numpy as np
from numpy.typing import NDArray

EPOCH = datetime(1970, 1, 1)  # noqa: DTZ001 (a table's times carry no zone)
MILLISECONDS_PER_DAY = 86_400_000
FIRST_DAY, LAST_DAY = (day.toordinal() - EPOCH.toordinal() for day in (date.min, date.max))

_TYPOGRAPHIC = str.maketrans("‘’“”–—−", "''\"\"---")
_INVISIBLE = re.compile(
    r"\x1b\[[0-9;]*[A-Za-z]|[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e"
    r"\u2060\ufeff\ufffe\uffff\ud800-\udfff]"
)


def tidy(text: str) -> str:
    """The text on one line, without invisible characters, and with its accents composed."""
    if text.isascii() and text.isprintable() and "  " not in text:
        return text.strip()
    return unicodedata.normalize("NFC", " ".join(_INVISIBLE.sub("", text).split()))


def folded(text: str) -> str:
    """What is left to compare when letter case, width and stray spaces are forgiven."""
    return unicodedata.normalize("NFKC", tidy(text)).casefold().translate(_TYPOGRAPHIC)


def encode(texts: list[str]) -> tuple[list[str], NDArray[np.intp]]:
    """The different texts as first met, and each text's place among them."""
    places: defaultdict[str, int] = defaultdict()
    places.default_factory = places.__len__
    codes = np.fromiter(map(places.__getitem__, texts), np.intp, len(texts))
    places.default_factory = None  # Breaks the cycle, so that the memory is freed at once.
    return list(places), codes


def number_text(value: float) -> str:
    """The shortest spelling that reads back as the same number."""
    return repr(value + 0.0).removesuffix(".0")


def date_texts(days: list[float]) -> list[str]:
    """ISO dates, all with as much of the time of day as any of them needs."""
    ticks = [round(day * MILLISECONDS_PER_DAY) for day in days]
    moments = (EPOCH + timedelta(milliseconds=tick) for tick in ticks)
    if not any(tick % MILLISECONDS_PER_DAY for tick in ticks):
        return [moment.date().isoformat() for moment in moments]
    precision = "milliseconds" if any(tick % 1000 for tick in ticks) else "seconds"
    return [moment.isoformat(" ", precision) for moment in moments]


def value_text(value: object) -> str:
    """A JSON value as a cell."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    return number_text(value) if isinstance(value, float) else str(value)
