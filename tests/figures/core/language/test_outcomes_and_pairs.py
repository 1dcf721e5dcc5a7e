"""Sentences about pooled values, outcomes of 0 and 1, controls and thresholds."""

import math

import pytest

from figures.core.language import apply_feedback
from figures.core.pipeline import make_figure
from figures.core.spec.answers import answered
from figures.core.tables import TableFile
from proofplate.errors import Question, Refusal
from tests.figures.core.language.making import asked, read, table
from tests.figures.core.making import statistics

WARDS = """\
hospital,year,operations,infection_rate_pct
A,2022,1000,2
B,2022,20,20
A,2023,1000,4
B,2023,30,5
"""
TRIAL = """\
patient,arm,responded,fever,died
1,A,1,yes,0
2,A,0,no,1
3,B,1,no,0
4,B,1,no,0
5,B,0,no,1
6,B,1,yes,0
"""
DOSES = "treatment,glucose_mg_dl\n" + "".join(
    f"{name},{len(name) + step}\n" for name in ("Vehicle", "Low", "High") for step in (1, 2, 4)
)


def drawn(request, text):
    return make_figure(request, {"data": TableFile("t.csv", text.encode())})


@pytest.mark.parametrize(
    "prompt",
    [
        "Overall infection rate by year as a bar chart",
        "Pooled mean infection rate by year",
        "Age-adjusted infection rate by year",
        "Infection rate by year, all hospitals combined",
    ],
)
def test_a_plain_mean_of_rates_is_not_passed_off_as_the_rate_of_the_whole(prompt):
    assert "would show something else" in read(prompt, WARDS).problem.message


def test_overall_is_refused_beside_a_chart_only_where_rates_are_averaged():
    chart = {"type": "bar", "x": "year", "y": "infection_rate_pct"}
    assert read("Overall infection rate", WARDS, chart=chart).problem
    for more in ({"group": "hospital"}, {"aggregate": "mean"}):
        assert not read("Overall infection rate", WARDS, chart=chart | more).problem


def test_an_overall_amount_may_be_a_mean_or_a_sum():
    request = asked("Overall operations by hospital")
    with pytest.raises(Question) as raised:
        drawn(request, WARDS)
    request = answered(request, raised.value.answers[1].change)
    assert statistics(drawn(request, WARDS))["sum", "B"] == 50


@pytest.mark.parametrize(
    ("prompt", "key", "value"),
    [
        ("Number of patients who responded per arm", ("sum", "B"), 3),
        ("Number of responders by arm", ("sum", "B"), 3),
        ("Number of deaths by arm", ("sum", "B"), 1),
        ("Proportion who responded by arm", ("mean", "B"), 0.75),
        ("Response rate by arm", ("mean", "A"), 0.5),
        ("Number of patients with fever by arm", ("count", "yes, B"), 1),
        ("Number of patients by arm", ("count", "B"), 4),
    ],
)
def test_an_outcome_is_counted(prompt, key, value):
    assert statistics(drawn(asked(prompt), TRIAL))[key] == value


@pytest.mark.parametrize(
    ("prompt", "more"),
    [
        ("Number of non-responders by arm", ""),
        ("Number of patients who improved by arm", ""),
        ("Number of responders who died by arm", ""),
        ("Percentage without fever by arm", ""),
        ("Number of patients who responded by arm", "6,B,1,no,0\n"),
    ],
)
def test_an_outcome_that_cannot_be_counted_is_refused(prompt, more):
    assert read(prompt, TRIAL + more).problem


@pytest.mark.parametrize(
    ("words", "others"),
    [
        ("Welch test of each dose against Vehicle", ["Low", "High"]),
        ("Mann-Whitney test vs vehicle", ["Low", "High"]),
        ("Welch test of High vs Vehicle", ["High"]),
    ],
)
def test_groups_are_tested_against_a_control(words, others):
    pairs = [["Vehicle", other] for other in others]
    assert read(f"Box plot of glucose by treatment, {words}", DOSES).request.chart.pairs == pairs
    assert apply_feedback(asked("Glucose by treatment"), words, table(DOSES)).chart.pairs == pairs


def test_a_control_that_is_not_drawn_is_refused():
    assert read("Glucose by treatment, Welch test of each dose against Saline", DOSES).problem


@pytest.mark.parametrize("words", ["fold change > 1.5", "|FC| >= 1.5", "1.5-fold change"])
def test_a_fold_change_threshold_is_put_on_the_drawn_scale(words):
    prompt, text = f"Volcano plot, padj < 0.01 and {words}", "gene,log2FC,padj\nA,1,0.1\nB,2,0.2\n"
    limits = read(prompt, text).request.chart.thresholds
    assert (limits.p, limits.effect) == (0.01, math.log2(1.5))
    assert read(prompt, text.replace("log2FC", "beta")).problem


def test_a_change_from_baseline_is_refused_by_name_unless_the_table_holds_it():
    text = "arm,week,score\nA,0,1\nA,4,2\nB,0,3\nB,4,5\n"
    problem = read("Change from baseline in score over week by arm", text).problem
    assert problem.message.startswith("“Change from baseline”")
    held = read("Change from baseline by arm", text.replace("score", "change_from_baseline"))
    assert held.request.chart.y == "change_from_baseline"


def test_those_lost_to_follow_up_are_censored_where_the_event_is_named():
    text = "time_months,status\n1,Died\n2,Lost to follow-up\n3,Alive\n4,Died\n5,Withdrew\n"
    found = statistics(drawn(asked("Kaplan-Meier curve"), text))
    assert [value for (name, _), value in found.items() if name == "events"] == [2]
    with pytest.raises(Question):
        drawn(asked("Kaplan-Meier curve"), text.replace("Died", "Alive"))


def test_sampling_variances_give_the_same_forest_as_their_square_roots():
    request = asked("Forest plot of yi by study, random effects")
    variances = "study,yi,vi\nA,-0.5,0.04\nB,0.1,0.01\nC,-0.8,0.09\n"
    errors = "study,yi,sei\nA,-0.5,0.2\nB,0.1,0.1\nC,-0.8,0.3\n"
    expected = statistics(drawn(request, errors))
    assert expected
    assert statistics(drawn(request, variances)) == pytest.approx(expected)
    with pytest.raises(Refusal, match="named as variances"):
        drawn(request, variances.replace("vi", "variance"))


@pytest.mark.parametrize(
    "prompt",
    [
        "Mean change from baseline in pain score by visit and arm",
        "Improvement in pain score from baseline by arm",
        "Reduction in pain score by arm",
        "Delta pain score by arm",
    ],
)
def test_a_change_is_never_drawn_as_the_values_themselves(prompt):
    visits = [(n, visit) for n in range(6) for visit in ("Baseline", "Week 12")]
    rows = "".join(
        f"P{n},{['Sham', 'Drug'][n % 2]},{visit},{n + len(visit)}.5\n" for n, visit in visits
    )
    problem = read(prompt, "patient,arm,visit,pain_score\n" + rows).problem
    assert "add a column" in problem.suggestion
