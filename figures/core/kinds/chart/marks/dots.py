"""A marker or a label at each value."""

from dataclasses import dataclass, replace

import numpy as np

from figures.core.kinds.chart import layers
from figures.core.kinds.chart.grammar import Computed, Mark
from figures.core.kinds.chart.layers import Layer, MarkerLook, xy


@dataclass(frozen=True)
class Dots(Mark):
    look: MarkerLook
    role: str = "points"
    keyed: bool = False

    def draw(self, found: Computed) -> list[Layer]:
        points = xy(found.x, found.y)
        dots = layers.Markers(self.role, found.series, points, look=self.look, room=found.room)
        return [replace(dots, keyed=self.keyed and found.tints is None, tints=found.tints)]


@dataclass(frozen=True)
class AlternatingDots(Mark):
    """In the series' colour where `values` is even, and in ink where it is odd."""

    threshold: float
    """Those above it are drawn larger."""

    def draw(self, found: Computed) -> list[Layer]:
        assert found.values is not None
        points, is_odd = xy(found.x, found.y), found.values % 2 == 1
        is_hit = found.y > self.threshold
        return [
            layers.Markers("points", found.series, points[~is_odd & ~is_hit]),
            layers.Markers("alternate-points", None, points[is_odd & ~is_hit]),
            layers.Markers("hits", found.series, points[~is_odd & is_hit], look="hit"),
            layers.Markers("alternate-hits", None, points[is_odd & is_hit], look="hit"),
        ]


@dataclass(frozen=True)
class StyledDots(Mark):
    """Each has the colour and shape at the place in the palette that `values` gives."""

    look: MarkerLook
    role: str

    def draw(self, found: Computed) -> list[Layer]:
        assert found.values is not None
        points, styles = xy(found.x, found.y), found.values.astype(int)
        return [
            layers.Markers(self.role, None, points[styles == style], look=self.look, style=style)
            for style in np.unique(styles).tolist()
        ]


@dataclass(frozen=True)
class Bubbles(Mark):
    """Their areas show `values`. The largest are painted first, so that they hide no other."""

    def draw(self, found: Computed) -> list[Layer]:
        assert found.values is not None
        order = np.argsort(-found.values, kind="stable")
        points, values = xy(found.x, found.y)[order], found.values[order]
        tints = None if found.tints is None else found.tints[order]
        bubbles = layers.Bubbles("bubble", found.series, points, values=values, tints=tints)
        return [replace(bubbles, keyed=tints is None)]


@dataclass(frozen=True)
class Squares(Mark):
    """Their areas show `values`, if there are any."""

    def draw(self, found: Computed) -> list[Layer]:
        known = ~np.isnan(found.y)
        weights = None if found.values is None else found.values[known]
        points = xy(found.x, found.y)[known]
        return [layers.Squares("points", found.series, points, weights=weights)]


@dataclass(frozen=True)
class Labels(Mark):
    def draw(self, found: Computed) -> list[Layer]:
        named, texts = list(found.labels), list(found.labels.values())
        points = xy(found.x[named], found.y[named])
        return [layers.PointLabels("point-label", found.series, points, texts=texts)]
