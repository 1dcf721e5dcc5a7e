"""Which engine draws a request, and why."""

from dataclasses import dataclass
from typing import Literal

from figures.core.spec.request import FigureStyle

Kind = Literal["chart", "diagram", "map", "illustration", "panels"]


@dataclass(frozen=True)
class Route:
    kind: Kind
    """The package of the engine."""
    style: FigureStyle | None
    """None for panels, which may be of several."""
    reason: str

    @property
    def engine(self) -> Literal["vector", "image"]:
        return "image" if self.kind == "illustration" else "vector"
