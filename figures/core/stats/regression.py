"""Logistic regression, LOESS and the correlation of two columns."""

from dataclasses import dataclass

import numpy as np

from figures.core.arrays import Floats
from figures.core.stats import Undefined

LOESS_SPAN = 0.75
MOST_PERMUTED = 8
"""Up to this many pairs, Spearman's P is exact."""
_SIDES = np.array([0, -1, 1]) * 1.959963984540054


@dataclass(frozen=True)
class Logistic:
    slope: Floats
    """Of the log odds, with its 95% Wald limits."""
    intercept: float
    p: float
    curve: Floats
    """The probability at each place that was asked for, and its lower and upper limit."""


def logistic(x: Floats, outcomes: Floats, at: Floats) -> Logistic:
    from scipy.special import expit
    from statsmodels.discrete.discrete_model import Logit

    yes, no = x[outcomes == 1], x[outcomes == 0]
    if not (len(yes) and len(no)):
        raise Undefined("every outcome is the same")
    if yes.min() >= no.max() or no.min() >= yes.max():
        raise Undefined("x separates the two outcomes completely, or does not vary")
    middle, unit = x.mean(), x.std()
    design, grid = (np.vander((each - middle) / unit, 2, increasing=True) for each in (x, at))
    fit = Logit(outcomes, design).fit(disp=False, maxiter=100, warn_convergence=False)
    if not fit.mle_retvals["converged"]:
        raise Undefined("the fit does not converge")
    errors = np.sqrt(np.einsum("ij,jk,ik->i", grid, fit.cov_params(), grid))
    slope = (fit.params[1] + _SIDES * fit.bse[1]) / unit
    curve = expit(grid @ fit.params + np.outer(_SIDES, errors))
    return Logistic(slope, fit.params[0] - slope[0] * middle, fit.pvalues[1], curve)


def loess(x: Floats, y: Floats, at: Floats) -> Floats:
    """Local lines with tricube weights, and no robustness steps."""
    from statsmodels.nonparametric.smoothers_lowess import lowess

    counts = np.unique_counts(x).counts
    # The furthest of a point's neighbours have no weight, and a line needs two values of x.
    if len(x) < 8 or np.sort(counts)[-3:].sum() >= int(len(x) * LOESS_SPAN):
        raise Undefined("that needs more points, at more values of x")
    start, unit = x.min(), np.ptp(x)
    found = lowess(y, (x - start) / unit, LOESS_SPAN, it=0, xvals=(at - start) / unit)
    return np.asarray(found)


def correlation(x: Floats, y: Floats, *, of_ranks: bool) -> tuple[Floats, float]:
    """The coefficient with its 95% limits by Fisher's z, and the two-sided P."""
    from scipy import stats

    if len(x) < 3 or not (np.ptp(x) and np.ptp(y)):
        raise Undefined("that needs three points, and x and y that vary")
    x, y = (stats.rankdata(each) if of_ranks else each - each.mean() for each in (x, y))
    is_exact = of_ranks and len(x) <= MOST_PERMUTED
    r, p = stats.pearsonr(x, y, method=stats.PermutationMethod(np.inf) if is_exact else None)
    if len(x) < 4 or abs(r) > 1 - 1e-12:
        return np.array([r, np.nan, np.nan]), float(p)
    # For ranks, the variance is that of Fieller, Hartley and Pearson (1957).
    error = np.sqrt((1.06 if of_ranks else 1) / (len(x) - 3))
    return np.tanh(np.arctanh(r) + _SIDES * error), float(p)
