"""The smoothed distribution that a violin shows."""

import numpy as np

from figures.core.arrays import Floats

METHOD = "Gaussian kernel density, Scott's bandwidth"
_STEPS = 80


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
