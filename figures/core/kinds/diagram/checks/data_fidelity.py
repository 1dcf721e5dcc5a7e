from collections import Counter
from collections.abc import Iterator

import numpy as np

from figures.core.arrays import Floats
from figures.core.graphics.text.markup import squeezed
from figures.core.kinds.diagram.graph import Edge, Graph
from figures.core.kinds.diagram.picture import Picture
from figures.core.kinds.diagram.subject import DiagramSubject
from figures.core.qa.check import Check, Finding, combined, failed, gettext_noop, passed, quoted
from figures.core.scene.model import Shape, Text

TOUCH = 0.25
"""In ems: the widest gap between an edge, or its head, and the outline that it meets."""


def find(subject: DiagramSubject) -> Finding:
    graph, picture = subject.graph, subject.picture
    edges = {index: edge for index, edge in enumerate(graph.edges) if not edge.style.hidden}
    nodes = [node for node in graph.nodes.values() if not node.style.hidden]
    findings = [*_nodes(graph, picture), *_groups(graph, picture)]
    joints: dict[str, Floats] = {}
    for index, edge in edges.items():
        if problem := _edge_problem(index, edge, graph, picture, joints):
            ends = " to ".join(quoted([graph.name_of(end)]) for end in (edge.source, edge.target))
            boxes = [picture.edges[index].box] if index in picture.edges else []
            findings.append(failed(f"The edge from {ends} {problem}.", boxes))
    drawn = len(subject.scene.find(Shape, "node", "heavy-node", "edge", "heavy-edge"))
    letters = Counter("".join(squeezed(text.words) for text in subject.scene.texts))
    meant = Counter("".join(squeezed(label.plain) for label in graph.labels()))
    if not findings and (drawn != len(nodes) + len(edges) or letters != meant):
        findings.append(
            failed("The picture's nodes, edges or words are not those that were given.")
        )
    summary = f"All {len(nodes)} nodes and {len(edges)} edges are drawn, each where it belongs."
    return combined(findings, passed(summary))


def _nodes(graph: Graph, picture: Picture) -> Iterator[Finding]:
    for name, node in graph.nodes.items():
        if node.style.hidden:
            continue
        if name not in picture.nodes:
            yield failed(f"The node {quoted([node.name])} is not drawn.")
        elif squeezed(picture.words(name)) != squeezed(node.label.plain):
            message = f"The node {quoted([node.name])} reads {quoted([picture.words(name)])}."
            yield failed(message, [picture.nodes[name].box])


def _groups(graph: Graph, picture: Picture) -> Iterator[Finding]:
    titles = picture.scene.find(Text, "group-label")
    holders = {name: set(graph.around(name)) for name in picture.nodes}
    for name, group in graph.groups.items():
        if group.style.hidden:
            continue
        called = quoted([graph.name_of(name)])
        if name not in picture.frames:
            yield failed(f"The group {called} is not drawn.")
            continue
        frame = picture.frames[name].box
        astray = [
            n
            for n, shape in picture.nodes.items()
            if frame.contains(shape.box) != (name in holders[n])
        ]
        if astray:
            names = quoted(map(graph.name_of, astray))
            yield failed(f"The frame of {called} is wrong about {names}.", [frame])
        if squeezed(group.label.plain) not in "".join(
            squeezed(t.words) for t in titles if frame.overlaps(t.box)
        ):
            yield failed(f"The group {called} lacks its title.", [frame])


def _edge_problem(
    index: int, edge: Edge, graph: Graph, picture: Picture, joints: dict[str, Floats]
) -> str | None:
    if index not in picture.edges:
        return "is not drawn"
    lines, heads = picture.lines(picture.edges[index]), picture.heads.get(index, [])
    if len(heads) != bool(edge.head) + bool(edge.tail):
        return "has the wrong number of arrowheads"
    reach = TOUCH * picture.size + 0.01
    for name, point, kind in (
        (edge.source, lines[0][0], edge.tail),
        (edge.target, lines[-1][-1], edge.head),
    ):
        points = point[None]
        if kind:
            own = [head for head in heads if head.box.padded(reach).holds(points).all()]
            if not own:
                return "points the wrong way"
            points = np.concatenate([head.vertices for head in own])
        rim = picture.nodes.get(name) or picture.frames.get(name)
        if rim and not any(
            picture.distance(rim, each) <= reach * (1.5 if kind else 1) for each in points
        ):
            return f"does not reach {quoted([graph.name_of(name)])}"
        is_joint = name in graph.nodes and graph.nodes[name].shape == "point"
        if (
            not rim
            and is_joint
            and not kind
            and np.hypot(*(joints.setdefault(name, point) - point)) > 2 * reach
        ):
            return "does not meet the other edges of its joint"
    for label in (edge.label, edge.head_label, edge.tail_label):
        if label and not picture.edge_words(index, label):
            return f"lacks its label {quoted([label.plain])}"
    return None


CHECK = Check(
    "data_fidelity",
    "hard",
    gettext_noop("Data fidelity"),
    gettext_noop(
        "Every node is drawn with its own words, every group frames its own nodes, and every edge "
        "runs between the right outlines, with its arrowheads at the right ends and its label "
        "beside it. Nothing else is drawn."
    ),
    repair="None.",
    find=find,
)
