"""A marker or a label at each value."""

from dataclasses import dataclass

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
        return [
            layers.Markers(
                self.role, found.series, points, look=self.look, keyed=self.keyed, room=found.room
            )
        ]


@dataclass(frozen=True)
class Bubbles(Mark):
    """Their areas show `values`. The largest are painted first, so that they hide no other."""

    def draw(self, found: Computed) -> list[Layer]:
        assert found.values is not None
        order = np.argsort(-found.values, kind="stable")
        points, values = xy(found.x, found.y)[order], found.values[order]
        return [layers.Bubbles("bubble", found.series, points, values=values, keyed=True)]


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
