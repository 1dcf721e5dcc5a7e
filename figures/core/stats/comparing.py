"""Two-sided tests of two samples, and the correction for making several."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from figures.core.arrays import Floats
from figures.core.stats import Undefined, ranks

_LARGEST_EXACT = 49


@dataclass(frozen=True)
class Comparison:
    p: float
    method: str
    details: dict[str, float]
    """The test's own statistics, by name."""


def welch(first: Floats, second: Floats) -> Comparison:
    from scipy.stats import ttest_ind

    if _is_constant(first, first) and _is_constant(second, second):
        raise Undefined("the values do not vary within either group")
    # The degrees of freedom hold fourth powers, which very large or small values overflow.
    unit = max(np.ptp(first), np.ptp(second))
    with _allowing_a_constant_sample():
        test = ttest_ind(first / unit, second / unit, equal_var=False)
    method = f"Welch's t test, two-sided; n = {len(first)} and {len(second)}"
    return Comparison(float(test.pvalue), method, {"t": test.statistic, "df": test.df})


def paired_t(first: Floats, second: Floats) -> Comparison:
    from scipy.stats import ttest_1samp

    differences = first - second
    if _is_constant(differences, np.concatenate([first, second])):
        raise Undefined("every subject changes by the same amount")
    test = ttest_1samp(differences / np.ptp(differences), 0)
    method = f"paired t test, two-sided; n = {len(first)} pairs"
    return Comparison(float(test.pvalue), method, {"t": test.statistic, "df": test.df})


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
    method = f"Mann-Whitney U test, two-sided, {how}; n = {len(first)} and {len(second)}"
    return Comparison(p, method, {"u": test.statistic})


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
