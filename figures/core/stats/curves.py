"""Least-squares fits of dose-response, saturation and exponential curves."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from figures.core.arrays import Floats
from figures.core.stats import Undefined
from figures.core.stats.comparing import t_975

Model = Callable[[Floats, Floats], Floats]
"""Of the doses' natural logarithms, and the parameters."""

_WORST_CONDITION = 1e7
_WIDEST_INTERVAL = math.log(1000)
"""A midpoint that may be a thousand times higher or lower has not been found."""
_UNSETTLED = "the fit does not converge, because the points do not settle its parameters"
_CLOSE_FIT = 0.8
"""An R² that needs no test, which with few points could never be passed."""


@dataclass(frozen=True)
class Curve:
    model: Model
    parameters: Floats
    """The midpoint's logarithm comes first. Responses are in multiples of `unit`."""
    covariance: Floats
    unit: float
    t: float
    """Student's, for a 95% interval."""
    r_squared: float

    def with_limits(self, index: int) -> Floats:
        """A parameter, and its 95% limits."""
        half = self.t * math.sqrt(self.covariance[index, index])
        value = self.parameters[index]
        return np.array([value, value - half, value + half])

    def band(self, log_doses: Floats) -> tuple[Floats, Floats]:
        """The curve, and half the width of its 95% confidence band by the delta method."""
        slopes = _gradient(self.model, log_doses, self.parameters)
        variance = np.einsum("ij,jk,ik->i", slopes, self.covariance, slopes).clip(0)
        fitted = self.model(log_doses, self.parameters)
        return fitted * self.unit, self.t * np.sqrt(variance) * self.unit


def logistic4(
    log_doses: Floats, responses: Floats, bottom: float | None = None, top: float | None = None
) -> Curve:
    """Parameters: log EC50, log slope, and the responses at no dose and at an endless one.

    A dose of zero has the logarithm minus infinity, and is fitted like any other.
    A `bottom` or `top` that is given is not fitted, and has no variance.
    """
    steps = np.unique_inverse(log_doses).inverse_indices
    rises = (steps - steps.mean()) @ responses > 0
    given = np.array([None, None, *((bottom, top) if rises else (top, bottom))], dtype=float)
    is_free = np.isnan(given)
    unit = _unit(log_doses, responses, parameters=int(is_free.sum()))

    def filled(free: Floats) -> Floats:
        whole: Floats = given / unit
        whole[is_free] = free
        return whole

    ends = [responses[log_doses == end].mean() / unit for end in (log_doses.min(), log_doses.max())]
    starts = np.array([[at, slope, *ends] for at in _midpoints(log_doses) for slope in (0, 1)])
    curve = _fitted(
        lambda at, free: _logistic(at, filled(free)),
        starts[:, is_free].tolist(),
        log_doses,
        responses,
        unit,
    )
    parameters, covariance = filled(curve.parameters), np.zeros((4, 4))
    covariance[np.ix_(is_free, is_free)] = curve.covariance
    if not is_free.all() and (parameters[3] > parameters[2]) != rises:
        raise Undefined("the points lie beyond the level that is fixed")
    return replace(curve, model=_logistic, parameters=parameters, covariance=covariance)


def michaelis_menten(log_doses: Floats, responses: Floats) -> Curve:
    """Parameters: log Km, and Vmax."""
    unit = _unit(log_doses, responses, parameters=2)
    highest = responses[log_doses == log_doses.max()].mean() / unit
    starts = [[at, highest] for at in _midpoints(log_doses)]
    return _fitted(_saturation, starts, log_doses, responses, unit)


@dataclass(frozen=True)
class Exponential:
    """y = start · exp(rate · x). Each has its 95% limits after it."""

    start: Floats
    rate: Floats
    r_squared: float
    curve: Floats
    """At each place that was asked for."""


def exponential(x: Floats, y: Floats, at: Floats) -> Exponential:
    """By least squares on y itself, which may therefore be zero or negative."""
    unit, middle, span = _unit(x, y, parameters=2), x.mean(), np.ptp(x)
    scaled, sides = (x - middle) / span, np.array([0, -1, 1])
    shapes = {rate: np.exp(rate * scaled) for rate in (-8.0, -1.0, 1.0, 8.0)}
    starts = [[rate, shape @ y / (shape @ shape) / unit] for rate, shape in shapes.items()]
    curve = _least_squares(_growth, starts, scaled, y, unit)
    if abs(curve.parameters[0] * middle / span) > 300:
        raise Undefined("its value at x = 0 cannot be written; count x from nearer the data")
    fitted, half = curve.band((np.append(0, at) - middle) / span)
    limits = fitted + np.outer(sides, half)
    return Exponential(limits[:, 0], curve.with_limits(0) / span, curve.r_squared, limits[:, 1:])


