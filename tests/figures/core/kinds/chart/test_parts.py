"""Rows that are parts of a whole, or sum up the others."""

import pytest

from proofplate.errors import Question, Refusal
from tests.figures.core.asking import answered, drawn
from tests.figures.core.kinds.chart.types.building import built, numbers
from tests.figures.core.making import make, result, statistics, table_of

BARS = {"type": "bar", "x": "season", "y": "cases"}
CASES = {"season": ["wet", "wet", "dry", "dry"], "cases": [10, 30, 1, 5]}


def test_counts_by_region_are_added_or_averaged_as_answered():
    total, mean = answered(BARS, table_of(**CASES, region=list("NSNS")), "chart.aggregate")
    assert (statistics(total)["sum", "wet"], statistics(mean)["mean", "wet"]) == (40, 20)


@pytest.mark.parametrize(
    "chart", [{"type": "line"}, {"type": "heatmap", "y": "kind", "value": "cases"}]
)
def test_lines_and_cells_ask_too(chart):
    with pytest.raises(Question, match="for each 'region'"):
        built(BARS | chart, table_of(**CASES, region=list("NSNS"), kind=["flu"] * 4))


@pytest.mark.parametrize("name", ["replicate", "mouse", "block"])
def test_replicates_are_averaged_without_a_question(name):
    assert numbers(built(BARS, table_of(**CASES, **{name: list("ABAB")})))["mean", "wet"] == 20


def test_percentages_of_unequal_wholes_are_averaged_only_if_asked():
    counts = {"operations": [400, 100, 250, 300], "deaths": [8, 6, 10, 9]}
    table = table_of(hospital=list("AABB"), **counts, **{"Mortality (%)": [2, 6, 4, 3]})
    chart = {"type": "bar", "x": "hospital", "y": "Mortality (%)"}
    with pytest.raises(Refusal, match="'deaths' out of 'operations'"):
        built(chart, table)
    assert numbers(built(chart | {"aggregate": "mean"}, table))["mean", "A"] == 4


@pytest.mark.parametrize("label", ["Annual", "Year", "All year"])
def test_the_whole_year_is_no_month(label):
    table = table_of(month=["Sep", "Oct", "Nov", "Dec", label], rain_mm=[96, 42, 55, 109, 302])
    plot = drawn({"type": "bar", "x": "month", "y": "rain_mm"}, table).delivered.subject.plot
    assert list(plot.x.categories) == ["Sep", "Oct", "Nov", "Dec"]


def test_subjects_means_of_yes_or_no_need_no_unit():
    table = table_of(who=list("aabbcc"), task=["easy"] * 6, correct=[0, 1, 1, 1, 0, 1])
    outcome = make({"type": "bar", "x": "task", "y": "correct", "subject": "who"}, table)
    assert result(outcome, "axis_units").status == "pass"
