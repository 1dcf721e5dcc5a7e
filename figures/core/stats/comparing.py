"""Two-sided tests of two samples, and the correction for making several."""

import math
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np

from figures.core.arrays import Floats
from figures.core.stats import Undefined, effect_sizes, ranks
from figures.core.stats.effect_sizes import Estimate
from proofplate.wording import listed

_LARGEST_EXACT = 49
_APPROXIMATE = "normal approximation corrected for ties and continuity"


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
    effects: tuple[Estimate, ...] = ()
    """The one that a caption gives comes first."""
    is_of_logarithms: bool = False

    @property
    def manner(self) -> list[str]:
        scale = "on logarithms" * self.is_of_logarithms
        return [*filter(None, ["two-sided" * self.is_two_sided, self.computation, scale])]

    def of_logarithms(self) -> "Comparison":
        """As it is to be reported, if it was made on natural logarithms."""
        effects = tuple(x.as_ratio() if x.name == "difference" else x for x in self.effects)
        return replace(self, effects=effects, is_of_logarithms=True)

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
    spans_frames: bool = True
    """False for a post hoc test, whose family is that of one ANOVA."""

    @property
    def method(self) -> str:
        return f"{self.name} correction for {self.count} comparisons"


def of_t(
    name: str, sizes: list[int], difference: float, error: float, degrees: float, size: Estimate
) -> Comparison:
    """From a difference of means and its standard error. One size is that of the pairs."""
    from scipy.special import stdtr

    t, margin = float(difference / error), float(error * t_975(np.array(degrees)))
    effects = effect_sizes.mean_difference(float(difference), margin), size
    p, details = 2 * float(stdtr(degrees, -abs(t))), {"t": t, "df": float(degrees)}
    return Comparison(p, name, sizes, details, is_paired=len(sizes) == 1, effects=effects)


def welch(first: Floats, second: Floats) -> Comparison:
    return _unpaired_t(first, second, "Welch's t test", equal_var=False)


def student(first: Floats, second: Floats) -> Comparison:
    return _unpaired_t(first, second, "Student's t test", equal_var=True)


def _unpaired_t(first: Floats, second: Floats, name: str, *, equal_var: bool) -> Comparison:
    from scipy.stats import ttest_ind

    if is_constant(first, first) and is_constant(second, second):
        raise Undefined("the values do not vary within either group")
    # The degrees of freedom hold fourth powers, which very large or small values overflow.
    unit = max(np.ptp(first), np.ptp(second))
    with _allowing_a_constant_sample():
        test = ttest_ind(first / unit, second / unit, equal_var=equal_var)
    lower, upper = test.confidence_interval()
    difference = float(first.mean() - second.mean())
    effects = (
        effect_sizes.mean_difference(difference, float((upper - lower) / 2 * unit)),
        effect_sizes.hedges_g(first, second),
    )
    details, sizes = {"t": test.statistic, "df": test.df}, [len(first), len(second)]
    return Comparison(float(test.pvalue), name, sizes, details, effects=effects)


def paired_t(first: Floats, second: Floats) -> Comparison:
    changes, n = first - second, len(first)
    if is_constant(changes, np.concatenate([first, second])):
        raise Undefined("every subject changes by the same amount")
    error = np.ptp(changes) * (changes / np.ptp(changes)).std(ddof=1) / math.sqrt(n)
    size = effect_sizes.hedges_g_of_changes(changes)
    return of_t("paired t test", [n], changes.mean(), error, n - 1, size)


def wilcoxon(first: Floats, second: Floats) -> Comparison:
    from scipy import stats

    # 1.4 − 0.1 and 2.5 − 1.2 are a tie, though not in binary.
    largest = np.abs([first, second]).max() or 1
    changes = np.round((first - second) / 10.0 ** math.ceil(math.log10(largest)), 12)
    moved = changes[changes != 0]
    if not len(moved):
        raise Undefined("no subject changes")
    order = stats.rankdata(np.abs(moved))
    w = min(order[moved > 0].sum(), order[moved < 0].sum())
    if len(moved) <= _LARGEST_EXACT:
        p, how = ranks.signed_rank_p(order, w), "exact"
    else:
        p = float(stats.wilcoxon(moved, correction=True, method="asymptotic").pvalue)
        how = _APPROXIMATE
    how += ", without pairs that do not differ" * (len(moved) < len(changes))
    effects = effect_sizes.median_change(first - second), effect_sizes.share_higher(changes)
    name, sizes = "Wilcoxon signed-rank test", [len(first)]
    return Comparison(p, name, sizes, {"w": w}, computation=how, is_paired=True, effects=effects)


def mann_whitney(first: Floats, second: Floats) -> Comparison:
    from scipy.stats import mannwhitneyu

    both, smaller = np.concatenate([first, second]), min(first, second, key=len)
    distinct, ties = np.unique(both, return_counts=True)
    if len(distinct) == 1:
        raise Undefined("all of the values are the same")
    test = mannwhitneyu(first, second, method="asymptotic")
    p, how = float(test.pvalue), _APPROXIMATE
    is_tied = len(distinct) < len(both)
    is_small = max(len(first), len(second)) <= _LARGEST_EXACT and not is_tied
    if is_small or not ranks.is_near_normal(ties, len(smaller)):
        own = np.bincount(np.searchsorted(distinct, smaller), minlength=len(ties))
        p, is_rounded = ranks.rank_sum_p(ties, own)
        how = "by permutation of rounded ranks" if is_rounded else "exact"
        how += " by permutation" * (is_tied and not is_rounded)
    sizes = [len(first), len(second)]
    details, effects = {"u": test.statistic}, (effect_sizes.superiority(test.statistic, *sizes),)
    return Comparison(p, "Mann-Whitney U test", sizes, details, computation=how, effects=effects)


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


def is_constant(values: Floats, measured: Floats) -> bool:
    """Whether they differ by no more than the rounding of what was measured."""
    return bool(np.ptp(values) <= np.abs(measured).max() * 1e-13)


@contextmanager
def _allowing_a_constant_sample() -> Iterator[None]:
    """A control that is normalised to exactly 1 makes scipy warn of lost precision."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Precision loss", RuntimeWarning)
        yield
