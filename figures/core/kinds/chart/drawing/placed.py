"""A chart's parts, each with its place on the page."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from figures.core.arrays import Floats
from figures.core.graphics.geometry import Box
from figures.core.graphics.svg.writer import Paint
from figures.core.graphics.text.typeset import Label
from figures.core.kinds.chart.cuts import Cuts, cuts_of
from figures.core.kinds.chart.drawing.artists import marker_share
from figures.core.kinds.chart.drawing.axes import PlacedAxis
from figures.core.kinds.chart.drawing.brackets import PlacedBracket
from figures.core.kinds.chart.drawing.legend import Legend
from figures.core.kinds.chart.drawing.swarms import swarmed
from figures.core.kinds.chart.layers import Layer, Markers, xy
from figures.core.kinds.chart.plot import Frame


class Piece(NamedTuple):
    """Strokes or polygons of an attachment, on the page; with a radius, dots."""

    role: str
    points: Floats
    paint: Paint
    radius: float = 0

    @property
    def box(self) -> Box:
        return Box.around(self.points[~np.isnan(self.points[:, 0])]).padded(self.radius)


@dataclass(frozen=True)
class PlacedFrame:
    index: int
    """Among the plot's frames."""
    frame: Frame
    box: Box
    x: PlacedAxis
    y: PlacedAxis
    em: float
    brackets: list[PlacedBracket] = field(default_factory=list)
    printed: list[Label] = field(default_factory=list)
    """Numbers at risk, on bars and of tests."""
    names: dict[int, Label] = field(default_factory=dict)
    """By series, where they stand on the data."""
    pieces: list[Piece] = field(default_factory=list)

    def place(self, points: Floats) -> Floats:
        return xy(self.x.place(points[:, 0]), self.y.place(points[:, 1]))

    @cached_property
    def marks(self) -> dict[Layer, Floats]:
        """Each layer's points on the page."""
        return {layer: self._places(layer) for layer in self.frame.layers}

    def _places(self, layer: Layer) -> Floats:
        places = self.place(layer.points)
        if not (isinstance(layer, Markers) and layer.room):
            return places
        across = int(self.frame.x.kind != "category")
        room = float(np.ptp((self.x, self.y)[across].place(np.array([0, layer.room]))))
        return swarmed(places, across, room, self.em * marker_share(layer) * 1.3)

    @cached_property
    def cuts(self) -> list[Cuts]:
        return cuts_of(self.frame, self.place, self.box)

    @property
    def additions(self) -> list[Box]:
        """The room that brackets and printed numbers take."""
        labels = [*self.printed, *self.names.values()]
        return [each.box for own in (self.brackets, labels, self.pieces) for each in own]


class Texts(NamedTuple):
    labels: list[Label]
    frames: list[int]
    """Those that they serve; none if they serve all."""


@dataclass(frozen=True)
class Guide:
    """An axis as it is drawn. Its tick labels and title may serve other facets too."""

    axis: PlacedAxis
    box: Box
    frames: list[int]
    texts: list[Texts]


@dataclass(frozen=True)
class Layout:
    height: float
    area: Box
    """Around all the frames."""
    frames: list[PlacedFrame]
    guides: list[Guide]
    color_bar: Guide | None
    facet_labels: list[Texts]
    title: Label | None
    legend: Legend | None = None

    def sharing(self, box: Box) -> list[PlacedFrame]:
        """The frames that are drawn in this place."""
        return [each for each in self.frames if each.box == box]

    def taken(self, box: Box) -> list[Box]:
        """The room that text already takes in or near the frames at this place."""
        additions = [room for each in self.sharing(box) for room in each.additions]
        return [*additions, *([self.legend.box] if self.legend else [])]

    @property
    def reach(self) -> Box:
        """Around the frames and all their labels, but not the legend or the title."""
        texts = [*(texts for guide in self.guides for texts in guide.texts), *self.facet_labels]
        labels = [label.box for each in texts for label in each.labels]
        additions = [room for each in self.frames for room in each.additions]
        return Box.union([self.area, *labels, *additions])
