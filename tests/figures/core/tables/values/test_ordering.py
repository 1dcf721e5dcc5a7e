import random

import pytest

from figures.core.pipeline import make_figure
from figures.core.spec.data import Data
from figures.core.spec.request import FigureRequest
from figures.core.tables import in_natural_order, load_table
from tests.figures.core.making import make, notes, table_of, words


def drawn(names, **options):
    data = Data.parse({"rows": [{"name": name} for name in names], **options})
    groups, said = in_natural_order(load_table(data, None).columns[0])
    assert groups.texts() == names
    return groups.names, said


@pytest.mark.parametrize(
    "scale",
    [
        "Low, Medium, High",
        "control, low dose, high dose",
        "LOW_N, MID_N, HIGH_N",
        "None, Mild, Moderate, Severe, Unknown",
        "Before, After",
        "Pre-treatment, Post-treatment",
        "Strongly disagree, Disagree, Neither agree nor disagree, Agree, Don’t know",
        "Very dissatisfied, Somewhat dissatisfied, Somewhat satisfied, Very satisfied",
        "Never, Rarely, Sometimes, Often, Always",
        "Mon, Tue, Wed, Fri, Sun",
        "January, March, July, October",
        "Jan., Feb., März, Mai",
        "Nov, Dec, Jan, Feb",
        "Spring, Summer, Fall, Winter",
        "Baseline, Week 2, Week 4, Week 12",
        "Day-1, Day-7, Day-14",
        "D-7, D0, D7, D14",
        "Stage I, Stage II, Stage III, Stage IV",
        "Vehicle, 0.5 mg, 5 mg, 10 mg",
        "<18, 18-24, 25–64, 65+",
        "Under 5 years, 5-9, 10 to 14 years, 15 years and over",
        "1 week, 2 weeks, 10 weeks, Other",
    ],
)
def test_shuffled_rows_are_drawn_along_their_scale(scale):
    names = scale.split(", ")
    for seed in range(6):
        assert drawn(random.Random(seed).sample(names * 12, len(names) * 12))[0] == names


@pytest.mark.parametrize("table", ["High, Low, Medium", "After, Before", "High, Low"])
def test_alphabetical_order_is_not_taken_for_a_choice(table):
    names, said = drawn(table.split(", "))
    assert names != table.split(", ")
    assert "natural order" in said[0]


@pytest.mark.parametrize(
    "table",
    [
        "Low, Medium, High, Control",
        "High, Medium, Low",
        "Strongly agree, Agree, Disagree",
        "Sun, Mon, Tue, Wed, Thu, Fri, Sat",
        "Oct, Dec, Feb, Apr",
        "Winter, Spring, Summer, Autumn",
        "High, Low, Shaded",
        "Treated, Control",
        "IL-6, IL-10, IL-1",
        "Patient 12, Patient 3, Patient 7",
        "12-3, 4-1, 9-2",
        "Day 7, Week 2, Day 1",
        "Vehicle, 10 nM, 1 µM, 5 nM",
    ],
)
def test_an_order_that_may_be_meant_is_kept(table):
    names = table.split(", ")
    assert drawn(names * 3) == (names, [])
    assert drawn([name for name in names for _ in range(3)]) == (names, [])


def test_the_request_outranks_the_scale():
    assert drawn(["Low", "High", "Medium"], order={"name": ["High"]}) == (
        ["High", "Low", "Medium"],
        [],
    )


def test_a_chart_orders_its_axis_and_its_legend_and_says_so():
    doses = ["High"] * 3 + ["Low"] * 3
    table = table_of(month=["Feb", "Jan", "Mar"] * 2, dose=doses, mass_g=[5, 4, 6, 2, 1, 3])
    outcome = make({"type": "line", "x": "month", "y": "mass_g", "group": "dose"}, table)
    lines = [x.points for x in outcome.delivered.subject.plot.layers if x.role == "line"]
    assert outcome.delivered.report.verdict == "pass"
    assert words(outcome, "x-tick-label") == ["Jan", "Feb", "Mar"]
    assert words(outcome, "legend-label") == ["Low", "High"]
    assert [line[:, 1].tolist() for line in lines] == [[1, 2, 3], [4, 5, 6]]
    assert "'dose' are drawn in their natural order ('Low', 'High')" in notes(outcome)


def test_a_map_orders_its_legend():
    rows = [{"lon": 5 + n, "lat": 50, "risk": r} for n, r in enumerate(["High", "Low", "Medium"])]
    request = FigureRequest.parse({"data": {"rows": rows}, "map": {"color": "risk"}})
    outcome = make_figure(request)
    assert words(outcome, "legend-label") == ["Low", "Medium", "High"]
    assert "natural order" in notes(outcome)
