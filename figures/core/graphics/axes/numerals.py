"""Round numbers for ticks, written so that they can be read back exactly."""

import math
import re
from collections.abc import Sequence

MINUS = "−"
_NUMERAL = re.compile(
    r"(?:(?P<digits>-?\d[\d,]*(?:\.\d+)?)(?:$|×))?(?:10\^\{(?P<power>-?\d+)\})?", re.ASCII
)
_POWER_OF_TWO = re.compile(r"2\^\{(-?\d{1,3})\}", re.ASCII)


def linear_ticks(low: float, high: float, count: int, *, whole: bool = False) -> list[float]:
    """At most `count` round intervals that enclose the range."""
    from matplotlib.ticker import MaxNLocator  # not for pages that only list the chart types

    locator = MaxNLocator(count, steps=[1, 2, 5, 10], integer=whole)
    # matplotlib takes any range under 1e-14 for an empty one.
    unit = min(1, 10.0 ** math.floor(math.log10(high - low))) if not whole else 1
    ticks = [float(tick) * unit for tick in locator.tick_values(low / unit, high / unit)]
    decimals = 1 - math.floor(math.log10(ticks[1] - ticks[0]))
    return [round(tick, decimals) + 0.0 for tick in ticks]


def stepped_ticks(low: float, high: float, count: int, steps: Sequence[float]) -> list[float]:
    """The same in the least of these steps that will do; none if the range is not of their size."""
    step = next((step for step in steps if (high - low) / step <= count + 0.5), None)
    if step is None or high - low < 2 * step:
        return []
    return [round(n * step, 9) for n in range(math.floor(low / step), math.ceil(high / step) + 1)]


def log_ticks(low: float, high: float, count: int) -> tuple[list[float], list[float]]:
    """Labelled and unlabelled ticks within the range: decades, with 2 and 5 if there are few."""
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)

    def within(digits: Sequence[float], stride: int = 1) -> list[float]:
        ticks = (float(f"{d}e{power}") for power in powers if power % stride == 0 for d in digits)
        return [tick for tick in ticks if low * (1 - 1e-9) <= tick <= high * (1 + 1e-9)]

    decades = within([1])
    if len(decades) > count + 1:
        return within([1], math.ceil(len(decades) / (count + 1))), decades[:40]
    minor = within(range(1, 10)) if len(decades) <= 8 else []
    for major in (decades, within([1, 2, 5]), within([1, 3])):
        if 3 <= len(major) <= count + 1:
            return major, minor
    if len(decades) >= 2:
        return decades, minor
    if 3 <= len(close := within([1, 1.5, 2, 3, 5, 7])) <= max(count + 1, 3):
        return close, minor
    return [tick for tick in linear_ticks(low, high, max(count, 3)) if low <= tick <= high], []


def doubling_ticks(low: float, high: float, count: int) -> tuple[list[float], list[float]]:
    """Labelled and unlabelled powers of two within the range; 1 is among the labelled."""
    powers = range(math.ceil(math.log2(low) - 1e-9), math.floor(math.log2(high) + 1e-9) + 1)
    stride = max(1, math.ceil(len(powers) / (count + 2)))
    return [2.0**x for x in powers if x % stride == 0], [2.0**x for x in powers[:40]]


def write_doublings(ticks: Sequence[float]) -> list[str]:
    if all(1 / 16 <= tick <= 8192 for tick in ticks):
        return [f"{tick:g}" for tick in ticks]
    return [f"2^{{{round(math.log2(tick))}}}".replace("-", MINUS) for tick in ticks]


def write_linear(ticks: Sequence[float]) -> list[str]:
    """Markup for evenly spaced ticks, all with the same decimals."""
    largest = max(map(abs, ticks))
    if largest and not 1e-4 <= largest < 1e7:
        power = math.floor(math.log10(largest))
        digits = _fixed([tick / 10.0**power for tick in ticks])
        if max(map(len, digits)) <= 5 or abs(power) > 9:
            pairs = zip(ticks, digits, strict=True)
            return [f"{text} × {_power(power)}" if tick else "0" for tick, text in pairs]
    return _fixed(ticks)


def write_log(ticks: Sequence[float]) -> list[str]:
    if all(1e-3 <= tick < 1e5 for tick in ticks) or max(ticks) < 2 * min(ticks):
        commas = max(ticks) >= 1e4
        return [_fixed([tick], commas=commas)[0] for tick in ticks]
    return [write_scientific(tick) for tick in ticks]


def write_scientific(value: float) -> str:
    digits, power = f"{value:.6e}".split("e")
    digits = digits.rstrip("0").rstrip(".").replace("-", MINUS)
    return _power(int(power)) if digits == "1" else f"{digits} × {_power(int(power))}"


def read_numeral(markup: str) -> float | None:
    """The number that a tick label states, or None if it states none."""
    text = "".join(markup.split()).replace(MINUS, "-")
    if doubling := _POWER_OF_TWO.fullmatch(text):
        return 2.0 ** int(doubling[1])
    found = _NUMERAL.fullmatch(text)
    if not (found and found[0]):
        return None
    return float(f"{(found['digits'] or '1').replace(',', '')}e{found['power'] or 0}")


def _fixed(ticks: Sequence[float], *, commas: bool = False) -> list[str]:
    largest = max(map(abs, ticks))
    decimals = next(
        places
        for places in range(400)
        if all(abs(round(tick, places) - tick) <= largest * 1e-14 for tick in ticks)
    )
    grouping = "," if commas or largest >= 1e4 else ""
    return [f"{tick:z{grouping}.{decimals}f}".replace("-", MINUS) for tick in ticks]


def _power(power: int) -> str:
    return f"10^{{{power}}}".replace("-", MINUS)
