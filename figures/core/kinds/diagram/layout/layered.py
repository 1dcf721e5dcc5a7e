"""Hands Graphviz measured boxes under names of our own, and reads back where it put them."""

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from figures.core.graphics.geometry import Box
from figures.core.kinds.diagram import graphviz
from figures.core.kinds.diagram.curves import Curve, Point, backwards, through
from figures.core.kinds.diagram.graph import Direction, Edge, Graph, connected
from figures.core.kinds.diagram.layout.placement import TITLE_INSET, Placement, Texts, centered
from figures.core.kinds.diagram.layout.structure import returning, single_file
from figures.core.kinds.diagram.shapes import BOXES, size_of
from figures.core.kinds.diagram.typesetting import Setting

RANK_GAP, NODE_GAP, FRAME_PAD = 20.0, 11.0, 8.0
ONWARD_WEIGHT, SINGLE_FILE_WEIGHT = 4, 16
"""Against 1 for an edge that loops back, so that the main line is the straight one."""
_HASTY = "nslimit=1; nslimit1=2; mclimit=0.2; searchsize=10;"


@dataclass(frozen=True)
class Options:
    direction: Direction
    turns_groups: bool = False
    """Whether groups run in `direction` too, whatever they ask for."""
    spacing: float = 1
    haste: int = 0
    """1 spends less effort on order and position, and 2 also draws straight lines."""


def lay_out(graph: Graph, texts: Texts, options: Options, budget: graphviz.Budget) -> Placement:
    return _Layout(graph, texts, options, budget).within(None, options.direction)


