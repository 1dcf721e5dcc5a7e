"""Seeded random diagrams, spoiled texts, and diagrams at the limits."""

import contextlib
import random
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from figures.core.delivery.bundle import bundle
from figures.core.kinds.diagram.source import read_source
from figures.core.pipeline import check_request
from proofplate.errors import Refusal
from tests.figures.core.kinds.diagram.making import (
    FLOW,
    STATES,
    draw,
    faults,
    labels,
    links,
    request_for,
)
from tests.figures.core.kinds.diagram.test_mermaid import BRACKETS

STEP_SECONDS = 60
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)
texts = st.text("ab Zé温<>&#;:|[](){}-=.%$*_^\\'\"`", min_size=1, max_size=12).filter(str.strip)
pairs = st.lists(st.tuples(st.sampled_from("abcxo"), st.sampled_from("abcxo")), min_size=1)
SEEDS = [
    FLOW,
    STATES,
    '---\ntitle: T\n---\n%%{init: {}}%%\ngraph LR;a:::k & b e1@==>|"x"| '
    'c@{shape: cyl, label: "`**y**`"}'
    "\nclassDef k fill:#f9f,stroke-width:2px;linkStyle 0 color:red\nc ~~~ d{{<i>z</i><br>$$x^2$$}}",
    "strict graph G { subgraph cluster_a { label=<<table><tr><td>x</td></tr></table>>; a:p -- b } "
    '{rank=same; b; c} c [shape=record, label="{x|<p> y}\\l"]; c--a [lhead=cluster_a minlen=0] }',
]
PIECES = [
    *"[](){}<>|&;:@\"'`\\\n#%$*=,-~\0\u202e😀",
    *("-->", "-.->", "->", "--", "subgraph ", "\nend\n", "%%{", "@{", ":::", "<td>", "<sub>", "$$"),
    *("\nclass a ", "\nstyle a ", "rank=min", "/*", "&#0;", "#99999999;", "1e999", "style=invis"),
]


@seeded
@given(texts, st.sampled_from(list(BRACKETS)))
def test_any_label_survives_mermaid_s_entity_codes(text, brackets):
    coded = "".join(each if each.isalnum() else f"#{ord(each)};" for each in text)
    assert labels("graph TD\nn" + brackets % f'"{coded}"') == {"n": " ".join(text.split())}


@seeded
@given(texts)
def test_any_label_survives_dot_s_quotes(text):
    quoted = text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
    assert labels(f'digraph {{ n [label="{quoted}"] }}') == {"n": " ".join(text.split())}


@seeded
@given(pairs, st.sampled_from(["-->", " --> ", " -.-> ", "==>|w|", " -- w --> "]))
def test_both_languages_give_the_edges_that_were_written(edges, link):
    mermaid = "graph TD\n" + "\n".join(link.join(edge) for edge in edges)
    dot = "digraph {" + " ".join("->".join(edge) for edge in edges) + "}"
    assert links(mermaid) == links(dot) == edges


def spoiled(chance):
    text = chance.choice(SEEDS)
    for _ in range(chance.randint(1, 4)):
        at = chance.randrange(len(text) + 1)
        piece = chance.choice([chance.choice(PIECES), "", text[chance.randint(0, at) :][:15]])
        text = text[:at] + piece + text[at + chance.choice([0, 0, 1, 6]) :]
    return text


def random_flowchart(chance):
    names = [f"n{n}" for n in range(chance.randint(2, 12))]
    lines, depth = [f"flowchart {chance.choice(['TD', 'LR', 'BT', 'RL'])}"], 0
    for name in names:
        if chance.random() < 0.2:
            lines, depth = [*lines, f"subgraph g{name} [Stage of {name}]"], depth + 1
        label = " ".join(
            chance.choices(["cell", "culture", "a", "sequencing"], k=chance.randint(1, 5))
        )
        lines.append(name + chance.choice(list(BRACKETS)) % label)
        if depth and chance.random() < 0.4:
            lines, depth = [*lines, "end"], depth - 1
    lines += ["end"] * depth
    for _ in range(chance.randint(1, len(names) + 3)):
        link = chance.choice(["-->", "-->", "-.->", "==>", "<-->", "-->|yes|", "-- if not -->"])
        lines.append(f"{chance.choice(names)} {link} {chance.choice(names)}")
    return "\n".join(lines)


@pytest.mark.parametrize("runs", [300, pytest.param(3000, marks=pytest.mark.slow)])
def test_spoiled_text_is_read_or_refused(runs):
    chance, read = random.Random(runs), 0
    for _ in range(runs):
        with contextlib.suppress(Refusal):
            read += bool(check_request(request_for(spoiled(chance))))
    assert runs / 10 < read < runs


@pytest.mark.slow
def test_spoiled_text_that_is_read_is_drawn_whole():
    chance, drawn = random.Random(1), 0
    while drawn < 30:
        with contextlib.suppress(Refusal):
            source = spoiled(chance)
            assert faults(draw(source)).keys() <= {"glyphs", "font_size", "spelling"}, source
            drawn += 1


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(30))
def test_a_random_flowchart_passes(seed):
    assert not faults(draw(random_flowchart(random.Random(seed)), column="double"))


@pytest.mark.slow
@pytest.mark.parametrize("start", ["", "graph TD\na", 'graph TD\na["', 'digraph { a [label="'])
def test_no_long_run_of_one_piece_makes_a_reader_hang(start):
    for piece in [*PIECES, " ", "a ", ".", "**a", "<b ", "-- a ", "```\n"]:
        began = time.process_time()
        with contextlib.suppress(Refusal):
            read_source(start + piece * (10_000 // len(piece)) + '"] }'[: 2 + 2 * ("{" in start)])
        assert time.process_time() - began < 0.5, piece


def tangle(nodes, edges):
    chance = random.Random(0)
    ends = [(chance.randrange(n), n) for n in range(1, nodes)]
    ends += [chance.sample(range(nodes), 2) for _ in range(edges - len(ends))]
    return "graph TD\n" + "\n".join(f"n{a} --> n{b}" for a, b in ends)


@pytest.mark.slow
def test_a_tangle_at_the_limits_is_drawn_within_a_step_s_time():
    began = time.process_time()
    outcome = draw(tangle(500, 1000))
    bundle(outcome)
    assert time.process_time() - began < STEP_SECONDS / 2
    assert "font_size" in faults(outcome)
    assert len(outcome.delivered.subject.picture.edges) == 1000


@pytest.mark.parametrize(
    ("diagram", "setting"),
    [
        (tangle(501, 500), "NODES"),
        (tangle(100, 1001), "EDGES"),
        ("digraph {" + " ".join(f"n{n}" for n in range(50_000)) + "}", "NODES"),
        ("graph TD\n" + " --> ".join([" & ".join(f"n{n}" for n in range(400))] * 2), "EDGES"),
        ({"nodes": list(range(501))}, "NODES"),
        ({"nodes": [f"{n:400}".replace(" ", "a") for n in range(126)]}, "CHARACTERS"),
        ("graph TD\n" + "a --> b\n" * 21, "PARALLELS"),
        ('digraph { a [shape=record, label="' + "x|" * 2500 + 'x"] }', "PARAGRAPHS"),
    ],
    ids=range(8),
)
def test_a_diagram_past_a_limit_is_refused_at_once(diagram, setting):
    began = time.process_time()
    with pytest.raises(Refusal, match=f"PROOFPLATE_MAX_DIAGRAM_{setting}"):
        check_request(request_for(diagram))
    assert time.process_time() - began < 2
