import numpy as np
import pytest
from sklearn import metrics

from figures.core.stats import Undefined
from figures.core.stats.diagnostics import agreement, auc, roc_curve

RANDOM = np.random.default_rng(1)
TRUTH = RANDOM.random(70) < 0.3
SCORES = (RANDOM.normal(size=70) + TRUTH).round()


def test_the_curve_and_its_area_are_scikit_learns_on_tied_scores():
    expected = metrics.roc_curve(TRUTH, SCORES, drop_intermediate=False)[:2]
    assert np.array(roc_curve(SCORES, TRUTH)) == pytest.approx(np.array(expected))
    assert auc(SCORES, TRUTH)[0] == pytest.approx(metrics.roc_auc_score(TRUTH, SCORES))


def test_the_interval_is_delongs_for_hanley_and_mcneils_ratings():
    """Their table of 1982, for which Stata's manual (roctab) prints DeLong's interval."""
    ratings = np.tile(np.arange(1.0, 6), 2).repeat([33, 6, 6, 11, 2, 3, 2, 2, 11, 33])
    found = auc(ratings, np.arange(109) >= 58)
    assert found == pytest.approx([0.8932, 0.83295, 0.95339], abs=5e-5)


def test_a_perfect_score_has_no_interval():
    area, *limits = auc(np.arange(6.0), np.arange(6) > 2)
    assert area == 1
    assert np.isnan(limits).all()


def test_agreement_is_that_of_bland_and_altmans_peak_flows():
    large = [494, 395, 516, 434, 476, 557, 413, 442, 650, 433, 417, 656, 267, 478, 178, 423, 427]
    mini = [512, 430, 520, 428, 500, 600, 364, 380, 658, 445, 432, 626, 260, 477, 259, 350, 451]
    found = agreement(np.subtract(large, mini))
    assert found.bias == pytest.approx([-2.1, -22.0, 17.8], abs=0.06)
    assert (found.upper_limit[0] - found.bias[0]) / 1.96 == pytest.approx(38.8, abs=0.05)
    assert np.ptp(found.lower_limit) / 2 == pytest.approx(2.12 * 16.3, abs=0.05)


@pytest.mark.parametrize("differences", [[1, 2], [0.1 + 0.2, 0.3, 0.3]])
def test_too_few_or_constant_differences_have_no_limits(differences):
    with pytest.raises(Undefined):
        agreement(np.array(differences))
