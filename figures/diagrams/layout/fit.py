"""Tries wrappings and directions until the diagram fits its page in the largest type."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from matplotlib.path import Path

from figures.diagrams import graphviz
from figures.diagrams.curves import backwards, flattened, leaving
from figures.diagrams.graph import Graph
from figures.diagrams.layout.elbows import suits_elbows, with_elbows
from figures.diagrams.layout.grid import lay_out_grid
from figures.diagrams.layout.layered import TURNED, Options, lay_out
from figures.diagrams.layout.lettering import place_labels
from figures.diagrams.layout.placement import Placement, Texts
from figures.diagrams.setting import EM, Setter, Setting
from figures.diagrams.shapes import COMPACT, outline
from proofplate.errors import Refusal

WRAPS = (20 * EM, 14 * EM, 10 * EM, 7 * EM, 4.5 * EM)
"""The widest that a line of text may be."""
TIGHT = 0.75
TURN_COST, WRAP_COST = 0.2, 0.025
"""The share of the type size that is worth giving up to keep a direction, or a wider line."""
INSTRUCTIONS = 8 * 10**9
"""For Graphviz, in each degree of haste: a few seconds' work."""
LARGE = 250
"""Nodes and edges together, above which Graphviz is hurried."""


@dataclass(frozen=True)
class Room:
    """In points."""

    width: float
    height: float
    largest: float
    smallest: float
    """The type sizes to choose between."""

    def size_for(self, placement: Placement) -> float:
        bounds = placement.bounds
        size = EM * min(self.width / bounds.width, self.height / bounds.height) + 1e-6
        if size < self.smallest:
            return max(math.floor(size * 100) / 100, 0.01)
        return min(max(math.floor(size * 2) / 2, self.smallest), self.largest)


@dataclass(frozen=True)
class Trial:
    placement: Placement
    size: float
    cost: float = 0
    note: str | None = None


@dataclass(frozen=True)
class Fit:
    placement: Placement
    size: float
    need: tuple[float, float]
    """The least width at which it fits in the smallest legal type, and its height then."""
    notes: list[str]


def fit(graph: Graph, setter: Setter, room: Room, *, spacing: float, keeps_direction: bool) -> Fit:
    def merit(trial: Trial) -> tuple[bool, bool, float]:
        is_legal = trial.size >= room.smallest
        return (
            is_legal,
            is_legal and keeps_direction and not trial.note,
            trial.size * (1 - trial.cost),
        )

    is_grid = any(node.cell for node in graph.nodes.values())
    trials: list[Trial] = []
    for trial in _grids(graph, setter, room) if is_grid else _layers(graph, setter, room, spacing):
        trials.append(trial)
        if trial.size == room.largest:
            break
    best = max(trials, key=merit)
    placement = _finished(graph, best, room, may_reroute=not is_grid)
    shapes = [placement if each is best else each.placement for each in trials]
    notes = [best.note] if best.note else []
    return Fit(placement, room.size_for(placement), _need(shapes, room), notes)


def _grids(graph: Graph, setter: Setter, room: Room) -> Iterator[Trial]:
    steps = int((room.largest - room.smallest) * 2)
    widths = [room.width * EM / (room.largest - step / 2) for step in range(steps + 1)]
    for width in [*widths, *(widths[-1] * more for more in (1.25, 1.5, 2, 3))]:
        placement = lay_out_grid(graph, setter, width)
        size = room.size_for(placement)
        yield Trial(placement, size)
        if size >= room.smallest and placement.bounds.width <= width + 0.01:
            if placement.bounds.height * room.width <= room.height * width:
                return


def _layers(graph: Graph, setter: Setter, room: Room, spacing: float) -> Iterator[Trial]:
    ways = [(Options(graph.direction), 0.0, None)]
    if any(group.direction not in {None, graph.direction} for group in graph.groups.values()):
        note = "Subgraphs follow the diagram's direction instead of their own, to fit the page."
        ways.append((Options(graph.direction, turns_groups=True), TURN_COST, note))
    if graph.engine == "dot" and (graph.edges or len(graph.nodes) > 1):
        turned = TURNED[graph.direction]
        note = f"The diagram was turned from {graph.direction} to {turned}, to fit the page."
        ways.append((Options(turned), TURN_COST, note))
        if any(group.direction not in {None, turned} for group in graph.groups.values()):
            ways.append((Options(turned, turns_groups=True), TURN_COST, note))

    found = False
    for haste in range(len(graph.nodes) + len(graph.edges) > LARGE, 3):
        budget = graphviz.Budget(INSTRUCTIONS)
        for options, cost, note in ways:
            options = replace(options, spacing=spacing, haste=haste)
            for trial in _wrappings(graph, setter, room, options, budget):
                found = True
                yield replace(trial, cost=trial.cost + cost, note=note)
        if found:
            return
    raise Refusal(
        "The diagram is too tangled to lay out in the time allowed.",
        code="limit_exceeded",
        field=graph.field_name,
        suggestion="Split it, or leave out some of its longest edges.",
    )


