"""Tests of several groups and the comparisons that follow them, written a second time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from figures.core.arrays import Floats
from figures.core.kinds.chart.fidelity import p_values
from figures.core.kinds.chart.fidelity.p_values import Bounds


def anova_p(groups: Sequence[Floats], between: Floats, within: Floats) -> float:
    """Each group has a row for each subject. The matrices project the means onto the effect."""
    from scipy.special import fdtrc

    unit = max(np.ptp(each) for each in groups)
    scores = [(each - groups[0].mean()) / unit @ within for each in groups]
    sizes, means = np.array([len(x) for x in scores]), np.array([x.mean(axis=0) for x in scores])
    weights = np.linalg.pinv(between @ np.diag(1 / sizes) @ between, rcond=1e-11, hermitian=True)
    spread = sum(np.atleast_2d(np.cov(x, rowvar=False)) * (len(x) - 1) for x in scores)
    roots, spare = np.linalg.eigvalsh(spread), sizes.sum() - len(sizes)
    rank = round(np.trace(between))
    f = np.einsum("ik,ij,jk", means, weights, means) / rank / (roots.sum() / spare)
    # Greenhouse and Geisser's ε times the repeated factor's degrees of freedom.
    degrees = roots.sum() ** 2 / (roots**2).sum()
    return float(fdtrc(rank * degrees, spare * degrees, f))


def projection(levels: int, *, is_tested: bool) -> Floats:
    """Onto a factor's differences, or else onto its mean."""
    mean = np.full((levels, levels), 1 / levels)
    return np.eye(levels) - mean if is_tested else mean


@dataclass(frozen=True, eq=False)
class Independent:
    """Samples that share no subjects."""

    samples: Sequence[Floats]

    @cached_property
    def _moments(self) -> tuple[Floats, Floats, Floats]:
        unit = max(np.ptp(each) for each in self.samples)
        own = [(len(x), x.mean() / unit, (x / unit).var(ddof=1)) for x in self.samples]
        sizes, means, variances = np.array(own).T
        return sizes, means, variances

    @cached_property
    def _ranks(self) -> tuple[Floats, Floats, float]:
        """Each sample's size and mean rank, and the variance of one rank."""
        sizes = np.array([len(each) for each in self.samples])
        _, codes, ties = np.unique(np.concatenate(self.samples), False, True, True)
        ranks, n = (ties.cumsum() - (ties - 1) / 2)[codes], float(len(codes))
        means = np.add.reduceat(ranks, sizes.cumsum() - sizes) / sizes
        return sizes.astype(float), means, (n**3 - n - (ties**3.0 - ties).sum()) / (12 * (n - 1))

    def welch_anova(self) -> float:
        from scipy.special import fdtrc

        sizes, means, variances = self._moments
        weights, k = sizes / variances, len(sizes)
        slack = ((1 - weights / weights.sum()) ** 2 / (sizes - 1)).sum() / (k * k - 1)
        between = weights @ (means - np.average(means, weights=weights)) ** 2 / (k - 1)
        return float(fdtrc(k - 1, 1 / (3 * slack), between / (1 + 2 * (k - 2) * slack)))

    def kruskal(self) -> float:
        from scipy.special import chdtrc

        sizes, means, variance = self._ranks
        return float(
            chdtrc(len(sizes) - 1, sizes @ (means - (sizes.sum() + 1) / 2) ** 2 / variance)
        )

    def dunn(self, a: int, b: int) -> Bounds:
        sizes, means, variance = self._ranks
        error = math.sqrt(2 * variance * (1 / sizes[a] + 1 / sizes[b]))
        p = math.erfc(abs(means[a] - means[b]) / error)
        return p, p

    def pooled_t(self, a: int, b: int) -> tuple[float, float]:
        """With its degrees of freedom."""
        sizes, means, variances = self._moments
        variance = np.average(variances, weights=sizes - 1) * (1 / sizes[a] + 1 / sizes[b])
        return float(means[a] - means[b]) / math.sqrt(variance), float((sizes - 1).sum())

    def tukey(self, a: int, b: int) -> Bounds:
        return _of_range(*self.pooled_t(a, b), len(self.samples))

    def games_howell(self, a: int, b: int) -> Bounds:
        return _of_range(*p_values.welch_t(self.samples[a], self.samples[b]), len(self.samples))

    def dunnett(self, a: int, b: int, family: Sequence[tuple[int, int]]) -> Bounds:
        """The second of each pair is its control."""
        from scipy.special import ndtr
        from scipy.stats import chi

        t, degrees = self.pooled_t(a, b)
        sizes, (nodes, weights) = self._moments[0], _legendre()
        low, high = chi.ppf([1e-12, 1 - 1e-12], degrees)
        roots, z = low + (high - low) * (nodes + 1) / 2, 7.5 * nodes
        of_z = 7.5 * weights * np.exp(-z * z / 2) / math.sqrt(math.tau)
        chances = chi.pdf(roots, degrees) * weights * (high - low) / 2
        limits = abs(t) * roots[:, None] / math.sqrt(degrees)
        for control in {second for _, second in family}:
            inside = np.ones((len(nodes), len(nodes)))
            for ratio in (sizes[x] / sizes[control] for x, second in family if second == control):
                middle, reach = z * math.sqrt(ratio), limits * math.sqrt(1 + ratio)
                inside *= ndtr(middle + reach) - ndtr(middle - reach)
            chances *= inside @ of_z
        return _integrated(1 - float(chances.sum()))


@lru_cache(1)
def _legendre() -> tuple[Floats, Floats]:
    return np.polynomial.legendre.leggauss(200)


@lru_cache(1024)
def _of_range(t: float, degrees: float, groups: int) -> Bounds:
    from scipy.stats import studentized_range

    return _integrated(float(studentized_range.sf(abs(t) * math.sqrt(2), groups, degrees)))


def _integrated(p: float) -> Bounds:
    return p * 0.999 - 1e-8, p * 1.001 + 1e-8
