"""Lines through values, and across or between them."""

from dataclasses import dataclass

import numpy as np

from figures.core.kinds.chart.grammar import Computed, Mark
from figures.core.kinds.chart.layers import ErrorBars, Layer, LineLook, Lines, Markers, strokes, xy
from figures.core.spec.limits import at_most

MAX_ERROR_BARS = 5000
_MOST_SOLID = 7


@dataclass(frozen=True)
class Curve(Mark):
    """Through every value in turn."""

    look: LineLook = "solid"
    role: str = "line"
    keyed: bool = False

    def draw(self, found: Computed) -> list[Layer]:
        points = xy(found.x, found.y)
        return [Lines(self.role, found.series, points, look=self.look, keyed=self.keyed)]


def staircase(series_count: int) -> Curve:
    """Dashes blur its steps, so they wait until the colours run out."""
    return Curve("dashed" if series_count > _MOST_SOLID else "solid", keyed=True)


@dataclass(frozen=True)
class Trace(Mark):
    """A line whose series is told by its markers or, without them, by its dashes."""

    marked: bool
    dashed: bool

    def draw(self, found: Computed) -> list[Layer]:
        points, known = xy(found.x, found.y), ~np.isnan(found.y)
        beside = np.pad(known, 1)
        # A value between two gaps has no line to show it, so it always gets a marker.
        alone = known & ~beside[:-2] & ~beside[2:]
        if alone[known].all():
            return [Markers("points", found.series, points[known], keyed=True)]
        line, dots = np.where(alone[:, None], np.nan, points), known if self.marked else alone
        look: LineLook = "dashed" if self.dashed else "solid"
        return [
            Lines("line", found.series, line, look=look, keyed=True),
            Markers("points", found.series, points[dots], keyed=self.marked),
        ]


@dataclass(frozen=True)
class Intervals(Mark):
    """From `lower` to `upper`, wherever both are known."""

    look: LineLook = "thin"
    role: str = "error-bar"
    capped: bool = True

    def draw(self, found: Computed) -> list[Layer]:
        if found.lower is None or found.upper is None:
            return []
        known = ~(np.isnan(found.lower) | np.isnan(found.upper))
        at_most(int(known.sum()), MAX_ERROR_BARS, "error bars", "chart")
        x = found.x[known]
        points = strokes(xy(x, found.lower[known]), xy(x, found.upper[known]))
        shape = ErrorBars if self.capped else Lines
        return [shape(self.role, found.series, points, look=self.look)]


@dataclass(frozen=True)
class Outline(Mark):
    """Along the tops of bins, from the first that holds anything to the last."""

    def draw(self, found: Computed) -> list[Layer]:
        assert found.ends is not None
        if not len(filled := np.flatnonzero(found.y)):
            return []
        span = slice(filled[0], filled[-1] + 1)
        edges = np.append(found.x[span], found.ends[filled[-1]])
        points = xy(edges.repeat(2), np.pad(found.y[span].repeat(2), 1))
        return [Lines("outline", found.series, points, look="dashed", keyed=True)]


@dataclass(frozen=True)
class Median(Mark):
    """A heavy stroke across each box."""

    width: float

    def draw(self, found: Computed) -> list[Layer]:
        left, right = found.x - self.width / 2, found.x + self.width / 2
        points = strokes(xy(left, found.y), xy(right, found.y))
        return [Lines("median", found.series, points, look="heavy ink")]
