"""How large each marker is."""

import math
from dataclasses import dataclass

import numpy as np

from figures.core.arrays import Floats
from figures.core.graphics.axes.numerals import linear_ticks
from figures.core.graphics.page import Page
from figures.core.kinds.map.content import Content
from figures.core.kinds.map.rounding import round_down

SMALLEST = 0.7
"""A radius in points, so that no row vanishes."""


@dataclass(frozen=True)
class Sizing:
    largest: float
    """The radius for `high`, or of every marker if no column sets their size."""
    high: float = 0
    low: float | None = None
    """The value of the smallest marker, where areas cannot be in proportion to the values."""
    keyed: tuple[float, ...] = ()

    def radii(self, values: Floats) -> Floats:
        if not self.keyed:
            return np.full(len(values), self.largest)
        if self.low is None:
            return np.maximum(self.largest * np.sqrt(values / self.high), SMALLEST)
        smallest = max(self.largest / 5, SMALLEST)
        shares = (values - self.low) / (self.high - self.low)
        return np.asarray(smallest + (self.largest - smallest) * shares)

    def of(self, content: Content) -> Floats:
        return self.radii(content.size.values if content.size else content.places[:, 0])


def size_markers(content: Content, page: Page) -> Sizing:
    crowding = 1 + 0.55 * max(0, math.log10(max(len(content.places), 1) / 40))
    if not content.size:
        return Sizing(round(max(page.font_size * 0.33 / crowding**1.2, 0.55), 2))
    largest = round(max(min(page.font_size * 1.3, page.width / 30) / crowding, 2.5), 2)
    low, high = float(content.size.values.min()), float(content.size.values.max())
    if high - low <= abs(high) * 1e-9:
        if high > 0:
            return Sizing(largest / 2, high, None, (float(f"{high:.4g}"),))
        return Sizing(largest / 2, high, high - 1, (high,))
    whole = bool((content.size.values % 1 == 0).all())
    # Magnitudes from 4 to 6 would all look alike, and a negative value has no area.
    if low < 0 or low > high / 3:
        ticks = [t for t in linear_ticks(low, high, 7, whole=whole) if low <= t <= high]
        keyed = ticks[:: math.ceil(len(ticks) / 4)] if len(ticks) > 1 else [low, high]
        return Sizing(largest, high, low, tuple(keyed))
    rounded = {round_down(high / part, (1, 2, 3, 4, 5, 8)) for part in (1, 3.5, 12)}
    keyed = sorted(value for value in rounded if value >= 1 or not whole)
    return Sizing(largest, high, None, tuple(keyed))
