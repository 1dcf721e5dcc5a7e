"""Totals of counts, bin widths, ages, a line for each subject, and words that pick a time."""

import pytest

from proofplate.errors import Question
from tests.figures.core.language.making import read

WARDS = "hospital,deaths,beds,year\nA,5,40,2020\nA,9,42,2021\nB,20,80,2020\nB,15,81,2021\n"
PEOPLE = """\
patient,sex,arm,age_years,bmi
1,Female,Drug,23,21.5
2,Male,Drug,50,24
3,Female,Placebo,51,27.9
4,Male,Placebo,70,22
"""
MICE = "mouse,diet,week,weight_g\n" + "".join(
    f"m{at},{'Chow' if at < 2 else 'HFD'},{week},{20 + at + week}\n"
    for at in range(4)
    for week in range(3)
)


def understood(prompt, text):
    reading = read(prompt, text)
    assert reading.problem is None
    return reading.request


def test_a_number_of_events_is_their_total():
    chart = understood("Number of deaths per hospital", WARDS).chart
    assert (chart.type, chart.y, chart.aggregate) == ("bar", "deaths", "sum")


def test_a_count_that_may_not_add_up_over_years_is_asked_about():
    assert isinstance(read("Number of beds per hospital", WARDS).problem, Question)


def test_counts_in_replicates_are_not_added_up():
    text = "strain,colonies\nWT,5\nWT,7\nKO,1\nKO,2\n"
    assert understood("Number of colonies per strain", text).chart.aggregate is None


@pytest.mark.parametrize(
    ("prompt", "edges"),
    [
        ("Histogram of age in 10-year bins", [20, 30, 40, 50, 60, 70, 80]),
        ("Histogram of bmi with a bin width of 2.5", [20, 22.5, 25, 27.5, 30]),
        ("Histogram of age in 10 bins", 10),
    ],
)
def test_bins(prompt, edges):
    assert understood(prompt, PEOPLE).chart.bins == edges


@pytest.mark.parametrize(
    ("words", "where"),
    [
        ("in women over 50", {"age_years": {"min": 51}, "sex": ["Female"]}),
        ("in patients under 60", {"age_years": {"max": 60}}),
        ("in the Drug arm", {"arm": ["Drug"]}),
    ],
)
def test_people_are_picked(words, where):
    request = understood(f"bmi against age {words}, with a trend line", PEOPLE)
    assert (request.chart.x, request.chart.fit) == ("age_years", "linear")
    assert request.as_given()["data"]["where"] == where


def test_one_line_per_subject():
    chart = understood("Line plot of weight over weeks, one line per mouse", MICE).chart
    assert (chart.type, chart.x, chart.group, chart.subject) == ("line", "week", "mouse", None)


def test_a_plate_is_the_whole_table():
    chart = understood("Heatmap of the plate", "Row,1,2,3\nA,.1,.2,.3\nB,.4,.5,.6\n").chart
    assert chart.type == "heatmap"


@pytest.mark.parametrize(
    ("prompt", "text", "word"),
    [
        ("Histogram of age in 6-month bins", PEOPLE, "6-month"),
        ("Death rate by hospital", WARDS, "rate"),
        ("Final weight by diet", MICE, "Final"),
        ("Baseline weight by diet", MICE, "Baseline"),
        ("Peak weight by diet", MICE, "Peak"),
        ("Weight gain by diet", MICE, "gain"),
        ("Individual weight trajectories over time", MICE, "trajectories"),
        ("Weight over time by diet, one line per mouse", MICE, "one line"),
    ],
)
def test_what_would_be_another_figure_is_refused(prompt, text, word):
    assert word in read(prompt, text).problem.message


def test_a_word_for_the_time_that_was_picked_only_describes():
    assert understood("Final weight by diet at week 2", MICE).chart.y == "weight_g"
