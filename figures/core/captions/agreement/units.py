"""The units that a caption writes, and how they convert to the figure's."""

import re
from functools import lru_cache

TIME = r"(?:second|minute|hour|day|week|month|year)"
_SHORT = {"second": "s", "minute": "min", "hour": "h", "mo": "months"}


@lru_cache(maxsize=512)
def unit_named(word: str) -> str:
    """As it is properly written. Empty if the word is no unit."""
    from figures.core.tables.names.units import as_unit  # which the web process must start without

    def short(found: re.Match[str]) -> str:
        return _SHORT.get(found[1].lower(), f"{found[1].lower()}s")

    return as_unit(re.sub(rf"(?i)\b({TIME}|mo)s?\b", short, word.replace(" per ", "/"))) or ""


def ratio(unit: str, other: str) -> float | None:
    """How many of the other make one of the unit. None if they do not convert."""
    from figures.core.tables.names.unit_sizes import size_and_bases

    first, second = unit_named(unit), unit_named(other)
    if not (first and second):
        return 1 if unit and unit == other else None
    if {first, second} == {"months", "years"}:
        return 12 if first == "years" else 1 / 12
    (size, bases), (other_size, other_bases) = size_and_bases(first), size_and_bases(second)
    return size / other_size if bases == other_bases else None
