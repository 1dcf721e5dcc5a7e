"""Turns a request for a diagram into a drawing, for `figures.core.pipeline`."""

from collections import Counter
from functools import partial

from figures.core.evidence import Evidence
from figures.core.graphics.export.files import Files
from figures.core.graphics.page import Page
from figures.core.kinds.diagram.draw import draw_diagram
from figures.core.kinds.diagram.graph import (
    DIAGRAM_CHARACTERS,
    DIAGRAM_PARAGRAPHS,
    DIAGRAM_PARALLELS,
    Graph,
)
from figures.core.kinds.diagram.labels import from_markup
from figures.core.kinds.diagram.layout.structure import with_losses_aside
from figures.core.kinds.diagram.lists import read_lists
from figures.core.kinds.diagram.source import read_source
from figures.core.kinds.diagram.source_data import source_data
from figures.core.kinds.diagram.subject import DiagramSubject
from figures.core.kinds.diagram.templates import fill_template
from figures.core.kinds.engine import Drawing, Inputs, Prepared, refuse_chart_keys
from figures.core.qa.subject import respell
from figures.core.spec.diagram import Diagram
from figures.core.spec.normalised import Spec
from proofplate.errors import Refusal


def prepare(spec: Spec, inputs: Inputs) -> Prepared:
    """Reading refuses all that can be refused without a layout, so nothing is left to validate."""
    refuse_chart_keys(spec, "diagram")
    diagram = spec.diagram or Diagram()
    graph = _read(diagram, spec, inputs)
    _refuse_what_cannot_be_drawn(graph)
    if diagram.title is not None:
        graph.title = from_markup(diagram.title)
    if diagram.template and diagram.direction not in {None, "TB", "TD"}:
        raise Refusal(
            "A template runs from top to bottom, as its guideline draws it.",
            field="diagram.direction",
            suggestion="Leave diagram.direction out.",
        )
    if diagram.direction:
        graph.direction = "TB" if diagram.direction == "TD" else diagram.direction
    if graph.groups and graph.engine != "dot":
        graph.notes.append(f"`layout={graph.engine}` cannot frame clusters, so `dot` was used.")
        graph.engine = "dot"
    return Prepared(spec, graph.notes, partial(_draw, with_losses_aside(graph)))


def _read(diagram: Diagram, spec: Spec, inputs: Inputs) -> Graph:
    if diagram.template:
        return fill_template(diagram, spec.data, inputs.get("data"))
    if diagram.source is None and not (diagram.nodes or diagram.edges):
        raise Refusal(
            "A diagram needs its steps, and the request has none. Proofplate never makes them up.",
            field="diagram",
            suggestion="Give Mermaid or DOT as diagram.source, or diagram.nodes and diagram.edges, "
            "or a diagram.template with its counts.",
        )
    graph = read_lists(diagram) if diagram.source is None else read_source(diagram.source)
    if "data" in inputs or spec.data.rows or spec.data.series:
        graph.notes.append("`data` was not used: of diagrams, only a template reads a table.")
    return graph


def _refuse_what_cannot_be_drawn(graph: Graph) -> None:
    field = graph.field_name
    if all(node.style.hidden for node in graph.nodes.values()) and not graph.groups:
        raise Refusal("The diagram has no node to draw.", field=field)
    characters = sum(len(label.plain) for label in graph.labels())
    DIAGRAM_CHARACTERS.enforce(characters, "The text of the diagram's labels", field=field)
    paragraphs = sum(1 for label in graph.labels() for _ in label.paragraphs())
    DIAGRAM_PARAGRAPHS.enforce(paragraphs, "The text of the diagram's labels", field=field)
    for (source, target), count in Counter((e.source, e.target) for e in graph.edges).items():
        DIAGRAM_PARALLELS.enforce(count, f"The way from {source!r} to {target!r}", field=field)
    for edge in graph.edges:
        if edge.source in graph.around(edge.target) or edge.target in graph.around(edge.source):
            place = f"The diagram's line {edge.line}" if edge.line else "An edge"
            raise Refusal(
                f"{place} links {edge.source!r} and {edge.target!r}, and one holds the other.",
                field=field if edge.line else "diagram.edges",
                suggestion="Link two nodes, or a group and something outside it.",
            )


def _draw(graph: Graph, spec: Spec, page: Page) -> Drawing:
    spellings = spec.look.diagram.spellings
    if spellings:
        graph = graph.reworded(partial(respell, corrections=spellings))
    drawn = draw_diagram(graph, spec, page)
    files = Files(drawn.svg, page.dpi, graph.title.plain or "Figure", not page.paper.alpha)
    evidence = Evidence(source_data=partial(source_data, graph), caveats=graph.caveats)
    return Drawing(DiagramSubject(files, spec, page, graph, drawn.needs), evidence, drawn.notes)
