"""The source-data CSV of a diagram: a row for each group, node and edge that is drawn."""

import csv
import io

from figures.core.kinds.diagram.graph import Graph
from proofplate.spreadsheets import inert_unless_number


def source_data(graph: Graph) -> bytes:
    rows = [("kind", "id", "label", "group", "from", "to")]
    for group in graph.groups.values():
        rows.append(("group", group.id, group.label.plain, group.parent or "", "", ""))
    for node in graph.nodes.values():
        kind, label = ("joint", "") if node.style.hidden else ("node", node.label.plain)
        rows.append((kind, node.id, label, node.group or "", "", ""))
    for edge in graph.shown_edges.values():
        rows.append(("edge", "", edge.label.plain, "", edge.source, edge.target))
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(inert_unless_number, row) for row in rows)
    return text.getvalue().encode(errors="replace")
