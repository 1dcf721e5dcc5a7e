"""A statement that changes what a diagram says is drawn, refused, or told in the caption."""

import pytest

from figures.core.kinds.diagram.heads import HEADS
from figures.core.kinds.diagram.source import read_source
from proofplate.errors import Refusal
from tests.figures.core.kinds.diagram.making import REVIEW, TRIAL, draw, faults, labels


@pytest.mark.parametrize(
    ("written", "head"), [("nonetee", "bar"), ("teetee", "bar"), ("ltee", "bar"), ("none", None)]
)
def test_inhibition_is_never_drawn_as_an_arrow(written, head):
    assert read_source(f"digraph {{ a -> b [arrowhead={written}] }}").edges[0].head == head


@pytest.mark.parametrize(
    ("diagram", "cause"),
    [
        ("digraph { a -> b [arrowhead=curve] }", "arrowhead `curve`"),
        ("digraph { a -> b [dir=back, arrowtail=invdot] }", "arrowhead `invdot`"),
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


def test_each_arrowhead_has_a_shape_of_its_own():
    names = ["normal", "inv", "crow", "diamond", "odiamond"]
    source = f"digraph {{ {' '.join(f'a -> {name} [arrowhead={name}]' for name in names)} }}"
    shapes = [HEADS[edge.head] for edge in read_source(source).edges]
    assert len({(shape.path.vertices.tobytes(), shape.is_solid) for shape in shapes}) == len(names)
    assert not faults(draw(source))


def test_a_labelled_subgraph_that_is_no_cluster_has_no_frame_and_a_note_says_so():
    graph = read_source("digraph {\nsubgraph early { label=Early; a -> b } }")
    assert (list(graph.nodes), graph.groups) == (["a", "b"], {})
    assert ["line 2 is not drawn" in note for note in graph.notes] == [True]


def test_a_subgraph_that_is_opened_again_is_one_frame():
    graph = read_source("digraph { subgraph cluster_x { a } subgraph cluster_x { b } }")
    assert {node.group for node in graph.nodes.values()} == {"cluster_x"}


@pytest.mark.parametrize(
    "link", ["-->|one\n  two|", "-- one\n  two -->", "-. one\ntwo .->", "== one\ntwo ==>"]
)
def test_a_link_s_label_may_run_over_lines(link):
    graph = read_source(f"graph TD\nA {link} B")
    assert (list(graph.nodes), graph.edges[0].label.plain) == (["A", "B"], "one two")


@pytest.mark.parametrize(("mark", "lines"), [("|", 2), ("|-", 2), (">", 1)])
def test_a_node_s_label_may_be_a_block_of_lines(mark, lines):
    source = f"graph TD\nA@{{\n  label: {mark}\n    one, and\n    so: two\n  shape: diam\n}}"
    node = read_source(source).nodes["A"]
    assert (node.label.plain, node.label.parts[0].text.count("\n")) == (
        "one, and so: two",
        lines - 1,
    )
    assert node.shape == "diamond"
