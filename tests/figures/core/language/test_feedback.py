import pytest

from figures.core.language import apply_feedback
from proofplate.errors import Refusal
from tests.figures.core.language.making import (
    MASS,
    NATIONS,
    SCATTER,
    WING,
    asked,
    table,
)


def test_rows_that_feedback_left_out_stay_out():
    first = apply_feedback(asked("", chart=SCATTER), "remove Gull", table())
    assert apply_feedback(first, "don't show Tern", table()).data.where == {"species": ["Skua"]}


@pytest.mark.parametrize(
    ("words", "changes"),
    [
        ("log y axis, legend below", {"yScale": "log", "legend": "bottom"}),
        (
            "Please make the x-axis logarithmic and remove the legend.",
            {"xScale": "log", "legend": "none"},
        ),
        ("put the legend in the top left corner", {"legend": "upper left"}),
        ("y from 0 to 2000; add a trend line", {"yRange": [0, 2000], "fit": "linear"}),
        ('label the x axis "Wing, flat (mm)"', {"xLabel": "Wing, flat (mm)"}),
        ("change the title to Seabirds in 2021", {"title": "Seabirds in 2021"}),
        ("swap the axes", {"x": MASS, "y": WING}),
        ("colour by sex instead", {"group": "sex"}),
        ("put bill length on the x axis", {"x": "bill_length_mm"}),
        ("y axis from 1,000 to 2,000", {"yRange": [1000, 2000]}),
        ("make Tern red", {"colors": {"Tern": "red"}}),
        ("add a horizontal line at 500", {"referenceLines": [{"y": 500}]}),
    ],
)
def test_feedback_changes_what_it_names_and_nothing_else(words, changes):
    before = asked("", chart=SCATTER)
    assert apply_feedback(before, words, table()) == asked("", chart=SCATTER | changes)


def test_feedback_sets_units_journal_and_rows():
    after = apply_feedback(asked("", chart=SCATTER), "y is in kg, only Gull, for PLOS", table())
    assert (after.data.units, after.data.where, after.journal) == (
        {"y": "kg"},
        {"species": ["Gull"]},
        "plos",
    )


def test_feedback_builds_on_what_a_sentence_asked_for():
    after = apply_feedback(asked("Mass against wing length, log y axis"), "no log y axis", table())
    assert after.chart.as_given() == {"x": WING, "y": MASS}


@pytest.mark.parametrize("words", ["log y axis, and make it pop", "add error bars", "  ", "no"])
def test_feedback_is_applied_whole_or_not_at_all(words):
    with pytest.raises(Refusal, match="not understood, so nothing was changed"):
        apply_feedback(asked("", chart=SCATTER), words, table())


def test_a_unit_and_a_label_stay_with_their_column():
    data = {"file": "t.csv", "units": {"value": "years"}}
    before = asked("", data=data, map={"value": "lifeExp", "valueLabel": "Life"})
    after = apply_feedback(before, "colour by population", table(NATIONS))
    assert (after.map.as_given(), after.data.units) == ({"value": "pop"}, {})

    chart = SCATTER | {"xLabel": "Wing", "referenceLines": [{"y": 500}]}
    before = asked("", data={"file": "t.csv", "units": {"x": "mm"}}, chart=chart)
    after = apply_feedback(before, "swap the axes", table())
    assert (after.data.units, after.chart.y_label) == ({"y": "mm"}, "Wing")
    assert after.chart.reference_lines[0].x == 500


def test_one_colour_lasts_until_the_chart_has_series():
    chart = {"type": "histogram", "x": MASS}
    red = apply_feedback(asked("", chart=chart), "make the bars red", table())
    assert red.chart.as_given() == chart | {"colors": "red"}
    split = apply_feedback(red, "colour by sex", table())
    assert split.chart.as_given() == chart | {"group": "sex"}
    with pytest.raises(Refusal, match="not understood"):
        apply_feedback(split, "make it red", table())


def test_a_chart_is_laid_on_its_side_with_its_label():
    before = asked("", chart={"type": "box", "x": "sex", "y": MASS, "yLabel": "Mass"})
    after = apply_feedback(before, "make it horizontal", table())
    assert after.chart.as_given() == {"type": "box", "x": MASS, "y": "sex", "xLabel": "Mass"}