class _Layout:
    def __init__(
        self, graph: Graph, texts: Texts, options: Options, budget: graphviz.Budget
    ) -> None:
        self.graph, self.texts, self.options, self.budget = graph, texts, options, budget
        self.names = {name: f"n{place}" for place, name in enumerate([*graph.nodes, *graph.groups])}
        self.sizes = {name: size_of(node, texts.nodes[name]) for name, node in graph.nodes.items()}
        self.columns = {node.column: place for place, node in enumerate(graph.nodes.values())}
        self.holders = {name: list(graph.around(name)) for name in self.names}
        self.members: dict[str | None, list[str]] = {name: [] for name in [None, *graph.groups]}
        for name, holders in self.holders.items():
            self.members[holders[0] if holders else None].append(name)
        self.ties = [(edge.source, edge.target) for edge in graph.edges]
        self.ties += [(rank.members[0], other) for rank in graph.ranks for other in rank.members]
        entered = {each for a, b in self.ties for each in {*self.holders[a]} ^ {*self.holders[b]}}
        self.sealed = set(graph.groups) - entered
        """No edge or rank reaches into these groups, so each is laid out by itself, as one box."""

    def within(self, scope: str | None, direction: Direction) -> Placement:
        """The layout of a sealed group's contents, or with None of the whole diagram."""
        inner = {
            name: self._lay_out_sealed(name, direction)
            for name in self.graph.groups
            if name in self.sealed and self._scope(name) == scope
        }
        self.sizes |= {
            name: (each.bounds.width, each.bounds.height) for name, each in inner.items()
        }
        edges = {i: e for i, e in enumerate(self.graph.edges) if self._scope(e.source) == scope}
        back = returning(edges)
        single = single_file({index: edge for index, edge in edges.items() if index not in back})
        self._even_chains([edges[index] for index in sorted(single)], direction)
        weights = dict.fromkeys(back, 1) | dict.fromkeys(single, SINGLE_FILE_WEIGHT)
        lines = [*self._dot_graph(scope, direction), *self._dot_edges(edges, weights), "}"]
        dot = "\n".join(lines)
        placement = self._read(json.loads(graphviz.run(dot, self.graph.engine, self.budget)), edges)
        placement.flows = dict.fromkeys(edges, direction)
        for name, each in inner.items():
            placement.absorb(each, placement.boxes[name].center)
        return placement

    def _scope(self, name: str) -> str | None:
        return next((group for group in self.holders[name] if group in self.sealed), None)

    def _lay_out_sealed(self, name: str, outer: Direction) -> Placement:
        own = None if self.options.turns_groups else self.graph.groups[name].direction
        placement, title = Placement(self.texts), self.texts.titles[name]
        frame = Box.at(0, 0, FRAME_PAD)
        if self.members[name]:
            placement = self.within(name, own or outer)
            frame = placement.bounds.padded(FRAME_PAD)
        x, half = frame.center[0], max(frame.width, title.width + 2 * FRAME_PAD) / 2
        top = frame.top - title.height - 2 if title.height else frame.top
        bottom = frame.bottom if self.members[name] else frame.top + FRAME_PAD
        placement.boxes[name] = Box(x - half, top, x + half, bottom)
        placement.titles[name] = _title_box(placement.boxes[name], title, is_above=True)
        return placement

    def _even_chains(self, links: list[Edge], direction: Direction) -> None:
        """Boxes that follow one another in single file take one breadth, within reason."""
        side = int(direction in {"LR", "RL"})
        boxes = [name for name, n in self.graph.nodes.items() if n.shape in BOXES and n.label]
        for chain in connected(boxes, [(edge.source, edge.target) for edge in links]):
            breadth = max(self.sizes[name][side] for name in chain)
            for name in chain:
                width, height = self.sizes[name]
                if not side or height > breadth / 3:
                    self.sizes[name] = (width, breadth) if side else (breadth, height)

    def _dot_graph(self, scope: str | None, direction: Direction) -> Iterator[str]:
        graph, options = self.graph, self.options
        is_straight = graph.routing == "lines" or options.haste > 1
        yield f"digraph {{ rankdir={direction}; splines={'line' if is_straight else 'true'};"
        yield f"ranksep={_inches(RANK_GAP * options.spacing)};"
        yield f"nodesep={_inches(NODE_GAP * options.spacing)};"
        yield f'overlap=false; sep="+{8 * options.spacing:.0f}"; mindist=0.3;'
        yield "fontname=Courier; fontsize=2;"
        if options.haste:
            yield _HASTY
        if graph.ranks and graph.groups:
            yield "newrank=true;"
        yield 'node [fixedsize=true, label=""];'
        yield "edge [dir=none, headclip=false, tailclip=false, fontname=Courier, fontsize=2];"
        members = self.members[scope]
        if direction in {"LR", "RL"}:
            # Graphviz stacks unlinked parts from the bottom up, and people read from the top.
            members = [name for part in reversed(self._parts(members)) for name in part]
        yield from self._dot_members(members)
        for rank in graph.ranks:
            if rank.members and self._scope(rank.members[0]) == scope:
                level = "; ".join(self.names[name] for name in rank.members)
                yield f"{{ rank={rank.kind}; {level} }}"

    def _dot_edges(self, edges: dict[int, Edge], weights: dict[int, int]) -> Iterator[str]:
        def order(index: int) -> tuple[bool, bool]:
            edge = edges[index]
            return edge.aside, edge.source == edge.target and bool(edge.label)

        # An edge that goes aside comes last of its node's, and so right of the flow. A loop with
        # a label comes outside the plain ones.
        for index in sorted(edges, key=order):
            edge = edges[index]
            ends = self._stand_in(edge.source, is_source=True), self._stand_in(edge.target)
            length = edge.length + (ends != (edge.source, edge.target))
            is_layered = self.graph.engine == "dot" and not self.graph.ranks
            weight = edge.weight * (weights.get(index, ONWARD_WEIGHT) if is_layered else 1)
            label = self.texts.edges.get((index, "label"))
            if edge.aside and edge.source in self.graph.nodes:
                yield f"{self.names[edge.source]} [ordering=out]"
            yield (
                f"{self.names[ends[0]]} -> {self.names[ends[1]]} [id={index}, minlen={length}, "
                f"weight={weight}, constraint={edge.ranks}, len={self.options.spacing:.2f}"
                + (f', label="{_filler(label.width + 7, label.height)}"]' if label else "]")
            )

    def _parts(self, members: list[str]) -> list[list[str]]:
        """The members, gathered by the edges and ranks that tie them or their contents."""
        outer = {name: name for name in members}
        outer |= {n: g for n, holders in self.holders.items() for g in holders if g in members}
        links = [(outer[a], outer[b]) for a, b in self.ties if a in outer and b in outer]
        return [sorted(part, key=members.index) for part in connected(members, links)]

    def _dot_members(self, members: list[str]) -> Iterator[str]:
        for name in members:
            node, short = self.graph.nodes.get(name), self.names[name]
            if node or name in self.sealed:
                width, height = map(_inches, self.sizes[name])
                column = self.columns[node.column] if node and node.column else ""
                yield f'{short} [shape=box, width={width}, height={height}, group="{column}"]'
                continue
            title = self.texts.titles[name]
            # Graphviz adds 8 to the height of a cluster's label.
            filler = _filler(title.width, title.height - 2.5) if title.height else ""
            yield f'subgraph cluster_{short} {{ margin={FRAME_PAD}; label="{filler}";'
            yield from self._dot_members(self.members[name])
            yield "}"

    def _stand_in(self, end: str, *, is_source: bool = False) -> str:
        """Graphviz links only nodes, so a group's edge runs to its first or from its last."""
        if end in self.graph.nodes or end in self.sealed:
            return end
        inside = {name for name, holders in self.holders.items() if end in holders}
        links = [e for e in self.graph.edges if e.source in inside and e.target in inside]
        taken = {edge.source if is_source else edge.target for edge in links}
        free = [name for name in self.members[end] if name not in taken] or self.members[end]
        return self._stand_in(free[len(free) // 2], is_source=is_source)

    def _read(self, drawn: dict[str, Any], edges: dict[int, Edge]) -> Placement:
        placement, ours = Placement(self.texts), {short: name for name, short in self.names.items()}
        centers = {}
        for thing in drawn["objects"]:
            name = ours.get(thing["name"].removeprefix("cluster_"))
            if name is not None and "pos" in thing:
                centers[thing["_gvid"]] = _points(thing["pos"])[0]
                placement.boxes[name] = centered(centers[thing["_gvid"]], *self.sizes[name])
            elif name is not None and "bb" in thing:
                frame = placement.boxes[name] = Box.around(np.array(_points(thing["bb"])))
                is_above = "lp" not in thing or _points(thing["lp"])[0][1] < frame.center[1]
                placement.titles[name] = _title_box(
                    frame, self.texts.titles[name], is_above=is_above
                )
        for line in drawn.get("edges", []):
            index = int(line["id"])
            placement.routes[index] = _route(line, centers[line["tail"]], centers[line["head"]])
            if (label := self.texts.edges.get((index, "label"))) and "lp" in line:
                center = _points(line["lp"])[0]
                placement.labels[index, "label"] = centered(center, label.width, label.height)
        ends = {end for edge in edges.values() for end in (edge.source, edge.target)}
        if edges.keys() - placement.routes.keys() or ends - placement.boxes.keys():
            raise graphviz.LayoutFailed("Graphviz lost an edge or a cluster.")
        return placement


def _route(line: dict[str, Any], start: Point, end: Point) -> Curve:
    points = np.array(_points(line.get("pos", "").split(";")[0]))
    if len(points) < 4:
        return through([start, end])
    curve = np.array([points[at : at + 4] for at in range(0, len(points) - 3, 3)])
    is_reversed = math.dist(points[0], start) > math.dist(points[-1], start) + 1
    return backwards(curve) if is_reversed else curve


def _title_box(frame: Box, title: Setting, *, is_above: bool) -> Box:
    inset = 4 + title.height / 2
    y = frame.top + inset if is_above else frame.bottom - inset
    return centered((frame.left + TITLE_INSET + title.width / 2, y), title.width, title.height)


def _points(text: str) -> list[Point]:
    """Graphviz's y runs up the page."""
    numbers = [float(number) for number in text.replace(",", " ").split()]
    return [(x, -y) for x, y in zip(numbers[::2], numbers[1::2], strict=True)]


def _inches(length: float) -> str:
    return f"{length / 72:.4f}"


def _filler(width: float, height: float) -> str:
    """Text of a given size, as a label takes no other size: 2 pt Courier is 1.2 by 2.4."""
    letters, lines = math.ceil(min(width, 5000) / 1.2), round(min(height, 5000) / 2.4)
    return "x" * letters + "\\nx" * max(lines - 1, 0)
