"""A wrong mark or a wrong printed number in a paper chart is caught in the delivered SVG."""

import re
from functools import cache

import pytest

from tests.figures.core.making import Tampered, make, table_of
from tests.figures.core.paper_tables import paper

made = cache(paper)


def moved(role, dx, dy):
    return lambda svg: svg.one(role).set("transform", f"translate({dx} {dy})")


def removed(role):
    return lambda svg: svg.one(role).getparent().remove(svg.one(role))


def rewritten(role, old, new):
    def rewrite(svg):
        for part in svg.one(role).iter():
            part.text = part.text and re.sub(old, new, part.text)
            part.tail = part.tail and re.sub(old, new, part.tail)

    return rewrite


def swapped(role, *attributes):
    def swap(svg):
        first, second = svg.all(role)[:2]
        for name in attributes:
            values = first.get(name), second.get(name)
            first.set(name, values[1])
            second.set(name, values[0])

    return swap


def one_square_grown(svg):
    first, *others = svg.one("points").get("d").split("Z")
    left, top, right, _, _, bottom = map(float, re.findall(r"[\d.]+", others[0])[:6])
    left, top, right, bottom = left - 1, top - 1, right + 1, bottom + 1
    others[0] = f"M{left} {top}L{right} {top}L{right} {bottom}L{left} {bottom}"
    svg.one("points").set("d", "Z".join([first, *others]))


@pytest.mark.parametrize(
    ("name", "fault", "said"),
    [
        ("bar", rewritten("p-value", r"0\.", "0.0"), "where the test gives"),
        ("bar", rewritten("p-value", "= [\\d.]+", "< 0.0001"), "where the test gives"),
        ("bar", swapped("p-value", "x", "y"), "where the test gives"),
        ("bar", moved("p-value", 0, 60), "no p value on it"),
        ("bar", moved("bracket", 9, 0), "does not join"),
        ("bar", removed("bracket"), "2 brackets and 3 p values"),
        ("bar", moved("error-cap", 0, 2), "not at an end"),
        ("violin", moved("violin", 0, 2), "violins"),
        ("paired", moved("pair", 0, 2), "pairs"),
        ("dose", moved("fit", 2, 0), "fits"),
        ("survival", moved("line", 0, 2), "lines of “low”"),
        ("survival", removed("censor"), "censors of “low” are not drawn"),
        ("survival", rewritten("remark", r"0\.", "0.9"), "where the test gives"),
        ("survival", removed("remark"), "0 test results are printed"),
        ("survival", rewritten("risk-count", "4", "5"), "5 are at risk at 0"),
        ("survival", moved("risk-count", 8, 0), "does not stand under its time"),
        ("survival", removed("risk-count"), "one for each curve"),
        ("survival", swapped("risk-name", "y"), "of “low” are named “medium”"),
        ("survival", swapped("risk-key", "stroke"), "its curve's colour"),
        ("forest", rewritten("estimate", "0.40", "0.41"), "“Ash” reads"),
        ("forest", rewritten("estimate", "0.20", "−0.20"), "“Ash” reads"),
        ("forest", swapped("estimate", "y"), "“Ash” reads"),
        ("forest", moved("estimate", 0, -8), "not level with its row"),
        ("forest", removed("estimate"), "4 estimates are printed beside 5"),
        ("forest", swapped("y-tick-label", "y"), "one in each row"),
        ("forest", rewritten("y-tick-label", "Ash", "Oak"), "names are not those"),
        ("forest", removed("y-stripe"), "stripe"),
        ("forest", moved("diamond", 2, 0), "diamonds"),
        ("forest", moved("error-bar", 2, 0), "error bars"),
        ("forest", one_square_grown, "not of the size"),
        ("volcano", removed("capped"), "not drawn"),
        ("volcano", moved("reference", 0, 5), "references"),
        ("volcano", moved("point-label", -120, 60), "“TUB4” is not at its point"),
    ],
)
def test_a_planted_fault_fails_data_fidelity(name, fault, said):
    svg = Tampered(made(name))
    assert svg.check("data_fidelity").status == "pass"
    fault(svg)
    finding = svg.check("data_fidelity")
    assert finding.status == "fail"
    assert said in finding.message


def test_crowded_labels_stand_at_the_ends_of_leaders_that_are_checked():
    table = table_of(
        gene=[f"GENE{at}" for at in range(13)],
        logFC=[-4, 6, *(2 + at / 100 for at in range(11))],
        p=[0.5, 1e-12, *[1e-6] * 11],
    )
    outcome = make({"type": "volcano", "labelTop": 12}, table)
    assert {each.status for each in outcome.delivered.report.results} == {"pass", "not_applicable"}
    svg = Tampered(outcome)
    svg.remove("leader")
    assert "is not at its point" in svg.check("data_fidelity").message
