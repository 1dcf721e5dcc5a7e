"""A diagram's caption, and its flow in words."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from figures.core.graphics.text.prose import Draft, readable
from figures.core.kinds.diagram.graph import Edge, Graph, Node
from proofplate.wording import counted, listed, shortened

if TYPE_CHECKING:
    from figures.core.kinds.diagram.subject import DiagramSubject

_TEMPLATES = {
    "consort": "CONSORT flow diagram of the participants in the trial",
    "prisma2020": "PRISMA 2020 flow diagram of the search for studies and their selection",
}
_MOST_TRACED = 20
_COUNT_ON_ITS_LINE = re.compile(r"(?<=\w)\n(?=[nN] ?= ?\d)")


def draft_diagram(subject: "DiagramSubject") -> Draft:
    graph, diagram = subject.graph, subject.spec.diagram
    nodes = [node for node in graph.nodes.values() if not (node.style.hidden or node.is_phase)]
    edges = _links(graph)
    template = _TEMPLATES.get((diagram and diagram.template) or "")
    shown, title = template or _what_is_shown(graph, nodes, edges), readable(graph.title.markup)
    details = [shown] if title else []
    frames = [
        _name(graph, group.id)
        for group in graph.groups.values()
        if group.label and not group.style.hidden
    ]
    if frames:
        details.append(f"{'Frames mark' if frames[1:] else 'The frame marks'} {listed(frames)}")
    details += [caveat.text for caveat in graph.caveats]
    size = f"{counted(len(nodes), 'node')} and {counted(len(edges), 'link')}"
    alt_text = [template or f"Diagram of {size}"]
    if title:
        alt_text.append(f"Its title is {_quoted(title)}")
    return Draft(title or shown, details, [*alt_text, *_flow(graph, nodes, edges)])


def _links(graph: Graph) -> list[Edge]:
    """As a reader follows them: straight through any invisible joint, which has no name to say."""
    joints = {name for name, node in graph.nodes.items() if node.style.hidden}
    leaving: dict[str, list[Edge]] = {}
    for edge in graph.shown_edges.values():
        leaving.setdefault(edge.source, []).append(edge)
        # The crossbar of a fork is written from one end, and read outwards from its middle.
        if {edge.source, edge.target} <= joints and not edge.head:
            leaving.setdefault(edge.target, []).append(replace(edge, target=edge.source))
    links = []
    for first in graph.shown_edges.values():
        pending, passed = [] if first.source in joints else [first], set()
        for edge in pending:
            if edge.target not in joints:
                links.append(edge)
            elif edge.target not in passed:
                passed.add(edge.target)
                pending += [
                    replace(edge, target=on.target, head=on.head, label=on.label or edge.label)
                    for on in leaving.get(edge.target, [])
                ]
    return links


def _what_is_shown(graph: Graph, nodes: list[Node], edges: list[Edge]) -> str:
    if not any(edge.head or edge.tail for edge in edges):
        return f"Diagram of {counted(len(nodes), 'element')} and {counted(len(edges), 'link')}"
    sources, targets = {edge.course[0] for edge in edges}, {edge.course[1] for edge in edges}
    starts, ends = (
        [_name(graph, node.id) for node in nodes if node.id in names and node.label]
        for names in (sources - targets, targets - sources)
    )
    has_groups_as_ends = not (sources | targets) <= graph.nodes.keys()
    if 0 < len(starts) <= 3 and 0 < len(ends) <= 3 and not has_groups_as_ends:
        return f"Flow diagram from {listed(starts)} to {listed(ends)}"
    return f"Diagram of {counted(len(nodes), 'element')} and the links between them"


def _flow(graph: Graph, nodes: list[Node], edges: list[Edge]) -> Iterator[str]:
    onward: dict[tuple[str, str], list[Edge]] = {}
    for edge in edges:
        onward.setdefault((edge.course[0], _verb(edge)), []).append(edge)
    for (source, verb), links in list(onward.items())[:_MOST_TRACED]:
        ends = [
            _name(graph, edge.course[1])
            + (f" ({shortened(readable(edge.label.markup))})" if edge.label else "")
            for edge in links
        ]
        yield f"{_name(graph, source)} {verb} {listed(ends, _MOST_TRACED)}"
    if len(onward) > _MOST_TRACED:
        yield f"Further links start from {counted(len(onward) - _MOST_TRACED, 'node')}"
    linked = {end for edge in edges for end in edge.course}
    if alone := [_name(graph, node.id) for node in nodes if node.id not in linked and node.label]:
        yield f"It also shows {listed(alone, _MOST_TRACED)}"


def _verb(edge: Edge) -> str:
    if bool(edge.head) == bool(edge.tail):
        return "is linked to"
    return "has a line ending in a bar at" if "bar" in (edge.head, edge.tail) else "leads to"


def _name(graph: Graph, name: str) -> str:
    """Of a node or a group."""
    label = (graph.nodes.get(name) or graph.groups[name]).label
    lines = _COUNT_ON_ITS_LINE.sub(", ", label.markup).split("\n")
    return _quoted(" ".join(map(readable, lines)) or name)


def _quoted(name: str) -> str:
    return f"“{shortened(name, 110)}”"
