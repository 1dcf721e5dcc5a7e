"""Small moves after Graphviz that make right-angled lines look meant: even ranks, centred forks."""

from collections import defaultdict

from figures.core.graphics.geometry import Box
from figures.core.kinds.diagram.graph import Direction, Edge, Graph, connected
from figures.core.kinds.diagram.layout.placement import Placement, centered, to_flow
from figures.core.kinds.diagram.shapes import BOXES

CLEARANCE, FRAME_CLEARANCE = 8.0, 6.0
LARGEST_NUDGE = 14.0


def evened(graph: Graph, placement: Placement) -> dict[str, Box]:
    """Boxes of one rank take one depth, for which the rank has room already."""
    flows = {
        end: placement.flows[i] for i, e in enumerate(graph.edges) for end in (e.source, e.target)
    }
    ranks: dict[object, list[str]] = defaultdict(list)
    for name, node in graph.nodes.items():
        if node.shape in BOXES and node.label and name in flows:
            level = round(to_flow(placement.boxes[name], flows[name]).center[1])
            ranks[node.group, flows[name], level].append(name)
    boxes = dict(placement.boxes)
    for names in ranks.values():
        depths = {name: to_flow(boxes[name], flows[name]).height for name in names}
        deepest, is_upright = max(depths.values()), flows[names[0]] in {"TB", "BT"}
        for name in (name for name in names if not is_upright or depths[name] > deepest / 2):
            box = boxes[name]
            size = (box.width, deepest) if is_upright else (deepest, box.height)
            boxes[name] = centered(box.center, *size)
    return boxes


def aligned(graph: Graph, placement: Placement) -> dict[str, Box]:
    boxes = dict(placement.boxes)
    for way in dict.fromkeys(placement.flows.values()):
        edges = [edge for index, edge in enumerate(graph.edges) if placement.flows[index] == way]
        _Aligner(graph, boxes, way, edges).align()
    return boxes


class _Aligner:
    def __init__(
        self, graph: Graph, boxes: dict[str, Box], way: Direction, edges: list[Edge]
    ) -> None:
        self.graph, self.boxes, self.way = graph, boxes, way
        self.axis = int(way in {"LR", "RL"})
        self.limits = Box.union(boxes.values()).padded(0.01)
        flowing = {name: to_flow(box, way) for name, box in boxes.items()}
        self.edges = [
            edge
            for edge in edges
            if flowing[edge.source].bottom < flowing[edge.target].top and not edge.aside
        ]
        self.fixed = {end for edge in edges if edge.aside for end in (edge.source, edge.target)}
        level = [
            e for e in edges if abs(flowing[e.source].center[1] - flowing[e.target].center[1]) < 1
        ]
        self.fixed |= {*graph.groups, *(end for e in level for end in (e.source, e.target))}
        self.order = sorted(boxes, key=lambda name: -flowing[name].top)

    def _across(self, name: str) -> float:
        return self.boxes[name].center[self.axis]

    def align(self) -> None:
        """Each run of nodes that stand in line moves as one, from the last rank back."""
        runs = self._runs()
        for name in self.order:
            run, here = runs[name], self._across(name)
            is_movable = self.fixed.isdisjoint(run)
            if is_movable and any(self._slide(run, x - here) for x in self._better_places(name)):
                runs = self._runs()
        for name in reversed(self.order):
            if self._center_branches(name, runs):
                runs = self._runs()

    def _center_branches(self, name: str, runs: dict[str, list[str]]) -> bool:
        """Where a fork could not move over its branches, they move under it."""
        after = [edge.target for edge in self.edges if edge.source == name]
        if len(after) < 2 or sum(edge.target in after for edge in self.edges) > len(after):
            return False
        shifts = [self._across(name) - self._across(each) for each in after]
        branches = list(dict.fromkeys(each for first in after for each in runs[first]))
        is_movable = self.fixed.isdisjoint(branches) and all(abs(by) >= 1 for by in shifts)
        middle = (min(shifts) + max(shifts)) / 2
        return is_movable and abs(middle) >= 1 and self._slide(branches, middle)

    def _runs(self) -> dict[str, list[str]]:
        links = [(edge.source, edge.target) for edge in self.edges]
        straight = [(a, b) for a, b in links if abs(self._across(a) - self._across(b)) < 1]
        return {name: run for run in connected(self.order, straight) for name in run}

    def _better_places(self, name: str) -> list[float]:
        """The middle of its fork or join, or else in line with a neighbour that is nearly so."""
        here = self._across(name)
        after = [self._across(e.target) for e in self.edges if e.source == name]
        before = [self._across(e.source) for e in self.edges if e.target == name]
        sides = [side for side in (after, before) if all(abs(x - here) >= 1 for x in side)]
        middles = [(min(side) + max(side)) / 2 for side in sides if len(side) > 1]
        return [*middles, *(x for side in sides for x in side if abs(x - here) < LARGEST_NUDGE)]

    def _slide(self, run: list[str], shift: float) -> bool:
        offset = (0, shift) if self.axis else (shift, 0)
        places = {name: self.boxes[name].moved(*offset) for name in run}
        if is_free := all(self._is_free(name, box, run) for name, box in places.items()):
            self.boxes |= places
        return is_free

    def _is_free(self, name: str, box: Box, run: list[str]) -> bool:
        holders = set(self.graph.around(name))
        swept = Box.union([box, self.boxes[name]]).padded(CLEARANCE)
        return self.limits.contains(box) and all(
            other.contains(box.padded(FRAME_CLEARANCE))
            if each in holders
            else not other.overlaps(swept)
            for each, other in self.boxes.items()
            if each not in run
        )
