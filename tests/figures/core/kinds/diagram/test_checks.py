"""Each check passes a good diagram, and finds a fault that is planted in its SVG."""

import re
from copy import deepcopy

import pytest

from tests.figures.core.kinds.diagram.making import FLOW, draw, faults
from tests.figures.core.making import Tampered, notes, result, words


@pytest.fixture(scope="module")
def good():
    return draw(FLOW)


def line_across(svg, box):
    y = box.center[1]
    svg.all("edge")[-1].set("d", f"M{box.left - 3} {y}L{box.right + 3} {y}")


def text_of(svg, start):
    return next(each for each in svg.root.iter() if (each.text or "").startswith(start))


def swap(first, second, attribute):
    values = second.get(attribute), first.get(attribute)
    for element, value in zip((first, second), values, strict=True):
        element.set(attribute, value)


def drop(element):
    element.getparent().remove(element)


def reword(svg, start, text):
    text_of(svg, start).text = text


def restyle(svg, **attributes):
    for element in svg.one("node-label").iter():
        for name, value in attributes.items():
            element.set(name.replace("_", "-"), value)


def first_label(svg):
    return svg.subject.picture.texts["A"][0].box


def under_first_label(svg):
    return first_label(svg).moved(0, first_label(svg).height / 2 + 1)


PLANTED = [
    ("data_fidelity", lambda svg: drop(svg.one("node")), "“Collect samples” is not drawn"),
    ("data_fidelity", lambda svg: drop(svg.one("edge")), "“Enough DNA?” is not drawn"),
    ("data_fidelity", lambda svg: drop(svg.one("group")), "“Laboratory” is not drawn"),
    ("data_fidelity", lambda svg: drop(svg.one("group-label")), "lacks its title"),
    ("data_fidelity", lambda svg: drop(svg.one("arrowhead")), "wrong number of arrowheads"),
    ("data_fidelity", lambda svg: drop(svg.one("edge-label")), "lacks its label “yes”"),
    ("data_fidelity", lambda svg: reword(svg, "Collect", "Discard"), "reads “Discard”"),
    ("data_fidelity", lambda svg: swap(*svg.all("edge")[:2], "d"), "does not reach"),
    ("data_fidelity", lambda svg: swap(*svg.all("arrowhead")[:2], "d"), "points the wrong way"),
    ("data_fidelity", lambda svg: svg.root.append(deepcopy(svg.one("edge"))), "not those that"),
    ("clipping", lambda svg: reword(svg, "Collect", "Collect all of the samples"), "fit its box"),
    ("text_collision", lambda svg: line_across(svg, first_label(svg)), "through “Collect samples”"),
    ("node_clearance", lambda svg: line_across(svg, under_first_label(svg)), "through “Collect"),
    (
        "node_clearance",
        lambda svg: svg.all("node")[1].set("d", svg.one("node").get("d")),
        "overlaps",
    ),
    ("font_size", lambda svg: restyle(svg, font_size="3"), "Collect samples"),
    ("text_contrast", lambda svg: restyle(svg, fill="#eeeeee"), "Collect samples"),
    ("spelling", lambda svg: reword(svg, "Collect", "Recieve"), "“Recieve” is misspelled"),
]


@pytest.mark.parametrize(("check", "plant", "message"), PLANTED)
def test_a_planted_fault_is_found(good, check, plant, message):
    assert result(good, check).status == "pass"
    svg = Tampered(good)
    plant(svg)
    finding = svg.check(check)
    assert (finding.status, message in finding.message) == ("fail", True), finding.message


def test_a_known_misspelling_and_faint_text_are_repaired():
    outcome = draw("graph TD\nA[Recieve serum] --> B[Store]\nstyle B fill:#ffd,color:#ee9")
    assert not faults(outcome)
    assert {repair.check for repair in outcome.delivered.repairs} == {"spelling", "text_contrast"}
    assert words(outcome, "node-label") == ["Receive serum", "Store"]


def test_a_word_that_is_only_suspect_warns_and_stays():
    outcome = draw("graph TD\nA[Ranomised] --> B[Done]", journal=None)
    assert (outcome.delivered.report.verdict, result(outcome, "spelling").status) == (
        "pass",
        "warn",
    )
    assert "Ranomised" in words(outcome, "node-label")


def test_a_diagram_that_is_too_wide_is_whole_and_names_a_column_that_holds_it():
    edges = [[f"Laboratory{a}", f"Clinic{a}{b}"] for a in range(4) for b in range(3)]
    diagram = {"edges": edges, "direction": "TB"}
    narrow = draw(diagram, heightMm=20)
    assert list(faults(narrow)) == ["font_size"]
    column = re.search(r"needs a width of \d+ mm.*column `(\w+)`", faults(narrow)["font_size"])[1]
    assert not faults(draw(diagram, heightMm=20, column=column))


def test_a_long_row_is_turned_and_that_is_said():
    outcome = draw("graph LR\n" + " --> ".join(f"s{n}[Purification {n}]" for n in range(8)))
    assert not faults(outcome)
    assert "turned from LR to TB" in notes(outcome)
