"""What one frame draws from, and how it agrees with the other frames of its plot."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from figures.core.arrays import Mask
from figures.core.graphics.axes.title import AxisKey
from figures.core.kinds.chart.plot import Facet

T = TypeVar("T")


class EmptyFacet(Exception):
    """None of the facet's rows can be plotted."""


@dataclass(frozen=True)
class Scope:
    """A chart type builds one frame at a time. Whatever must agree across frames, such as the
    categories or the bins, it works out from `pooled`. The frames are built again until each has
    seen what all the others offered.
    """

    facet: Facet | None = None
    rows: Mask | None = None
    """Those of the facet."""
    overlay: int | None = None
    has_layers: bool = False
    """Whether other charts share its axes."""
    free: frozenset[AxisKey] = frozenset()
    """The axes that each facet has for itself."""
    offers: dict[Hashable, dict[Hashable, Any]] = field(default_factory=dict)
    """By name, then by frame. It is one dictionary for all frames."""

    def pooled(self, name: Hashable, own: T, axis: AxisKey | None = None) -> list[T]:
        """Offer a value, and get those of all frames, or of all that share this axis."""
        self.offers.setdefault(self._key(name, axis), {})[self.facet, self.overlay] = own
        return self.offered(name, axis)

    def offered(self, name: Hashable, axis: AxisKey | None = None) -> list[Any]:
        return list(self.offers.get(self._key(name, axis), {}).values())

    def _key(self, name: Hashable, axis: AxisKey | None) -> Hashable:
        return name, axis, self.facet if axis in self.free else None
