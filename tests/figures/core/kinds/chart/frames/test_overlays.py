"""`chart.layers`: further charts on the same axes, or against a second y."""

import pytest

from figures.core.delivery.bundle import bundle
from figures.core.pipeline import check_request
from figures.core.scene.model import Shape, Text
from figures.core.spec.answers import answered
from figures.core.spec.request import FigureRequest
from figures.core.tables import TableFile
from proofplate.errors import Question, Refusal
from tests.figures.core.making import PLANTS, Tampered, make, result, statistics, table_of, words

WEATHER = table_of(
    site=["Hill"] * 4 + ["Vale"] * 4,
    year=[2020, 2021, 2022, 2023] * 2,
    **{"high (°C)": [11, 14, 13, 17, 15, 16, 19, 18], "low (°C)": [2, 3, 5, 4, 6, 5, 8, 9]},
    rain_mm=[800, 650, 900, 720, 500, 610, 480, 550],
    wind=[3.5, 4.5, 2.5, 6.5, 1.5, 2.5, 3.5, 2.5],
)
LINE = {"type": "line", "x": "year", "y": "high (°C)", "facet": "site"}
RAIN = {"type": "bar", "y": "rain_mm", "axis": "right"}
INPUTS = {"data": TableFile("table.csv", WEATHER.encode())}


def layered(*layers, **changes):
    return make(LINE | {"layers": list(layers)} | changes, WEATHER)


@pytest.fixture(scope="module")
def two_axes():
    return layered(RAIN)


def test_a_right_axis_has_its_own_scale_label_and_key(two_axes):
    assert two_axes.delivered.report.verdict == "pass"
    assert words(two_axes, "y-label") == ["High (°C)", "Rain (mm)"]
    assert words(two_axes, "legend-label") == ["High", "Rain (right axis)"]
    line, bars = two_axes.delivered.subject.parts[:2]
    assert (
        bars.scene.find(Shape, "y-axis")[0].box.left > line.scene.find(Shape, "y-axis")[0].box.left
    )
    assert (
        max(float(x.words.replace(",", "")) for x in bars.scene.find(Text, "y-tick-label")) >= 800
    )
    roles = [element.role for element in two_axes.delivered.subject.marks]
    assert roles.index("bar") < roles.index("line")


def test_the_caption_and_the_source_data_cover_every_layer(two_axes):
    sidecar = bundle(two_axes).sidecar
    assert "with rain on the right axis" in sidecar.caption
    assert "900 mm" in sidecar.alt_text
    header = two_axes.delivered.evidence.source_data().decode().splitlines()[0]
    assert {"rain_mm", "high (°C)", "site"} <= set(header.split(","))


@pytest.mark.parametrize("check", ["axis_labels", "axis_units"])
def test_a_right_axis_without_its_label_fails(two_axes, check):
    tampered = Tampered(two_axes)
    label = tampered.all("y-label")[1]
    label.getparent().remove(label)
    finding = tampered.check(check)
    assert finding.status == "fail"
    assert "right axis" in finding.message


def test_a_right_axis_needs_a_unit_and_does_not_borrow_the_left_one():
    chart = LINE | {"layers": [{"y": "wind", "axis": "right"}]}
    outcome = make(chart, WEATHER, data={"units": {"y": "°C"}})
    assert "The right axis has no unit" in result(outcome, "axis_units").message


def test_repairs_reach_a_layer():
    outcome = layered(RAIN | {"yRange": [400, 1000], "colors": "#ffffff"})
    spec = outcome.delivered.subject.spec
    assert (spec.chart.layers[0].y_range, spec.chart.y_range) == ([0, 1000], None)
    assert spec.chart.layers[0].colors is None
    assert outcome.delivered.report.verdict == "pass"


def test_layers_of_one_unit_share_the_left_axis():
    outcome = layered({"y": "low (°C)", "colors": "black"}, yLabel="Temperature")
    assert outcome.delivered.report.verdict == "pass"
    assert words(outcome, "y-label") == ["Temperature (°C)"]
    assert outcome.delivered.subject.scene.find(Shape, "line")[-1].stroke.hex == "#000000"


def test_points_and_their_mean_line_share_a_colour_and_a_key():
    points = {"type": "scatter", "x": "dose_mg", "y": "mass_g", "group": "species"}
    layers = [{"type": "line", "error": "sd"}, {"type": "line", "group": "", "error": "sd"}]
    outcome = make(points | {"layers": layers}, PLANTS)
    assert outcome.delivered.report.verdict == "pass"
    assert words(outcome, "legend-label") == ["Oat", "Rye", "All"]
    assert statistics(outcome)["n", "layer 2"] == statistics(outcome)["n", "Oat"] + 7


def test_a_line_follows_the_order_of_sorted_bars():
    bars = {"type": "bar", "x": "year", "y": "rain_mm", "sort": "descending"}
    chart = bars | {"layers": [{"type": "line", "y": "high (°C)", "axis": "right"}]}
    outcome = make(chart, WEATHER, data={"where": {"site": "Hill"}})
    assert words(outcome, "x-tick-label") == ["2022", "2020", "2023", "2021"]
    line = next(x for x in outcome.delivered.subject.plot.layers if x.role == "line")
    assert line.points[:, 1].tolist() == [13, 11, 17, 14]
    assert outcome.delivered.report.verdict == "pass"


@pytest.mark.parametrize(
    ("layers", "field", "cause"),
    [
        ([{"y": "rain_mm"}], "0.y", "different units (°C and mm)"),
        ([{"y": "wind"}], "0.y", "different units (°C and no unit)"),
        ([{"type": "box", "x": "site"}], "0.x", "both numbers and categories"),
        ([{"type": "heatmap"}], "0.type", "cannot be drawn over"),
        ([RAIN, RAIN | {"y": "wind"}], "1.type", "would hide"),
        ([{"y": "low (°C)", "yScale": "log"}], "0.yScale", "shares its chart's y axis"),
        ([{"y": "snow"}], "0.y", "Layer 1: The table has no column"),
        ([{"y": "low (°C)", "bins": 4}], "0.bins", "no use for"),
        ([{}], "0", "could not be told"),
        ([RAIN, {"y": "low (°C)", "axis": "right"}], "1.y", "different units (mm and °C)"),
    ],
)
def test_layers_that_cannot_share_axes_are_refused(layers, field, cause):
    with pytest.raises(Refusal) as raised:
        check_request(FigureRequest.parse({"chart": LINE | {"layers": layers}}), INPUTS)
    assert cause in raised.value.message
    assert raised.value.field == f"chart.layers.{field}"


def test_the_answer_to_a_question_about_a_layer_changes_that_layer():
    chart = {"type": "line", "x": "year", "y": "high (°C)", "aggregate": "max"}
    request = FigureRequest.parse({"chart": chart | {"layers": [RAIN | {"yLabel": "Total rain"}]}})
    with pytest.raises(Question) as raised:
        check_request(request, INPUTS)
    spec = check_request(answered(request, raised.value.answers[0].change), INPUTS)
    assert spec.chart.aggregate == "max"
    assert spec.chart.layers[0].aggregate
