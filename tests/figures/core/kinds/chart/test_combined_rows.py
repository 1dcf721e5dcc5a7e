"""Rows that share a mark: how they are combined, said and sorted, and when they are a path."""

import numpy as np
import pytest
from scipy.stats import binomtest

from figures.core.captions.wording import wording_for
from proofplate.errors import Question, Refusal
from tests.figures.core.making import make, result, statistics, table_of, words

BIRDS = "site,bird,count\nNorth,Tern,10\nNorth,Tern,30\nNorth,Gull,5\nSouth,Tern,7\nSouth,Gull,8\n"
MASSES = table_of(diet="aaabbbccc", mass_g=[1, 4, 16, 20, 21, 22, 5, 6, 7])
BARS = {"type": "bar", "x": "diet", "y": "mass_g"}


def caption(outcome):
    return wording_for(outcome.delivered.subject).caption


def drawn(outcome, role):
    layers = outcome.delivered.subject.plot.layers
    return np.concatenate([layer.points for layer in layers if layer.role == role]).tolist()


@pytest.mark.parametrize("stacked", [True, False])
def test_the_counts_of_a_frequency_table_are_added(stacked):
    chart = {"type": "bar", "x": "site", "y": "count", "group": "bird", "stacked": stacked}
    outcome = make(chart, BIRDS)
    assert drawn(outcome, "bar")[2][1] == 40
    assert words(outcome, "y-label") == ["Total count"]
    assert "Bars show sums" in caption(outcome)


@pytest.mark.parametrize(
    ("how", "value", "label"),
    [
        (None, 7, "Mean mass (g)"),
        ("median", 4, "Median mass (g)"),
        ("geometric_mean", 4, "Geometric mean mass (g)"),
        ("sum", 21, "Total mass (g)"),
        ("count", 3, "Count"),
        ("min", 1, "Minimum mass (g)"),
        ("max", 16, "Maximum mass (g)"),
    ],
)
def test_the_axis_says_how_rows_were_combined(how, value, label):
    outcome = make(BARS | {"aggregate": how}, MASSES)
    assert drawn(outcome, "bar")[2][1] == pytest.approx(value)
    assert statistics(outcome)[how or "mean", "a"] == pytest.approx(value)
    assert words(outcome, "y-label") == [label]


def test_a_colour_bar_says_how_rows_were_combined():
    assert words(make("heatmap"), "value-label") == ["Mean height (cm)"]


def test_a_label_that_could_name_the_total_is_asked_about():
    with pytest.raises(Question) as asked:
        make(BARS | {"yLabel": "Total mass (g)"}, MASSES)
    assert [answer.change["chart"]["aggregate"] for answer in asked.value.answers] == [
        "sum",
        "mean",
    ]


def test_a_measure_that_is_called_total_is_averaged():
    table = MASSES.replace("mass_g", "total_protein_g")
    outcome = make(BARS | {"y": "total_protein_g", "yLabel": "Total protein (g)"}, table)
    assert statistics(outcome)["mean", "a"] == 7


@pytest.mark.parametrize("option", [{"error": "sem"}, {"compare": "welch"}])
def test_what_describes_a_mean_is_refused_on_a_median(option):
    with pytest.raises(Refusal, match="does not describe a median"):
        make(BARS | {"aggregate": "median"} | option, MASSES)


@pytest.mark.parametrize(
    ("kind", "order"), [("bar", "bac"), ("scatter", "bac"), ("box", "bca"), ("violin", "bca")]
)
def test_categories_are_sorted_by_what_the_marks_show(kind, order):
    outcome = make(BARS | {"type": kind, "sort": "descending", "compare": "welch"}, MASSES)
    assert words(outcome, "x-tick-label") == list(order)
    assert outcome.delivered.report.verdict == "pass"


def test_counted_bars_are_sorted():
    outcome = make({"type": "bar", "x": "bird", "aggregate": "count", "sort": "ascending"}, BIRDS)
    assert words(outcome, "x-tick-label") == ["Gull", "Tern"]


@pytest.mark.parametrize(
    ("names", "points"),
    [
        (("FPR", "TPR"), [(0, 0), (0, 1), (1, 1)]),
        (("a_cm", "b_cm"), [(0, 0), (0, 1), (1, 1)]),
        (("recall", "precision"), [(0, 1), (0.5, 1), (0.5, 0.5), (1, 0.67), (1, 0.5)]),
        (("day", "fraction"), [(0, 1), (5, 1), (5, 0.8), (9, 0.8), (9, 0.3)]),
        (("field_T", "b_cm"), [(0, 0), (1, 1), (2, 3), (3, 6), (2, 5), (1, 4), (0, 2)]),
        (("length_mm", "force_N"), [(0, 0), (1, 4), (2, 7), (3, 9), (4, 10), (4, 0)]),
    ],
)
def test_rows_that_trace_a_path_are_not_averaged(names, points):
    table = table_of(**dict(zip(names, zip(*points, strict=True), strict=True)))
    outcome = make({"type": "line", "x": names[0], "y": names[1]}, table)
    assert drawn(outcome, "line") == [list(point) for point in points]


def test_an_roc_curve_does_not_depend_on_the_order_of_its_rows():
    outcome = make({"type": "line", "x": "FPR", "y": "TPR"}, "FPR,TPR\n0,1\n1,1\n0,0\n")
    assert drawn(outcome, "line") == [[0, 0], [0, 1], [1, 1]]


