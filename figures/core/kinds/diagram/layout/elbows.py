"""Joins the boxes with right-angled lines, as journals print them, if every edge can be so drawn.

Graphviz's own `splines=ortho` drops labels, and lets unrelated edges run together. Here two edges
share a stretch only as a fork from one node or a join into one, so no line can be misread.
"""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise

from figures.core.graphics.geometry import Box
from figures.core.kinds.diagram.curves import Point, through
from figures.core.kinds.diagram.graph import Direction, Edge, Graph
from figures.core.kinds.diagram.layout.elbow_options import ARROW_ROOM, TRACK, Span, options
from figures.core.kinds.diagram.layout.placement import Placement, to_flow, to_page
from figures.core.kinds.diagram.shapes import ROUND

MOST_EDGES = 150
CLEARANCE, CROSSING_COST = 3.0, 3.0
EDGES_PER_CROSSING = 7
LABEL_ROOM = 16.0


@dataclass(frozen=True)
class _Stretch:
    edge: Edge
    corners: list[Point]
    place: int
    box: Box
    """Without what lies within the edge's own ends."""


@dataclass(frozen=True)
class _Meetings:
    crossings: int
    shares: dict[int, str]


def suits_elbows(graph: Graph) -> bool:
    edges = graph.shown_edges.values()
    if len(edges) > MOST_EDGES or graph.engine != "dot" or any(e.source == e.target for e in edges):
        return False
    if graph.routing != "auto":
        return graph.routing == "elbows"
    shapes = [node.shape for node in graph.nodes.values() if node.label]
    joints = {name for name, node in graph.nodes.items() if node.shape == "point"}
    is_flow = all(edge.head or {edge.source, edge.target} & joints for edge in edges)
    return is_flow and sum(shape in ROUND | {"text"} for shape in shapes) < len(shapes) / 2


def with_elbows(graph: Graph, placement: Placement) -> Placement | None:
    router = _Router(graph, replace(placement, routes={}, labels={}))
    edges = graph.shown_edges
    spans = {index: router.span(edge, placement, index) for index, edge in edges.items()}

    def difficulty(index: int) -> tuple[bool, int, float]:
        source, target = spans[index].source, spans[index].target
        drop, shift = spans[index].ceiling - spans[index].floor, source.center[0] - target.center[0]
        return target.bottom < source.top, round(abs(drop) / 40), abs(shift)

    for index in sorted(edges, key=difficulty):
        if not router.route(index, edges[index], spans[index], placement.flows[index]):
            return None
    is_tangled = router.crossings > 1 + len(edges) // EDGES_PER_CROSSING
    return None if is_tangled and graph.routing == "auto" else router.placement


