"""Principal components, and the ellipse around a group of scores."""

from dataclasses import dataclass

import numpy as np

from figures.core.arrays import Floats
from figures.core.stats import Undefined


@dataclass(frozen=True)
class Components:
    """The first two, each in a column."""

    scores: Floats
    loadings: Floats
    explained: Floats
    """Shares of the variance, from 0 to 1."""


def principal_components(values: Floats) -> Components:
    """Of columns that are scaled to unit variance. Each one's largest loading is positive."""
    scaled = (values - values.mean(axis=0)) / values.std(axis=0, ddof=1)
    _, strengths, directions = np.linalg.svd(scaled, full_matrices=False)
    shares = strengths**2 / (strengths**2).sum()
    if (-np.diff(np.append(shares, 0)[:3]) < 1e-7).any():
        raise Undefined("the values do not settle two directions of greatest variance")
    loadings = directions[:2].T
    leading = (np.abs(loadings) > np.abs(loadings).max(axis=0) * (1 - 1e-6)).argmax(axis=0)
    loadings = loadings * np.sign(loadings[leading, [0, 1]])
    return Components(scaled @ loadings, loadings, shares[:2])


def ellipse(points: Floats) -> Floats:
    """The outline that holds 95% of a normal population, as ggplot2's `type = "norm"` draws it."""
    from scipy.special import fdtri

    if len(points) < 4:
        raise Undefined("that needs four points")
    variances, axes = np.linalg.eigh(np.cov(points.T))
    if variances[0] < variances[1] * 1e-8 + 1e-12:
        raise Undefined("its points lie on one line")
    angles = np.linspace(0, 2 * np.pi, 97)
    radii = np.sqrt(2 * fdtri(2, len(points) - 1, 0.95) * variances)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    return np.asarray(points.mean(axis=0) + circle * radii @ axes.T)
