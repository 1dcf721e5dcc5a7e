import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from pdfminer.high_level import extract_text

from figures.core.delivery.bundle import bundle
from proofplate.cli import main
from proofplate.errors import Refusal
from tests.figures.core.kinds.diagram.making import FLOW, SAMPLES, draw, faults
from tests.figures.core.making import notes, words

GOLDEN = Path(__file__).with_name("golden")


def boxes(outcome):
    return {name: shape.box for name, shape in outcome.delivered.subject.picture.nodes.items()}


@pytest.mark.parametrize("name", SAMPLES)
def test_the_svg_is_the_golden_one(name):
    """After a change that is meant: UPDATE_GOLDEN=1 make test, and look at the new files."""
    outcome, path = draw(SAMPLES[name]), GOLDEN / f"{name}.svg"
    svg = outcome.delivered.subject.files.svg
    if os.environ.get("UPDATE_GOLDEN"):
        path.write_bytes(svg)
    assert not faults(outcome)
    assert svg.decode() == path.read_text(encoding="utf-8")


def test_labels_in_any_script_are_text_in_the_pdf():
    texts = ["α (m)", "Flux (µmol m⁻² s⁻¹)", "Температура", "温度", "Cost $5 to $10", "R&D <5%"]
    outcome = draw("graph TD\n" + " --> ".join(f'n{n}["{text}"]' for n, text in enumerate(texts)))
    pdf = bundle(outcome).files["pdf"].content
    extracted = extract_text(io.BytesIO(pdf)).replace("μ", "µ")
    assert [text for text in texts if text not in extracted] == []
    assert b"/Type3" not in pdf
    assert not faults(outcome)


@pytest.mark.slow
def test_another_process_replays_the_same_bytes_and_exits_quietly(tmp_path):
    (source := tmp_path / "flow.mmd").write_text(FLOW.replace("Collect", "Recieve"))
    first, second = tmp_path / "first", tmp_path / "second"
    assert main(["figure", str(source), "--out", str(first)]) == 0
    command = ["replay", str(first / "figure.sidecar.json"), "--out", str(second)]
    done = subprocess.run(
        [sys.executable, "-m", "proofplate", *command],
        capture_output=True,
        env=os.environ | {"PYTHONHASHSEED": "7"},
        check=True,
    )
    assert done.stderr == b""
    for name in ("figure.svg", "figure.pdf", "figure.png", "figure.data.csv"):
        assert (first / name).read_bytes() == (second / name).read_bytes()
    assert json.loads((second / "figure.sidecar.json").read_text())["formatVersion"] == 2


def test_lists_name_nodes_by_id_or_label_and_group_them():
    outcome = draw(
        {
            "nodes": [{"id": 1, "label": "=Kinase", "group": "Cell"}, "Growth"],
            "edges": [{"from": "=Kinase", "to": "Growth", "arrow": "inhibit", "label": "slows"}],
        }
    )
    assert not faults(outcome)
    assert bundle(outcome).files["data"].content.decode().splitlines()[1:] == [
        "group,Cell,Cell,,,",
        "node,1,'=Kinase,Cell,,",
        "node,Growth,Growth,,,",
        "edge,,slows,,1,Growth",
    ]


@pytest.mark.parametrize(
    ("diagram", "field"),
    [
        ({}, "diagram"),
        ({"nodes": ["a", "a"]}, "diagram.nodes.1"),
        ({"nodes": ["Analysis"], "edges": [["Analysis", "Analysys"]]}, "diagram.edges.0"),
        ({"nodes": [{"id": "a", "shape": "blob"}]}, "diagram.nodes.0.shape"),
        ({"nodes": ["a"], "groups": [{"id": "g", "parent": "g"}]}, "diagram.groups.0.parent"),
        ({"source": "graph TD\nsubgraph g\na\nend\ng --> a"}, "diagram.source"),
    ],
)
def test_a_diagram_that_cannot_be_meant_is_refused(diagram, field):
    with pytest.raises(Refusal) as refusal:
        draw(diagram)
    assert refusal.value.field == field


