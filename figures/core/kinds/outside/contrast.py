"""The contrast of text with whatever is painted behind it."""

import numpy as np
from numpy.typing import NDArray

from figures.core.arrays import Floats
from figures.core.graphics.color import Color
from figures.core.graphics.geometry import Box
from figures.core.scene.model import Run

_STEPS = np.linspace(0.1, 0.9, 9)
_SAMPLES = np.array([(x, y) for x in _STEPS for y in _STEPS])
"""Where a letter's box is sampled, as shares of its width and height."""


def contrasts(run: Run, backdrop: NDArray[np.uint8], page: Box) -> Floats:
    """The WCAG ratio at many points within each letter that is on the page."""
    assert run.letters is not None
    corner, size = run.letters[:, :1], np.array(backdrop.shape[1::-1])
    points = (corner + _SAMPLES @ (run.letters[:, [1, 3]] - corner)).reshape(-1, 2)
    places = points[page.holds(points)] / (page.width, page.height) * size
    columns, rows = np.minimum(places, size - 1).astype(int).T
    below = backdrop[rows, columns] / 255
    below = _over(run.halo, below) if run.halo else below
    ratios = _luminance(_over(run.color, below)) / _luminance(below)
    either_way: Floats = np.maximum(ratios, 1 / ratios)
    return either_way


def _over(color: Color, below: Floats) -> Floats:
    mixed: Floats = np.array(color[:3]) * color.alpha + below * (1 - color.alpha)
    return mixed


def _luminance(colors: Floats) -> Floats:
    """With WCAG's allowance for flare."""
    linear = np.where(colors <= 0.04045, colors / 12.92, ((colors + 0.055) / 1.055) ** 2.4)
    luminance: Floats = linear @ np.array([0.2126, 0.7152, 0.0722]) + 0.05
    return luminance