def _growth(x: Floats, parameters: Floats) -> Floats:
    return np.asarray(parameters[1] * np.exp((parameters[0] * x).clip(max=301)))


def _logistic(log_doses: Floats, parameters: Floats) -> Floats:
    midpoint, log_slope, first, last = parameters.tolist()
    slope = math.exp(min(max(log_slope, -30), 30))
    return float(first) + float(last - first) * _rise(slope * (log_doses - midpoint))


def _saturation(log_doses: Floats, parameters: Floats) -> Floats:
    return float(parameters[1]) * _rise(log_doses - parameters[0])


def _rise(values: Floats) -> Floats:
    share: Floats = (1 + np.tanh(values / 2)) / 2
    return share


def _unit(log_doses: Floats, responses: Floats, *, parameters: int) -> float:
    if len(responses) <= parameters or len(np.unique(log_doses)) < parameters:
        raise Undefined(f"that needs {parameters + 1} points and {parameters} values of x")
    if not np.ptp(responses):
        raise Undefined("the fit does not converge, because y does not vary")
    return float(np.ptp(responses))


def _midpoints(log_doses: Floats) -> list[float]:
    return list(np.quantile(np.unique(log_doses[np.isfinite(log_doses)]), [0.2, 0.5, 0.8]))


def _fitted(
    model: Model, starts: Sequence[list[float]], log_doses: Floats, responses: Floats, unit: float
) -> Curve:
    curve = _least_squares(model, starts, log_doses, responses, unit)
    if not np.ptp(curve.with_limits(0)) < 2 * _WIDEST_INTERVAL:
        raise Undefined(_UNSETTLED)
    _require_a_fit(curve, log_doses, responses / unit)
    return curve


def _least_squares(
    model: Model, starts: Sequence[list[float]], log_doses: Floats, responses: Floats, unit: float
) -> Curve:
    from scipy.optimize import least_squares

    scaled = responses / unit
    attempts = [
        least_squares(lambda p: model(log_doses, p) - scaled, start, method="lm", max_nfev=600)
        for start in starts
    ]
    best = min(attempts, key=lambda attempt: attempt.cost)
    slopes = _gradient(model, log_doses, best.x)
    _, strengths, directions = np.linalg.svd(slopes, full_matrices=False)
    if best.success and strengths[-1] * _WORST_CONDITION > strengths[0]:
        degrees = len(responses) - len(best.x)
        covariance = (directions.T / strengths**2) @ directions * 2 * best.cost / degrees
        r_squared = 1 - 2 * best.cost / (scaled.var() * len(scaled))
        return Curve(model, best.x, covariance, unit, float(t_975(degrees)), r_squared)
    raise Undefined(_UNSETTLED)


def _require_a_fit(curve: Curve, log_doses: Floats, responses: Floats) -> None:
    """Least squares finds a midpoint in noise too, and in a response that rises and falls again."""
    if curve.r_squared >= _CLOSE_FIT:
        return
    count, used = len(responses), len(curve.parameters)
    if _chance(curve.r_squared, used - 1, 1 - curve.r_squared, count - used) > 0.05:
        raise Undefined("the curve fits no better than a flat line")
    _, places, sizes = np.unique(log_doses, return_inverse=True, return_counts=True)
    means = np.bincount(places, responses) / sizes
    between = means[places].var() / responses.var()
    missed, doses = between - curve.r_squared, len(sizes)
    if (
        missed > curve.r_squared
        and _chance(missed, doses - used, 1 - between, count - doses) < 0.01
    ):
        raise Undefined("the curve misses most of the change from one value of x to the next")


def _chance(explained: float, degrees: int, left: float, left_degrees: int) -> float:
    """The p value of an F test of two sums of squares; 1 if there is nothing to test."""
    from scipy.special import fdtrc

    if explained <= 0 or min(degrees, left_degrees) < 1:
        return 1
    ratio = (explained / degrees) / (max(left, 1e-15) / left_degrees)
    return float(fdtrc(degrees, left_degrees, ratio))


def _gradient(model: Model, log_doses: Floats, parameters: Floats) -> Floats:
    steps = np.eye(len(parameters)) * 1e-6
    changes = [model(log_doses, parameters + h) - model(log_doses, parameters - h) for h in steps]
    return np.column_stack(changes) / 2e-6
