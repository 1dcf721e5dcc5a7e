"""Kaplan-Meier estimates and the log-rank test, for right-censored times."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from figures.core.arrays import Floats, Mask
from figures.core.stats import Undefined
from figures.core.stats.comparing import Comparison


@dataclass(frozen=True)
class Cohort:
    times: Floats
    had_event: Mask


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
