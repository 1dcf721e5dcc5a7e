"""What an axis cannot show is marked at its edge and counted in the caption."""

import numpy as np
import pytest

from figures.core.captions.wording import wording_for
from figures.core.scene.model import Shape
from proofplate.errors import Refusal
from tests.figures.core.making import PLANTS, Tampered, make, result, table_of, words

BARS = {"type": "bar", "x": "arm", "y": "mass_g"}
TWO = table_of(arm="AB", mass_g=[20, 26.1])
XY = {"x": "time_s", "y": "mass_g"}
SPIKE = table_of(time_s=[1, 2, 3, 4, 5], mass_g=[5, 6, 90, 0, 7])
BY_SPECIES = {"x": "species", "y": "mass_g"}
FOREST = {"type": "forest", "x": "OR", "y": "study", "lower": "lo", "upper": "hi"}
STUDIES = "study,OR,lo,hi\nA,1.6,0.2,5\nB,2,1.6,3\n"


def caption(outcome):
    return wording_for(outcome.delivered.subject).caption


def signs(outcome):
    return outcome.delivered.subject.scene.find(Shape, "cut-sign")


@pytest.mark.parametrize(
    ("chart", "table", "said"),
    [
        (BARS | {"yRange": [0, 25]}, TWO, "vertical axis cuts off 1 bar (26.1),"),
        (BARS | {"x": "mass_g", "y": "arm", "xRange": [0, 25]}, TWO, "horizontal axis cuts off 1"),
        ({"type": "scatter", **XY, "yRange": [1, 10]}, SPIKE, "cuts off 2 values,"),
        ({"type": "scatter", **XY, "yRange": [10, 1]}, SPIKE, "cuts off 2 values,"),
        ({"type": "line", **XY, "yRange": [None, 10]}, SPIKE, "cuts off 1 value,"),
        ({"type": "line", **XY, "xRange": [1, 2.5], "points": False}, SPIKE, "off 3 values,"),
        ({"type": "box", **BY_SPECIES, "yRange": [16, 28]}, PLANTS, "cuts off 7 values,"),
        ({"type": "violin", **BY_SPECIES, "yRange": [16, 28]}, PLANTS, "cuts off 7 values,"),
        ({"type": "histogram", "x": "mass_g", "bins": 3, "xRange": [0, 30]}, SPIKE, "hold 1 value"),
        ({"type": "bar", **BY_SPECIES, "error": "sd", "yRange": [0, 35]}, PLANTS, "1 error bar"),
        (FOREST | {"xRange": [0.5, 4]}, STUDIES, "cuts off 1 interval,"),
        (FOREST | {"xRange": [1.5, 4]}, STUDIES, "dashed line at 1 lies beyond"),
        ({"type": "line", **XY, "yScale": "log", "yRange": [1, 99]}, SPIKE, "show 1 value of zero"),
        (
            {"type": "scatter", **XY, "errorColumn": "err", "yScale": "log"},
            table_of(time_s=[1, 2], mass_g=[5, 50], err=[6, 6]),
            "1 error bar with a lower limit of zero or less",
        ),
    ],
)
def test_what_runs_off_an_axis_is_marked_counted_and_looked_for_by_the_gate(chart, table, said):
    outcome = make(chart, table)
    assert (outcome.delivered.report.verdict, len(outcome.attempts)) == ("pass", 1)
    assert said in caption(outcome)
    tampered = Tampered(outcome)
    tampered.remove("cut-sign")
    finding = tampered.check("data_fidelity")
    assert (finding.status, "no arrow or break" in finding.message) == ("fail", True)


def test_an_interval_that_passes_both_ends_has_a_head_at_each():
    outcome = make(FOREST | {"xRange": [0.5, 4]}, STUDIES)
    frame = outcome.delivered.subject.frame
    assert sorted(sign.vertices[0, 0] for sign in signs(outcome)) == pytest.approx(
        [frame.left, frame.right], abs=0.01
    )


def test_a_value_on_the_end_of_a_range_is_not_cut():
    outcome = make(BARS | {"yRange": [0, 26.1]}, TWO)
    assert (signs(outcome), outcome.delivered.evidence.caveats) == ([], [])


def test_an_arrow_where_nothing_is_cut_fails():
    tampered = Tampered(make(BARS, TWO))
    tampered.add("path", d="M90 9L93 14L87 14Z", fill="#000000", data_role="cut-sign")
    assert "nothing is cut off" in tampered.check("data_fidelity").message


@pytest.mark.parametrize(
    ("chart", "table"),
    [
        ({"type": "scatter", **XY, "yRange": [20, 80]}, SPIKE),
        ({"type": "scatter", **XY, "xRange": [0, 2], "yRange": [50, 99]}, SPIKE),
        (BARS | {"yRange": [-5, 0]}, TWO),
    ],
)
def test_a_range_that_leaves_nothing_in_view_is_refused(chart, table):
    with pytest.raises(Refusal, match="All of the data lie outside"):
        make(chart, table)


def test_brackets_stay_above_bars_that_are_cut():
    chart = {"type": "bar", **BY_SPECIES, "compare": "welch"}
    cut = make(chart | {"yRange": [0, 15]})
    assert words(cut, "p-value") == words(make(chart), "p-value") != []
    subject = cut.delivered.subject
    assert subject.scene.find(Shape, "bracket")[0].box.bottom < subject.frame.top
    assert cut.delivered.report.verdict == "pass"


def test_zeros_on_a_log_axis_are_told_of():
    assert "Zero is plotted beyond a break" in caption(
        make({"type": "line", **XY, "yScale": "log"}, SPIKE)
    )
    table = table_of(arm="AABB", mass_g=[0, 0, 10, 300])
    bars = make(BARS | {"yScale": "log", "points": True}, table)
    assert bars.delivered.subject.plot.y.kind == "log"
    assert "no height to 1 bar of zero" in caption(bars)
    assert "cannot show 2 values of zero" in caption(bars)
    assert signs(bars)


def test_bars_that_do_not_start_at_zero_never_pass():
    outcome = make(BARS | {"yRange": [15, 30]}, TWO, qa={"maxRetries": 0})
    assert result(outcome, "bar_baseline").status == "fail"
    assert "does not start at zero" in caption(outcome)


@pytest.mark.parametrize("ends", [[0, 10], [None, 10], [10, 0]])
def test_a_reference_line_outside_the_range_is_refused(ends):
    with pytest.raises(Refusal, match="y = 15 lies outside"):
        make({"type": "scatter", **XY, "yRange": ends, "referenceLines": [{"y": 15}]}, SPIKE)


@pytest.mark.parametrize(
    ("value", "said"),
    [(2.1511152738255737, "2.15"), (273.15, "273.15"), (-5, "−5"), (0.1 + 0.2, "0.3")],
)
def test_the_axis_reaches_a_reference_line_whose_digits_suit(value, said):
    outcome = make(BARS | {"referenceLines": [{"y": value}]}, TWO)
    subject = outcome.delivered.subject
    assert subject.frame.padded(0.01).contains(subject.scene.find(Shape, "reference")[0].box)
    assert f"line marks {said} g." in caption(outcome)


def test_thousands_of_values_beyond_a_range_are_all_counted_under_few_arrows():
    values = np.arange(8000)
    table = table_of(time_s=values, mass_g=values % 2 * 9)
    outcome = make({"type": "scatter", **XY, "yRange": [-1, 1]}, table)
    assert "cuts off 4,000 values" in caption(outcome)
    assert len(signs(outcome)[0].centers) < 100