def _wrappings(
    graph: Graph, setter: Setter, room: Room, options: Options, budget: graphviz.Budget
) -> Iterator[Trial]:
    """Narrower lines while it is too wide, and at last narrower gaps."""
    earlier, best = None, None
    try:
        for place, wrap in enumerate(WRAPS):
            texts = _set(graph, setter, wrap)
            if earlier is None or _widths(texts) != _widths(earlier):
                placement = lay_out(graph, texts, options, budget)
                trial = Trial(placement, room.size_for(placement), place * WRAP_COST)
                best = trial if best is None or trial.size > best.size else best
                yield trial
                if placement.bounds.width * room.height < placement.bounds.height * room.width:
                    break
            earlier = texts
        if best and best.size < room.smallest and options.spacing == 1:
            placement = lay_out(
                graph, best.placement.texts, replace(options, spacing=TIGHT), budget
            )
            yield Trial(placement, room.size_for(placement), best.cost + WRAP_COST)
    except graphviz.LayoutFailed:
        return


def _set(graph: Graph, setter: Setter, wrap: float) -> Texts:
    def of_node(name: str) -> Setting:
        node = graph.nodes[name]
        if node.shape not in COMPACT:
            return setter.set(node.label, wrap)
        whole = setter.set(node.label, math.inf)
        squarish = max(round(math.sqrt(whole.width * whole.height) * 2.1), 7 * EM)
        return setter.set(node.label, min(wrap, squarish))

    labels = {
        (index, part): setter.set(label, max(wrap * 0.6, WRAPS[-1]))
        for index, edge in enumerate(graph.edges)
        for part in ("label", "tail_label", "head_label")
        if (label := getattr(edge, part)) and not edge.style.hidden
    }
    titles = {k: setter.set(g.label.in_bold(), wrap * 1.5) for k, g in graph.groups.items()}
    return Texts({name: of_node(name) for name in graph.nodes}, titles, labels)


def _widths(texts: Texts) -> list[float]:
    return [
        each.width for part in (texts.nodes, texts.titles, texts.edges) for each in part.values()
    ]


def _finished(graph: Graph, trial: Trial, room: Room, *, may_reroute: bool) -> Placement:
    """With right-angled edges if they cost neither a label its place nor the type its size."""
    squared = with_elbows(graph, trial.placement) if may_reroute and suits_elbows(graph) else None
    if squared:
        squared = _trimmed(graph, squared)
        is_lettered = not place_labels(graph, squared)
        if is_lettered and room.size_for(squared) >= max(
            trial.size - 0.5, min(trial.size, room.smallest)
        ):
            return squared
    curved = _trimmed(graph, trial.placement)
    place_labels(graph, curved)
    return curved


def _trimmed(graph: Graph, placement: Placement) -> Placement:
    """A copy whose edges end on the outlines of their nodes, without the hidden ones."""
    shapes = {name: node.shape for name, node in graph.nodes.items()}
    joints = {name for name, node in graph.nodes.items() if node.style.hidden and not node.label}
    rims = {
        name: Path(flattened(outline(shapes.get(name, "box"), box))[0])
        for name, box in placement.boxes.items()
        if name not in joints
    }
    routes = {}
    for index, route in placement.routes.items():
        edge = graph.edges[index]
        if not edge.style.hidden:
            for end in (edge.source, edge.target):
                route = backwards(
                    leaving(route, rims[end].contains_points) if end in rims else route
                )
            routes[index] = route
    return replace(placement, routes=routes, titles=dict(placement.titles), gaps={})


def _need(placements: list[Placement], room: Room) -> tuple[float, float]:
    scale = room.smallest / EM
    sizes = [(p.bounds.width * scale, p.bounds.height * scale) for p in placements]
    short_enough = [size for size in sizes if size[1] <= room.height]
    return min(short_enough) if short_enough else min(sizes, key=lambda size: size[1])
