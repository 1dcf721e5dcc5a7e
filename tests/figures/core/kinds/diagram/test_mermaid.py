import pytest

from figures.core.graphics.color import parse_color
from figures.core.kinds.diagram.files import diagram_text
from figures.core.kinds.diagram.source import read_source
from proofplate.errors import Refusal
from tests.figures.core.kinds.diagram.making import FLOW, labels, links

BRACKETS = {
    "[%s]": "box",
    "(%s)": "rounded",
    "([%s])": "stadium",
    "[[%s]]": "subroutine",
    "[(%s)]": "cylinder",
    "((%s))": "circle",
    "(((%s)))": "double-circle",
    ">%s]": "flag",
    "{%s}": "diamond",
    "{{%s}}": "hexagon",
    "[/%s/]": "parallelogram",
    "[\\%s\\]": "lean-left",
    "[/%s\\]": "trapezium",
    "[\\%s/]": "inverted-trapezium",
}


@pytest.mark.parametrize(("brackets", "shape"), BRACKETS.items())
@pytest.mark.parametrize("text", ["Two words", '"a) b] c}"'])
def test_brackets_give_the_shape_with_or_without_quotes(brackets, shape, text):
    graph = read_source(f"graph TD\nA{brackets % text} --> B")
    assert (graph.nodes["A"].shape, graph.nodes["A"].label.plain) == (shape, text.strip('"'))
    assert list(graph.nodes) == ["A", "B"]


@pytest.mark.parametrize(
    ("link", "expected"),
    [
        ("-->", ("arrow", None, None, False, "")),
        ("---", (None, None, None, False, "")),
        ("-.->", ("arrow", None, "dashed", False, "")),
        ("==>", ("arrow", None, None, True, "")),
        ("<-->", ("arrow", "arrow", None, False, "")),
        ("--x", ("cross", None, None, False, "")),
        ("o--o", ("circle", "circle", None, False, "")),
        ("-->|yes|", ("arrow", None, None, False, "yes")),
        ('--> |"a | b"|', ("arrow", None, None, False, "a | b")),
        ("-- follow-up -->", ("arrow", None, None, False, "follow-up")),
        ("-. 0.5 mg .->", ("arrow", None, "dashed", False, "0.5 mg")),
        ("== n = 3 ==>", ("arrow", None, None, True, "n = 3")),
    ],
)
def test_links(link, expected):
    [edge] = read_source(f"graph LR\nA {link} B").edges
    assert (edge.head, edge.tail, edge.style.dash, edge.style.heavy, edge.label.plain) == expected


def test_chains_and_ampersands_make_every_edge():
    assert links("graph TD; a & b-->c-->d & e;") == [("a", "c"), ("b", "c"), ("c", "d"), ("c", "e")]


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("one<br>two<BR />three", "one two three"),
        ('"#quot;A#quot; #amp; B #9829;"', '"A" & B ♥'),
        ('"Cost $5 to $10, R&D <5%"', "Cost $5 to $10, R&D <5%"),
        ('"`**Bold** and _slanted_`"', "Bold and slanted"),
        ("snake_case * 2^3", "snake_case * 2^3"),
        ('"<script>alert(1)</script>"', "<script>alert(1)</script>"),
        ("Dose (mg) [IV]", "Dose (mg) [IV]"),
    ],
)
def test_a_label_is_shown_as_mermaid_shows_it(written, shown):
    assert labels(f"graph TD\nA[{written}]") == {"A": shown}


def test_subgraphs_nest_and_may_be_linked():
    graph = read_source(
        "flowchart LR\nsubgraph out [Outer]\ndirection TB\nsubgraph Inner part\na\nend\nb\nend\n"
        "out --> c"
    )
    assert list(graph.around("a")) == ["Inner part", "out"]
    assert (graph.direction, graph.groups["out"].direction) == ("LR", "TB")
    assert list(graph.nodes) == ["a", "b", "c"]
    assert (graph.edges[0].source, graph.name_of("out")) == ("out", "Outer")


def test_a_style_beats_a_class_which_beats_the_default():
    graph = read_source(
        "graph TD\na --> b:::warm --> c\nstyle c fill:#00f\nclass c warm\n"
        "classDef warm fill:#f00,font-weight:bold\nclassDef default fill:#0f0\n"
        "linkStyle 1 stroke:#f00,stroke-width:3px"
    )
    fills = [node.style.fill for node in graph.nodes.values()]
    assert fills == [parse_color(each) for each in ("#0f0", "#f00", "#00f")]
    assert graph.nodes["b"].label.parts[0].bold
    assert [edge.style.heavy for edge in graph.edges] == [False, True]


def test_decoration_is_listed_with_its_line():
    graph = read_source(
        "---\ntitle: Plan\nconfig:\n  theme: dark\n---\n%%{init: {\n'a': 1}}%%\ngraph TD\n"
        'A[fa:fa-car Drive] %% why\nclick A "x" "two\nlines"\nstyle A rx:4\nstyle Z fill:red\n'
        "B@{ shape: bolt }"
    )
    assert (graph.title.plain, graph.nodes["A"].label.plain) == ("Plan", "Drive")
    for part in (
        "`config` (line 3)",
        "directive (line 6)",
        "fa:fa-car (line 9)",
        "`click` (line 10)",
        "`rx:4` (line 12)",
        "`style Z`, which names nothing (line 13)",
        "`shape: bolt`, drawn as a box (line 14)",
    ):
        assert part in graph.notes[0]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("graph TD\nA --> B\nB[open --> C", "line 3: a `[` has no `]`"),
        ("graph TD\nA -->", "line 2: a node's name was expected"),
        ("graph TD\nA -> B", "line 2: `->` was not expected"),
        ("graph TD\nsubgraph S\nA", "line 2: this subgraph has no `end`"),
        ("graph TD\nA\nend", "line 3: this `end` ends no subgraph"),
        ('graph TD\nA["<img src=x.png>"]', "line 2: a label holds a picture"),
        ("\nsequenceDiagram\nA->>B: hello", "line 2: this is a Mermaid `sequenceDiagram`"),
        ("Notes on\nthe text\n```mermaid\ngraph TD\nA[\n```", "line 5"),
        ("species,mass\nOat,3", "neither a Mermaid flowchart nor DOT"),
        ("%% only a comment", "empty"),
    ],
)
def test_what_is_not_drawn_is_refused_with_its_line(source, cause):
    with pytest.raises(Refusal) as refusal:
        read_source(source)
    assert cause in refusal.value.message
    assert refusal.value.field == "diagram.source"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_reads_the_same(encoding):
    source = FLOW.replace("samples", "5 µg at 4 °C")
    content = source.replace("\n", "\r\n").encode(encoding)
    assert read_source(diagram_text("flow.mmd", content)) == read_source(source)
