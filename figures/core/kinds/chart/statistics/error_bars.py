"""The error bars that `chart.error` asks for, around the mean of each group of values."""

from dataclasses import dataclass

import numpy as np

from figures.core.arrays import Floats, Rows
from figures.core.stats.comparing import t_975
from figures.core.stats.pooling import Z_975

METHODS = {
    "sd": "sample standard deviation",
    "sem": "standard error of the mean",
    "ci95": "95% confidence interval of the mean (Student's t)",
}


@dataclass(frozen=True)
class Spread:
    lower: Floats
    upper: Floats
    method: str
    half: Floats | None = None
    """The distance to either limit, where both are as far."""


def of_means(error: str, values: Floats, groups: Rows) -> Spread:
    """`groups` numbers each value's group from 0. A group of one has NaN for its limits."""
    counts = np.bincount(groups)
    means = np.bincount(groups, values) / counts
    degrees = np.where(counts > 1, counts - 1, np.nan)
    half = np.sqrt(np.bincount(groups, (values - means[groups]) ** 2) / degrees)
    if error != "sd":
        half = half / np.sqrt(counts) * (t_975(degrees) if error == "ci95" else 1)
    return Spread(means - half, means + half, f"± the {METHODS[error]}", half)


def of_geometric_means(error: str, values: Floats, groups: Rows) -> Spread:
    logged = of_means(error, np.log(values), groups)
    return Spread(np.exp(logged.lower), np.exp(logged.upper), f"{METHODS[error]}, of logarithms")


def of_proportions(outcomes: Floats, groups: Rows) -> Spread:
    """Student's interval would run past 0 and 1, and have no width where all outcomes agree."""
    counts = np.bincount(groups)
    share, weight = np.bincount(groups, outcomes) / counts, Z_975**2 / counts
    middle = (share + weight / 2) / (1 + weight)
    half = np.sqrt(weight * (share * (1 - share) + weight / 4)) / (1 + weight)
    lower, upper = (middle - half).clip(0, share), (middle + half).clip(share, 1)
    return Spread(lower, upper, "95% confidence interval of a proportion (Wilson)")
