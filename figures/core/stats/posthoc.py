"""Comparisons of pairs that follow a test of all the groups."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from figures.core.arrays import Floats
from figures.core.stats import effect_sizes
from figures.core.stats.comparing import Comparison, Correction, of_t

Places = Sequence[tuple[int, int]]
"""Each pair, by the places of its samples."""
Adjusted = list[tuple[Comparison, Correction]]
_Blocks = tuple[tuple[float, ...], ...]


def pooled_t(samples: Sequence[Floats], pairs: Places) -> list[Comparison]:
    """With the residual variance of the ANOVA."""
    unit = max(np.ptp(each) for each in samples)
    degrees = sum(len(each) - 1 for each in samples)
    sd = unit * math.sqrt(sum((each / unit).var() * len(each) for each in samples) / degrees)
    return [
        of_t(
            "t test with pooled variance",
            [len(a), len(b)],
            a.mean() - b.mean(),
            sd * math.sqrt(1 / len(a) + 1 / len(b)),
            degrees,
            effect_sizes.hedges_g(a, b),
        )
        for a, b in ((samples[i], samples[j]) for i, j in pairs)
    ]


def sidak(tests: Sequence[Comparison]) -> Adjusted:
    from scipy.special import expm1, log1p, stdtrit

    level = (1 + 0.95 ** (1 / len(tests))) / 2
    return [
        _adjusted(
            test,
            Correction("Šídák", len(tests), float(-expm1(len(tests) * log1p(-test.p))), False),
            stdtrit(test.details["df"], level),
        )
        for test in tests
    ]


def by_range(tests: Sequence[Comparison], groups: int, name: str) -> Adjusted:
    """Tukey's test, of pooled t tests; that of Games and Howell, of Welch's."""
    count = groups * (groups - 1) // 2
    return _by_largest_t(
        tests, name, count, partial(_range_tail, groups), partial(_range_95, groups)
    )


def dunnett(tests: Sequence[Comparison], pairs: Places) -> Adjusted:
    """The second of each pair is a control. There may be several, each with its own groups."""
    by_control: dict[int, list[float]] = {}
    for test, (_, control) in zip(tests, pairs, strict=True):
        by_control.setdefault(control, []).append(test.sizes[0] / sum(test.sizes))
    blocks = tuple(map(tuple, by_control.values()))
    tail, limit = partial(_dunnett_tail, blocks), partial(_dunnett_95, blocks)
    return _by_largest_t(tests, "Dunnett", len(tests), tail, limit)


def dunn(samples: Sequence[Floats], pairs: Places) -> list[Comparison]:
    """On the ranks of all the samples together, corrected for ties."""
    from scipy.stats import rankdata

    ranks = rankdata(np.concatenate(samples))
    means = [x.mean() for x in np.split(ranks, np.cumsum([len(each) for each in samples])[:-1])]
    variance, rising, found = ranks.var(ddof=1), [np.sort(each) for each in samples], []
    for i, j in pairs:
        m, n = len(samples[i]), len(samples[j])
        z = (means[i] - means[j]) / math.sqrt(variance * (1 / m + 1 / n))
        below, up_to = (np.searchsorted(rising[j], rising[i], side) for side in ("left", "right"))
        effect = effect_sizes.superiority((below + up_to).sum() / 2, m, n)
        p = math.erfc(abs(z) / math.sqrt(2))
        found.append(Comparison(p, "Dunn's test", [m, n], {"z": z}, effects=(effect,)))
    return found


def _by_largest_t(
    tests: Sequence[Comparison],
    name: str,
    count: int,
    tail: Callable[[float, float], float],
    limit: Callable[[float], float],
) -> Adjusted:
    found = []
    for test in tests:
        t, degrees = abs(test.details["t"]), test.details["df"]
        # Far out in the tail, these bounds are closer than the integral.
        p = min(max(tail(degrees, t), test.p), test.p * count, 1)
        found.append(_adjusted(test, Correction(name, count, p, False), limit(degrees)))
    return found


def _adjusted(
    test: Comparison, correction: Correction, limit: float
) -> tuple[Comparison, Correction]:
    """With an interval that holds for the whole family, and so agrees with the adjusted P."""
    from scipy.special import stdtrit

    difference, *others = test.effects
    margin = (difference.upper - difference.value) * limit / stdtrit(test.details["df"], 0.975)
    how = f"simultaneous, by the {correction.name} method"
    effects = effect_sizes.mean_difference(difference.value, float(margin), how), *others
    return replace(test, effects=effects), correction


# A chart is built several times over, and these integrals are its slowest part.
@lru_cache(1024)
def _range_tail(groups: int, degrees: float, t: float) -> float:
    from scipy.stats import studentized_range

    return float(studentized_range.sf(t * math.sqrt(2), groups, degrees))


@lru_cache(256)
def _range_95(groups: int, degrees: float) -> float:
    return _limit(partial(_range_tail, groups, degrees), degrees, groups * (groups - 1) // 2)


def _dunnett_tail(blocks: _Blocks, degrees: float, t: float) -> float:
    """The chance that any |t| is larger, over the control's mean and the estimate of the s.d.

    scipy integrates at random, which changes the second digit of a small P from run to run.
    """
    from scipy.special import chdtri, ndtr

    least, most = chdtri(degrees, [1 - 1e-13, 1e-13])
    squares = np.geomspace(least, most, 240)
    density = degrees / 2 * np.log(squares) - squares / 2
    of_sd, z = np.exp(density - density.max()), np.linspace(-8, 8, 321)
    of_z, bounds = np.exp(-z * z / 2), t * np.sqrt(squares / degrees)[:, None]
    inside = np.ones(len(squares))
    for shares in blocks:
        given_z = np.ones((len(squares), len(z)))
        for share, count in zip(*np.unique(shares, return_counts=True), strict=True):
            shift, rest = math.sqrt(share) * z, math.sqrt(1 - share)
            given_z *= (ndtr((shift + bounds) / rest) - ndtr((shift - bounds) / rest)) ** count
        inside *= given_z @ of_z / of_z.sum()
    return float((1 - inside) @ of_sd / of_sd.sum())


@lru_cache(256)
def _dunnett_95(blocks: _Blocks, degrees: float) -> float:
    return _limit(partial(_dunnett_tail, blocks, degrees), degrees, sum(map(len, blocks)))


def _limit(tail: Callable[[float], float], degrees: float, count: int) -> float:
    """The t whose tail is 0.05. It lies between that of one test and Bonferroni's."""
    from scipy.optimize import brentq
    from scipy.special import stdtrit

    low, high = stdtrit(degrees, [0.97, 1 - 0.02 / count])
    return float(brentq(lambda t: math.log(tail(t) / 0.05), low, high, xtol=1e-7))
