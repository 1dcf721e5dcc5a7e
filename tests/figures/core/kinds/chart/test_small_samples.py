"""Tests and fits where the usual approximations and optimisers go wrong."""

import numpy as np
import pytest
from scipy.optimize import curve_fit

from figures.core.stats import Undefined, curves
from figures.core.stats.comparing import mann_whitney

DOSES = np.log(np.repeat([0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30], 3))


def test_three_zeros_against_three_ones_is_one_split_in_ten():
    test = mann_whitney(np.zeros(3), np.ones(3))
    assert test.p == pytest.approx(0.10)
    assert "exact by permutation" in test.method


def test_rare_values_in_large_groups_are_tested_exactly():
    first, second = np.zeros(100), np.zeros(1000)
    first[0] = 1
    # The one odd value falls in the small group once in eleven times.
    assert mann_whitney(first, second).p == pytest.approx(2 / 11)


def test_a_few_values_against_very_many_are_tested_by_permutation():
    test = mann_whitney(np.array([18_000.5, 18_000.6]), np.arange(20_000.0))
    # Two even draws from 0 to 1 add up to 1.8 or more with a chance of 0.2² / 2.
    assert test.p == pytest.approx(0.04, rel=0.01)
    assert "rounded ranks" in test.method


def test_large_groups_with_few_ties_keep_the_normal_approximation():
    assert "normal" in mann_whitney(np.arange(30.0), np.arange(30.0) + 5).method


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("mean", [50 + 0 * DOSES, 6 * np.exp(-((DOSES + 0.5) ** 2) / 2)])
def test_no_curve_is_found_in_a_flat_or_bell_shaped_response(mean, seed):
    responses = mean + np.random.default_rng(seed).normal(0, 1, len(DOSES))
    for fit in (curves.logistic4, curves.michaelis_menten):
        with pytest.raises(Undefined):
            fit(DOSES, responses)


def test_a_noisy_curve_is_still_fitted():
    responses = 10 / (1 + np.exp(-DOSES)) + np.random.default_rng(0).normal(0, 3, len(DOSES))
    curve = curves.michaelis_menten(DOSES, responses)
    assert curve.r_squared < 0.8
    (expected, _), _ = curve_fit(lambda x, km, top: top * x / (km + x), np.exp(DOSES), responses)
    assert np.exp(curve.parameters[0]) == pytest.approx(expected, rel=1e-3)
