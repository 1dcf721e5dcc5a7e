"""What a chart shows, before anything has a size or a place. All its text is markup."""

import math
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from figures.core.arrays import Floats
from figures.core.graphics.axes.title import AxisKey, Title
from figures.core.kinds.chart.layers import Layer
from figures.core.kinds.chart.printed import Bracket, Remark, RowTable


@dataclass(frozen=True)
class Axis:
    key: AxisKey
    """Its name in the request, which a chart on its side draws the other way round."""
    kind: Literal["linear", "log", "date", "category"]
    title: Title
    range: tuple[float | None, float | None] = (None, None)
    categories: list[str] = field(default_factory=list)
    sequence: Literal["number", "date"] | None = None
    """What the categories are, if they have an order of their own and so need not all be named."""
    is_grid: bool = False
    is_table: bool = False
    """Its categories are the striped rows of a table, with no line or ticks."""
    steps: tuple[float, ...] = ()
    """Intervals between ticks that suit it better than the usual round ones."""
    is_tight: bool = False
    """It ends with the data, and is not drawn out to the next tick."""
    whole_numbers: bool = False
    from_zero: bool = False
    diverges: bool = False

    @property
    def bounds(self) -> tuple[float, float]:
        """The least and the greatest value that `range` lets it show."""
        start, end = self.range
        low, high = -math.inf if start is None else start, math.inf if end is None else end
        return min(low, high), max(low, high)

    @property
    def label_field(self) -> str:
        return f"chart.{self.key}Label"


@dataclass(frozen=True)
class Plot:
    x: Axis
    y: Axis
    layers: list[Layer]
    series: list[str]
    """Each series' name; one that stands alone may have none."""
    legend_title: Title
    color: Axis | None = None
    size: Title | None = None
    title: str = ""
    shape: float = 0.62
    """The frame's usual height, as a share of the page's width."""
    reference_labels: list[tuple[str, Layer]] = field(default_factory=list)
    aliases: dict[str, str] = field(default_factory=dict)
    """For a name that `chart.colors` may use, the series that it means."""
    own_colors: list[int | None] | None = None
    """Each series' place in the palette, or None for grey, where colours have a set meaning."""
    category_colors: list[str | None] = field(default_factory=list)
    """Where the request colours a lone series by category; None leaves one its usual colour."""
    further_keys: list[tuple[str, Layer]] = field(default_factory=list)
    """Legend entries that are not series."""
    brackets: list[Bracket] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)
    follow_up: list[Floats] = field(default_factory=list)
    """How long each subject of each series was followed, for the numbers at risk."""
    table: RowTable | None = None

    def on_its_side(self) -> "Plot":
        layers = [replace(layer, points=layer.points[:, ::-1]) for layer in self.layers]
        return replace(self, x=self.y, y=self.x, layers=layers)

    @property
    def has_keys(self) -> bool:
        """Whether a legend would have anything to show."""
        return any(layer.keyed for layer in self.layers)

    @property
    def axis_names_series(self) -> bool:
        """Whether each series stands alone at a category of its own name."""
        for dimension, axis in enumerate((self.x, self.y)):
            if axis.categories and sorted(axis.categories) == sorted(self.series):
                return all(
                    axis.categories[int(place)] == self.series[layer.series]
                    for layer in self.layers
                    if layer.keyed and layer.series is not None
                    for place in np.unique(layer.points[:, dimension].round())
                    if not np.isnan(place)
                )
        return False

    @property
    def axes(self) -> dict[str, Axis]:
        """By the prefix of their elements' roles."""
        return {"x": self.x, "y": self.y} | ({"value": self.color} if self.color else {})
