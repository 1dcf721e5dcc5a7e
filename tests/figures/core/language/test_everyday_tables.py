"""Sentences and headings as people and instruments write them."""

import pytest

from figures.core.pipeline import make_figure
from figures.core.spec.request import FigureRequest
from figures.core.tables import TableFile
from proofplate.errors import Refusal
from tests.figures.core.asking import caption, points
from tests.figures.core.making import make, result, statistics, table_of, words


def trials(sex="FM", correct=(1, 0)):
    return table_of(
        diet="AAAABBBB",
        mass_g=[1, 2, 3, 6, 11, 12, 13, 16],
        sex=sex * 4,
        correct=[correct[0], correct[0], correct[1], correct[1]] * 2,
    )


def said(prompt, table):
    files = {"data": TableFile("table.csv", table.encode())}
    request = FigureRequest.parse({"prompt": prompt, "data": {"file": "table.csv"}})
    return make_figure(request, files)


def means(outcome):
    return [value for (name, _), value in statistics(outcome).items() if name == "mean"]


def test_a_dot_plot_with_a_mean_has_its_dots():
    outcome = said("Dot plot of mass by diet with mean and SD", trials())
    assert (len(points(outcome, "observations")[0]), means(outcome)) == (8, [3, 13])


def test_a_dot_plot_of_tabled_means_has_none_to_add():
    table = table_of(diet="AB", mass_g=[3, 13], sd=[1, 2], n=[4, 4])
    assert not points(said("Dot plot of mass by diet with SD", table), "observations")


@pytest.mark.parametrize(
    ("rows", "table", "mean"),
    [
        ("in females only", trials(), 2),
        ("in males only", trials(), 4),
        ("excluding women", trials(), 4),
        ("for correct trials only", trials(), 1.5),
        ("for incorrect trials only", trials(), 4.5),
        ("for only correct trials", trials(correct=("yes", "no")), 1.5),
        ("for correct trials only", trials(correct=("TRUE", "FALSE")), 1.5),
    ],
)
def test_rows_are_picked_by_what_their_codes_stand_for(rows, table, mean):
    assert means(said(f"Mean mass by diet {rows}", table)) == [mean, mean + 10]


@pytest.mark.parametrize("rows", ["in males only", "for correct trials only"])
def test_other_codes_are_not_guessed(rows):
    with pytest.raises(Refusal, match="not understood"):
        said(f"Mean mass by diet {rows}", trials(sex="HM", correct=(1, 2)))


def test_a_correlation_matrix_does_not_hold_the_units_of_its_headings():
    chart = {"type": "heatmap", "x": "Column 1", "y": ["dbh_cm", "height_m"]}
    table = ",dbh_cm,height_m\n{},1,0.8\n{},0.8,1\n"
    outcome = make(chart | {"valueLabel": "Pearson r"}, table.format(*chart["y"]))
    assert outcome.delivered.report.verdict == "pass"
    assert words(outcome, "value-label") == ["Pearson r"]
    with pytest.raises(Refusal, match="different units"):
        make(chart, table.format("Oak", "Ash"))


def test_a_unit_is_found_before_the_serial_numbers_of_a_logger():
    name = "Temp, °C (LGR S/N: 2045, SEN S/N: 2045)"
    outcome = make({"type": "line", "x": "day", "y": name}, f'day,"{name}"\n1,20\n2,22\n3,21\n')
    assert words(outcome, "y-label") == ["Temp (°C)"]
    assert result(outcome, "axis_units").status == "pass"


def test_the_corner_of_a_plate_is_no_label():
    chart = {"type": "heatmap", "x": "<>", "y": list("1234"), "valueLabel": "OD600"}
    outcome = make(chart, "<>,1,2,3,4\nA,0.1,0.2,0.5,0.9\nB,0.3,0.4,0.6,1.1\nC,0.1,0.3,0.4,0.8\n")
    assert caption(outcome).startswith("OD600.")
    assert outcome.delivered.report.verdict == "pass"
