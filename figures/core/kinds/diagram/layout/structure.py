"""What the shape of a graph says about how to lay it out."""

from collections import Counter, defaultdict
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

from figures.core.kinds.diagram.flow.reading import counts_in
from figures.core.kinds.diagram.graph import Cell, Edge, Graph
from figures.core.kinds.diagram.shapes import COMPACT


def returning(edges: dict[int, Edge]) -> set[int]:
    """The edges that close a loop, going by the order in which they were written."""
    onward: dict[str, list[str]] = defaultdict(list)
    found = set()
    for index, edge in edges.items():
        reached, pending = {edge.target}, [edge.target]
        for name in pending:
            fresh = [each for each in onward[name] if each not in reached]
            reached.update(fresh)
            pending += fresh
        if edge.source in reached:
            found.add(index)
        else:
            onward[edge.source].append(edge.target)
    return found


def single_file(edges: dict[int, Edge]) -> set[int]:
    """The edges that are the only way out of one node and the only way into the next."""
    main = {index: e for index, e in edges.items() if not (e.aside or e.style.hidden)}
    outs, ins = Counter(e.source for e in main.values()), Counter(e.target for e in main.values())
    return {index for index, e in main.items() if outs[e.source] == ins[e.target] == 1}


def with_losses_aside(graph: Graph) -> Graph:
    """A counted loss that leads nowhere branches off beside the flow, as in a CONSORT diagram."""
    if graph.ranks or graph.routing not in {"auto", "elbows"} or graph.balances is not None:
        return graph
    ends = Counter(end for edge in graph.edges for end in (edge.source, edge.target))
    leaving: dict[str, list[int]] = defaultdict(list)
    for index, edge in enumerate(graph.edges):
        leaving[edge.source].append(index)

    def is_loss(edge: Edge) -> bool:
        node = graph.nodes.get(edge.target)
        counts = counts_in(node.label.plain) if node and ends[edge.target] == 1 else []
        return bool(counts) and counts[0].is_loss

    edges = list(graph.edges)
    for pair in (indices for indices in leaving.values() if len(indices) == 2):
        main, side = sorted(pair, key=lambda index: is_loss(edges[index]))
        is_plain = not any(edges[index].label or edges[index].length != 1 for index in pair)
        if is_plain and is_loss(edges[side]) and not is_loss(edges[main]):
            edges[main], edges[side] = (
                replace(edges[main], length=2),
                replace(edges[side], aside=True),
            )
    return replace(graph, edges=edges)


def folded(graph: Graph, columns: int) -> Graph | None:
    """A plain chain of steps, given cells that snake down and up through the columns."""
    edges = dict(enumerate(graph.edges))
    if (
        graph.groups
        or not len(single_file(edges)) == len(edges) == len(graph.nodes) - 1
        or any(edge.label or edge.head_label or edge.tail_label for edge in graph.edges)
        or any(node.shape in COMPACT | {"point"} for node in graph.nodes.values())
    ):
        return None
    try:
        order = list(TopologicalSorter({e.target: [e.source] for e in graph.edges}).static_order())
    except CycleError:
        return None
    rows, nodes = -(-len(order) // columns), dict(graph.nodes)
    for place, name in enumerate(order):
        column, row = divmod(place, rows)
        cell = Cell(rows - 1 - row if column % 2 else row, column, column + 1)
        nodes[name] = replace(nodes[name], cell=cell)
    return replace(graph, nodes=nodes) if order else None
