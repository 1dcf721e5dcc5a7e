import numpy as np
import pytest
from scipy import optimize, stats
from sklearn.linear_model import LogisticRegression

from figures.core.stats import Undefined, curves, regression

RANDOM = np.random.default_rng(5)
X = RANDOM.uniform(1, 12, 30).round()
NOISE = RANDOM.normal(size=30)


def by_curve_fit(model, x, y, start):
    """Each parameter and its limits."""
    values, covariance = optimize.curve_fit(model, x, y, start)
    half = stats.t.ppf(0.975, len(x) - len(start)) * np.sqrt(np.diag(covariance))
    return np.c_[values, values - half, values + half]


def test_an_exponential_is_curve_fits():
    y = 40 * np.exp(-0.3 * X) + NOISE
    found = curves.exponential(X, y, X)
    expected = by_curve_fit(lambda x, a, b: a * np.exp(b * x), X, y, [40, -0.3])
    assert np.array([found.start, found.rate]) == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("way", [1, -1])
@pytest.mark.parametrize("bottom", [None, 0])
def test_a_curve_with_fixed_plateaus_is_curve_fits(way, bottom):
    def model(x, middle, slope, low=0):
        return low + (100 - low) / (1 + np.exp(-way * np.exp(slope) * (x - middle)))

    y = model(X, 6, 0, 4) + 3 * NOISE
    expected = by_curve_fit(model, X, y, [6, 0, 4] if bottom is None else [6, 0])
    found = curves.logistic4(X, y, bottom=bottom, top=100)
    assert found.with_limits(0) == pytest.approx(expected[0], rel=1e-4)
    assert found.parameters[2:].max() * found.unit == pytest.approx(100)


def test_logistic_regression_is_scikit_learns():
    outcomes = (X + 3 * NOISE > 8).astype(float)
    expected = LogisticRegression(C=1e12, tol=1e-10).fit(X[:, None], outcomes)
    found = regression.logistic(X, outcomes, X)
    assert found.curve[0] == pytest.approx(expected.predict_proba(X[:, None])[:, 1], abs=1e-5)


def test_the_odds_ratio_of_two_groups_has_woolfs_interval():
    x, outcomes = np.repeat([[0.0, 0, 1, 1], [0, 1, 0, 1]], [20, 5, 7, 12], axis=1)
    half = 1.959964 * np.sqrt(1 / 20 + 1 / 5 + 1 / 7 + 1 / 12)
    expected = np.log(12 * 20 / (7 * 5)) + np.array([0, -half, half])
    assert regression.logistic(x, outcomes, x).slope == pytest.approx(expected)


def test_separated_outcomes_have_no_odds_ratio():
    with pytest.raises(Undefined, match="separates"):
        regression.logistic(X, (X > 6).astype(float), X)


def test_loess_is_a_weighted_line_at_each_place():
    y, gaps = np.sin(X) + NOISE, np.abs(X - 4.3)
    weights = (1 - (gaps / np.sort(gaps)[21]) ** 3).clip(0) ** 3
    expected = np.polyval(np.polyfit(X, y, 1, w=np.sqrt(weights)), 4.3)
    assert regression.loess(X, y, np.array([4.3])) == pytest.approx([expected])


def test_correlations_are_scipys_on_tied_values():
    y = (X + 4 * NOISE).round()
    (r, *limits), p = regression.correlation(X, y, of_ranks=False)
    assert r == pytest.approx(np.corrcoef(X, y)[0, 1])
    assert limits == pytest.approx(stats.pearsonr(X, y).confidence_interval())
    assert p == pytest.approx(stats.linregress(X, y).pvalue)
    (rho, *_), p = regression.correlation(X, y, of_ranks=True)
    assert (rho, p) == pytest.approx(tuple(stats.spearmanr(X, y)))


def test_five_points_in_order_have_an_exact_p_of_one_in_sixty():
    x = np.arange(5.0)
    assert regression.correlation(x, x**2, of_ranks=True)[1] == pytest.approx(2 / 120)
