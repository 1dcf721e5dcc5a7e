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


def test_a_trend_line_on_log_axes_is_a_power_law_unless_the_values_are_asked_for():
    table = table_of(mass_g=[10, 100, 1000], length_mm=[1, 6, 36])
    prompt = "length against mass, log-log, with a trend line"
    assert statistics(make({}, table, prompt=prompt))["slope", None] == pytest.approx(0.778151)
    raw = make({"fitScale": "values"}, table, prompt=prompt)
    assert statistics(raw)["slope", None] == pytest.approx(20700 / 599400)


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


@pytest.mark.parametrize(
    ("scales", "x", "y", "slope", "intercept"),
    [
        ({"xScale": "log"}, [1, 10, 100, 1000], [3, 4, 8, 9], 2.2, 2.7),
        ({"yScale": "log"}, [0, 1, 2, 3], [1, 100, 10, 1000], 0.8, 0.3),
        ({"xScale": "log", "yScale": "log"}, [1, 10, 100, 1000], [1, 100, 10, 1000], 0.8, 0.3),
    ],
)
def test_a_line_on_a_log_axis_is_fitted_as_it_is_drawn(scales, x, y, slope, intercept):
    table = table_of(mass_g=x, length_mm=y)
    chart = {"type": "scatter", "x": "mass_g", "y": "length_mm", "fit": "linear", **scales}
    outcome = make(chart, table)
    found = statistics(outcome)
    assert (found["slope", None], found["intercept", None]) == pytest.approx((slope, intercept))
    assert result(outcome, "data_fidelity").status == "pass"


def test_zero_has_no_logarithm_to_fit():
    chart = {"x": "mass_g", "y": "length_mm", "fit": "linear", "xScale": "log"}
    with pytest.raises(Refusal, match="0 or less"):
        make(chart, table_of(mass_g=[0, 1, 10, 100], length_mm=[1, 2, 3, 5]))


@pytest.mark.parametrize("name", ["Sample Name", "specimen_no", "Plot", "Lysate ID"])
def test_wells_of_one_sample_are_asked_about(name):
    chart = {"type": "bar", "x": "arm", "y": "RQ", "error": "sem"}
    values = {"arm": "AAAABBBB", "RQ": [1, 2, 3, 4, 5, 6, 7, 9]}
    table = table_of(**values, **{name: "ppqqrrss"})
    with pytest.raises(Question) as asked:
        make(chart, table)
    assert statistics(make(chart | asked.value.answers[0].change["chart"], table))["n", "A"] == 2
    for clean in ("pqrstuvw", "ppppqqqq"):
        assert statistics(make(chart, table_of(**values, **{name: clean})))["n", "A"] == 4


@pytest.mark.parametrize("options", [{}, {"sort": "descending"}])
def test_a_heatmap_counts_rows_and_a_pair_that_never_occurs_is_zero(options):
    chart = {"type": "heatmap", "x": "guess", "y": "truth", "aggregate": "count", **options}
    outcome = make(chart, table_of(truth="aaaabb", guess="aaabbb"))
    (cells,) = outcome.delivered.subject.plot.layers
    assert cells.values.tolist() == [[3, 1], [0, 2]]
    assert result(outcome, "data_fidelity").status == "pass"


@pytest.mark.parametrize(
    ("name", "values", "status"),
    [
        ("infections", [12, 8], "pass"),
        ("infections", [1.2, 0.8], "fail"),
        ("triglycerides", [120, 80], "fail"),
        ("rate_per_100k", [52.4, 37.4], "pass"),
        ("How satisfied are you? (1-7)", [6, 3], "pass"),
        ("Depth (0-5)", [60, 3], "fail"),
    ],
)
def test_counts_rates_per_head_and_ratings_need_no_unit(name, values, status):
    outcome = make({"type": "bar", "x": "site", "y": name}, table_of(site="AB", **{name: values}))
    assert result(outcome, "axis_units").status == status
