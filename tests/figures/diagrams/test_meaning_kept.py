"""A statement that changes what a diagram says is drawn, refused, or told in the caption."""

import pytest

from figures.diagrams.source import read_source
from proofplate.errors import Refusal
from tests.figures.diagrams.making import REVIEW, TRIAL, draw, labels


@pytest.mark.parametrize(
    ("written", "head"), [("nonetee", "bar"), ("teetee", "bar"), ("ltee", "bar"), ("none", None)]
)
def test_inhibition_is_never_drawn_as_an_arrow(written, head):
    assert read_source(f"digraph {{ a -> b [arrowhead={written}] }}").edges[0].head == head


@pytest.mark.parametrize(
    ("diagram", "cause"),
    [
        ("digraph { a -> b [arrowhead=crow] }", "arrowhead `crow`"),
        ("digraph { a -> b [dir=back, arrowtail=odiamond] }", "arrowhead `odiamond`"),
        ("graph TD\na ~~~|3 weeks later| b", "invisible link has a label"),
        ({"template": "consort", "counts": TRIAL, "direction": "LR"}, "top to bottom"),
        ({"template": "prisma2020", "counts": REVIEW | {"totalStudies": 41}}, "no previous"),
    ],
)
def test_what_cannot_be_drawn_is_refused(diagram, cause):
    with pytest.raises(Refusal, match=cause):
        draw(diagram)


def test_a_final_state_keeps_its_second_ring():
    assert read_source("digraph { a [peripheries=2] }").nodes["a"].shape == "double-circle"


def test_the_caption_says_that_links_to_fields_go_to_the_box():
    source = 'digraph { a [shape=record, label="<x> one|<y> two"]; a:%s -> b }'
    assert [len(read_source(source % port).caveats) for port in ("x", "se")] == [1, 0]


def test_an_edge_s_settings_make_no_node():
    assert labels("graph TD\nA --> B\nL_A_B_0@{ animation: slow }") == {"A": "A", "B": "B"}


@pytest.mark.parametrize(
    "source",
    [
        "graph TD\nsubgraph Follow up\na\nend\nsubgraph Follow up\nb\nend",
        "digraph { subgraph cluster_1 { subgraph cluster_x { a } }"
        " subgraph cluster_2 { subgraph cluster_x { b } } }",
    ],
)
def test_frames_that_only_share_a_name_stay_apart(source):
    nodes = read_source(source).nodes
    assert len({nodes["a"].group, nodes["b"].group} - {None}) == 2
