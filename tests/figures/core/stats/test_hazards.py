import numpy as np
import pytest

from figures.core.kinds.chart.fidelity import formulas, hazards
from figures.core.stats import Undefined
from figures.core.stats.survival import Cohort, aalen_johansen, hazard_ratios

RANDOM = np.random.default_rng(8)
ARMS = np.repeat([0, 1, 2], [30, 12, 21])
TIMES, CAUSES = RANDOM.exponential(3 + 2 * ARMS), RANDOM.choice([0, 1, 1, 2], 63)


def test_hazard_ratios_are_lifelines_on_tied_times():
    import pandas as pd
    from lifelines import CoxPHFitter

    days, died = np.ceil(TIMES), CAUSES > 0
    table = pd.DataFrame({"days": days, "died": died, "b": ARMS == 1, "c": ARMS == 2})
    fit = CoxPHFitter().fit(table, "days", "died")
    expected = np.exp(np.c_[fit.params_, fit.confidence_intervals_])
    arms = [(days[arm == ARMS], died[arm == ARMS]) for arm in range(3)]
    assert hazard_ratios([Cohort(*x) for x in arms]) == pytest.approx(expected, rel=1e-4)
    again = hazards.hazard_ratios([formulas.Cohort(*x, np.ones(len(x[0]))) for x in arms])
    assert again == pytest.approx(expected, rel=1e-4)


def test_a_group_that_outlives_the_other_has_no_hazard_ratio():
    early, late = (Cohort(np.arange(3.0) + start, np.ones(3, dtype=bool)) for start in (1, 5))
    with pytest.raises(Undefined):
        hazard_ratios([early, late])


def test_cumulative_incidence_and_its_limits_are_lifelines():
    from lifelines import AalenJohansenFitter

    fit = AalenJohansenFitter().fit(TIMES, CAUSES, event_of_interest=1)
    found = aalen_johansen(Cohort(TIMES, CAUSES == 1, CAUSES == 2))
    assert 1 - found.survival == pytest.approx(fit.cumulative_density_.to_numpy()[1:, 0])
    limits = np.sort(fit.confidence_interval_.to_numpy()[1:])
    assert 1 - np.c_[found.upper, found.lower][10:-1] == pytest.approx(limits[10:-1], rel=1e-4)


def test_without_censoring_tied_incidence_is_the_share_with_the_event():
    days, own = np.ceil(TIMES), CAUSES == 1
    found = aalen_johansen(Cohort(days, own, ~own))
    assert 1 - found.survival == pytest.approx([np.mean(own & (days <= x)) for x in found.times])
