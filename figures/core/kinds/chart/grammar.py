"""A layer is a statistic, positions and a mark, and any of them goes with any other.

The statistic works values out from the rows (`statistics/`), positions move them apart or stack
them (`positions/`), and the mark turns them into shapes (`marks/`).
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property

from figures.core.arrays import Floats
from figures.core.kinds.chart.claims import Claim
from figures.core.kinds.chart.layers import Layer


@dataclass(frozen=True, eq=False)
class Computed:
    """What a statistic gives for one series. The arrays run in step, and NaN breaks a line."""

    series: int | None
    claim: Claim
    x: Floats
    y: Floats
    _: KW_ONLY
    lower: Floats | None = None
    upper: Floats | None = None
    base: Floats | float = 0
    """Where a bar starts; it ends at `y`."""
    ends: Floats | None = None
    """Where each bin ends; it starts at `x`."""
    spans: Floats | float = 1
    """The share of the full width that each value may take."""
    room: float = 0
    """The width within which markers may stand aside for each other."""
    values: Floats | None = None
    """A third quantity, shown as size or colour."""
    tints: Floats | None = None
    """A quantity that each marker shows by its colour."""
    labels: dict[int, str] = field(default_factory=dict)
    """By the place in the arrays."""

    @property
    def limits(self) -> tuple[Floats, Floats]:
        """For what cannot do without them."""
        assert self.lower is not None
        assert self.upper is not None
        return self.lower, self.upper

    def map(self, change: Callable[[Floats], Floats]) -> "Computed":
        """With the same change made to `x`, `y` and the limits."""
        lower, upper = (None if x is None else change(x) for x in (self.lower, self.upper))
        return replace(self, x=change(self.x), y=change(self.y), lower=lower, upper=upper)


class Statistic(ABC):
    @abstractmethod
    def compute(self) -> list[Computed]:
        """One result for each series. It also records what it found, for the caption."""

    @cached_property
    def results(self) -> list[Computed]:
        """Worked out once, however many layers show it."""
        return self.compute()


class Position(ABC):
    @abstractmethod
    def move(self, results: list[Computed]) -> list[Computed]: ...


class Mark(ABC):
    @abstractmethod
    def draw(self, found: Computed) -> list[Layer]: ...


@dataclass(frozen=True)
class LayerSpec:
    statistic: Statistic
    mark: Mark
    positions: Sequence[Position] = ()
    _: KW_ONLY
    z: int = 0
    """A higher one is painted later. Those of one `z` are painted series by series."""
    is_spare_key: bool = False
    """It stands in the legend for a series that has nothing else to show there."""


def draw(specs: Iterable[LayerSpec]) -> list[Layer]:
    """The layers in the order of painting, each with the claim of its statistic."""
    drawn: list[tuple[LayerSpec, int, Layer]] = []
    for spec in specs:
        results = spec.statistic.results
        for position in spec.positions:
            results = position.move(results)
        for turn, found in enumerate(results):
            layers = (replace(layer, claim=found.claim) for layer in spec.mark.draw(found))
            drawn += [(spec, turn, layer) for layer in layers if len(layer.points)]
    drawn.sort(key=lambda each: (each[0].z, each[1]))
    keyed = {layer.series for _, _, layer in drawn if layer.keyed}
    return [
        replace(layer, keyed=True) if spec.is_spare_key and layer.series not in keyed else layer
        for spec, _, layer in drawn
    ]
