"""Our statistics beside those of independent libraries, on seeded samples."""

import numpy as np
import pytest

from figures.core.stats import comparing, curves, pooling, survival
from figures.core.stats.survival import Cohort

pytestmark = [pytest.mark.slow, pytest.mark.parametrize("seed", range(8))]


@pytest.fixture
def chance(seed):
    return np.random.default_rng(seed)


def cohort(chance):
    """Whole days, so that events and censored times tie."""
    count = chance.integers(8, 80)
    times = chance.exponential(chance.uniform(8, 25), count).round()
    return Cohort(times, chance.random(count) < 0.7)


def test_kaplan_meier_agrees_with_lifelines(chance):
    from lifelines import KaplanMeierFitter

    sample = cohort(chance)
    ours, theirs = survival.kaplan_meier(sample), KaplanMeierFitter()
    theirs.fit(sample.times, sample.had_event)
    assert ours.survival == pytest.approx(theirs.predict(ours.times).to_numpy())
    assert ours.halved(ours.survival) == theirs.median_survival_time_
    within = (ours.survival > 0) & (ours.survival < 1)
    limits = theirs.confidence_interval_.loc[ours.times[within]].to_numpy()
    assert np.column_stack([ours.lower, ours.upper])[within] == pytest.approx(limits)
    counted = theirs.event_table.at_risk.loc[ours.times].to_numpy()
    assert survival.at_risk(sample.times, ours.times).tolist() == counted.tolist()


@pytest.mark.parametrize("groups", [2, 4])
def test_the_log_rank_test_agrees_with_lifelines(chance, groups):
    from lifelines.statistics import multivariate_logrank_test

    cohorts = [cohort(chance) for _ in range(groups)]
    theirs = multivariate_logrank_test(
        np.concatenate([each.times for each in cohorts]),
        np.repeat(range(groups), [len(each.times) for each in cohorts]),
        np.concatenate([each.had_event for each in cohorts]),
    )
    ours = survival.logrank(cohorts)
    expected = (theirs.test_statistic, theirs.p_value)
    assert (ours.details["logrank_chi2"], ours.p) == pytest.approx(expected)


def test_t_tests_agree_with_statsmodels(chance):
    from statsmodels.stats.weightstats import DescrStatsW, ttest_ind

    first, second = chance.normal(0, 1, 9), chance.normal(1, 3, 14)
    for ours, theirs in (
        (comparing.welch(first, second), ttest_ind(first, second, usevar="unequal")),
        (comparing.paired_t(first, second[:9]), DescrStatsW(first - second[:9]).ttest_mean()),
    ):
        assert (ours.details["t"], ours.p, ours.details["df"]) == pytest.approx(theirs)


def test_the_exact_mann_whitney_test_agrees_with_counting_every_split(chance):
    from itertools import combinations

    first, second = chance.normal(0, 1, 5), chance.normal(1, 1, 7)
    ranks = np.concatenate([first, second]).argsort().argsort()
    distances = [abs(sum(split) - 27.5) for split in combinations(range(12), 5)]
    expected = np.mean(np.array(distances) >= abs(ranks[:5].sum() - 27.5))
    assert comparing.mann_whitney(first, second).p == pytest.approx(expected)


def test_the_mann_whitney_test_of_ties_agrees_with_scipys_permutations(chance):
    from scipy.stats import PermutationMethod, mannwhitneyu

    first, second = chance.integers(0, 3, 4).astype(float), chance.integers(0, 5, 7).astype(float)
    theirs = mannwhitneyu(first, second, method=PermutationMethod(n_resamples=1000))
    assert comparing.mann_whitney(first, second).p == pytest.approx(theirs.pvalue)


def test_holm_agrees_with_statsmodels(chance):
    from statsmodels.stats.multitest import multipletests

    p_values = (chance.random(7) ** 3).round(2).tolist()
    assert comparing.holm(p_values) == pytest.approx(multipletests(p_values, method="holm")[1])


def test_pooling_agrees_with_statsmodels(chance):
    from statsmodels.stats.meta_analysis import combine_effects

    effects, errors = chance.normal(0.4, 0.8, 10), chance.uniform(0.1, 0.4, 10)
    theirs = combine_effects(effects, errors**2, method_re="dl")
    fixed, random = (pooling.pool(effects, errors, random=each) for each in (False, True))
    assert (fixed.estimate, fixed.se) == pytest.approx((theirs.mean_effect_fe, theirs.sd_eff_w_fe))
    assert (random.estimate, random.se, random.tau_squared, random.i_squared) == pytest.approx(
        (theirs.mean_effect_re, theirs.sd_eff_w_re, theirs.tau2, theirs.i2 * 100)
    )


def test_a_curve_and_its_errors_agree_with_a_fit_of_the_textbook_formula(chance):
    from scipy.optimize import curve_fit

    def formula(dose, ec50, slope, top, bottom):
        return bottom + (top - bottom) / (1 + (dose / ec50) ** slope)

    doses = np.repeat([0, 0.1, 0.3, 1, 3, 10, 30, 100], 3)
    responses = formula(doses, 2, 1.3, 100, 10) + chance.normal(0, 4, len(doses))
    found, covariance = curve_fit(formula, doses, responses, [2, 1.3, 100, 10])
    with np.errstate(divide="ignore"):
        ours = curves.logistic4(np.log(doses), responses)
    values = np.append(np.exp(ours.parameters[:2]), ours.parameters[2:] * ours.unit)
    errors = np.sqrt(ours.covariance.diagonal()) * [*values[:2], ours.unit, ours.unit]
    assert values == pytest.approx(found, rel=1e-3)
    assert errors == pytest.approx(np.sqrt(covariance.diagonal()), rel=1e-2)
