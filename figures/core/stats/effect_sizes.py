"""How large a difference is, with its 95% confidence interval."""

import math
from dataclasses import dataclass

import numpy as np

from figures.core.arrays import Floats

Z_975 = 1.959963984540054


@dataclass(frozen=True)
class Estimate:
    """Of the first group against the second. A limit that cannot be found is not finite."""

    name: str
    """In the statistics."""
    noun: str
    value: float
    lower: float
    upper: float
    how: str
    """How the interval was found."""

    def as_ratio(self) -> "Estimate":
        """From a difference of natural logarithms."""
        noun = "median ratio" if "median" in self.noun else "ratio of geometric means"
        with np.errstate(over="ignore"):
            value, lower, upper = np.exp([self.value, self.lower, self.upper]).tolist()
        return Estimate("ratio", noun, value, lower, upper, self.how)


def mean_difference(value: float, margin: float, how: str = "Student's t") -> Estimate:
    return Estimate("difference", "difference in means", value, value - margin, value + margin, how)


def hedges_g(first: Floats, second: Floats) -> Estimate:
    m, n = len(first), len(second)
    unit = max(np.ptp(first), np.ptp(second)) or math.nan
    squares = (first / unit).var() * m + (second / unit).var() * n
    d = (first.mean() - second.mean()) / unit / math.sqrt(squares / (m + n - 2))
    return _unbiased("Hedges' g", d, m + n - 2, 1 / m + 1 / n, m + n)


def hedges_g_of_changes(changes: Floats) -> Estimate:
    n, scaled = len(changes), changes / np.ptp(changes)
    d = scaled.mean() / scaled.std(ddof=1)
    return _unbiased("Hedges' g of the paired differences", d, n - 1, 1 / n, n)


def _unbiased(noun: str, d: float, degrees: int, variance: float, count: int) -> Estimate:
    g = float(d) * (1 - 3 / (4 * degrees - 1))
    margin = Z_975 * math.sqrt(variance + g * g / (2 * count))
    return Estimate("effect_size", noun, g, g - margin, g + margin, "normal approximation")


def superiority(u: float, m: int, n: int) -> Estimate:
    """The chance that a value of the first group is the higher; a tie counts a half.

    The interval is method 5 of Newcombe (2006), which has a width even if no values overlap.
    """
    from scipy.optimize import brentq

    seen = float(u) / (m * n)

    def excess(x: float) -> float:
        spread = 1 + ((m + n) / 2 - 1) * ((1 - x) / (2 - x) + x / (1 + x))
        return abs(x - seen) - Z_975 * math.sqrt(x * (1 - x) * spread / (m * n))

    lower = brentq(excess, 0, min(seen, 1 - 1e-12)) if seen > 0 else 0
    upper = brentq(excess, max(seen, 1e-12), 1) if seen < 1 else 1
    noun = "probability of superiority"
    return Estimate("effect_size", noun, seen, lower, upper, "Newcombe's score interval")


def median_change(changes: Floats) -> Estimate:
    """Fewer than six pairs have no 95% interval."""
    from scipy.stats import quantile_test

    lower, upper = map(float, quantile_test(changes).confidence_interval())
    median = float(np.median(changes))
    return Estimate("difference", "median difference", median, lower, upper, "order statistics")


def share_higher(changes: Floats) -> Estimate:
    share, lower, upper = wilson(int((changes > 0).sum()), int(np.count_nonzero(changes)))
    noun = "share of untied pairs in which the first is higher"
    return Estimate("effect_size", noun, share, lower, upper, "Wilson's score interval")


def wilson(count: int, total: int) -> tuple[float, float, float]:
    from scipy.stats import binomtest

    lower, upper = binomtest(count, total).proportion_ci(method="wilson")
    return count / total, float(lower), float(upper)
