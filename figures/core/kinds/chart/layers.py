"""Layers as they are drawn, in the data's own values. Every mark is made of these few shapes.

An infinite coordinate means "at the end of the axis", and a row of NaN lifts the pen.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from figures.core.arrays import Floats
from figures.core.kinds.chart.claims import Claim

MarkerLook = Literal[
    "cloud", "solid", "observation", "outlier", "replicate", "hit", "mean", "tick", "capped"
]
LineLook = Literal["dashed", "solid", "thin", "faint", "ink", "heavy ink", "guide"]
AreaLook = Literal[
    "solid", "light", "tiled", "wash", "faint", "overlaid", "absent", "ink", "hollow"
]
GUIDES = frozenset(
    {
        "fit",
        "fit-band",
        "diagonal",
        "quartile-line",
        "ellipse",
        "agreement",
        "agreement-band",
        "reference",
    }
)
"""Roles that help in reading the data but are not data."""


@dataclass(frozen=True, eq=False)
class Layer:
    role: str
    series: int | None
    points: Floats
    keyed: bool = field(default=False, kw_only=True)
    """Whether it stands for its series in the legend."""
    claim: Claim | None = field(default=None, kw_only=True)
    """What it says that it shows. A reference line has none."""
    tints: Floats | None = field(default=None, kw_only=True)
    """Of markers: the value that each one's colour shows."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Markers(Layer):
    look: MarkerLook = "solid"
    style: int | None = None
    """Its place in the palette, if its colour and shape are not those of a series."""
    room: float = 0
    """The share of a category within which they stand aside for each other."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Bubbles(Layer):
    values: Floats
    """What each one's area shows."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Squares(Layer):
    weights: Floats | None
    """What each one's area shows, if they are not all alike."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Lines(Layer):
    look: LineLook = "solid"


@dataclass(frozen=True, eq=False, kw_only=True)
class ErrorBars(Lines):
    """Segments that are drawn with a cap at each end."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Areas(Layer):
    look: AreaLook = "solid"
    texts: tuple[str, ...] = ()
    """One for each polygon, printed in it if there is room."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Cells(Layer):
    """A grid whose cell (column, row) is centred on that point of two category axes."""

    values: Floats
    """By row, then column; NaN where there is none."""
    texts: tuple[str, ...] = ()
    """What is printed in each cell that has a value, row after row."""


@dataclass(frozen=True, eq=False, kw_only=True)
class PointLabels(Layer):
    texts: list[str]


def xy(x: ArrayLike, y: ArrayLike) -> Floats:
    return np.column_stack(np.broadcast_arrays(x, y)).astype(float, copy=False)


def rule(dimension: int, at: float) -> Lines:
    """A guide across the whole frame, at a value of x (dimension 0) or of y (1)."""
    points = np.array([(-np.inf, -np.inf), (np.inf, np.inf)])
    points[:, dimension] = at
    return Lines("reference", None, points, look="guide")


def strokes(*corners: Floats) -> Floats:
    """One stroke or polygon for each row, through that row of every array in turn."""
    lift = np.full_like(corners[0], np.nan)
    return np.stack([*corners, lift], axis=1).reshape(-1, 2)[:-1]


def rectangles(left: Floats, right: Floats, bottom: ArrayLike, top: ArrayLike) -> Floats:
    return strokes(xy(left, bottom), xy(right, bottom), xy(right, top), xy(left, top))


def joined(parts: Iterable[Floats], *, columns: int = 2) -> Floats:
    lift = np.full((1, columns), np.nan)
    return np.concatenate([piece for part in parts for piece in (lift, part)] or [lift])[1:]


def runs(values: Floats) -> list[slice]:
    """The stretches between NaNs."""
    edges = np.flatnonzero(np.diff(~np.isnan(values), prepend=False, append=False))
    return [slice(start, end) for start, end in edges.reshape(-1, 2)]


def ribbon(x: Floats, lower: Floats, upper: Floats) -> Floats:
    """The polygons between two curves, broken wherever either is missing."""
    below, above, known = xy(x, lower), xy(x, upper), runs(np.maximum(lower, upper))
    return joined(np.concatenate([below[run], above[run][::-1]]) for run in known)
