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
