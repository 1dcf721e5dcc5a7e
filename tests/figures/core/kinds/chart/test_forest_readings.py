"""What a forest plot takes its rows for: studies or summaries, ratios or differences."""

import numpy as np
import pytest

from proofplate.errors import Refusal
from tests.figures.core.asking import answered, caption, drawn, points
from tests.figures.core.making import make, result, statistics, words

pytestmark = pytest.mark.filterwarnings("error")
FOREST = {"type": "forest", "y": "Study", "lower": "lower", "upper": "upper"}
POOLED = FOREST | {"pool": "fixed"}
TRIALS = "Study,OR,lower,upper\nA,0.7,0.45,1.09\nB,0.8,0.52,1.23\nC,0.85,0.55,1.31\n"
NEAR_ONE = "Study,Estimate,lower,upper\nA,1.00,0.98,1.02\nB,1.01,0.98,1.04\nC,0.99,0.97,1.01\n"
FACTORS = """\
Study,Factor,HR,lower,upper
Young,Age,0.70,0.53,0.92
Old,Age,0.90,0.68,1.19
Men,Sex,0.75,0.57,0.99
Women,Sex,0.84,0.64,1.11
Overall,,0.79,0.65,0.96
"""


def overall(outcome, *names):
    return [statistics(outcome)[name, None] for name in names]


@pytest.mark.parametrize(
    "name",
    [
        "Overall",
        "Total (95% CI)",
        "RE Model",
        "Subtotal (I-squared = 0.0%; p = 0.82)",
        "Pooled odds ratio",
        "Common effect model",
        "All studies",
        "Pooled across Europe",
    ],
)
def test_a_summary_row_is_not_pooled_as_a_study(name):
    outcome = drawn(POOLED, TRIALS + f"{name},0.78,0.61,1.004\n")
    found = overall(outcome, "pooled", "pooled_lower", "pooled_upper", "n")
    assert (np.round(found, 2).tolist(), round(*overall(outcome, "p"), 3)) == (
        [0.78, 0.61, 1.01, 3],
        0.055,
    )
    assert f"summary row (“{name}”) is left out" in caption(outcome)


@pytest.mark.parametrize(
    "name", ["Overall survival", "Total mortality", "TOTAL (2015)", "Subtotal gastrectomy"]
)
def test_a_row_that_only_sounds_like_a_summary_is_a_study(name):
    assert overall(drawn(POOLED, TRIALS + f"{name},0.75,0.52,1.08\n"), "n") == [4]


def test_without_pooling_a_summary_row_is_a_diamond_though_it_has_no_group():
    outcome = make(FOREST | {"group": "Factor"}, FACTORS, journal="nature")
    assert outcome.delivered.report.verdict == "pass"
    assert words(outcome, "y-tick-label")[-1] == "Overall"
    assert points(outcome, "diamond")[0][:, 0].tolist() == [0.65, 0.79, 0.96, 0.79]
    assert overall(outcome, "n") == [4]


def test_subgroups_of_the_same_participants_are_not_pooled():
    with pytest.raises(Refusal, match="same participants"):
        drawn(POOLED | {"group": "Factor"}, FACTORS)


def test_outcomes_of_the_same_studies_are_pooled_apart_only():
    table = "Study,Outcome,RR,lower,upper\n" + "".join(
        f"{study},{outcome},{ratio},{ratio / 2},{ratio * 2}\n"
        for outcome, ratio in (("Stroke", 0.5), ("Bleeding", 2))
        for study in "AB"
    )
    outcome = make(POOLED | {"group": "Outcome"}, table)
    pooled = {group: x for (name, group), x in statistics(outcome).items() if name == "pooled"}
    assert pooled == pytest.approx({"Stroke": 0.5, "Bleeding": 2})
    assert "no overall estimate" in caption(outcome)
    assert result(outcome, "replication").status == "pass"


def test_rows_of_one_name_are_said_to_be_pooled_as_independent():
    assert "share a name (A)" in caption(drawn(POOLED, TRIALS + "A,1,0.5,2\n"))


def test_estimates_near_one_are_asked_about():
    ratios, differences = answered(POOLED, NEAR_ONE, "chart.effect")
    assert round(*overall(ratios, "p"), 2) == 0.74
    assert overall(differences, "p")[0] < 0.0001
    answered(FOREST, NEAR_ONE, "chart.effect")
    answered({"type": "forest", "se": "se"}, "Study,ES,se\nA,1.1,0.1\nB,0.9,0.2", "chart.effect")