def test_sorted_replicates_are_no_path():
    table = table_of(dose_mg=[0, 0, 0, 1, 1, 1, 2, 2, 2], mass_g=[1, 2, 3, 3, 4, 5, 5, 6, 7])
    outcome = make({"type": "line", "x": "dose_mg", "y": "mass_g"}, table)
    assert drawn(outcome, "line") == [[0, 2], [1, 4], [2, 6]]


@pytest.mark.parametrize("kind", ["line", "scatter"])
def test_points_beside_means_show_every_row(kind):
    outcome = make(BARS | {"type": kind, "error": "sd", "points": True}, MASSES)
    assert sorted(y for _, y in drawn(outcome, "observations")) == [1, 4, 5, 6, 7, 16, 20, 21, 22]
    assert outcome.delivered.report.verdict == "pass"


def test_a_category_with_no_value_is_named_in_the_caption():
    assert "no values to show for d" in caption(make(BARS, MASSES + "d,NA\n"))


def test_limits_that_are_distances_are_refused():
    table = "diet,mass_g,lo,hi\na,10,1,2\nb,20,1,3\n"
    with pytest.raises(Refusal, match="outside their own limits"):
        make(BARS | {"lower": "lo", "upper": "hi"}, table)


def test_a_stack_is_refused_on_a_log_axis():
    chart = {"type": "bar", "x": "site", "y": "count", "group": "bird", "stacked": True}
    with pytest.raises(Refusal, match="log axis"):
        make(chart | {"yScale": "log"}, BIRDS)


@pytest.mark.parametrize("kind", ["bar", "box", "violin"])
def test_a_dose_of_none_is_a_category(kind):
    table = table_of(dose=["None", "None", 10, 10, 100, 100], mass_g=[1, 3, 4, 5, 6, 7])
    outcome = make({"type": kind, "x": "dose", "y": "mass_g"}, table)
    assert words(outcome, "x-tick-label") == ["None", "10", "100"]
    assert statistics(outcome)["n", "None"] == 2


def test_subjects_that_are_spelled_apart_stay_apart():
    table = table_of(diet="aaa", clone=["1.1", "1.1", "1.10"], mass_g=[10, 10, 90])
    found = statistics(make(BARS | {"subject": "clone"}, table))
    assert (found["n", "a"], found["mean", "a"]) == (2, 50)


def test_one_column_with_no_x_is_one_bar():
    outcome = make({"type": "bar", "y": "mass_g", "error": "sd"}, "mass_g\n1\n2\n6\n")
    assert drawn(outcome, "bar")[2][1] == 3


TITRES = table_of(diet="aaabbb", mass_g=[10, 100, 1000, 100, 200, 400])


def test_a_label_of_geometric_means_is_not_put_on_arithmetic_ones():
    chart = BARS | {"error": "sd", "yLabel": "Geometric mean mass (g)"}
    with pytest.raises(Question):
        make(chart, TITRES)
    outcome = make(chart | {"aggregate": "geometric_mean", "compare": "mann_whitney"}, TITRES)
    found = [statistics(outcome)[name, "a"] for name in ("sd_lower", "geometric_mean", "sd_upper")]
    assert found == pytest.approx([10, 100, 1000])
    assert outcome.delivered.report.verdict == "pass"


def test_a_label_of_means_is_refused_on_medians():
    with pytest.raises(Refusal, match="does not name the median"):
        make(BARS | {"aggregate": "median", "yLabel": "Mean mass (g)"}, MASSES)


def test_counts_do_not_pass_under_a_label_of_percentages():
    outcome = make({"type": "bar", "x": "site", "y": "count", "yLabel": "Birds (%)"}, BIRDS)
    assert result(outcome, "axis_units").status == "fail"


def test_the_interval_of_a_proportion_stays_between_0_and_1():
    table = table_of(arm="a" * 12, responded=[1] * 11 + [0])
    outcome = make({"type": "bar", "x": "arm", "y": "responded", "error": "ci95"}, table)
    found = [statistics(outcome)[name, "a"] for name in ("ci95_lower", "ci95_upper")]
    assert found == pytest.approx(binomtest(11, 12).proportion_ci(method="wilson"))
    assert "Wilson" in caption(outcome)


@pytest.mark.parametrize("kind", ["line", "scatter"])
def test_a_dose_of_zero_keeps_its_error_bar_on_a_log_axis(kind):
    table = table_of(dose_nM=[0, 0, 1, 1, 10, 10], mass_g=[80, 120, 95, 99, 70, 80])
    chart = {"type": kind, "x": "dose_nM", "y": "mass_g", "error": "sem", "xScale": "log"}
    outcome = make(chart, table)
    assert drawn(outcome, "error-bar")[:2] == [[0, pytest.approx(80)], [0, pytest.approx(120)]]
    assert "Arrowheads" not in caption(outcome)
    assert outcome.delivered.report.verdict == "pass"


def test_subjects_that_leave_a_time_course_are_counted():
    table = table_of(mouse="abcdab", week=[0, 0, 0, 0, 4, 4], mass_g=[20, 22, 25, 24, 15, 18])
    outcome = make({"type": "line", "x": "week", "y": "mass_g", "subject": "mouse"}, table)
    assert "Only 2 of the 4 subjects remain at the last point" in caption(outcome)


def test_values_below_detection_that_are_left_out_are_counted_once():
    outcome = make(BARS, MASSES + "a,ND\n", data={"belowDetection": "omit"})
    assert caption(outcome).count("left out") == 1
