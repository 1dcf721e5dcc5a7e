"""Names that look like statistics, and sentences about rates, times, pairs and lines."""

import pytest

from figures.core.pipeline import make_figure
from figures.core.spec.request import FigureRequest
from figures.core.tables import TableFile
from proofplate.errors import Refusal
from tests.figures.core.language.making import read, table

ROC = "model,FPR,TPR\nA,0,0\nA,0.1,0.8\nA,1,1\nB,0,0\nB,0.2,0.5\nB,1,1\n"


@pytest.mark.parametrize("name", ["N", "SD", "Max"])
@pytest.mark.parametrize("is_repeated", [False, True])
def test_a_treatment_below_a_mean_is_data(name, is_repeated):
    a, b = ("Control", name) if is_repeated else ("", "")
    found = table(
        f"Treatment,Rep,Biomass (g)\nControl,1,4.1\n{a},2,4.5\n{a},3,3.7\n{a},Mean,4.1\n"
        f"{name},1,6\n{b},2,6.6\n{b},3,6.3\n{b},Mean,6.3\n"
    )
    assert found.columns[2].values.tolist() == [4.1, 4.5, 3.7, 6, 6.6, 6.3]


def test_a_tibble_with_wide_gaps():
    found = table(
        "# A tibble: 3 × 3\n  dose   mean    sd\n  <chr> <dbl> <dbl>\n"
        "1 Low    4.2   0.8\n2 Mid    6.1   1.2\n3 High   8.4   1.5\n"
    )
    assert found.column("mean", "y").values.tolist() == [4.2, 6.1, 8.4]


def test_counts_are_not_drawn_as_a_rate():
    wards = "ward,infections,patients\nICU,12,80\nSurgery,9,300\n"
    assert "rate" in read("Infection rate by ward", wards).problem.message


def test_time_that_is_split_over_columns_is_not_averaged():
    cases = "year,month,cases\n2022,Jan,4\n2022,Feb,9\n2023,Jan,5\n2023,Feb,7\n"
    assert "'month'" in read("Cases over time", cases).problem.suggestion
    assert read("Total cases by year", cases).problem is None


def test_a_paired_test_by_participant():
    trials = "participant,condition,rt_ms\n1,a,400\n1,b,450\n2,a,420\n2,b,490\n"
    chart = read("RT by condition, paired t test by participant", trials).request.chart
    assert (chart.subject, chart.group) == ("participant", None)


@pytest.mark.parametrize("opening", ["ROC curve:", "Line of", "Draw a line of"])
def test_lines(opening):
    chart = read(f"{opening} TPR against FPR by model", ROC).request.chart
    assert (chart.type, chart.x, chart.y, chart.group) == ("line", "FPR", "TPR", "model")


def test_a_short_name_with_a_remark():
    log = 'day,"Temp, °C (S/N: 20)",Light (lux)\n1,20.5,3\n2,21.5,4\n'
    assert read("Temperature over time", log).request.chart.y == "Temp, °C (S/N: 20)"


def test_a_line_of_times_in_columns_says_what_to_do():
    chart = {"type": "line", "y": ["Day 0", "Day 7"]}
    request = FigureRequest.parse({"data": {"file": "t.csv"}, "chart": chart})
    with pytest.raises(Refusal, match="column of their own"):
        make_figure(request, {"data": TableFile("t.csv", b"mouse,Day 0,Day 7\na,1,2\nb,2,5\n")})
