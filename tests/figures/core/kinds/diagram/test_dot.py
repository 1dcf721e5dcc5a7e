import pytest

from figures.core.graphics.color import parse_color
from figures.core.kinds.diagram import graphviz
from figures.core.kinds.diagram.source import read_source
from proofplate.errors import Refusal
from tests.figures.core.kinds.diagram.making import draw, faults, labels, links
from tests.figures.core.making import notes


def test_statements_as_people_write_them():
    source = """/* a */ strict digraph "G" { // b
        a -> {b c} -> d:port:n [color=red][weight=2]; a -> b
        # c
        "two " + "words" -> 1.5 }"""
    assert links(source) == [("a", "b"), ("a", "c"), ("b", "d"), ("c", "d"), ("two words", "1.5")]


def test_defaults_hold_from_where_they_stand_and_within_their_subgraph():
    graph = read_source("digraph { a; node [shape=box]; b; { node [shape=diamond]; c; a } d }")
    assert [node.shape for node in graph.nodes.values()] == ["ellipse", "box", "diamond", "box"]


@pytest.mark.parametrize(
    ("attributes", "shown"),
    [
        (r'label="one\ntwo\lthree \"3\""', 'one two three "3"'),
        (r'label="\N of \G"', "a of G"),
        ('label="$5 *a* &amp; x^2"', "$5 *a* & x^2"),
        ("label=<<b>CO</b><sub>2</sub> &lt; 5>", "CO2 < 5"),
        ("label=<<table><tr><td>p</td><td>q</td></tr></table>>", "p q"),
        (r'shape=record, label="<f0> p|{q|r\|s}"', "p q r|s"),
        ("xlabel=beside", "a beside"),
        ("label = 'as R writes it'", "as R writes it"),
    ],
)
def test_labels(attributes, shown):
    assert labels(f"digraph G {{ a [{attributes}] }}") == {"a": shown}


def test_arrows_follow_dir_and_the_kind_of_graph():
    edges = read_source("digraph { a->b [dir=back]; a->b [arrowhead=tee]; a->b [dir=both] }").edges
    edges += read_source("graph { a -- b }").edges
    ends = [(edge.tail, edge.head) for edge in edges]
    assert ends == [("arrow", None), (None, "bar"), ("arrow", "arrow"), (None, None)]


def test_clusters_nest_and_take_edges():
    graph = read_source(
        "digraph { subgraph cluster_o { label=Outer; subgraph cluster_i { a } b }"
        " c -> a [lhead=cluster_o] }"
    )
    assert list(graph.around("a")) == ["cluster_i", "cluster_o"]
    assert [group.label.plain for group in graph.groups.values()] == ["Outer", ""]
    assert graph.edges[0].target == "cluster_o"


def test_colours_are_graphviz_s_and_the_rest_is_listed():
    graph = read_source(
        "digraph {\na [style=filled, fillcolor=gray92]\nb [color=blurple, skew=1] }"
    )
    assert graph.nodes["a"].style.fill == parse_color("#ebebeb")
    assert "`color=blurple` (line 3); `skew` (line 3)" in graph.notes[0]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("digraph {\na -- b }", "line 2: a `digraph` links with `->`"),
        ("digraph {\na -> b", "line 2: a `{` has no `}`"),
        ('digraph {\na [label="x] }', "line 2: a quote is not closed"),
        ("digraph { a }\ndigraph { b }", "line 2: text follows"),
        ('digraph { a [shape=record, label="{x"] }', "braces do not match"),
        ('digraph { a [label="@@1"] }', "a value that R would supply"),
    ],
)
def test_what_is_not_drawn_is_refused_with_its_line(source, cause):
    with pytest.raises(Refusal) as refusal:
        read_source(source)
    assert cause in refusal.value.message


@pytest.mark.parametrize(
    "attribute",
    ['image="%s"', 'shapefile="%s"', 'label=<<img src="%s"/>>', 'label=<<IMG SRC="%s">>'],
)
def test_a_file_that_would_be_shown_is_refused(attribute, tmp_path):
    (path := tmp_path / "private.svg").write_text("<svg>private words</svg>")
    with pytest.raises(Refusal, match=r"names a file|holds a picture"):
        draw(f"digraph {{ a [{attribute % path}] }}")


def test_no_text_of_the_user_s_reaches_graphviz(monkeypatch, tmp_path):
    given, run = [], graphviz.run
    monkeypatch.setattr(graphviz, "run", lambda dot, *rest: given.append(dot) or run(dot, *rest))
    path = tmp_path / "private"
    outcome = draw(
        f'digraph private {{ imagepath="{path}"; fontpath="{path}"; stylesheet="{path}"; '
        f'subgraph cluster_private {{ label=private; private [group=private, URL="{path}"] }} '
        f'private -> "{path.name} too" [label=private, color="{path}.txt"] }}'
    )
    assert given
    assert "private" not in "".join(given)
    assert "`imagepath`" in notes(outcome)
    assert str(tmp_path).encode() not in outcome.delivered.subject.files.svg
    assert not faults(outcome)


def test_graphviz_itself_sees_no_file(tmp_path):
    (path := tmp_path / "wide.svg").write_text('<svg width="900pt" height="900pt"></svg>')

    def page(attribute):
        dot = f'digraph {{ a [label="", {attribute}] }}'
        return graphviz.run(dot, "dot", graphviz.Budget(10**9), "plain").splitlines()[0]

    assert page(f'image="{path}"') == page("color=black") != page("width=12")
