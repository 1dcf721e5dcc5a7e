"""A diagram given as lists of nodes, edges and groups."""

from dataclasses import replace

from figures.core.graphics.color import Color, parse_color
from figures.core.kinds.diagram.graph import Edge, Graph, Group, Head, Node, Style
from figures.core.kinds.diagram.labels import from_markup
from figures.core.kinds.diagram.shape_names import SHAPES
from figures.core.spec import diagram as given
from proofplate.errors import Refusal, did_you_mean

_ENDS: dict[str, tuple[Head | None, Head | None]] = {
    "forward": ("arrow", None),
    "back": (None, "arrow"),
    "both": ("arrow", "arrow"),
    "none": (None, None),
    "inhibit": ("bar", None),
}
_LINES = {
    "solid": Style(),
    "dashed": Style(dash="dashed"),
    "dotted": Style(dash="dotted"),
    "thick": Style(heavy=True),
    "invisible": Style(hidden=True),
}


def read_lists(diagram: given.Diagram) -> Graph:
    graph = Graph("diagram.nodes" if diagram.nodes else "diagram.edges")
    for index, node in enumerate(diagram.nodes):
        _add_node(graph, node, f"diagram.nodes.{index}")
    for index, group in enumerate(diagram.groups):
        _add_group(graph, group, f"diagram.groups.{index}")
    for index, edge in enumerate(diagram.edges):
        _add_edge(graph, edge, f"diagram.edges.{index}", names_nodes=not diagram.nodes)
    for index, group in enumerate(diagram.groups):
        _fill_group(graph, group, f"diagram.groups.{index}")
    for node_of_graph in list(graph.nodes.values()):
        if node_of_graph.group is not None:
            graph.put(replace(node_of_graph, group=_group_named(graph, node_of_graph.group)))
    return graph


def _id(thing: given.Node | given.Group) -> str:
    return str(thing.label if thing.id is None else thing.id)


def _color(text: str | None, field: str) -> Color | None:
    return parse_color(text, field) if text else None


def _add_node(graph: Graph, node: given.Node | str | int, field: str) -> None:
    node = node if isinstance(node, given.Node) else given.Node(id=node)
    name, shape = _id(node), (node.shape or "box").lower().replace("_", "-")
    if name in graph.nodes:
        raise Refusal(f"Two nodes are called {name!r}.", field=field, suggestion="Give each an id.")
    if shape not in SHAPES:
        known = ", ".join(sorted({*SHAPES.values()}))
        advice = did_you_mean(shape, list(SHAPES)) or f"Use {known}."
        raise Refusal(f"There is no shape {shape!r}.", field=f"{field}.shape", suggestion=advice)
    style = Style(
        _color(node.fill, f"{field}.fill"),
        _color(node.color, f"{field}.color"),
        _color(node.text_color, f"{field}.textColor"),
    )
    unlabelled = "" if SHAPES[shape] == "point" else name
    label = from_markup(unlabelled if node.label is None else node.label)
    group = None if node.group is None else str(node.group)
    graph.put(Node(name, label, SHAPES[shape], style, group))


def _add_group(graph: Graph, group: given.Group, field: str) -> None:
    name = _id(group)
    if name in graph.groups or name in graph.nodes:
        raise Refusal(f"{name!r} is used twice.", field=field, suggestion="Give the group an id.")
    label = from_markup(name if group.label is None else group.label)
    graph.put_group(Group(name, label, style=Style(_color(group.fill, f"{field}.fill"))))


def _group_named(graph: Graph, name: str) -> str:
    """A group that only its members mention is made."""
    name = f"group {name}" if name in graph.nodes else name
    if name not in graph.groups:
        graph.put_group(Group(name, from_markup(name.removeprefix("group "))))
    return name


def _fill_group(graph: Graph, group: given.Group, field: str) -> None:
    name = _id(group)
    if group.parent is not None:
        parent = _group_named(graph, str(group.parent))
        if name in {parent, *graph.around(parent)}:
            raise Refusal(f"The group {name!r} would hold itself.", field=f"{field}.parent")
        graph.put_group(replace(graph.groups[name], parent=parent))
    for member in group.nodes:
        node = graph.nodes.get(_known(graph, str(member), f"{field}.nodes"))
        if node is None or node.group not in {None, name}:
            raise Refusal(
                f"{member!r} is a group, or is in another group already.",
                field=f"{field}.nodes",
                suggestion="Put one group within another with `parent`.",
            )
        graph.put(replace(node, group=name))


def _add_edge(
    graph: Graph, edge: given.Edge | list[str | int], field: str, *, names_nodes: bool
) -> None:
    if isinstance(edge, list):
        edge = given.Edge(source=edge[0], target=edge[1], label=str(edge[2]) if edge[2:] else None)
    source = str(edge.source if edge.from_ is None else edge.from_)
    target = str(edge.target if edge.to is None else edge.to)
    for name in (source, target):
        if names_nodes and name not in graph.nodes and name not in graph.groups:
            graph.put(Node(name, from_markup(name)))
    style = replace(_LINES[edge.style], stroke=_color(edge.color, f"{field}.color"))
    ends = _known(graph, source, field), _known(graph, target, field)
    graph.link(Edge(*ends, from_markup(edge.label or ""), *_ENDS[edge.arrow], style))


def _known(graph: Graph, name: str, field: str) -> str:
    """The id that is meant by an id, or by a label that only one node has."""
    if name in graph.nodes or name in graph.groups:
        return name
    labelled = [node.id for node in graph.nodes.values() if node.label.markup == name]
    if len(labelled) == 1:
        return labelled[0]
    raise Refusal(
        f"{field} names {name!r}, which is no node's id.",
        field=field,
        suggestion=did_you_mean(name, [*graph.nodes, *graph.groups]) or "Add it to `nodes`.",
    )
