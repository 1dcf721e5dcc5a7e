import numpy as np
import pytest

from proofplate.errors import Refusal
from tests.figures.core.asking import caption, drawn
from tests.figures.core.making import make, result, statistics, table_of, words

RANDOM = np.random.default_rng(9)
TABLE = table_of(
    arm=np.repeat(["Placebo", "Low", "High"], 20),
    site=["East", "West"] * 30,
    days=np.ceil(RANDOM.exponential(np.repeat([6, 10, 20], 20))),
    status=RANDOM.choice(["censored", "relapse", "relapse", "death"], 60),
)
CURVES = {"type": "survival", "x": "days", "event": "status", "eventValue": "relapse"}
CURVES |= {"group": "arm", "compare": "logrank"}
INCIDENCE = CURVES | {"competingValue": "death", "error": "ci95"}


@pytest.mark.parametrize(
    ("chart", "count"),
    [
        (INCIDENCE | {"control": "Low"}, 2),
        pytest.param(CURVES | {"pairs": [["High", "Low"]]}, 1, marks=pytest.mark.slow),
        pytest.param(
            INCIDENCE | {"facet": "site", "yLabel": "Relapse (%)"}, 4, marks=pytest.mark.slow
        ),
    ],
)
def test_hazard_ratios_are_printed_and_read_back(chart, count):
    outcome = make(chart, TABLE, column="double")
    assert [x.message for x in outcome.delivered.report.results if x.status == "fail"] == []
    assert len(words(outcome, "readout")) == count
    assert "Hazard ratio (HR) from a Cox" in caption(outcome)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"competingValue": "moved"}, "none is 'moved'"),
        ({"competingValue": "relapse"}, "both the event"),
        ({"control": "Sham"}, "one of the curves"),
        ({"eventValue": None}, "event of interest"),
        ({"yLabel": "Survival"}, "show cumulative incidence"),
    ],
)
def test_competing_events_that_cannot_be_are_refused(change, cause):
    with pytest.raises(Refusal, match=cause):
        drawn(INCIDENCE | change, TABLE)


@pytest.mark.slow
def test_an_authors_hazard_ratio_is_held_to_the_figure():
    true = statistics(drawn(CURVES, TABLE))["hazard_ratio", "High vs Placebo"]
    for pair, value, agrees in (
        ("High vs Placebo", true, True),
        ("High vs Placebo", 1 / true, False),
        ("Placebo vs High", true, False),
    ):
        outcome = make(CURVES, TABLE, caption=f"{pair}: HR = {value:.2f}.")
        assert (result(outcome, "caption_agrees").status == "pass") == agrees


def test_the_control_is_the_reference():
    usual, turned = (statistics(drawn(CURVES | x, TABLE)) for x in ({}, {"control": "High"}))
    ratio = usual["hazard_ratio", "High vs Placebo"]
    assert turned["hazard_ratio", "Placebo vs High"] == pytest.approx(1 / ratio)


@pytest.mark.slow
def test_a_groups_name_stays_text_beside_its_ratio():
    outcome = make(CURVES, TABLE.replace("Low", "5% *b*^2 {#}"))
    assert result(outcome, "data_fidelity").status == "pass"
