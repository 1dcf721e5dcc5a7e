"""Cox's hazard ratios and the cumulative incidence of one event among several, written again."""

from collections.abc import Sequence

import numpy as np

from figures.core.arrays import Floats
from figures.core.kinds.chart.fidelity.formulas import Cohort, Z


def hazard_ratios(cohorts: Sequence[Cohort]) -> Floats | None:
    """Of each later cohort to the first, with its limits. None if any would be 0 or infinite."""
    times = np.unique(np.concatenate([each.times[each.had_event] for each in cohorts]))
    risks = np.array([each.at_risk(times) for each in cohorts])
    events = np.array([each.events_at(times) for each in cohorts])
    reaches = (events @ risks.T > 0) + np.eye(len(cohorts))
    if not np.linalg.matrix_power(reaches, len(cohorts)).all():
        return None
    # Efron: the kth of d tied events finds k/d of each of them gone.
    tied = events.sum(axis=0).astype(int)
    gone = (np.arange(tied.sum()) - (tied.cumsum() - tied).repeat(tied)) / tied.repeat(tied)
    left = risks.repeat(tied, axis=1) - gone * events.repeat(tied, axis=1)
    logs = np.zeros(len(cohorts))
    for _ in range(200):
        shares = left * np.exp(logs)[:, None]
        shares /= shares.sum(axis=0)
        covariance = np.linalg.inv((np.diag(shares.sum(axis=1)) - shares @ shares.T)[1:, 1:])
        step = covariance @ (events.sum(axis=1) - shares.sum(axis=1))[1:]
        logs[1:] += step / (1 + np.abs(step).max())
        if np.abs(step).max() < 1e-7:
            break
    return np.exp(logs[1:, None] + np.outer(np.sqrt(covariance.diagonal()), (0, -Z, Z)))


def aalen_johansen(own: Cohort, any_event: Cohort) -> tuple[Floats, Floats, Floats, Floats]:
    """The times of events; and after each, one minus the incidence, and that figure's limits."""
    times, survival, *_ = any_event.kaplan_meier()
    risk, events, leaving = own.at_risk(times), own.events_at(times), any_event.events_at(times)
    before = np.append(1, survival)[:-1]
    steps = before * events / risk
    incidence = steps.cumsum()
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        # The delta method's terms are a quadratic in the incidence at the later time.
        square, cross = leaving / (risk * (risk - leaving)), steps / risk
        constant = incidence**2 * square + 2 * incidence * cross + cross * (before - steps)
        variance = incidence**2 * square.cumsum() + constant.cumsum()
        variance -= 2 * incidence * (incidence * square + cross).cumsum()
        spread = np.exp(Z * np.sqrt(variance) / (incidence * np.log(incidence)))
        found = np.array(
            [times, 1 - incidence, 1 - incidence**spread, 1 - incidence ** (1 / spread)]
        )
    first, second, third, fourth = found[:, events > 0]
    return first, second, third, fourth
