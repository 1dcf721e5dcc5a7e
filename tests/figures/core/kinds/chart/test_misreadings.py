"""Ordinary requests whose plainest reading would mislead."""

import pytest

from proofplate.errors import Question, Refusal
from tests.figures.core.making import make, result, statistics, table_of

TANKS = table_of(diet="AAAABBBB", tank=[1, 1, 2, 2, 3, 3, 4, 4], length_mm=[3, 4, 1, 2, 7, 9, 5, 6])
RELAPSES = table_of(months=[2, 4, 6, 8], status=["Death", "Relapse", "Death", "Censored"])


def test_the_mean_of_a_yes_or_no_is_no_percentage():
    table = table_of(arm="AAAB", responded=[1, 0, 0, 1])
    outcome = make({"type": "bar", "x": "arm", "y": "responded", "yLabel": "Response (%)"}, table)
    assert result(outcome, "axis_units").status == "fail"


def test_a_frequency_table_is_recognised_whatever_its_counts_are_called():
    table = table_of(clutch_size=[1, 2, 3, 4], nests=[4, 11, 25, 18])
    chart = {"type": "histogram", "x": "clutch_size"}
    with pytest.raises(Question) as asked:
        make(chart, table)
    assert statistics(make(chart | asked.value.answers[0].change["chart"], table))["n", None] == 58


def test_relapse_free_survival_counts_deaths():
    chart = {
        "type": "survival",
        "x": "months",
        "event": "status",
        "yLabel": "Relapse-free survival",
    }
    with pytest.raises(Refusal, match="counts a death as an event"):
        make(chart | {"eventValue": "Relapse"}, RELAPSES)
    assert statistics(make(chart, RELAPSES))["events", None] == 3


def test_every_positive_cnsr_is_censored():
    table = table_of(months=[1, 2, 3, 4], CNSR=[0, 1, 2, 0])
    found = statistics(make({"type": "survival", "x": "months", "event": "CNSR"}, table))
    assert found["events", None] == 2


def test_a_sentence_names_the_unit_in_the_plural():
    outcome = make({}, TANKS, prompt="Box plot of length by diet; tanks are the experimental unit")
    assert statistics(outcome)["n", "A"] == 2


def test_a_trend_line_on_log_axes_is_asked_about():
    table = table_of(mass_g=[10, 100, 1000], length_mm=[1, 6, 36])
    prompt = "length against mass, log-log, with a trend line"
    with pytest.raises(Question, match="logarithms"):
        make({}, table, prompt=prompt)
    assert ("slope", None) in statistics(make({"fit": "linear"}, table, prompt=prompt))


def test_means_are_not_drawn_under_a_label_that_reads_as_a_total():
    table = table_of(hospital="AABB", deaths=[10, 20, 25, 25])
    chart = {"type": "bar", "x": "hospital", "y": "deaths", "yLabel": "Number of deaths"}
    with pytest.raises(Question):
        make(chart, table)
    assert statistics(make(chart | {"error": "sd"}, table))["mean", "A"] == 15


def test_a_table_with_a_column_for_each_group_gives_strips():
    chart = {"type": "scatter", "y": ["Ctrl", "LPS"], "error": "sd", "points": True}
    chart |= {"compare": "welch", "yLabel": "Mass (g)"}
    outcome = make(chart, "Ctrl,LPS\n1,5\n2,7\n3,\n")
    assert (statistics(outcome)["mean", "Ctrl"], statistics(outcome)["n", "LPS"]) == (2, 2)
    assert outcome.delivered.report.verdict == "pass"


@pytest.mark.parametrize(("chart", "first"), [({"group": "Survived"}, 122), ({}, 325)])
def test_bars_of_a_frequency_table_do_not_count_its_rows(chart, first):
    table = "Class,Survived,Freq\n1st,No,122\n1st,Yes,203\n3rd,No,528\n3rd,Yes,178\n"
    chart = chart | {"type": "bar", "x": "Class"}
    with pytest.raises(Question) as asked:
        make(chart, table)
    delivered = make(chart | asked.value.answers[0].change["chart"], table).delivered
    assert delivered.subject.plot.layers[0].points[2, 1] == first
    assert delivered.report.verdict == "pass"


def test_studies_are_counted_though_each_has_an_n():
    table = table_of(study="ABCD", design=["RCT", "RCT", "Cohort", "RCT"], n=[40, 12, 300, 55])
    assert statistics(make({"type": "bar", "x": "design"}, table))["count", "RCT"] == 3


def test_a_profile_keeps_the_depths_that_share_a_temperature():
    table = table_of(depth_m=[0, 2, 5, 10, 20, 30], temp_C=[22, 22, 21, 14, 7, 7])
    plot = make({"type": "line", "x": "temp_C", "y": "depth_m"}, table).delivered.subject.plot
    assert plot.layers[0].points[:, 1].tolist() == [0, 2, 5, 10, 20, 30]


def test_the_answer_to_a_question_keeps_the_columns_of_a_sentence():
    table, prompt = table_of(length_mm=[10, 11, 12], count=[2, 5, 14]), "Histogram of length"
    with pytest.raises(Question) as asked:
        make({}, table, prompt=prompt)
    chart = asked.value.answers[0].change["chart"]
    assert statistics(make(chart, table, prompt=prompt))["n", None] == 21


def test_the_count_of_a_pandas_summary_is_its_n():
    table = "arm,mean,std,count\nA,26,4,16\nB,25,3,9\n"
    plot = make(
        {"type": "bar", "x": "arm", "y": "mean", "error": "sem"}, table
    ).delivered.subject.plot
    assert plot.layers[1].points[:2, 1].tolist() == [25, 27]
