"""Chooses the layout that fits the page best, and finishes it: its lines and its labels."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from matplotlib.path import Path

from figures.core.kinds.diagram.curves import backwards, flattened, leaving
from figures.core.kinds.diagram.graph import Graph
from figures.core.kinds.diagram.layout.candidates import Room, Search, Trial
from figures.core.kinds.diagram.layout.elbows import suits_elbows, with_elbows
from figures.core.kinds.diagram.layout.label_placement import place_labels
from figures.core.kinds.diagram.layout.placement import Placement
from figures.core.kinds.diagram.layout.tidying import aligned, evened
from figures.core.kinds.diagram.shapes import outline
from figures.core.kinds.diagram.typesetting import EM, Setter

MOST_FINISHED = 3
Size = tuple[float, float]


@dataclass(frozen=True)
class Fit:
    placement: Placement
    size: float
    needs: list[Size]
    """The width and height of each layout that was tried, in the smallest legal type."""
    notes: list[str]


def fit(graph: Graph, setter: Setter, room: Room, *, spacing: float, keeps_direction: bool) -> Fit:
    search = Search(graph, setter, room, keeps_direction=keeps_direction)
    trials = sorted(search.run(spacing), key=search.preference, reverse=True)
    most = 1 if graph.is_large else MOST_FINISHED
    finished: list[Trial] = []
    for trial in [each for each in trials[:most] if each.size >= room.smallest] or trials[:1]:
        placement, unplaced = _finished(graph, trial, room)
        size = room.size_for(placement)
        finished.append(replace(trial, placement=placement, size=size, unplaced=unplaced))
        if size >= room.smallest and not unplaced:
            break
    best = min(finished, key=lambda each: (each.size < room.smallest, each.unplaced))
    tried = [*finished, *trials[len(finished) :]]
    scale = room.smallest / EM
    needs = [(box.width * scale, box.height * scale) for box in (t.placement.bounds for t in tried)]
    return Fit(best.placement, best.size, needs, [best.note] if best.note else [])


def _finished(graph: Graph, trial: Trial, room: Room) -> tuple[Placement, int]:
    """The layout with its lines and labels, and how many labels found no clear place.

    Its edges are right-angled if that costs neither a label its place nor the type its size.
    """
    least = (
        max(trial.size - 0.5, room.smallest) if trial.size >= room.smallest else trial.size * 0.95
    )
    widest = room.width * EM / trial.size
    for squared in _squared(graph, trial):
        placement = _trimmed(graph, squared)
        if not place_labels(graph, placement, widest) and room.size_for(placement) >= least:
            return placement, 0
    placement = _trimmed(graph, trial.placement)
    return placement, place_labels(graph, placement, widest)


def _squared(graph: Graph, trial: Trial) -> Iterator[Placement]:
    if trial.is_grid or not suits_elbows(graph):
        return
    even = replace(trial.placement, boxes=evened(graph, trial.placement))
    tidy = replace(even, boxes=aligned(graph, even))
    for placement in [tidy] if tidy.boxes == even.boxes else [tidy, even]:
        if squared := with_elbows(graph, placement):
            yield squared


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
                outside = leaving(route, rims[end].contains_points) if end in rims else route
                route = backwards(outside)
            routes[index] = route
    boxes, titles = dict(placement.boxes), dict(placement.titles)
    return replace(placement, routes=routes, boxes=boxes, titles=titles, gaps={})
