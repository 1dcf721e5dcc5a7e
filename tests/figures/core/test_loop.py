import pytest

from figures.core.graphics.geometry import Box
from figures.core.qa.check import Check, Finding
from figures.core.qa.gate import weigh
from figures.core.spec.request import QaOptions
from proofplate.errors import Refusal
from tests.figures.core.making import PLANTS, make, notes, result, table_of, words
from tests.figures.core.random_requests import random_faceted_request, random_request

NO_UNIT = PLANTS.replace("height_cm", "height")
RED_GREEN = {"colors": ["#d62728", "#2ca02c"]}


def repairs(outcome):
    return [(r.attempt, r.check, r.before, r.after) for a in outcome.attempts for r in a.repairs]


def test_a_known_misspelling_in_a_label_is_corrected_and_listed():
    outcome = make(changes={"xLabel": "Stem lenght"})
    assert words(outcome, "x-label") == ["Stem length (cm)"]
    assert repairs(outcome) == [
        (2, "spelling", {"chart.xLabel": "Stem lenght"}, {"chart.xLabel": "Stem length (cm)"})
    ]
    assert [attempt.report.verdict for attempt in outcome.attempts] == ["fail", "pass"]


def test_a_misspelling_in_the_data_warns_and_is_never_changed():
    outcome = make({"x": "arm", "y": "mass_g"}, "arm,mass_g\nTreatement,1\nControl,2\n")
    assert words(outcome, "x-tick-label") == ["Treatement", "Control"]
    assert (result(outcome, "spelling").status, outcome.delivered.report.verdict) == (
        "warn",
        "pass",
    )


@pytest.mark.parametrize(
    "protection",
    [{"qa": {"allowWords": ["lenght"]}}, {"constraints": {"mustNotChange": ["lenght"]}}],
)
def test_a_protected_word_is_accepted_as_it_is(protection):
    outcome = make(changes={"xLabel": "Stem lenght"}, **protection)
    assert words(outcome, "x-label") == ["Stem lenght (cm)"]
    assert outcome.delivered.report.verdict == "pass"


@pytest.mark.parametrize(
    ("chart", "changes", "request_fields", "check", "after"),
    [
        ("scatter", {"legend": "none"}, {}, "legend", {"chart.legend": "auto"}),
        ("scatter", {"legend": "lower left"}, {}, "legend", {"chart.legend": "auto"}),
        ("bar", {"yRange": [10, 60]}, {}, "bar_baseline", {"chart.yRange": [0, 60]}),
        ("bar", {"colors": "navy"}, {}, "legend", {"chart.colors": None}),
        ("box", {"colors": ["white"]}, {}, "data_fidelity", {"chart.colors": None}),
        ("scatter", {}, {"heightMm": 200}, "journal_rules", {"heightMm": 170}),
        (
            "box",
            {},
            {"constraints": {"mustInclude": ["legend"]}},
            "must_include",
            {"chart.legend": "top"},
        ),
        (
            "scatter",
            RED_GREEN,
            {"qa": {"failOnWarnings": True}},
            "colorblind_safe",
            {"chart.colors": None},
        ),
        ("scatter", RED_GREEN, {"qa": {"minScore": 1}}, "colorblind_safe", {"chart.colors": None}),
    ],
)
def test_a_fault_of_presentation_is_repaired_in_one_step(
    chart, changes, request_fields, check, after
):
    outcome = make(chart, changes=changes, **request_fields)
    assert [(repair[1], repair[3]) for repair in repairs(outcome)] == [(check, after)]
    assert outcome.delivered.report.verdict == "pass"


def test_crowded_categories_are_turned_on_their_side():
    table = table_of(site=[f"Station {n}" for n in range(50)], depth_m=range(1, 51))
    outcome = make({"type": "bar", "x": "site", "y": "depth_m"}, table)
    assert outcome.delivered.report.verdict == "pass"
    assert len(words(outcome, "y-tick-label")) == 50


