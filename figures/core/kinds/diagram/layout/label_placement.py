"""Finds each group's title and each edge's label a place that no line crosses."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from figures.core.arrays import Floats
from figures.core.graphics.geometry import Box
from figures.core.kinds.diagram.curves import sampled
from figures.core.kinds.diagram.graph import Graph
from figures.core.kinds.diagram.layout.placement import TITLE_INSET, Part, Placement, centered
from figures.core.kinds.diagram.typesetting import Setting

STEP = 1.5
OFFSET = 2.5
"""From a label to its own line."""
AMPLE, LEAST = 4.0, 1.2
"""From a label to any other line."""
MOST_TRIES = 40


def place_labels(graph: Graph, placement: Placement, widest: float) -> int:
    """Moves the labels, and returns how many found no clear place.

    A frame may grow to hold its title, while the whole stays within `widest`.
    """
    sheet = _Sheet(graph, placement)
    for name in placement.titles:
        if graph.groups[name].label:
            sheet.place_title(name, widest)
    hints, placement.labels = placement.labels, {}
    parts = [part for part in placement.texts.edges if part[0] in placement.routes]
    # A short edge has the fewest places to choose from.
    parts.sort(key=lambda part: len(sheet.lines[part[0]]))
    return sum(not sheet.place_label(part, hints.get(part)) for part in parts)


class _Sheet:
    def __init__(self, graph: Graph, placement: Placement) -> None:
        self.graph, self.placement = graph, placement
        self.lines = {index: sampled(route, STEP) for index, route in placement.routes.items()}
        points = np.concatenate([np.empty((0, 2)), *self.lines.values()])
        owners = np.repeat(list(self.lines), [len(line) for line in self.lines.values()])
        order = points[:, 0].argsort(kind="stable")
        self.x, self.y, self.owners = points[order, 0], points[order, 1], owners[order]
        solids = [placement.boxes[name] for name in graph.nodes]
        solids += [side for name in graph.groups for side in _sides(placement.boxes[name])]
        for index, line in self.lines.items():
            edge = graph.edges[index]
            ends = [line[-3:]] * bool(edge.head) + [line[:3]] * bool(edge.tail)
            solids += [Box.around(end).padded(1) for end in ends]
        self.solids = np.array([box.edges for box in solids])

    def crossers(self, box: Box) -> set[int]:
        near = slice(*self.x.searchsorted([box.left, box.right]))
        y = self.y[near]
        return set(self.owners[near][(y > box.top) & (y < box.bottom)].tolist())

    def is_free(self, box: Box) -> bool:
        left, top, right, bottom = self.solids.T
        return not (
            (left < box.right) & (right > box.left) & (top < box.bottom) & (bottom > box.top)
        ).any()

    def take(self, box: Box) -> Box:
        self.solids = np.vstack([self.solids, box.padded(0.5).edges])
        return box

    def place_title(self, name: str, widest: float) -> None:
        placement = self.placement
        title, frame = placement.titles[name], placement.boxes[name]
        slack = max(frame.right - TITLE_INSET - title.right, 0)
        shifts = [0, slack, *np.linspace(0, slack, MOST_TRIES).tolist()]
        beyond = np.linspace(0, title.width, MOST_TRIES).tolist()
        for shift in [*shifts, *(each for by in beyond[1:] for each in (-by, slack + by))]:
            box = title.moved(shift, 0)
            if not self.crossers(box.padded(2)) and self._widen(name, shift, slack, widest):
                title = box
                break
        for index in self.crossers(title.padded(LEAST)):
            placement.gaps.setdefault(index, []).append(title.padded(LEAST))
        placement.titles[name] = self.take(title)

    def _widen(self, name: str, shift: float, slack: float, widest: float) -> bool:
        """Makes the frame hold a title that is moved by `shift`, if nothing is in the way."""
        frame = self.placement.boxes[name]
        if 0 <= shift <= slack:
            return True
        if shift < 0:
            wider = replace(frame, left=frame.left + shift)
            strip = replace(wider.padded(AMPLE), right=frame.left - 0.1)
        else:
            wider = replace(frame, right=frame.right + shift - slack)
            strip = replace(wider.padded(AMPLE), left=frame.right + 0.1)
        is_possible = (
            self.is_free(strip)
            and not self.crossers(strip)
            and Box.union([self.placement.bounds, wider]).width <= widest
        )
        if is_possible:
            self.placement.boxes[name] = wider
            self.solids = np.vstack([self.solids, *(side.edges for side in _sides(wider))])
        return is_possible

    def place_label(self, part: Part, hint: Box | None) -> bool:
        index, text = part[0], self.placement.texts.edges[part]
        anchors = self._anchors(part, hint)
        for margin in (AMPLE, LEAST):
            for box in _beside(self.lines[index], anchors, text, hint):
                is_clear = self.is_free(box.padded(LEAST)) and not self.crossers(box.padded(LEAST))
                if is_clear and self.crossers(box.padded(margin)) <= {index}:
                    self.placement.labels[part] = self.take(box)
                    return True
        for at in anchors:
            box = centered(tuple(self.lines[index][at].tolist()), text.width, text.height)
            if self.is_free(box.padded(3)) and self.crossers(box.padded(LEAST)) <= {index}:
                self.placement.gaps.setdefault(index, []).append(box.padded(LEAST))
                self.placement.labels[part] = self.take(box)
                return True
        self.placement.labels[part] = hint or next(_beside(self.lines[index], anchors, text, None))
        return False

    def _anchors(self, part: Part, hint: Box | None) -> list[int]:
        """Points of the edge that it shares with no other, from the best place outwards."""
        index, line = part[0], self.lines[part[0]]
        spread = range(1, len(line) - 1, max(len(line) // MOST_TRIES, 1))
        own = [
            at
            for at in spread
            if self.crossers(centered(tuple(line[at].tolist()), 2, 2)) <= {index}
        ]
        own = own or [len(line) // 2]
        if part[1] != "label":
            return (own if part[1] == "tail_label" else own[::-1])[: max(len(own) // 2, 1)]
        best = own[len(own) // 2]
        if hint:
            best = min(own, key=lambda at: np.hypot(*(line[at] - hint.center)))
        return sorted(own, key=lambda at: abs(at - best))


def _beside(line: Floats, anchors: list[int], text: Setting, hint: Box | None) -> Iterator[Box]:
    for at in anchors:
        dx, dy = (line[min(at + 1, len(line) - 1)] - line[at - 1]).tolist()
        normal = np.array([dy, -dx]) / (np.hypot(dx, dy) or 1)
        reach = OFFSET + (abs(normal[0]) * text.width + abs(normal[1]) * text.height) / 2
        wanted = np.subtract(hint.center, line[at]) if hint else np.array([1, -1])
        for side in (1, -1) if normal @ wanted >= 0 else (-1, 1):
            yield centered(
                tuple((line[at] + normal * side * reach).tolist()), text.width, text.height
            )


def _sides(frame: Box) -> list[Box]:
    left, top, right, bottom = frame.edges
    upright = [Box(x, top, x, bottom) for x in (left, right)]
    return [*upright, *(Box(left, y, right, y) for y in (top, bottom))]
