"""Whether a printed number is a value, to as many digits as it has."""

import re
from collections.abc import Sequence

from figures.core.graphics.axes.numerals import MINUS
from figures.core.graphics.text import markup

_NUMBER = re.compile(
    r"-?∞|(?=-?\d)(?:(?P<digits>-?\d+(?:\.\d+)?)(?!\d*\^)×?)?(?:10\^\{(?P<power>-?\d+)\})?"
)
_P_VALUE = re.compile(r"(?P<subject>.*)P(?P<relation>[=<>])(?P<number>\d+(?:\.\d+)?)")


def states_numbers(text: str, values: Sequence[float]) -> bool:
    numbers = list(_NUMBER.finditer(markup.squeezed(text).replace(MINUS, "-")))
    return len(numbers) == len(values) and all(map(_rounds_to, numbers, values, values))


def states_p(text: str, subject: str, bounds: tuple[float, float]) -> bool:
    """Whether it is the subject's words, and then a P that lies within these bounds."""
    found = _P_VALUE.fullmatch(markup.squeezed(text))
    if not found or found["subject"] != markup.squeezed(markup.plain(subject)):
        return False
    if found["relation"] == "=":
        number = _NUMBER.fullmatch(found["number"])
        return number is not None and _rounds_to(number, *bounds)
    limit = float(found["number"])
    return bounds[0] < limit if found["relation"] == "<" else bounds[1] > limit


def _rounds_to(number: re.Match[str], low: float, high: float) -> bool:
    if number[0].endswith("∞"):
        return float(number[0].replace("∞", "inf")) == low
    digits, power = number["digits"] or "1", int(number["power"] or 0)
    slack = 10.0 ** (power - len(digits.partition(".")[2])) * 0.5001
    return bool(low - slack <= float(f"{digits}e{power}") <= high + slack)
