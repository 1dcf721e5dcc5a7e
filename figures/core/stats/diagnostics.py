"""How well a score tells two classes apart, and how well two methods agree."""

from dataclasses import dataclass

import numpy as np

from figures.core.arrays import Floats, Mask
from figures.core.stats import Undefined
from figures.core.stats.comparing import t_975

_Z = 1.959963984540054
_LIMIT = 1.96
"""In standard deviations, as Bland and Altman round it."""


def roc_curve(scores: Floats, is_positive: Mask) -> tuple[Floats, Floats]:
    """The false and the true positive rate as the threshold falls. Tied scores pass it together."""
    levels = np.unique_inverse(-scores).inverse_indices
    false, true = (
        np.append(0, np.bincount(levels, x).cumsum()) for x in (~is_positive, is_positive)
    )
    return false / false[-1], true / true[-1]


def auc(scores: Floats, is_positive: Mask) -> Floats:
    """With DeLong's 95% limits, kept within 0 and 1. They are NaN if there is no variance."""
    from scipy.stats import rankdata

    ranks, classes = rankdata(scores), (is_positive, ~is_positive)
    # For each member of a class, the share of the other class that lies below it.
    shares = [(ranks[own] - rankdata(scores[own])) / (~own).sum() for own in classes]
    area = shares[0].mean()
    variance = sum(x.var(ddof=1) / len(x) if len(x) > 1 else np.nan for x in shares)
    half = _Z * np.sqrt(variance) if variance > 1e-24 else np.nan
    return np.array([area, area - half, area + half]).clip(0, 1)


@dataclass(frozen=True)
class Agreement:
    """Each is an estimate and its 95% limits, by Bland and Altman (1986)."""

    bias: Floats
    lower_limit: Floats
    upper_limit: Floats


def agreement(differences: Floats) -> Agreement:
    if (count := len(differences)) < 3:
        raise Undefined("that needs three pairs of values")
    bias, sd = differences.mean(), differences.std(ddof=1)
    if sd <= abs(bias) * 1e-9:
        raise Undefined("the two methods differ by the same amount in every row")
    reach = np.array([0, -1, 1]) * t_975(count - 1) * sd / np.sqrt(count)
    lower, upper = (bias + side * _LIMIT * sd + reach * np.sqrt(3) for side in (-1, 1))
    return Agreement(bias + reach, lower, upper)