@pytest.mark.parametrize(
    ("changes", "table", "no_effect"),
    [
        ({"xLabel": "Risk ratio"}, NEAR_ONE, 1),
        ({"xLabel": "Ratio"}, NEAR_ONE, 1),
        ({"title": "Hazard ratios by site"}, NEAR_ONE, 1),
        ({"xScale": "log"}, NEAR_ONE, 1),
        ({"xLabel": "Weight gain (kg)"}, NEAR_ONE, 0),
        ({}, NEAR_ONE.replace("Estimate", "beta"), 0),
        ({}, NEAR_ONE + "D,0.1,-0.1,0.3\n", 0),
        ({}, TRIALS.replace("OR", "Estimate"), 1),
        ({}, "Study,Estimate,lower,upper\nA,2.0,1.3,3.1\nB,3.0,1.8,5.0\n", 1),
        ({}, "Study,Estimate,lower,upper\nA,0.5,0.2,0.8\nB,1.4,0.6,2.2\n", 0),
    ],
)
def test_what_the_table_or_a_label_settles_is_not_asked(changes, table, no_effect):
    assert points(drawn(POOLED | changes, table), "reference")[0][0, 0] == no_effect


@pytest.mark.parametrize(
    ("row", "ends", "printed"),
    [
        ("Rare,3.1,0.4,Inf", [0.4, np.inf], "3.10 (0.40, ∞)"),
        ("Rare,0.3,0,2.5", [-np.inf, 2.5], "0.30 (0.00, 2.50)"),
        ("Rare,0,0,2.5", [-np.inf, 2.5], "0.00 (0.00, 2.50)"),
        ("Rare,Inf,0.4,Inf", [0.4, np.inf], "∞ (0.40, ∞)"),
    ],
)
def test_an_open_interval_runs_off_the_axis_and_is_not_pooled(row, ends, printed):
    outcome = make(POOLED, f"{TRIALS}{row}\n")
    assert outcome.delivered.report.verdict == "pass"
    assert points(outcome, "error-bar")[0][-2:, 0].tolist() == ends
    assert words(outcome, "estimate")[3] == printed
    assert round(*overall(outcome, "p"), 3) == 0.055
    assert "not counted in n: Rare" in caption(outcome)


def test_sort_orders_the_studies_and_keeps_a_summary_last():
    outcome = drawn(FOREST | {"sort": "descending"}, TRIALS + "Overall,0.78,0.61,1.004\n")
    assert words(outcome, "y-tick-label") == ["C", "B", "A", "Overall"]


def test_prevalences_are_not_tested_against_zero_nor_pooled_below_it():
    table = "Study,Prevalence,lower,upper\nA,0.2,0.1,0.3\nB,0.3,0.2,0.4\n"
    outcome = drawn(POOLED, table)
    assert "0.250 (95% CI 0.179 to 0.321). Heterogeneity" in caption(outcome)
    with pytest.raises(Refusal, match="no proportion can have"):
        drawn(FOREST | {"pool": "random"}, table.replace("0.2,0.1,0.3", "0.02,0.01,0.03"))


def test_a_reference_category_is_drawn_but_not_pooled():
    assert overall(drawn(POOLED, TRIALS + "None,1,1,1\n"), "n") == [3]


def test_a_year_is_not_chosen_as_the_estimate():
    table = "Study,Year,Value,lower,upper\nA,2001,-1,-2,0\nB,2005,1,0,2\n"
    assert drawn({"type": "forest"}, table).delivered.subject.spec.chart.x == "Value"


@pytest.mark.parametrize(
    ("changes", "table", "said"),
    [
        ({}, TRIALS + "A,0.7,0.45,1.09\n", "more than once"),
        ({"subject": "Study"}, TRIALS + "A,1,0.5,2\n", "'A' has 2 rows"),
        ({}, TRIALS + "D,7,0.45,1.09\n", "line 5, the estimate lies outside"),
        ({"xScale": "log"}, NEAR_ONE.replace("Estimate", "logOR"), "a log axis has no place"),
        ({"lower": None, "upper": None, "se": "v"}, "Study,yi,v\nA,1,1\nB,2,1", "variances"),
        (
            {"lower": None, "upper": None, "se": "se", "xLabel": "SMD (90% CI)"},
            "Study,smd,se\nA,1,1\nB,2,1",
            "90% intervals",
        ),
    ],
)
def test_what_would_pool_or_draw_wrongly_is_refused(changes, table, said):
    with pytest.raises(Refusal, match=said):
        drawn(POOLED | changes, table)
