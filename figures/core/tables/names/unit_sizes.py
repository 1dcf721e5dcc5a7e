"""Whether two units are the same size, however they are written."""

import math
import re
from collections import Counter

from figures.core.tables.names.units import as_unit

_PREFIXES = dict(zip("fpnµmcdhkMG", (-15, -12, -9, -6, -3, -2, -1, 2, 3, 6, 9), strict=True))
_DAY = 86_400
_SECONDS = {"min": 60, "h": 3600}
_SECONDS |= dict.fromkeys(("d", "day", "days"), _DAY)
_SECONDS |= dict.fromkeys(("wk", "week", "weeks"), 7 * _DAY)
_SECONDS |= dict.fromkeys(("month", "months"), 30 * _DAY)
_SECONDS |= dict.fromkeys(("y", "yr", "year", "years"), 365 * _DAY)
# Each is a size, and the powers of the base units that it is made of.
_DERIVED: dict[str, tuple[float, dict[str, int]]] = {
    "L": (1e-3, {"m": 3}),
    "M": (1e3, {"mol": 1, "m": -3}),
    "ha": (1e4, {"m": 2}),
    "t": (1e6, {"g": 1}),
    "lb": (453.59237, {"g": 1}),
    "oz": (28.349523125, {"g": 1}),
    "in": (0.0254, {"m": 1}),
    "ft": (0.3048, {"m": 1}),
    "mi": (1609.344, {"m": 1}),
    "mph": (0.44704, {"m": 1, "s": -1}),
    "mmHg": (133.322, {"Pa": 1}),
    "Hz": (1, {"s": -1}),
    **{name: (size, {"s": 1}) for name, size in _SECONDS.items()},
}
_PREFIXED = re.compile(rf"([{''.join(_PREFIXES)}])(m|g|s|L|M|mol|Hz|Pa|J|W|V|A|N|S|U|IU|t)")
_TERM = re.compile(r"([/· ]?)([^/· ⁻¹²³⁴]+)(⁻?[¹²³⁴]|)")
_LOWERED = str.maketrans("⁻¹²³⁴", "-1234")


def are_different_units(first: str, second: str) -> bool:
    """Only if that is certain: an unknown unit might be the other one spelled differently."""
    one, other = as_unit(first), as_unit(second)
    if not (one and other) or "(" in one + other:
        return False
    (size, bases), (other_size, other_bases) = size_and_bases(one), size_and_bases(other)
    if bases == other_bases:
        return not math.isclose(size, other_size)
    # mg/L may well be ppm, but it is never mmol/L.
    is_simple = not re.search("[/· ⁻]", one + other)
    return is_simple or {*bases, *other_bases} <= {"m", "g", "s", "mol"}


def needs_converting(first: str, second: str) -> bool:
    """Whether they are different units of one quantity, as g and kg are."""
    if not are_different_units(first, second):
        return False
    one, other = as_unit(first) or "", as_unit(second) or ""
    return {one, other} <= {"°C", "°F", "K"} or size_and_bases(one)[1] == size_and_bases(other)[1]


def size_and_bases(unit: str) -> tuple[float, dict[str, int]]:
    size, bases = 1.0, Counter[str]()
    for joint, symbol, raised in _TERM.findall(unit):
        power = int(raised.translate(_LOWERED) or 1) * (-1 if joint == "/" else 1)
        if prefixed := _PREFIXED.fullmatch(symbol):
            size, symbol = size * 10.0 ** (_PREFIXES[prefixed[1]] * power), prefixed[2]
        factor, parts = _DERIVED.get(symbol, (1, {} if symbol == "1" else {symbol: 1}))
        size *= factor**power
        bases.update({base: count * power for base, count in parts.items()})
    # The two ends of a ratio such as mg/kg cancel, and leave only its size.
    return size, {base: power for base, power in bases.items() if power}
