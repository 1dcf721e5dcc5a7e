"""Finds texts that stand too close."""

from collections.abc import Iterator

import numpy as np

from figures.core.graphics.geometry import separation
from figures.core.scene.model import Text


def close_pairs(texts: list[Text], within: float) -> Iterator[tuple[Text, Text, float]]:
    """Texts less than `within` points apart, with their gap; an overlap is a negative gap."""
    edges = np.array([text.box.edges for text in texts]).reshape(-1, 4)
    for index, first in enumerate(texts):
        left, top, right, bottom = first.box.padded(max(within, 0)).edges
        rest = edges[index + 1 :]
        near = (
            (rest[:, 0] < right) & (rest[:, 2] > left) & (rest[:, 1] < bottom) & (rest[:, 3] > top)
        )
        for other in np.flatnonzero(near)[:3]:
            second = texts[index + 1 + other]
            gap = min(separation(a.corners, b.corners) for a in first.runs for b in second.runs)
            if gap < within:
                yield first, second, gap
