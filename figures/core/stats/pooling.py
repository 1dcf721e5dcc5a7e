"""Meta-analysis: one estimate from several, each with its standard error."""

import math
from dataclasses import dataclass

import numpy as np

from figures.core.arrays import Floats

Z_975 = 1.959963984540054
METHODS = {
    "fixed": "fixed effect, inverse-variance weights",
    "random": "random effects, DerSimonian-Laird",
}


@dataclass(frozen=True)
class Pooled:
    estimate: float
    se: float
    weights: Floats
    """Each study's share; they add up to 1."""
    q: float
    """Cochran's."""
    heterogeneity_p: float
    i_squared: float
    """In per cent."""
    tau_squared: float

    @property
    def with_limits(self) -> Floats:
        half = Z_975 * self.se
        return np.array([self.estimate, self.estimate - half, self.estimate + half])

    @property
    def p(self) -> float:
        return math.erfc(abs(self.estimate / self.se) / math.sqrt(2))


def pool(estimates: Floats, errors: Floats, *, random: bool) -> Pooled:
    """Of two or more estimates."""
    from scipy.stats import chi2

    # In units of a typical error, so that squared weights neither overflow nor vanish.
    unit = float(np.median(errors))
    effects, variances = estimates / unit, (errors / unit) ** 2
    weights, degrees = 1 / variances, len(effects) - 1
    q = float(weights @ (effects - np.average(effects, weights=weights)) ** 2)
    excess = max(0.0, q - degrees)
    between = excess / (weights.sum() - (weights**2).sum() / weights.sum()) if excess else 0.0
    if random:
        weights = 1 / (variances + between)
    return Pooled(
        estimate=float(np.average(effects, weights=weights)) * unit,
        se=unit / math.sqrt(weights.sum()),
        weights=weights / weights.sum(),
        q=q,
        heterogeneity_p=float(chi2.sf(q, degrees)),
        i_squared=100 * excess / q if excess else 0,
        tau_squared=between * unit**2,
    )
