"""The nearest round number to a positive one: one of `digits` times a power of ten."""

import math
from collections.abc import Sequence


def round_down(value: float, digits: Sequence[int] = (1, 2, 5)) -> float:
    return max(step for step in _around(value, digits) if step <= value)


def round_up(value: float, digits: Sequence[int] = (1, 2, 5)) -> float:
    return min(step for step in _around(value, digits) if step >= value)


def _around(value: float, digits: Sequence[int]) -> list[float]:
    power = math.floor(math.log10(value))
    return [float(f"{digit}e{power + shift}") for shift in (-1, 0, 1) for digit in digits]
