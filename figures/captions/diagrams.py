"""A diagram's caption, and its flow in words."""

from figures.captions.prose import Draft, counted, listed, readable, shortened
from figures.diagrams.graph import Edge, Graph, Node
from figures.diagrams.subject import DiagramSubject
from figures.engine import Evidence

_TEMPLATES = {
    "consort": "CONSORT flow diagram of the participants in the trial",
    "prisma2020": "PRISMA 2020 flow diagram of the search for studies and their selection",
}
_MOST_TRACED = 20


def draft_diagram(subject: DiagramSubject, evidence: Evidence) -> Draft:
    graph, diagram = subject.graph, subject.spec.diagram
    # A phase's name in a template's margin is no step.
    nodes = [
        x
        for x in graph.nodes.values()
        if not (x.style.hidden or (x.cell and x.cell.last_row is not None))
    ]
    edges = [edge for edge in graph.edges if not edge.style.hidden]
    template = _TEMPLATES.get((diagram and diagram.template) or "")
    shown, stated = template or _what_is_shown(graph, nodes, edges), readable(graph.title.markup)
    details = [shown] * bool(stated)
    if groups := [x.label.plain for x in graph.groups.values() if x.label and not x.style.hidden]:
        details.append(
            f"{'Frames mark' if groups[1:] else 'The frame marks'} {listed(map(_quoted, groups))}"
        )
    alt_text = [
        template or f"Diagram of {counted(len(nodes), 'node')} and {counted(len(edges), 'link')}"
    ]
    alt_text += [f"Its title is {_quoted(stated)}"] * bool(stated)
    return Draft(stated or shown, details, [*alt_text, *_flow(graph, nodes, edges)])


def _what_is_shown(graph: Graph, nodes: list[Node], edges: list[Edge]) -> str:
    if not any(edge.head or edge.tail for edge in edges):
        return f"Diagram of {counted(len(nodes), 'element')} and {counted(len(edges), 'link')}"
    directed = [_ends(edge) for edge in edges]
    sources, targets = {source for source, _ in directed}, {target for _, target in directed}
    starts, ends = (
        [_quoted(x.name) for x in nodes if x.id in these - those and x.label]
        for these, those in ((sources, targets), (targets, sources))
    )
    has_groups_as_ends = not (sources | targets) <= graph.nodes.keys()
    if 0 < len(starts) <= 3 and 0 < len(ends) <= 3 and not has_groups_as_ends:
        return f"Flow diagram from {listed(starts)} to {listed(ends)}"
    return f"Diagram of {counted(len(nodes), 'element')} and the links between them"


def _flow(graph: Graph, nodes: list[Node], edges: list[Edge]) -> list[str]:
    onward: dict[tuple[str, str], list[str]] = {}
    for edge in edges:
        source, target = _ends(edge)
        is_one_way = bool(edge.head) != bool(edge.tail)
        verb = "leads to" if is_one_way else "is linked to"
        verb = (
            "has a line ending in a bar at"
            if is_one_way and "bar" in (edge.head, edge.tail)
            else verb
        )
        label = f" ({shortened(edge.label.plain)})" if edge.label else ""
        onward.setdefault((source, verb), []).append(_quoted(graph.name_of(target)) + label)
    said = [
        f"{_quoted(graph.name_of(source))} {verb} {listed(ends, _MOST_TRACED)}"
        for (source, verb), ends in onward.items()
    ]
    linked = {end for edge in edges for end in (edge.source, edge.target)}
    alone = [_quoted(node.name) for node in nodes if node.id not in linked and node.label]
    rest = [f"Further links start from {counted(len(said) - _MOST_TRACED, 'node')}"]
    return [
        *said[:_MOST_TRACED],
        *rest * (len(said) > _MOST_TRACED),
        *[f"It also shows {listed(alone, _MOST_TRACED)}"] * bool(alone),
    ]


def _ends(edge: Edge) -> tuple[str, str]:
    """The way that its arrow points."""
    return (edge.target, edge.source) if edge.tail and not edge.head else (edge.source, edge.target)


def _quoted(name: str) -> str:
    return f"“{shortened(name, 110)}”"