class _Router:
    def __init__(self, graph: Graph, placement: Placement) -> None:
        self.graph, self.placement = graph, placement
        self.stretches: list[_Stretch] = []
        self.crossings = 0
        self.shares: dict[int, str] = {}
        """By the `id` of an edge: whether it runs with others as a fork or as a join."""
        shown = graph.shown_edges.values()
        self.outs, self.ins = Counter(e.source for e in shown), Counter(e.target for e in shown)
        self.decisions = {name for name, node in graph.nodes.items() if node.shape == "diamond"}
        self.flowing = {
            way: {name: to_flow(box, way) for name, box in placement.boxes.items()}
            for way in set(placement.flows.values())
        }

    def span(self, edge: Edge, laid_out: Placement, index: int) -> Span:
        way = laid_out.flows[index]
        boxes = self.flowing[way]
        source, target = boxes[edge.source], boxes[edge.target]
        others = [boxes[name] for name in self._obstacles(edge)] + [source, target]
        top, bottom = min(source.top, target.top), max(source.bottom, target.bottom)
        between = [box for box in others if box.top < bottom and box.bottom > top]
        middle = (source.center[0] + target.center[0]) / 2
        sides = {x for box in between for x in (box.left - ARROW_ROOM, box.right + ARROW_ROOM)}
        sides |= {min(sides) - 2 * TRACK, max(sides) + 2 * TRACK}
        sides |= {x for box in between for x in (box.left - 5.5, box.right + 5.5)}
        route = laid_out.routes[index]
        sides.add(to_flow(Box.around(route[len(route) // 2, :1]), way).left)
        lanes = [
            x
            for x in sides
            if not any(b.left - CLEARANCE < x < b.right + CLEARANCE for b in between)
        ]
        return Span(
            source,
            target,
            max(b.bottom for b in between if abs(b.center[1] - source.center[1]) < 1),
            min(b.top for b in between if abs(b.center[1] - target.center[1]) < 1),
            sorted(lanes, key=lambda x: (abs(x - middle), x))[:8],
            is_aside=edge.aside,
            is_join=self.ins[edge.target] > 1 and self.outs[edge.source] == 1,
            leaves_decision=edge.source in self.decisions,
            enters_decision=edge.target in self.decisions,
        )

    def _obstacles(self, edge: Edge) -> list[str]:
        graph, ends = self.graph, {edge.source, edge.target}
        open_to_it = {*ends, *graph.around(edge.source), *graph.around(edge.target)}
        return [
            name
            for name in self.placement.boxes
            if name not in open_to_it and not ends.intersection(graph.around(name))
        ]

    def route(self, index: int, edge: Edge, span: Span, way: Direction) -> bool:
        boxes = self.placement.boxes
        obstacles = [boxes[name].padded(CLEARANCE) for name in self._obstacles(edge)]
        best: tuple[float, _Meetings, list[_Stretch]] | None = None
        for cost, flowing in options(span):
            if best and cost >= best[0]:
                break
            stretches = _stretches(edge, [to_page(p, way) for p in flowing], boxes)
            if any(self._is_blocked(each.box, obstacles) for each in stretches):
                continue
            if met := self._meetings(stretches):
                whole = cost + CROSSING_COST * met.crossings
                best = best if best and best[0] <= whole else (whole, met, stretches)
        if best:
            self.crossings += best[1].crossings
            self.shares |= best[1].shares
            self.stretches += best[2]
            self.placement.routes[index] = through(best[2][0].corners)
            self.placement.labels[index, "label"] = _place_for_label(best[2])
        return best is not None

    def _is_blocked(self, line: Box, obstacles: list[Box]) -> bool:
        """By a box, or by running along a group's frame or through the band of its title."""
        if any(map(line.overlaps, obstacles)):
            return True
        for name, title in self.placement.titles.items():
            frame = self.placement.boxes[name]
            if not line.overlaps(frame.padded(CLEARANCE)):
                continue
            if _is_upright(line):
                if min(abs(line.left - frame.left), abs(line.left - frame.right)) < CLEARANCE:
                    return True
            elif line.overlaps(title.padded(1)) or any(
                abs(line.top - y) < 2 for y in frame.edges[1::2]
            ):
                return True
        return False

    def _meetings(self, stretches: list[_Stretch]) -> _Meetings | None:
        """None if it would run along another edge in a way that could be misread."""
        crossed, shares = set(), dict[int, str]()
        for new in stretches:
            reach = new.box.padded(CLEARANCE)
            for old in self.stretches:
                if not reach.overlaps(old.box) or self._meet_at_a_joint(new, old):
                    continue
                if _is_upright(new.box) != _is_upright(old.box):
                    upright, level = sorted([new.box, old.box], key=lambda box: box.width)
                    if upright.top + 1 < level.top < upright.bottom - 1 and (
                        level.left + 1 < upright.left < level.right - 1
                    ):
                        crossed.add((round(upright.left), round(level.top)))
                    continue
                if not self._may_share(new, old):
                    return None
                # An edge that both forked and joined would seem to link its two companions.
                kind = "fork" if new.edge.source == old.edge.source else "join"
                for edge in map(id, (new.edge, old.edge)):
                    if shares.setdefault(edge, self.shares.get(edge, kind)) != kind:
                        return None
        return _Meetings(len(crossed), shares)

    def _meet_at_a_joint(self, new: _Stretch, old: _Stretch) -> bool:
        common = {new.edge.source, new.edge.target} & {old.edge.source, old.edge.target}
        joints = [self.placement.boxes[name].padded(1) for name in common]
        at_joint = any(j.width < 7 and j.overlaps(new.box) and j.overlaps(old.box) for j in joints)
        return at_joint and not new.box.padded(0.1).overlaps(_inner(old.box))

    def _may_share(self, new: _Stretch, old: _Stretch) -> bool:
        a, b = new.edge, old.edge
        if a.style != b.style or (a.source, a.target) == (b.source, b.target):
            return False
        if a.source == b.source and not (a.tail or b.tail) and new.place == old.place:
            return _same(new.corners[: new.place + 1], old.corners[: old.place + 1])
        if a.target != b.target or a.head != b.head:
            return False
        return _same(new.corners[new.place + 1 :], old.corners[old.place + 1 :])


def _stretches(edge: Edge, corners: list[Point], boxes: dict[str, Box]) -> list[_Stretch]:
    ends = (
        _on_rim(corners[0], corners[1], boxes[edge.source]),
        _on_rim(corners[-1], corners[-2], boxes[edge.target]),
    )
    return [
        _Stretch(edge, corners, place, Box(min(x1, x2), min(y1, y2), max(x1, x2), max(y1, y2)))
        for place, ((x1, y1), (x2, y2)) in enumerate(pairwise([ends[0], *corners[1:-1], ends[1]]))
    ]


def _place_for_label(stretches: list[_Stretch]) -> Box:
    """Above or right of the last stretch that has room, where it is plain which way is meant."""
    roomy = [each.box for each in stretches if max(each.box.width, each.box.height) > LABEL_ROOM]
    x, y = (roomy[-1] if roomy else stretches[-1].box).center
    return Box.at(x + 1, y - 1, 0)


def _on_rim(inner: Point, outer: Point, box: Box) -> Point:
    if abs(inner[0] - outer[0]) < 0.01:
        return inner[0], box.bottom if outer[1] > inner[1] else box.top
    return box.right if outer[0] > inner[0] else box.left, inner[1]


def _inner(line: Box) -> Box:
    x, y = (0, 1) if _is_upright(line) else (1, 0)
    return Box(line.left + x, line.top + y, line.right - x, line.bottom - y)


def _is_upright(line: Box) -> bool:
    return line.width < 0.01


def _same(first: list[Point], second: list[Point]) -> bool:
    return len(first) == len(second) and all(
        abs(a[0] - b[0]) + abs(a[1] - b[1]) < 0.05 for a, b in zip(first, second, strict=True)
    )
