"""Two-sided tests of two samples, and the correction for making several."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from figures.core.arrays import Floats
from figures.core.stats import Undefined, ranks
from proofplate.wording import listed

_LARGEST_EXACT = 49


@dataclass(frozen=True)
class Comparison:
    p: float
    name: str
    sizes: Sequence[int]
    details: dict[str, float]
    """The test's own statistics, by name."""
    is_two_sided: bool = True
    """False for a test that has no sides, such as one of χ² or F."""
    computation: str = ""
    """How P was found, if the test has several ways."""
    is_paired: bool = False

    @property
    def manner(self) -> list[str]:
        return [*filter(None, ["two-sided" * self.is_two_sided, self.computation])]

    @property
    def method(self) -> str:
        sizes = listed(map(str, self.sizes), None)
        return f"{', '.join([self.name, *self.manner])}; n = {sizes}" + " pairs" * self.is_paired


@dataclass(frozen=True)
class Correction:
    """Of one P value, for the others of its family."""

    name: str
    count: int
    p: float

    @property
    def method(self) -> str:
        return f"{self.name} correction for {self.count} comparisons"


def welch(first: Floats, second: Floats) -> Comparison:
    from scipy.stats import ttest_ind

    if _is_constant(first, first) and _is_constant(second, second):
        raise Undefined("the values do not vary within either group")
    # The degrees of freedom hold fourth powers, which very large or small values overflow.
    unit = max(np.ptp(first), np.ptp(second))
    with _allowing_a_constant_sample():
        test = ttest_ind(first / unit, second / unit, equal_var=False)
    details = {"t": test.statistic, "df": test.df}
    return Comparison(float(test.pvalue), "Welch's t test", [len(first), len(second)], details)


def paired_t(first: Floats, second: Floats) -> Comparison:
    from scipy.stats import ttest_1samp

    differences = first - second
    if _is_constant(differences, np.concatenate([first, second])):
        raise Undefined("every subject changes by the same amount")
    test = ttest_1samp(differences / np.ptp(differences), 0)
    details = {"t": test.statistic, "df": test.df}
    return Comparison(float(test.pvalue), "paired t test", [len(first)], details, is_paired=True)


def mann_whitney(first: Floats, second: Floats) -> Comparison:
    from scipy.stats import mannwhitneyu

    both, smaller = np.concatenate([first, second]), min(first, second, key=len)
    distinct, ties = np.unique(both, return_counts=True)
    if len(distinct) == 1:
        raise Undefined("all of the values are the same")
    test = mannwhitneyu(first, second, method="asymptotic")
    p, how = float(test.pvalue), "normal approximation corrected for ties and continuity"
    is_tied = len(distinct) < len(both)
    is_small = max(len(first), len(second)) <= _LARGEST_EXACT and not is_tied
    if is_small or not ranks.is_near_normal(ties, len(smaller)):
        own = np.bincount(np.searchsorted(distinct, smaller), minlength=len(ties))
        p, is_rounded = ranks.rank_sum_p(ties, own)
        how = "by permutation of rounded ranks" if is_rounded else "exact"
        how += " by permutation" * (is_tied and not is_rounded)
    sizes = [len(first), len(second)]
    return Comparison(p, "Mann-Whitney U test", sizes, {"u": test.statistic}, computation=how)


def holm(p_values: Sequence[float]) -> list[float]:
    order = np.argsort(p_values, kind="stable")
    scaled = np.array(p_values)[order] * np.arange(len(order), 0, -1)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(scaled).clip(max=1)
    return [float(p) for p in adjusted]


def t_975(degrees: Floats | int) -> Floats:
    """Student's t for a 95% confidence interval."""
    from scipy.special import stdtrit

    return np.asarray(stdtrit(degrees, 0.975), dtype=float)


def _is_constant(values: Floats, measured: Floats) -> bool:
    """Whether they differ by no more than the rounding of what was measured."""
    return bool(np.ptp(values) <= np.abs(measured).max() * 1e-13)


@contextmanager
def _allowing_a_constant_sample() -> Iterator[None]:
    """A control that is normalised to exactly 1 makes scipy warn of lost precision."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Precision loss", RuntimeWarning)
        yield
