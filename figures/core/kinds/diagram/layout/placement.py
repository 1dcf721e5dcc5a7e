"""Where a diagram's nodes, frames, edges and labels stand."""

from dataclasses import dataclass, field

import numpy as np

from figures.core.graphics.geometry import Box
from figures.core.kinds.diagram.curves import Curve, Point
from figures.core.kinds.diagram.graph import Direction
from figures.core.kinds.diagram.typesetting import Setting

Part = tuple[int, str]
"""An edge's place in the list, and `label`, `head_label` or `tail_label`."""
TITLE_INSET = 5.0


@dataclass(frozen=True)
class Texts:
    """Every label, set to one width."""

    nodes: dict[str, Setting]
    titles: dict[str, Setting]
    edges: dict[Part, Setting]


@dataclass
class Placement:
    texts: Texts
    boxes: dict[str, Box] = field(default_factory=dict)
    """Of nodes, and the frames of groups."""
    titles: dict[str, Box] = field(default_factory=dict)
    routes: dict[int, Curve] = field(default_factory=dict)
    labels: dict[Part, Box] = field(default_factory=dict)
    flows: dict[int, Direction] = field(default_factory=dict)
    """The direction of the flow that each edge is part of."""
    gaps: dict[int, list[Box]] = field(default_factory=dict)
    """Where an edge is interrupted, to let a label through."""

    @property
    def bounds(self) -> Box:
        boxes = [*self.boxes.values(), *self.labels.values()]
        if self.routes:
            # Control points too, since a reader of the SVG bounds a curve by them.
            boxes.append(Box.around(np.concatenate(list(self.routes.values())).reshape(-1, 2)))
        return Box.union(boxes)

    def absorb(self, inner: "Placement", center: Point) -> None:
        x, y = np.subtract(center, inner.bounds.center).tolist()
        self.boxes |= {name: box.moved(x, y) for name, box in inner.boxes.items()}
        self.titles |= {name: box.moved(x, y) for name, box in inner.titles.items()}
        self.labels |= {part: box.moved(x, y) for part, box in inner.labels.items()}
        self.routes |= {index: route + np.array([x, y]) for index, route in inner.routes.items()}
        self.flows |= inner.flows


def centered(center: Point, width: float, height: float) -> Box:
    return Box(-width / 2, -height / 2, width / 2, height / 2).moved(*center)


def to_flow(box: Box, way: Direction) -> Box:
    """As it would stand if the flow ran down the page."""
    left, top, right, bottom = box.edges
    if way in {"LR", "RL"}:
        left, top, right, bottom = top, left, bottom, right
    return Box(left, -bottom, right, -top) if way in {"BT", "RL"} else Box(left, top, right, bottom)


def to_page(point: Point, way: Direction) -> Point:
    across, down = point[0], -point[1] if way in {"BT", "RL"} else point[1]
    return (down, across) if way in {"LR", "RL"} else (across, down)