def test_a_warning_alone_leaves_the_users_choice_as_it_is():
    outcome = make(changes=RED_GREEN)
    assert (outcome.delivered.report.verdict, len(outcome.attempts)) == ("pass", 1)
    assert result(outcome, "colorblind_safe").status == "warn"


def test_a_missing_unit_is_never_invented_and_stops_the_loop_at_once():
    outcome = make(table=NO_UNIT, changes={"x": "height"})
    assert (outcome.delivered.report.verdict, len(outcome.attempts)) == ("fail", 1)
    assert '{"height": "…"}' in result(outcome, "axis_units").message
    assert words(outcome, "x-label") == ["Height"]


def test_the_best_attempt_is_delivered_when_none_passes():
    outcome = make(table=NO_UNIT, changes={"x": "height", "legend": "none"})
    assert [attempt.report.hard_failures for attempt in outcome.attempts] == [2, 1]
    assert outcome.delivered.number == 2


def test_of_equally_bad_attempts_the_first_is_delivered():
    table = table_of(site=[f"Station {n}" for n in range(120)], depth_m=range(1, 121))
    outcome = make({"type": "bar", "x": "site", "y": "depth_m"}, table, qa={"maxRetries": 1})
    assert (len(outcome.attempts), outcome.delivered.number) == (2, 1)


def test_no_retries_means_one_attempt():
    outcome = make(changes={"legend": "none"}, qa={"maxRetries": 0})
    assert (outcome.delivered.report.verdict, len(outcome.attempts)) == ("fail", 1)


def test_with_qa_off_nothing_is_called_checked():
    report = make(changes={"legend": "none"}, qa={"enabled": False}).delivered.report
    assert (report.verdict, report.score, report.results) == ("not_run", None, [])


def test_protected_text_that_the_figure_never_had_is_unchecked():
    outcome = make(constraints={"mustNotChange": ["the overall mood"]})
    assert outcome.delivered.report.verdict == "incomplete"


def test_data_outside_a_set_range_are_noted():
    outcome = make(changes={"yRange": [15, 30]})
    assert result(outcome, "data_fidelity").status == "pass"
    assert "out of view" in notes(outcome)


@pytest.mark.parametrize(
    ("hard", "soft", "options", "verdict", "score"),
    [
        ("pass", "pass", {}, "pass", 1),
        ("not_applicable", "warn", {}, "pass", 27 / 28),
        ("pass", "warn", {"failOnWarnings": True}, "fail", 30 / 31),
        ("warn", "warn", {}, "fail", 27 / 31),
        ("fail", "pass", {"minScore": 0}, "fail", 28 / 31),
        ("unchecked", "pass", {}, "incomplete", 28 / 31),
    ],
)
def test_the_score_weighs_hard_checks_three_to_one(hard, soft, options, verdict, score):
    statuses = [("hard", "pass")] * 9 + [("hard", hard), ("soft", soft)]
    findings = {
        Check(str(index), severity, "", "", "", print): Finding(status, "")
        for index, (severity, status) in enumerate(statuses)
    }
    report = weigh(findings, QaOptions.parse(options), Box(0, 0, 1, 1))
    assert (report.verdict, report.score) == (verdict, round(score, 4))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "seed", [*range(40), *(pytest.param(n, marks=pytest.mark.slow) for n in range(40, 800))]
)
def test_any_request_that_is_not_refused_is_drawn_truly(seed):
    assert_drawn_truly(random_request(seed))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "seed", [*range(4), *(pytest.param(n, marks=pytest.mark.slow) for n in range(4, 80))]
)
def test_and_so_is_any_with_facets_or_layers(seed):
    assert_drawn_truly(random_faceted_request(seed))


def assert_drawn_truly(request):
    try:
        outcome = make(request.pop("chart"), None, **request)
    except Refusal as refusal:
        pytest.skip(refusal.message)
    statuses = {each.id: each.status for each in outcome.delivered.report.results}
    assert "unchecked" not in statuses.values()
    assert (statuses["data_fidelity"], statuses["pdf_export"]) == ("pass", "pass")
