import pytest

from figures.core.language import read_sentence
from figures.core.pipeline import make_figure
from figures.core.spec.request import FigureRequest
from proofplate.errors import Refusal


def test_a_diagrams_closing_options_are_not_steps():
    prompt = 'Show the dogma: DNA -> RNA -> protein, left to right, titled "Flow". For Nature'
    request = read_sentence(FigureRequest(prompt=prompt), None).request
    assert (request.diagram.nodes, request.journal) == (["DNA", "RNA", "Protein"], "nature")
    assert (request.diagram.direction, request.diagram.title) == ("LR", "Flow")


def test_arrows_keep_their_meaning():
    request = read_sentence(FigureRequest(prompt="A <- B <-> C -| D -->|yes| E"), None).request
    assert request.diagram.as_given()["edges"] == [
        ["B", "A"],
        {"from": "B", "to": "C", "arrow": "both"},
        {"from": "C", "to": "D", "arrow": "inhibit"},
        ["D", "E", "yes"],
    ]


@pytest.mark.parametrize(
    "prompt",
    [
        "Diagram of a cell: nucleus, wall, ribosomes",
        "CONSORT flow diagram: 120 assessed, 20 excluded, 100 randomised",
        "Flowchart of screening, then if eligible randomise, otherwise exclude",
    ],
)
def test_a_list_that_is_no_chain_is_not_drawn_as_one(prompt):
    assert "makes none up" in read_sentence(FigureRequest(prompt=prompt), None).problem.message


def test_labels_are_the_steps_of_a_workflow():
    request = FigureRequest.parse({"prompt": "Our workflow", "data": {"labels": ["Cut", "Fix"]}})
    assert read_sentence(request, None).request.diagram.edges == [["Cut", "Fix"]]


@pytest.mark.parametrize(
    ("prompt", "edges"),
    [
        ("A -> B -> C", [["A", "B"], ["B", "C"]]),
        ("Flowchart: collect → wash; wash → dry.", [["Collect", "Wash"], ["Wash", "Dry"]]),
        ("A -> B, B -(yes)-> C & D", [["A", "B"], ["B", "C", "yes"], ["B", "D", "yes"]]),
        ("Seen (n = 1,200, all) --> mRNA", [["Seen (n = 1,200, all)", "mRNA"]]),
        ("Draw a flowchart of mix, then heat", [["Mix", "Heat"]]),
        (
            "Workflow with the steps: cut, fix and stain, scan",
            [["Cut", "Fix and stain"], ["Fix and stain", "Scan"]],
        ),
    ],
)
def test_a_sentence_becomes_a_diagram(prompt, edges):
    assert read_sentence(FigureRequest(prompt=prompt), None).request.diagram.edges == edges


def test_a_prompt_may_hold_mermaid():
    request = FigureRequest(prompt="Draw this:\n```mermaid\ngraph LR\n a --> b\n```")
    assert read_sentence(request, None).request.diagram.source == "graph LR\n a --> b"


def test_a_diagram_that_is_only_described_is_not_made_up():
    with pytest.raises(Refusal, match="makes none up"):
        make_figure(FigureRequest(prompt="A diagram of the carbon cycle"))