def test_a_counted_loss_branches_off_to_the_right():
    at = boxes(draw("graph TD\na[Screened n=9] --> x[Excluded n=2] & b[Enrolled n=7]"))
    assert at["a"].center[0] == pytest.approx(at["b"].center[0], abs=0.5)
    assert at["a"].center[0] < at["x"].left
    assert at["a"].bottom < at["x"].top < at["x"].bottom < at["b"].top


def test_unlinked_parts_stand_in_the_order_of_the_text():
    at = boxes(draw("graph LR\na --> b\nc --> d\ne"))
    assert at["a"].top < at["c"].top < at["e"].top


def test_no_line_suggests_a_link_that_is_not_there():
    """Were a-d to leave with a-c and to arrive with b-d, the lines would also link b and c."""
    picture = draw("graph TD\na --> c & d\nb --> d").delivered.subject.picture
    to_c, across, from_b = (picture.lines(picture.edges[n])[0] for n in range(3))
    assert not (abs(across[0] - to_c[0]).max() < 1 and abs(across[-1] - from_b[-1]).max() < 1)


def test_a_number_stays_on_the_line_of_its_unit_and_its_n():
    label = "Rats given 10 mg daily for 12 h with food (n = 120) at < 25 °C"
    for width in (500, 600):
        outcome = draw({"nodes": [label]}, journal=None, dimensions={"width": width, "height": 900})
        [text] = outcome.delivered.subject.picture.texts[label]
        lines = [run.text for run in text.runs]
        assert len(lines) > 1
        assert all(any(tied in line for line in lines) for tied in ("10 mg", "n = 120", "< 25 °C"))


def test_a_long_chain_is_folded_into_columns():
    outcome = draw({"edges": [[f"Step {n}", f"Step {n + 1}"] for n in range(11)]}, heightMm=35)
    assert not faults(outcome)
    assert "folded into" in notes(outcome)
    assert len(words(outcome, "node-label")) == 12


def test_type_grows_to_fill_a_picture_of_a_given_size_but_not_a_column():
    canvas = draw("graph LR\na --> b", journal=None, dimensions={"width": 1800, "height": 1200})
    column = draw("graph LR\na --> b", journal=None, column="double", heightMm=100)
    sizes = [round(each.delivered.subject.picture.size) for each in (canvas, column)]
    assert sizes == [14, 8]


@pytest.mark.slow
def test_a_worker_forked_after_warming_up_lays_out_and_survives_a_spent_budget():
    script = """
import os
from figures.core.kinds.diagram import graphviz

def lay_out(instructions):
    return graphviz.run("digraph { a -> b }", "dot", graphviz.Budget(instructions))

before = lay_out(10**9)
if child := os.fork():
    raise SystemExit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
try:
    lay_out(1000)
except graphviz.LayoutFailed:
    print(lay_out(10**9) == before)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=120)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"True\n", b"")


def test_a_line_leaves_a_decision_straight_from_its_corner():
    source = """graph TD
      A([Households approached]) --> B{Consent given?}
      B -- No --> X[Declined: n = 112]
      B -- Yes --> C[Well water sampled<br>n = 1,128]
      subgraph Lab analysis
        C --> D[Arsenic by ICP-MS] & E[E. coli culture at 44 °C] --> F{QC passed?}
      end
      F -->|fail| R[Resample within 14 days] -.-> C
      F -->|pass| G[(Study database)] --> H[Mixed-effects model]"""
    picture = draw(source).delivered.subject.picture
    [line] = picture.lines(picture.edges[1])
    assert line[:, 0] == pytest.approx(picture.nodes["B"].box.center[0], abs=0.1)


def test_a_direction_is_kept_if_narrower_labels_make_it_fit():
    chain = "graph LR\n" + " --> ".join(f"s{n}[Wash and dry the gel]" for n in range(6))
    assert "turned" in notes(draw(chain))
    outcome = draw({"source": chain, "direction": "LR"})
    assert not faults(outcome)
    assert len({round(box.center[1]) for box in boxes(outcome).values()}) == 1
