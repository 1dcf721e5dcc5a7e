"""Which way a survival curve runs, what counts as an event, and who counts as a subject."""

import pytest

from proofplate.errors import Question, Refusal
from tests.figures.core.asking import answered, caption, drawn, points
from tests.figures.core.making import make, statistics, table_of

pytestmark = pytest.mark.filterwarnings("error")
CURVE = {"type": "survival", "x": "days", "event": "hatched"}
EGGS = table_of(days=[1, 2, 3, 4, 5], hatched=[1, 0, 1, 0, 0])
CAUSES = table_of(days=[1, 2, 3, 4], hatched=[1, 2, 0, 1])


def ends(outcome):
    return points(outcome, "line")[0][[0, -1], 1].tolist()


def test_cumulative_incidence_rises_with_its_band_and_ticks():
    outcome = make(CURVE | {"yLabel": "Cumulative incidence (%)", "error": "ci95"}, EGGS)
    assert outcome.delivered.report.verdict == "pass"
    assert ends(outcome) == pytest.approx([0, 100 * (1 - 4 / 5 * 2 / 3)])
    assert points(outcome, "censor")[0][0].tolist() == pytest.approx([2, 20])
    assert "one minus the Kaplan–Meier estimate" in caption(outcome)


@pytest.mark.parametrize(
    ("changes", "start"),
    [
        ({"yLabel": "Mortality (%)"}, 0),
        ({"yLabel": "Risk of stroke"}, 0),
        ({"yLabel": "1 − survival"}, 0),
        ({"yLabel": "Proportion hatched"}, 0),
        ({"title": "Cumulative incidence of relapse"}, 0),
        ({"yLabel": "Unhatched (%)"}, 100),
        ({"yLabel": "Failure-free survival"}, 1),
        ({"yLabel": "Cumulative survival (95% CI)"}, 1),
        ({"yLabel": "Freedom from recurrence"}, 1),
        ({"yRange": [0, 100]}, 100),
    ],
)
def test_the_label_says_where_the_curve_starts(changes, start):
    assert ends(drawn(CURVE | changes, EGGS))[0] == start


@pytest.mark.parametrize(
    ("name", "values"), [("censored", ["no", "yes", "yes"]), ("CNSR", "011"), ("alive", "011")]
)
def test_a_column_that_plainly_marks_the_censored_is_read_so(name, values):
    outcome = drawn(CURVE | {"event": name}, table_of(days="123", **{name: values}))
    assert statistics(outcome)["events", None] == 1


def test_a_code_that_could_go_either_way_is_asked_about():
    table = table_of(days="123", censored="011")
    outcomes = answered(CURVE | {"event": "censored"}, table, "chart.eventValue")
    assert [statistics(each)["events", None] for each in outcomes] == [1, 2]


def test_the_caption_says_that_other_events_are_censored():
    assert "with “0” and “2” as censored" in caption(drawn(CURVE | {"eventValue": 1}, CAUSES))


def test_a_table_of_counts_is_asked_about():
    table = table_of(days=[2, 5, 9, 9], hatched=[1, 1, 1, 0], count=[10, 20, 5, 15])
    summed, once = answered(CURVE, table, "chart.aggregate")
    assert [statistics(summed)[name, None] for name in ("n", "events", "median")] == [50, 35, 5]
    assert statistics(once)["n", None] == 4


def test_the_days_of_a_life_table_are_not_taken_for_subjects():
    table = table_of(days="1234", hatched="0110", alive=[10, 9, 8, 8])
    with pytest.raises(Refusal, match="'alive' seems to count subjects"):
        drawn(CURVE, table)


def test_the_caption_tells_of_late_entry_and_of_a_composite_event():
    table = table_of(entry="012", days="345", hatched=["Relapse", "Death", "Censored"])
    text = caption(drawn(CURVE, table))
    assert "at risk from time 0, not from “entry”" in text
    assert "“Relapse” and “Death” count as the event" in text


def test_a_patient_in_several_rows_of_a_curve_is_asked_about():
    table = table_of(patient="1122", days="1234", hatched="1011", arm="ABAB")
    (outcome,) = answered(CURVE, table, "chart.aggregate")
    assert statistics(outcome)["n", None] == 4
    assert statistics(drawn(CURVE | {"group": "arm"}, table))["n", "A"] == 2
    with pytest.raises(Refusal, match="'1' has 2 rows"):
        drawn(CURVE | {"group": "arm", "subject": "patient"}, table)


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"yLabel": "Cumulative hazard"}, "shows a share"),
        ({"yLabel": "Number alive"}, "shows a share"),
        ({"yLabel": "Cumulative incidence"}, "competing event"),
    ],
)
def test_a_label_that_the_estimate_would_belie_is_refused(changes, said):
    with pytest.raises(Refusal, match=said):
        drawn(CURVE | {"eventValue": 1} | changes, CAUSES)


def test_a_table_with_two_endpoints_is_asked_which():
    trial = table_of(
        age_years=[50, 61, 72, 43],
        os_days=[400, 500, 600, 700],
        died=[1, 1, 0, 1],
        pfs_days=[100, 200, 300, 350],
        progressed=[1, 1, 1, 0],
    )
    for chart, names in [
        ({}, ["died", "progressed"]),
        ({"event": "died"}, ["os_days", "pfs_days"]),
    ]:
        with pytest.raises(Question) as asked:
            make({"type": "survival"} | chart, trial)
        assert [answer.label for answer in asked.value.answers] == names
