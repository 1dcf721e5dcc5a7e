import numpy as np
from matplotlib.path import Path

from figures.core.kinds.diagram.subject import DiagramSubject
from figures.core.qa.check import Check, Finding, combined, failed, gettext_noop, passed, quoted
from figures.core.scene.model import Shape

GRAZE = 0.1
"""In ems: how far a line may cut into an outline unnoticed."""


def find(subject: DiagramSubject) -> Finding:
    graph, picture = subject.graph, subject.picture
    names = list(picture.nodes)
    inner = [shape.box.padded(-GRAZE * picture.size) for shape in picture.nodes.values()]
    left, top, right, bottom = np.array([box.edges for box in inner]).reshape(-1, 4).T

    def entered(shape: Shape, own: set[str], *, is_solid: bool) -> list[str]:
        box, line = shape.box, Path(np.concatenate(picture.lines(shape)))
        near = (left < box.right) & (right > box.left) & (top < box.bottom) & (bottom > box.top)
        return [
            names[place]
            for place in np.flatnonzero(near)
            if names[place] not in own
            and (is_solid or picture.crosses(shape, inner[place]))
            and _meets(line, Path(picture.lines(picture.nodes[names[place]])[0]))
        ]

    findings = []
    for name, shape in picture.nodes.items():
        if hit := entered(shape, {name}, is_solid=True):
            message = f"{quoted([graph.name_of(name)])} overlaps {quoted(map(graph.name_of, hit))}."
            findings.append(failed(message, [shape.box], subject.more_room([shape])))
    for index, edge in enumerate(graph.edges):
        ends, line = (edge.source, edge.target), picture.edges.get(index)
        if line and (hit := entered(line, set(ends), is_solid=False)):
            between = " to ".join(quoted([graph.name_of(end)]) for end in ends)
            message = f"The edge from {between} runs through {quoted(map(graph.name_of, hit))}."
            boxes = [picture.nodes[name].box for name in hit]
            findings.append(failed(message, boxes, subject.more_room([line])))
    return combined(findings, passed("No node overlaps another, and no edge runs through one."))


def _meets(line: Path, rim: Path) -> bool:
    start = np.asarray(line.vertices)[:1]
    return rim.intersects_path(line, filled=False) or bool(rim.contains_points(start).any())


CHECK = Check(
    "node_clearance",
    "hard",
    gettext_noop("Nodes stand clear"),
    gettext_noop(
        "No node overlaps another, and no edge runs through a node that it does not join, where it "
        "would seem to end."
    ),
    repair="Widens the gaps between nodes.",
    find=find,
)
