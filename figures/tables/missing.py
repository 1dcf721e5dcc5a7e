"""How people mark a missing value: with words, with signs, and with impossible numbers."""

import re

import numpy as np
from numpy.typing import NDArray

from figures.tables.cells import number_text
from figures.tables.wording import counted

_EVERYWHERE = r"NA N/A n/a NaN nan NULL null <NA> \N #N/A #NULL! #DIV/0! #VALUE! #REF! #NUM! #NAME?"
_AMONG_VALUES = """
    na n/a n.a. n.a nan -nan nat null none nil missing unknown undefined nd n.d. n/d k.a. #n/a #nv
    - -- --- – — − . .. ... … : ? ?? * ** *** **** ***** ****** /
"""

MARKERS_IN_TEXT = frozenset({"", *_EVERYWHERE.split()})
"""Few, because among words "None", "-" and "unknown" are answers."""
MARKERS = (
    MARKERS_IN_TEXT
    | {
        spelling
        for marker in [*_AMONG_VALUES.split(), "no data", "not available"]
        for spelling in (marker, marker.upper(), marker.title(), marker.capitalize())
    }
    | {"NaT", "k.A."}
)

_NINES = re.compile(r"-?9{2,}(?:\.9+)?|-9\.9+|-0\.99+|-999\.25|-32768")


def find_sentinels(name: str, values: NDArray[np.float64]) -> tuple[list[float], list[str]]:
    """The numbers that clearly stand for "missing", and notes on those and on doubtful ones."""
    sentinels, notes = [], []
    rest = values[np.isfinite(values)]
    for extreme in (np.min, np.min, np.max):
        if not len(rest):
            break
        suspect = float(extreme(rest))
        text = number_text(suspect)
        if not (_NINES.fullmatch(text) or text == "-1"):
            continue
        others = rest[rest != suspect]
        count = len(rest) - len(others)
        if -1 < suspect < 0 and (count < 2 or others.min(initial=0) < 0):
            continue  # A correlation can be -0.99.
        found = f"{text} ({counted(count, 'row')})"
        if _is_clearly_apart(suspect, count, others):
            sentinels.append(suspect)
            notes.append(f"Column {name!r}: read {found} as missing; it is far from the rest.")
            rest = others
        elif _is_doubtful(suspect, count, others):
            notes.append(
                f"Column {name!r}: kept {found} as a value, but it may mark a missing one. "
                "If so, add it to data.missing."
            )
    return sentinels, list(dict.fromkeys(notes))


def _is_clearly_apart(suspect: float, count: int, others: NDArray[np.float64]) -> bool:
    if len(others) < 2 or suspect == -1:
        return False
    low, high = float(others.min()), float(others.max())
    if suspect > 0:
        # A price can be 999, and a share 99.9.
        is_odd = suspect >= 9999 or (suspect >= 999 and count > 1)
        return is_odd and len(others) >= 5 and suspect > 10 * max(abs(low), abs(high))
    if low >= 0 and (low - suspect > high - low or (count > 1 and suspect <= -999)):
        return True
    return low - suspect > 3 * (high - low) and suspect < 2 * low


def _is_doubtful(suspect: float, count: int, others: NDArray[np.float64]) -> bool:
    if not len(others):
        return suspect <= -9
    low, high = float(others.min()), float(others.max())
    if suspect == -1:
        return count > 1 and low >= 0 and high > 10 and bool((others % 1 == 0).all())
    if suspect > 0:
        return suspect - high > high - low and suspect > 1.5 * high
    return low >= 0 or low - suspect > (high - low) / 2
