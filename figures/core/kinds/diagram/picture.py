"""The nodes, edges and words of a delivered SVG, found again for the checks."""

from functools import cached_property

import numpy as np

from figures.core.arrays import Floats
from figures.core.graphics.geometry import Box
from figures.core.graphics.text.markup import plain, squeezed
from figures.core.kinds.diagram.curves import flattened
from figures.core.kinds.diagram.graph import Graph
from figures.core.kinds.diagram.labels import Stack
from figures.core.scene.model import Scene, Shape, Text

BESIDE = 1.0
"""In ems: the furthest that a label stands from its edge."""


class Picture:
    """`data-series` says which thing a shape claims to be. The checks test that claim."""

    def __init__(self, scene: Scene, graph: Graph) -> None:
        self.scene = scene
        self.nodes = self._named("node", list(graph.nodes))
        self.frames = self._named("group", list(graph.groups))
        self.edges = {shape.series: shape for shape in scene.find(Shape, "edge", "heavy-edge")}
        self.heads: dict[int | None, list[Shape]] = {}
        for head in scene.find(Shape, "arrowhead"):
            self.heads.setdefault(head.series, []).append(head)
        self._lines: dict[Shape, list[Floats]] = {}

    def _named(self, role: str, names: list[str]) -> dict[str, Shape]:
        shapes = {shape.series: shape for shape in self.scene.find(Shape, role, f"heavy-{role}")}
        return {name: shapes[place] for place, name in enumerate(names) if place in shapes}

    @cached_property
    def size(self) -> float:
        """Of the labels' type, in points."""
        sizes = (run.size for t in self.scene.texts if t.role != "title" for run in t.runs)
        return max(sizes, default=12)

    @cached_property
    def texts(self) -> dict[str, list[Text]]:
        """By the node whose outline is nearest around each, in the order they are written."""
        held: dict[str, list[Text]] = {name: [] for name in self.nodes}
        names = list(self.nodes)
        edges = np.array([shape.box.edges for shape in self.nodes.values()]).reshape(-1, 4)
        for text in self.scene.find(Text, "node-label"):
            beyond = np.maximum(edges[:, :2] - text.box.center, text.box.center - edges[:, 2:])
            if names and beyond.max(axis=1).min() <= 0:
                held[names[beyond.max(axis=1).argmin()]].append(text)
        return held

    def words(self, node: str) -> str:
        return " ".join(text.words for text in self.texts.get(node, []))

    def edge_words(self, index: int, label: Stack) -> str:
        """The label as it reads, if all of it stands beside that edge."""
        found = []
        for paragraph in label.paragraphs() if index in self.edges else []:
            alike = self._edge_labels.get(squeezed(plain(paragraph.text)), [])
            # Each paragraph of a label stands a little further from the line.
            reach = self.size * (
                BESIDE + len(label.plain) * bool(label.parts[1:] or paragraph.mark)
            )
            edge = self.edges[index]
            around = edge.box.padded(reach)
            near = (
                t
                for t in alike
                if around.overlaps(t.box) and self.crosses(edge, t.box.padded(reach))
            )
            if (text := next(near, None)) is None:
                return ""
            found.append(text.words)
        return " ".join(found)

    @cached_property
    def _edge_labels(self) -> dict[str, list[Text]]:
        by_words: dict[str, list[Text]] = {}
        for text in self.scene.find(Text, "edge-label"):
            by_words.setdefault(squeezed(text.words), []).append(text)
        return by_words

    def lines(self, shape: Shape) -> list[Floats]:
        if shape not in self._lines:
            self._lines[shape] = flattened(shape.path)
        return self._lines[shape]

    def distance(self, shape: Shape, point: Floats) -> float:
        """From a point to the shape's line."""
        nearest = []
        for line in self.lines(shape):
            starts, steps = line[:-1], np.diff(line, axis=0)
            shares = ((point - starts) * steps).sum(axis=1) / np.maximum(
                (steps**2).sum(axis=1), 1e-12
            )
            offsets = starts + steps * shares.clip(0, 1)[:, None] - point
            nearest.append(np.hypot(*offsets.T).min(initial=np.inf))
        return float(min(nearest))

    def crosses(self, shape: Shape, box: Box) -> bool:
        """Whether the shape's line enters the box."""
        return any(_enter(line[:-1], line[1:], box) for line in self.lines(shape))

    def is_crossed(self, box: Box) -> bool:
        """Whether any line at all enters the box."""
        starts, ends, (left, top, right, bottom) = self._segments
        near = np.flatnonzero((top < box.bottom) & (bottom > box.top))
        near = near[(left[near] < box.right) & (right[near] > box.left)]
        return bool(len(near)) and _enter(starts[near], ends[near], box)

    @cached_property
    def _segments(self) -> tuple[Floats, Floats, Floats]:
        shapes = (shape for shape in self.scene.find(Shape) if shape.role != "paper")
        lines = [np.empty((0, 2)), *(line for shape in shapes for line in self.lines(shape))]
        starts = np.concatenate([line[:-1] for line in lines])
        ends = np.concatenate([line[1:] for line in lines])
        return (
            starts,
            ends,
            np.hstack([np.minimum(starts, ends), np.maximum(starts, ends)]).T.copy(),
        )


def _enter(starts: Floats, ends: Floats, box: Box) -> bool:
    """Liang and Barsky's clipping."""
    steps = np.where(ends == starts, 1e-12, ends - starts)
    near, far = (box.edges[:2] - starts) / steps, (box.edges[2:] - starts) / steps
    enters, leaves = np.minimum(near, far).max(axis=1), np.maximum(near, far).min(axis=1)
    return bool((enters.clip(0, None) < leaves.clip(None, 1)).any())
