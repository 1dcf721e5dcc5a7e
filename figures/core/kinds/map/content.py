"""What a map shows, before anything has a size or a place. An item is a point or a region."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from figures.core.arrays import Floats, Mask
from figures.core.graphics.axes.title import Title
from figures.core.kinds.map.countries import Layer, outlines_apart, places_within
from figures.core.kinds.map.geojson import Features
from figures.core.kinds.map.join import Join
from figures.core.kinds.map.sphere import Geometries


@dataclass(frozen=True)
class Measure:
    """A column that sets the items' colour or size."""

    title: Title
    values: Floats
    """NaN where it is missing."""
    names: list[str] | None = None
    """For a column of names. `values` are then indices into this list."""


@dataclass(frozen=True)
class Content:
    features: Features | None
    """None for the bundled countries."""
    places: Floats = field(default_factory=lambda: np.empty((0, 2)))
    """Each point's longitude and latitude."""
    regions: NDArray[np.intp] = field(default_factory=lambda: np.arange(0))
    """The outline of each region that has a row."""
    owners: NDArray[np.intp] = field(default_factory=lambda: np.arange(0))
    """For each of them, which of the table's regions it is: one may have several outlines."""
    join: Join | None = None
    names: list[str] = field(default_factory=list)
    """Of every outline: as the table has it, or else as the outlines do."""
    nameless: list[str] = field(default_factory=list)
    """Where the rows are that have a value but no region."""
    color: Measure | None = None
    size: Measure | None = None
    labels: dict[int, str] = field(default_factory=dict)
    """Markup, by item."""

    @property
    def is_choropleth(self) -> bool:
        return self.join is not None

    @property
    def values(self) -> Floats:
        return self.color.values if self.color else np.zeros(len(self.places))

    def count_with_data(self, among: Mask | bool = True) -> int:
        """Of the table's regions."""
        return len(np.unique(self.owners[among & ~np.isnan(self.values)]))

    def name_of(self, item: int) -> str:
        """Of a region."""
        return self.names[int(self.regions[item])]

    def outlines(self, layer: Layer) -> Geometries:
        if self.features is not None:
            return self.features.areas
        return outlines_apart(layer, frozenset(places_within().keys() & self.regions.tolist()))
