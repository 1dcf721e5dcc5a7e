"""Cells that are not plain numbers or names, as the figure and its caption show them."""

import pytest

from proofplate.errors import Question
from tests.figures.core.making import make, statistics

BAR = {"type": "bar", "x": "name", "y": "mass_g"}
LEVELS = "name,mass_g,age_d\n" + "Ctrl,ND,3\n" * 3 + "Ctrl,40,2\nCtrl,44,4\nDrug,50,6\nDrug,54,7\n"


def means(outcome):
    return {group: value for (name, group), value in statistics(outcome).items() if name == "mean"}


@pytest.mark.parametrize("names", [("1.1", "1.10"), ("WT", "null"), ("None", "10"), ("HA", "NA")])
def test_each_name_has_its_own_bar(names):
    one, other = names
    table = f"name,mass_g\n{one},9\n{one},11\n{other},89\n{other},91\n"
    assert means(make(BAR, table)) == {one: 10, other: 90}


def test_values_below_detection_are_asked_about_only_if_they_are_drawn():
    with pytest.raises(Question, match="'ND'"):
        make(BAR, LEVELS)
    assert means(make(BAR | {"y": "age_d"}, LEVELS))["Ctrl"] == 3


@pytest.mark.parametrize(
    ("choice", "mean", "fate"), [(0, 16.8, "counted as 0"), ("omit", 42, "left")]
)
def test_the_answer_decides_the_mean_and_is_told(choice, mean, fate):
    outcome = make(BAR, LEVELS, data={"belowDetection": choice})
    assert means(outcome)["Ctrl"] == pytest.approx(mean)
    told = " ".join(caveat.text for caveat in outcome.delivered.evidence.caveats)
    assert f"3 values of Mass below the detection limit (ND) were {fate}" in told
