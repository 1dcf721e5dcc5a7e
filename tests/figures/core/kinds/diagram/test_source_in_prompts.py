"""Mermaid and DOT are told from sentences with arrows, wherever they are pasted."""

import pytest

from figures.core.kinds.diagram.recognising import is_source
from figures.core.language import read_sentence
from figures.core.pipeline import make_figure
from figures.core.spec.request import FigureRequest
from proofplate.errors import Refusal
from tests.figures.core.kinds.diagram.making import labels

BODY = "A[Collect samples] --> B{Enough DNA?}"


def diagram_of(prompt):
    return read_sentence(FigureRequest(prompt=prompt), None).request.diagram


@pytest.mark.parametrize(
    "source",
    [
        BODY,
        f"Flowchart TD\n  {BODY}",
        f"FLOWCHART lr\n{BODY}",
        f"flowchart\n{BODY}",
        f"Graph TD; {BODY}",
        f"%% our method\n{BODY}",
        f"---\ntitle: Method\n---\nflowchart LR\n{BODY}",
        "A[Collect samples]\nB{Enough DNA?}\nA -.-> B",
        "A(Collect samples) -- then --> B(Enough DNA?)",
        f"subgraph Lab\n{BODY}\nend",
        'digraph { A [label="Collect samples"]; B [label="Enough DNA?"]; A -> B }',
    ],
)
@pytest.mark.parametrize(
    "around",
    ["{}", "```mermaid\n{}\n```", "Please draw this:\n```\n{}\n```\nThanks", "Draw this:\n{}"],
)
def test_a_prompt_s_source_is_kept_as_it_was_typed(source, around):
    assert diagram_of(around.format(source)).source == source
    assert labels(source) == {"A": "Collect samples", "B": "Enough DNA?"}


@pytest.mark.parametrize(
    "prompt",
    [f"Draw this: {BODY}, left to right", f"```mermaid\n{BODY}\n```\nleft to right"],
)
def test_options_may_follow_a_source(prompt):
    diagram = diagram_of(prompt)
    assert (diagram.source, diagram.direction) == (BODY, "LR")


@pytest.mark.parametrize(
    ("source", "kind"),
    [
        ("sequenceDiagram\n  Alice->>Bob: Hello\n  Bob-->>Alice: Hi", "sequenceDiagram"),
        ("SequenceDiagram\n  A->B: Hello", "SequenceDiagram"),
        ("stateDiagram-v2\n  [*] --> Well", "stateDiagram-v2"),
        ("classDiagram\n  Animal <|-- Duck", "classDiagram"),
        ("gantt\n  title Plan\n  Recruit :a1, 2024-01-01, 30d", "gantt"),
        ('pie title Pets\n  "Dogs" : 3', "pie"),
        ("```mermaid\nmindmap\n  root((Cell))\n```", "mindmap"),
        ("%%{init: {}}%%\nerDiagram\n  A ||--o{ B : has", "erDiagram"),
        ("@startuml\nA -> B\n@enduml", "PlantUML"),
    ],
)
def test_other_kinds_are_refused_by_name(source, kind):
    for request in ({"prompt": source}, {"diagram": {"source": source}}):
        with pytest.raises(Refusal, match=f"this is .*{kind}.*only flowcharts"):
            make_figure(FigureRequest.parse(request))


@pytest.mark.parametrize(
    "sentence",
    [
        "collect samples --> wash --> dry",
        "Fe(III) --> Fe(II)",
        "Screened (n = 80) --> Enrolled (n = 60)",
        "TGF-beta -> SMAD",
        "Timeline\nscreen -> enrol",
        "Block diagram: sensor -> filter",
        "pie chart of sales",
        "Graph TB cases by year",
        "[Ca2+] -> calmodulin",
    ],
)
def test_a_sentence_is_no_source(sentence):
    assert not is_source(sentence)
