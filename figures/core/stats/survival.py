"""Kaplan-Meier and Aalen-Johansen estimates, the log-rank test and hazard ratios."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from figures.core.arrays import Floats, Mask
from figures.core.stats import Undefined
from figures.core.stats.comparing import Comparison

_Z = 1.959963984540054


@dataclass(frozen=True)
class Cohort:
    times: Floats
    had_event: Mask
    competed: Mask | None = None
    """Who had an event that rules out the one of interest, if any can."""

    @property
    def censored(self) -> Floats:
        is_over = self.had_event if self.competed is None else self.had_event | self.competed
        return self.times[~is_over]


@dataclass(frozen=True)
class SurvivalCurve:
    """The estimate just after each distinct time, with its 95% limits where it has them."""

    times: Floats
    survival: Floats
    lower: Floats
    upper: Floats

    def at(self, times: Floats) -> Floats:
        return np.append(1.0, self.survival)[np.searchsorted(self.times, times, side="right")]

    def halved(self, estimate: Floats) -> float:
        """When the estimate or one of its limits first falls to a half; NaN if it never does."""
        reached = self.times[estimate <= 0.5 + 1e-12]
        return float(reached[0]) if len(reached) else np.nan


def kaplan_meier(cohort: Cohort) -> SurvivalCurve:
    from scipy.stats import CensoredData, ecdf

    estimate = ecdf(CensoredData.right_censored(cohort.times, ~cohort.had_event)).sf
    with warnings.catch_warnings():
        # There are no limits while the estimate is 1, or once it is 0.
        warnings.simplefilter("ignore", RuntimeWarning)
        limits = estimate.confidence_interval(0.95, method="log-log")
    lower, upper = limits.low.probabilities, limits.high.probabilities
    return SurvivalCurve(estimate.quantiles, estimate.probabilities, lower, upper)


def aalen_johansen(cohort: Cohort) -> SurvivalCurve:
    """One minus the cumulative incidence, with limits on the log-log scale of the incidence."""
    from statsmodels.duration.survfunc import CumIncidenceRight

    assert cohort.competed is not None
    if not cohort.had_event.any():
        return kaplan_meier(cohort)
    # There are no limits before the first event, or once the last subject has had one.
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        found = CumIncidenceRight(cohort.times, cohort.had_event + 2 * cohort.competed)
        share, error = found.cinc[0], found.cinc_se[0]
        lower, upper = share ** np.exp(np.outer((1, -1), _Z * error / (share * np.log(share))))
    return SurvivalCurve(found.times, 1 - share, 1 - lower, 1 - upper)


def hazard_ratios(cohorts: Sequence[Cohort]) -> Floats:
    """Of each later cohort to the first, with 95% Wald limits: Cox's model, with Efron's ties.

    It needs only each group's counts. statsmodels' own loops over every time of an event.
    """
    from scipy.optimize import minimize
    from scipy.sparse.csgraph import connected_components

    own = [np.sort(cohort.times[cohort.had_event]) for cohort in cohorts]
    moments = np.sort(np.concatenate(own))
    ties = np.array(
        [np.searchsorted(x, moments, "right") - np.searchsorted(x, moments) for x in own]
    )
    risks = np.array([at_risk(cohort.times, moments) for cohort in cohorts])
    if connected_components(ties @ risks.T, connection="strong")[0] > 1:
        raise Undefined("a group has no event while the others are at risk")
    risks -= ties * (np.arange(len(moments)) - np.searchsorted(moments, moments)) / ties.sum(axis=0)
    counts = np.array([len(each) for each in own[1:]])

    def totals(logs: Floats) -> Floats:
        return np.asarray(risks[0] + np.exp(logs) @ risks[1:])

    def cost(logs: Floats) -> tuple[float, Floats]:
        total = totals(logs)
        return np.log(total).sum() - counts @ logs, np.exp(logs) * (
            risks[1:] @ (1 / total)
        ) - counts

    def information(logs: Floats) -> Floats:
        shares = np.exp(logs)[:, None] * risks[1:] / totals(logs)
        return np.asarray(np.diag(shares.sum(axis=1)) - shares @ shares.T)

    start = np.zeros(len(counts))
    logs = minimize(cost, start, jac=True, hess=information, method="trust-exact", tol=1e-7).x
    errors = np.sqrt(np.linalg.inv(information(logs)).diagonal())
    return np.asarray(np.exp(logs[:, None] + np.outer(errors, (0, -_Z, _Z))))


def at_risk(times: Floats, moments: Floats) -> Floats:
    """How many are still followed at each moment; one who leaves at that moment still counts."""
    return (len(times) - np.searchsorted(np.sort(times), moments)).astype(float)


def logrank(cohorts: Sequence[Cohort]) -> Comparison:
    """For any number of groups; scipy's own takes only two."""
    from scipy.stats import chi2

    event_times = [cohort.times[cohort.had_event] for cohort in cohorts]
    moments, events = np.unique(np.concatenate(event_times), return_counts=True)
    if not len(moments):
        raise Undefined("there are no events")
    risks = np.array([at_risk(cohort.times, moments) for cohort in cohorts])
    total = risks.sum(axis=0)
    shares = risks / total
    excess = np.array([len(times) for times in event_times]) - shares @ events
    spread = shares * events * (total - events) / np.maximum(total - 1, 1)
    covariance = np.diag(spread.sum(axis=1)) - spread @ shares.T
    degrees = int(np.linalg.matrix_rank(covariance, tol=1e-9 * max(1, covariance.max())))
    if not degrees:
        raise Undefined("no event tells the groups apart while two of them are at risk")
    statistic = float(excess @ np.linalg.pinv(covariance, 1e-9, hermitian=True) @ excess)
    p, sizes = float(chi2.sf(statistic, degrees)), [len(cohort.times) for cohort in cohorts]
    details = {"logrank_chi2": statistic, "df": degrees}
    return Comparison(p, "log-rank test", sizes, details, is_two_sided=False)
