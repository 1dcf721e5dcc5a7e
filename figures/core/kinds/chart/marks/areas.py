"""Filled shapes."""

from dataclasses import dataclass

import numpy as np

from figures.core.arrays import Floats
from figures.core.kinds.chart.grammar import Computed, Mark
from figures.core.kinds.chart.layers import (
    AreaLook,
    Areas,
    Cells,
    Layer,
    joined,
    rectangles,
    ribbon,
    runs,
    strokes,
    xy,
)
from figures.core.kinds.chart.printed import in_columns
from figures.core.spec.limits import at_most

MAX_LABELLED_CELLS = 900
_DIAMOND_REACH = 0.26


@dataclass(frozen=True)
class Bars(Mark):
    """From `base` to `y`. A bin's bar is as wide as the bin, and an empty bin has none."""

    look: AreaLook
    width: float = 0
    origin: float = 0

    def draw(self, found: Computed) -> list[Layer]:
        x, top, base = found.x, found.y, np.broadcast_to(found.base + self.origin, found.y.shape)
        if found.ends is None:
            points = rectangles(x - self.width / 2, x + self.width / 2, base, top)
        else:
            filled = top > base
            points = rectangles(x[filled], found.ends[filled], base[filled], top[filled])
        return [Areas("bar", found.series, points, look=self.look, keyed=True)]


@dataclass(frozen=True)
class Shares(Mark):
    """From `base` to `y`, which are in per cent."""

    width: float
    labelled: bool

    def draw(self, found: Computed) -> list[Layer]:
        points = rectangles(found.x - self.width / 2, found.x + self.width / 2, found.base, found.y)
        texts = tuple(f"{share:.0f}" for share in found.y - found.base) * self.labelled
        return [Areas("share", found.series, points, look="tiled", keyed=True, texts=texts)]


@dataclass(frozen=True)
class Boxes(Mark):
    """From `lower` to `upper`."""

    look: AreaLook
    width: float
    keyed: bool = False

    def draw(self, found: Computed) -> list[Layer]:
        left, right = found.x - self.width / 2, found.x + self.width / 2
        points = rectangles(left, right, *found.limits)
        return [Areas("box", found.series, points, look=self.look, keyed=self.keyed)]


@dataclass(frozen=True)
class Band(Mark):
    """Between `lower` and `upper`, if there are any."""

    role: str = "band"

    def draw(self, found: Computed) -> list[Layer]:
        if found.lower is None or found.upper is None:
            return []
        points = ribbon(found.x, found.lower, found.upper)
        return [Areas(self.role, found.series, points, look="wash")]


@dataclass(frozen=True)
class Fills(Mark):
    """Between `base` and the line through the values."""

    look: AreaLook
    keyed: bool = False

    def draw(self, found: Computed) -> list[Layer]:
        points = ribbon(found.x, np.broadcast_to(found.base, found.y.shape), found.y)
        return [Areas("area", found.series, points, look=self.look, keyed=self.keyed)]


@dataclass(frozen=True)
class Violins(Mark):
    """As wide at each value as its `spans` say."""

    width: float
    is_half: bool = False
    """Only the side before `x` is drawn."""

    def draw(self, found: Computed) -> list[Layer]:
        half, role = found.spans * self.width / 2, "half-violin" if self.is_half else "violin"
        right, left = xy(found.x + half * (not self.is_half), found.y), xy(found.x - half, found.y)
        points = joined(np.concatenate([right[run], left[run][::-1]]) for run in runs(found.y))
        return [Areas(role, found.series, points, look="light", keyed=True)]


@dataclass(frozen=True)
class Diamonds(Mark):
    """Widest at `y`, with their tips at `lower` and `upper`."""

    def draw(self, found: Computed) -> list[Layer]:
        x, y, (lower, upper) = found.x, found.y, found.limits
        left, right = xy(x - _DIAMOND_REACH, y), xy(x + _DIAMOND_REACH, y)
        points = strokes(xy(x, lower), left, xy(x, upper), right)
        return [Areas("diamond", found.series, points, look="ink")]


@dataclass(frozen=True)
class Tiles(Mark):
    """A grid coloured by `values`, over a grey ground where any is missing."""

    labelled: bool = False

    def draw(self, found: Computed) -> list[Layer]:
        assert found.values is not None
        shape = len(found.y), len(found.x)
        whole = rectangles(np.array([-0.5]), np.array([shape[1] - 0.5]), -0.5, shape[0] - 0.5)
        texts = _printed(found.values) if self.labelled else ()
        cells = Cells("cells", None, whole, values=found.values, texts=texts)
        ground = Areas("no-data", None, whole, look="absent", keyed=True)
        return [ground, cells] if np.isnan(found.values).any() else [cells]


def _printed(grid: Floats) -> tuple[str, ...]:
    values = grid[~np.isnan(grid)]
    at_most(len(values), MAX_LABELLED_CELLS, "cells to print a value in", "chart.valueLabels")
    return tuple(in_columns(values))
