"""Least-squares lines and curves with their 95% confidence bands, written a second time."""

from collections.abc import Callable, Sequence
from itertools import product

import numpy as np

from figures.core.arrays import Floats
from figures.core.kinds.chart.fidelity.formulas import t

Fitted = Callable[[Floats], tuple[Floats, Floats]]
"""The fitted value at each x, and half the width of the band there."""


def line(x: Floats, y: Floats) -> Fitted:
    across, up = x - x.mean(), y - y.mean()
    slope = across @ up / (across @ across)
    degrees = max(len(x) - 2, 1)
    reach = t(degrees) * np.sqrt(((up - slope * across) ** 2).sum() / degrees)

    def fitted(at: Floats) -> tuple[Floats, Floats]:
        leverage = 1 / len(x) + (at - x.mean()) ** 2 / (across @ across)
        return y.mean() + slope * (at - x.mean()), reach * np.sqrt(leverage)

    return fitted


def sigmoid(x: Floats, y: Floats, *, is_logistic: bool, x_is_logarithm: bool) -> Fitted:
    """Four-parameter logistic; or Michaelis-Menten, which is that with slope 1 and bottom 0."""
    from scipy.optimize import least_squares
    from scipy.special import expit

    def logged(values: Floats) -> Floats:
        with np.errstate(divide="ignore"):
            return values if x_is_logarithm else np.log(values.clip(min=0))

    def terms(at: Floats, shape: Sequence[float]) -> Floats:
        """What the levels multiply, for a midpoint and the logarithm of a slope."""
        if not is_logistic:
            return np.asarray(expit(at - shape[0])[:, None])
        rise = expit(np.exp(np.clip(shape[1], -30, 30)) * (at - shape[0]))
        return np.column_stack([rise, 1 - rise])

    doses, unit, count = logged(x), np.ptp(y), 1 + is_logistic

    def levels(shape: Sequence[float]) -> Floats:
        return np.asarray(np.linalg.lstsq(terms(doses, shape), y / unit)[0])

    def misses(shape: Sequence[float]) -> Floats:
        return np.asarray(terms(doses, shape) @ levels(shape) - y / unit)

    known = doses[np.isfinite(doses)]
    slopes = np.log(np.array([2, 6, 20]) / np.ptp(known))
    grid = product(np.linspace(known.min(), known.max(), 9), slopes if is_logistic else [0])
    starts = sorted((each[:count] for each in grid), key=lambda each: (misses(each) ** 2).sum())
    best = min(
        (least_squares(misses, each, method="lm", ftol=1e-13) for each in starts[:2]),
        key=lambda attempt: attempt.cost,
    )
    shape, heights, degrees = best.x, levels(best.x), len(x) - 2 * count

    def gradient(at: Floats) -> Floats:
        steps = np.eye(count) * 1e-6
        changes = [(terms(at, shape + h) - terms(at, shape - h)) @ heights / 2e-6 for h in steps]
        return np.column_stack([*changes, terms(at, shape)])

    _, strengths, directions = np.linalg.svd(gradient(doses), full_matrices=False)
    reach = t(degrees) * np.sqrt(2 * best.cost / degrees) * unit

    def fitted(at: Floats) -> tuple[Floats, Floats]:
        spread = np.linalg.norm(gradient(logged(at)) @ directions.T / strengths, axis=1)
        return terms(logged(at), shape) @ heights * unit, reach * spread

    return fitted


def mean_of(fits: Sequence[Fitted]) -> Fitted:
    """Of a fit to each subject, with the interval of that mean."""

    def fitted(at: Floats) -> tuple[Floats, Floats]:
        each = np.array([fit(at)[0] for fit in fits])
        return each.mean(axis=0), t(len(fits) - 1) * each.std(axis=0, ddof=1) / len(fits) ** 0.5

    return fitted
