"""Decides which engine draws a request, and says why."""

from dataclasses import dataclass
from typing import Literal

from figures.spec.request import FigureRequest, FigureStyle

Kind = Literal["charts", "diagrams", "maps", "illustrations", "panels"]


@dataclass(frozen=True)
class Route:
    kind: Kind
    """The package of the engine."""
    style: FigureStyle | None
    """None for panels, which may be of several."""
    reason: str

    @property
    def engine(self) -> Literal["vector", "image"]:
        return "image" if self.kind == "illustrations" else "vector"


def route(request: FigureRequest) -> Route:
    style = request.figure_style
    if request.panels:
        return Route("panels", style, "The request has panels.")
    if request.preferred_engine == "image" or style == "scientific_illustration":
        return Route("illustrations", style or "scientific_illustration", "An image was asked for.")
    if request.diagram or style == "scientific_diagram":
        return Route("diagrams", "scientific_diagram", "A diagram is drawn as vectors.")
    if request.map or style == "scientific_map":
        return Route("maps", "scientific_map", "A map is drawn as vectors.")
    return Route("charts", "scientific_chart", "A chart is drawn as vectors.")
