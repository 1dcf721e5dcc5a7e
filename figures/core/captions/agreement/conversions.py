"""Brings a figure's estimate to the unit in which a caption states it."""

import re

from figures.core.captions.agreement.claim import Claim
from figures.core.captions.agreement.record import Part
from figures.core.captions.agreement.text import NUMBER

TIME = r"(?:minute|hour|day|week|month|year)"
_SHORT = {"minute": "min", "hour": "h", "mo": "month"}
_UNIT = r"([^\W\d_][^\s,;:()\[\]]*(?: per \w+)?)"
# One unit may serve a whole list, as in "2 ± 1 and 3 ± 1 kg".
_FOLLOWING = re.compile(
    rf"(?:95\s?% CI|{NUMBER}|\b(?:to|and|vs|versus)\b|[\s±,.()\[\]–-])*+{_UNIT}"
)
_PRECEDING = re.compile(rf"\d\s?{_UNIT}")


def scale_of(claim: Claim, part: Part) -> float | None:
    """What to multiply the figure's estimate by. None if the two units do not convert."""
    estimate, _, detail = claim.kind.partition("_")
    stated = _FOLLOWING.findall(claim.after)[:1] if _FOLLOWING.match(claim.after) else []
    if detail or estimate in {"q1", "q3"}:
        stated += _PRECEDING.findall(claim.before)[::-1][:2]
    x, y, kind = axis_unit(part, 0), axis_unit(part, 1), part.chart.get("type")
    if estimate in {"ec50", "km"} or kind == "survival":
        own = x
    elif estimate == "slope":
        own = f"{y}/{x}" if x and y and part.chart.get("fit") == "linear" else ""
    elif estimate in {"mean", "median", "q1", "q3", "vmax", "intercept"}:
        own = y or x * (kind in {"bar", "box", "violin"})  # which may lie on its side
    else:
        return None
    return next(filter(None, (ratio(own, unit.rstrip(".")) for unit in stated)), None)


def axis_unit(part: Part, place: int) -> str:
    label = "".join(part.drafted.labels[place : place + 1])
    found = re.search(r"\(([^()]+)\)$", label) or re.search(rf"(?i)\b({TIME})s?\b", label)
    return found[1] if found else ""


def ratio(unit: str, other: str) -> float | None:
    """How many of the other make one of the unit."""
    from figures.core.tables.names.unit_sizes import (
        size_and_bases,  # which the web process must start without
    )
    from figures.core.tables.names.units import as_unit

    first, second = (as_unit(_spelled(each)) for each in (unit, other))
    if not (first and second):
        return None
    if {first, second} == {"months", "years"}:
        return 12 if first == "years" else 1 / 12
    (size, bases), (other_size, other_bases) = size_and_bases(first), size_and_bases(second)
    return size / other_size if bases == other_bases else None


def _spelled(unit: str) -> str:
    def short(found: re.Match[str]) -> str:
        word = _SHORT.get(found[1].lower(), found[1].lower())
        return word if word in {"min", "h"} else f"{word}s"

    return re.sub(rf"(?i)\b({TIME}|mo)s?\b", short, unit.replace(" per ", "/"))
