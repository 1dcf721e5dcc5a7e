"""The statistics that marks show, written a second time and as plainly as speed allows."""

import math
from typing import NamedTuple

import numpy as np

from figures.core.arrays import Floats, Mask
from figures.core.spec.chart import Aggregate

Z = 1.959963984540054
"""The normal quantile for a 95% interval."""


class Groups:
    """Values sorted into runs that share a key."""

    def __init__(self, keys: Floats, values: Floats) -> None:
        # Rising within each run, so that the table's order cannot show in a sum's last digit.
        is_sorted = (keys[1:] > keys[:-1]).all()
        self.order = np.arange(len(keys)) if is_sorted else np.lexsort((values, keys))
        keys, self.values = keys[self.order], values[self.order]
        self.starts = np.flatnonzero(np.diff(keys, prepend=np.nan) != 0)
        self.keys, self.sizes = keys[self.starts], np.diff(self.starts, append=len(keys))

    def split(self) -> list[Floats]:
        return np.split(self.values, self.starts[1:])

    def mean(self, values: Floats) -> Floats:
        runs = np.arange(len(self.sizes)).repeat(self.sizes)
        return np.bincount(runs, values) / self.sizes

    def quantile(self, share: float) -> Floats:
        """By linear interpolation."""
        at = (self.sizes - 1) * share
        below, above = (self.values[self.starts + f(at).astype(int)] for f in (np.floor, np.ceil))
        return np.asarray(below + (above - below) * (at % 1))

    def aggregate(self, how: Aggregate) -> Floats:
        match how:
            case "count":
                return self.sizes.astype(float)
            case "sum":
                return np.add.reduceat(self.values, self.starts)
            case "mean":
                return self.mean(self.values)
            case "geometric_mean":
                return np.exp(self.mean(np.log(self.values)))
        return self.quantile({"min": 0, "median": 0.5, "max": 1}[how])

    def limits(self, error: str, *, geometric: bool = False) -> Floats:
        """The lower and the upper end of each mean's error bar; NaN for a single value."""
        values = np.log(self.values) if geometric else self.values
        mean, degrees = self.mean(values), np.where(self.sizes > 1, self.sizes - 1, np.nan)
        sem = np.sqrt(self.mean((values - mean.repeat(self.sizes)) ** 2) / degrees)
        factor = {"sd": np.sqrt(self.sizes), "sem": 1}[error] if error != "ci95" else t(degrees)
        ends = np.array([mean - sem * factor, mean + sem * factor])
        return np.exp(ends) if geometric else ends

    def wilson_limits(self) -> Floats:
        """Of values that are all 0 or 1."""
        hits, n = self.aggregate("sum"), self.sizes
        reach = Z * np.sqrt(hits * (n - hits) / n + Z**2 / 4)
        ends = np.array([hits + Z**2 / 2 - reach, hits + Z**2 / 2 + reach]) / (n + Z**2)
        return np.asarray(ends.round(15))


def t(degrees: Floats | int) -> Floats:
    """Student's quantile for a 95% interval."""
    from scipy.special import stdtrit

    return np.asarray(-stdtrit(degrees, 0.025))


def stacked(heights: Floats, *, to_percent: bool) -> tuple[Floats, Floats]:
    """Each bar's base and end, from heights by series and place. The two signs stack apart."""
    heights = np.nan_to_num(heights)
    if to_percent:
        totals = np.abs(heights).sum(axis=0)
        heights = 100 * heights / np.where(totals, totals, 1)
    rising, falling = heights.clip(min=0).cumsum(axis=0), heights.clip(max=0).cumsum(axis=0)
    ends = np.where(heights < 0, falling, rising)
    return ends - heights, ends


def density(values: Floats, at: Floats) -> Floats:
    """In proportion to a Gaussian kernel density with Scott's bandwidth."""
    bandwidth = values.std(ddof=1) * len(values) ** -0.2
    # Values within a thousandth of the bandwidth count as one, which makes a million quick.
    start = values.min()
    centers, counts = np.unique(((values - start) / bandwidth).round(3), return_counts=True)
    return np.array([counts @ np.exp(-((centers - x) ** 2) / 2) for x in (at - start) / bandwidth])


class Cohort(NamedTuple):
    times: Floats
    had_event: Mask
    counts: Floats
    """How many subjects each row stands for."""

    def at_risk(self, moments: Floats) -> Floats:
        return np.asarray(self.counts.sum() - self._until(self.counts, moments, inclusive=False))

    def events_at(self, moments: Floats) -> Floats:
        events = self.counts * self.had_event
        until = [self._until(events, moments, inclusive=each) for each in (True, False)]
        return until[0] - until[1]

    def kaplan_meier(self) -> tuple[Floats, Floats, Floats, Floats]:
        """The times of events; and after each, survival and its log-log Greenwood limits."""
        times = np.unique(self.times[self.had_event])
        risk, events = self.at_risk(times), self.events_at(times)
        survival = np.cumprod(1 - events / risk, dtype=float)
        with np.errstate(divide="ignore", invalid="ignore"):
            spread = np.sqrt(np.cumsum(events / (risk * (risk - events)))) / -np.log(survival)
        return times, survival, survival ** np.exp(Z * spread), survival ** np.exp(-Z * spread)

    def _until(self, counts: Floats, moments: Floats, *, inclusive: bool) -> Floats:
        order = np.argsort(self.times)
        passed = np.searchsorted(self.times[order], moments, "right" if inclusive else "left")
        return np.append(0, counts[order].cumsum())[passed]


class Pooled(NamedTuple):
    values: Floats
    """The estimate and its 95% limits."""
    weights: Floats
    i_squared: float
    heterogeneity_p: float


def pooled(effects: Floats, errors: Floats, *, random: bool) -> Pooled:
    """By inverse variance; with `random`, by DerSimonian and Laird."""
    from scipy.special import chdtrc

    unit, degrees = errors.min(), len(effects) - 1
    weights = (unit / errors) ** 2
    q = float((((effects - weights @ effects / weights.sum()) / errors) ** 2).sum())
    if random and q > degrees:
        between = (q - degrees) / (weights.sum() - weights @ weights / weights.sum())
        weights = 1 / (1 / weights + between)
    middle, reach = weights @ effects / weights.sum(), Z * unit / math.sqrt(weights.sum())
    values = np.array([middle, middle - reach, middle + reach])
    i_squared = 100 * (1 - degrees / q) if q > degrees else 0
    return Pooled(values, weights / weights.sum(), i_squared, float(chdtrc(degrees, q)))
