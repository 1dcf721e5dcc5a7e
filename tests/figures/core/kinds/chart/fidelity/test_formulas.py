"""The check's own statistics, held against scipy's."""

import numpy as np
import pytest
from scipy import optimize, stats

from figures.core.kinds.chart.fidelity import fitting, formulas, p_values

random = np.random.default_rng(1)
FIRST, SECOND = random.normal(10, 2, 9), random.normal(12, 4, 9)


def test_t_tests_are_scipys():
    welch = stats.ttest_ind(FIRST, SECOND[:6], equal_var=False).pvalue
    assert p_values.welch(FIRST, SECOND[:6]) == pytest.approx((welch, welch))
    assert p_values.paired_t(FIRST, SECOND)[0] == pytest.approx(stats.ttest_rel(FIRST, SECOND)[1])


@pytest.mark.parametrize(
    ("sizes", "method", "widest"),
    [((7, 9), "exact", 0), ((60, 70), "asymptotic", 0), ((8, 900), "exact", 0.1)],
)
def test_mann_whitney_encloses_scipys(sizes, method, widest):
    first, second = (np.random.default_rng(n).normal(at / 2, 1, n) for at, n in enumerate(sizes))
    low, high = p_values.mann_whitney(first, second)
    assert low - 1e-9 <= stats.mannwhitneyu(first, second, method=method).pvalue <= high + 1e-9
    assert high - low <= widest


def test_a_row_that_counts_several_subjects_is_as_those_subjects():
    times, events = random.integers(1, 9, 20).astype(float), random.random(20) < 0.6
    counts = random.integers(1, 4, 20)
    cohorts = [formulas.Cohort(times[x], events[x], counts[x]) for x in (slice(10), slice(10, 20))]
    each = [
        stats.CensoredData.right_censored(x.times.repeat(x.counts), ~x.had_event.repeat(x.counts))
        for x in cohorts
    ]
    moments, survival, _, _ = cohorts[0].kaplan_meier()
    assert survival == pytest.approx(stats.ecdf(each[0]).sf.evaluate(moments))
    assert p_values.logrank(cohorts)[0] == pytest.approx(stats.logrank(*each).pvalue)


def test_the_density_is_in_proportion_to_scipys():
    ours, theirs = formulas.density(FIRST, SECOND), stats.gaussian_kde(FIRST)(SECOND)
    assert ours / ours.max() == pytest.approx(theirs / theirs.max(), abs=1e-3)


def test_a_saturation_curve_is_the_least_squares_one():
    x = np.array([0, 1, 2, 4, 8, 16, 32, 64, 128.0])
    y = 50 * x / (7 + x) + FIRST / 2
    (top, km), _ = optimize.curve_fit(lambda x, top, km: top * x / (km + x), x, y)
    fitted = fitting.sigmoid(x, y, is_logistic=False, x_is_logarithm=False)
    assert fitted.at(x)[0] == pytest.approx(top * x / (km + x), rel=1e-5)
