"""Lines and curves with their 95% confidence bands, and correlations, written a second time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import permutations, product

import numpy as np

from figures.core.arrays import Floats
from figures.core.kinds.chart.fidelity.formulas import Z, t


@dataclass(frozen=True)
class Fitted:
    at: Callable[[Floats], tuple[Floats, Floats]]
    """The fitted value at each x, and half the width of the band there."""
    estimates: Floats
    """On the scale on which those of several subjects are averaged."""


def line(x: Floats, y: Floats) -> Fitted:
    """Estimates: the slope and the intercept."""
    across, up = x - x.mean(), y - y.mean()
    slope = across @ up / (across @ across)
    degrees = max(len(x) - 2, 1)
    reach = t(degrees) * np.sqrt(((up - slope * across) ** 2).sum() / degrees)

    def fitted(at: Floats) -> tuple[Floats, Floats]:
        leverage = 1 / len(x) + (at - x.mean()) ** 2 / (across @ across)
        return y.mean() + slope * (at - x.mean()), reach * np.sqrt(leverage)

    return Fitted(fitted, np.array([slope, y.mean() - slope * x.mean()]))


def sigmoid(
    x: Floats,
    y: Floats,
    *,
    is_logistic: bool,
    x_is_logarithm: bool,
    fixed: tuple[float | None, float | None] = (None, None),
) -> Fitted:
    """Four-parameter logistic; or Michaelis-Menten, which is that with slope 1 and bottom 0.

    `fixed` is the bottom and the top. Estimates: the midpoint's logarithm, and the whole rise.
    """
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

    rises = np.cov(np.searchsorted(np.unique(x), x), y)[0, 1] > 0
    held = np.array(fixed[::-1] if rises else fixed, dtype=float)[:count] / unit
    is_free = np.isnan(held)

    def levels(shape: Sequence[float]) -> Floats:
        parts, found = terms(doses, shape), np.nan_to_num(held)
        found[is_free] = np.linalg.lstsq(parts[:, is_free], y / unit - parts @ found)[0]
        return np.asarray(found)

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
    shape, heights, degrees = best.x, levels(best.x), len(x) - count - int(is_free.sum())

    def gradient(at: Floats) -> Floats:
        steps = np.eye(count) * 1e-6
        changes = [(terms(at, shape + h) - terms(at, shape - h)) @ heights / 2e-6 for h in steps]
        return np.column_stack([*changes, terms(at, shape)[:, is_free]])

    _, strengths, directions = np.linalg.svd(gradient(doses), full_matrices=False)
    reach = t(degrees) * np.sqrt(2 * best.cost / degrees) * unit

    def fitted(at: Floats) -> tuple[Floats, Floats]:
        spread = np.linalg.norm(gradient(logged(at)) @ directions.T / strengths, axis=1)
        return terms(logged(at), shape) @ heights * unit, reach * spread

    return Fitted(fitted, np.array([shape[0], (heights[0] - heights[1:].sum()) * unit]))


def exponential(x: Floats, y: Floats) -> Fitted:
    """Estimates: a and b of a · exp(b · x)."""
    from scipy.optimize import least_squares

    def scaled(at: Floats) -> Floats:
        return np.asarray((at - x.mean()) / np.ptp(x))

    def misses(rate: Floats) -> Floats:
        shape = np.exp(rate[0] * scaled(x) - np.max(rate[0] * scaled(x)))
        return np.asarray((shape * (shape @ y) / (shape @ shape) - y) / np.ptp(y))

    start = min(np.arange(-20.5, 21, 2)[:, None], key=lambda each: (misses(each) ** 2).sum())
    best = least_squares(misses, start, method="lm", ftol=1e-13)
    rate = best.x[0]

    def terms(at: Floats) -> Floats:
        return np.asarray(np.exp(rate * scaled(at))[:, None] * np.vander(scaled(at), 2))

    own = terms(x)
    height = own[:, 1] @ y / (own[:, 1] @ own[:, 1])
    reach = t(len(x) - 2) * np.sqrt(2 * best.cost / (len(x) - 2)) * np.ptp(y)
    root = np.linalg.inv(np.linalg.qr(own, mode="r"))

    def fitted(at: Floats) -> tuple[Floats, Floats]:
        return height * terms(at)[:, 1], reach * np.linalg.norm(terms(at) @ root, axis=1)

    return Fitted(fitted, np.array([height * terms(np.zeros(1))[0, 1], rate / np.ptp(x)]))


def log_odds(x: Floats, y: Floats) -> Fitted:
    """By Newton's method. Estimates: the slope, and its Wald P."""
    from scipy.special import expit, ndtr

    def terms(at: Floats) -> Floats:
        return np.vander((at - x.mean()) / x.std(), 2)

    own, weights = terms(x), np.zeros(2)
    for _ in range(100):
        chances = expit(own @ weights)
        covariance = np.linalg.inv(own.T * (chances * (1 - chances)) @ own)
        weights += (step := covariance @ own.T @ (y - chances))
        if np.abs(step).max() < 1e-10:
            break

    def fitted(at: Floats) -> tuple[Floats, Floats]:
        return terms(at) @ weights, Z * np.sqrt((terms(at) @ covariance * terms(at)).sum(axis=1))

    p = 2 * ndtr(-abs(weights[0]) / np.sqrt(covariance[0, 0]))
    return Fitted(fitted, np.array([weights[0] / x.std(), p]))


def loess(x: Floats, y: Floats) -> Fitted:
    """A line through the nearest three quarters of the points, weighted by the tricube."""
    nearest = len(x) * 3 // 4 - 1

    def value(at: float) -> float:
        gaps = x - at
        near = np.abs(gaps) / np.partition(np.abs(gaps), nearest)[nearest]
        weights = (1 - near * near * near).clip(0) ** 3
        middle, level = (np.average(each, weights=weights) for each in (gaps, y))
        slope = weights * (gaps - middle) @ y / (weights @ (gaps - middle) ** 2)
        return float(level - slope * middle)

    return Fitted(lambda at: (np.array(list(map(value, at))), np.zeros(len(at))), np.empty(0))


def correlation(x: Floats, y: Floats, *, of_ranks: bool) -> tuple[float, float]:
    """The coefficient and its P, which for the ranks of up to eight points is exact."""
    from scipy.special import betainc

    if of_ranks:
        x, y = (
            np.add(*(np.searchsorted(np.sort(each), each, side) for side in ("left", "right")))
            for each in (x, y)
        )
    a, b = ((each - each.mean()) / each.std() / np.sqrt(len(x)) for each in (x, y))
    r = float(np.clip(a @ b, -1, 1))
    if not (of_ranks and len(x) <= 8):
        return r, float(betainc(len(x) / 2 - 1, 0.5, 1 - r * r))
    others = np.array(list(permutations(a))) @ b
    return r, min(1, 2 * min(np.mean(others >= r - 1e-12), np.mean(others <= r + 1e-12)))


def mean_of(fits: Sequence[Fitted]) -> Fitted:
    """Of a fit to each subject, with the interval of that mean."""

    def fitted(at: Floats) -> tuple[Floats, Floats]:
        each = np.array([fit.at(at)[0] for fit in fits])
        return each.mean(axis=0), t(len(fits) - 1) * each.std(axis=0, ddof=1) / len(fits) ** 0.5

    return Fitted(fitted, np.mean([fit.estimates for fit in fits], axis=0))
