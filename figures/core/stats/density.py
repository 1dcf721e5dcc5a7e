"""The smoothed distribution that a violin or a density curve shows."""

import numpy as np

from figures.core.arrays import Floats

METHOD = "Gaussian kernel density, Scott's bandwidth"
_STEPS = 80
_TAIL = 3
"""How far a curve runs beyond the values, in bandwidths."""


def outline(values: Floats) -> tuple[Floats, Floats]:
    """Places from the least value to the greatest, and the density there as a share of its peak."""
    from scipy.stats import gaussian_kde

    low, span = values.min(), np.ptp(values)
    scaled = (values - low) / span
    # Even steps alone would miss a narrow bulk beside a far outlier.
    bulk = np.quantile(scaled, np.linspace(0, 1, _STEPS // 4))
    steps = np.unique(np.concatenate([np.linspace(0, 1, _STEPS), bulk]).round(4))
    density = gaussian_kde(scaled)(steps)
    return low + steps * span, density / density.max()


def curve(values: Floats, least: float = -np.inf) -> tuple[Floats, Floats, float]:
    """Places from tail to tail but not under `least`, the density there, and the bandwidth."""
    from scipy.stats import gaussian_kde

    low, span = values.min(), np.ptp(values)
    scaled = (values - low) / span
    smoothed = gaussian_kde(scaled)
    bandwidth = float(np.sqrt(smoothed.covariance[0, 0]))
    start, end = max(-_TAIL * bandwidth, (least - low) / span), 1 + _TAIL * bandwidth
    # Beside a far outlier, the bulk and the outlier's own bump are narrower than an even step.
    around = np.linspace(-_TAIL, _TAIL, 13) * bandwidth
    fine = np.quantile(scaled, np.linspace(0, 1, 9))[:, None] + around
    is_narrow = (end - start) / (2 * _STEPS) > bandwidth / 2
    steps = np.union1d(np.linspace(start, end, 2 * _STEPS), fine[(fine > start) & is_narrow])
    return np.maximum(low + steps * span, least), smoothed(steps) / span, bandwidth * span
