import numpy as np
import pytest
from sklearn.decomposition import PCA

from figures.core.stats import Undefined
from figures.core.stats.components import ellipse, principal_components

RANDOM = np.random.default_rng(2)


@pytest.mark.parametrize("shape", [(40, 4), (5, 30)])
def test_components_are_scikit_learns(shape):
    values = (RANDOM.normal(size=shape) @ RANDOM.normal(size=(shape[1],) * 2)).round(1)
    scaled = (values - values.mean(axis=0)) / values.std(axis=0, ddof=1)
    expected, found = PCA(2, svd_solver="full").fit(scaled), principal_components(values)
    assert found.explained == pytest.approx(expected.explained_variance_ratio_)
    assert found.scores == pytest.approx(expected.transform(scaled))


def test_uncorrelated_columns_have_no_direction():
    with pytest.raises(Undefined):
        principal_components(np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]))


def test_an_ellipse_holds_95_per_cent():
    from matplotlib.path import Path

    points = RANDOM.multivariate_normal([3, -1], [[4, 1.5], [1.5, 1]], 20_000)
    assert Path(ellipse(points)).contains_points(points).mean() == pytest.approx(0.95, abs=0.005)
