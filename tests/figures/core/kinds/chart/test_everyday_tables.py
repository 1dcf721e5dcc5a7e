"""Tables in the shapes that instruments and spreadsheets give them."""

import numpy as np
import pytest

from proofplate.errors import Refusal
from tests.figures.core.making import make, notes, statistics, table_of, words

SAMPLES = table_of(Control=[1, 2, 3], Treated=[4, 6, "NA"])


def line_of(outcome):
    assert outcome.delivered.report.verdict == "pass"
    return next(x.points for x in outcome.delivered.subject.plot.layers if x.role == "line")


def chart_of(outcome):
    chart = outcome.delivered.subject.spec.chart
    return chart.type, chart.x, chart.y, chart.group


@pytest.mark.parametrize("count", [21, 12_000])
def test_a_loop_is_joined_in_the_order_of_its_rows(count):
    angles = np.linspace(0, 2 * np.pi, count)
    x, y = np.cos(angles).round(5), np.sin(angles).round(5)
    table = table_of(potential_V=x, current_mA=y)
    outcome = make({"type": "line", "x": "potential_V", "y": "current_mA"}, table)
    assert line_of(outcome).tolist() == np.column_stack([x, y]).tolist()


def test_a_profile_is_joined_by_depth():
    table = table_of(depth_m=[0, 5, 20, 50], temp_c=[18, 9, 11, 4])
    outcome = make({"type": "line", "x": "temp_c", "y": "depth_m", "yRange": [60, 0]}, table)
    assert line_of(outcome)[:, 0].tolist() == [18, 9, 11, 4]


def test_replicates_one_after_another_are_no_loop():
    table = table_of(dose_mg=[*range(10)] * 2, mass_g=[*range(10), *range(2, 12)])
    outcome = make({"type": "line", "x": "dose_mg", "y": "mass_g"}, table)
    assert line_of(outcome)[:, 1].tolist() == [*range(1, 11)]


def test_times_that_pass_midnight_are_pointed_out():
    table = table_of(time=["22:00", "23:00", "00:00"], mass_g=[1, 2, 3])
    assert "pass midnight" in notes(make({"x": "time", "y": "mass_g"}, table))


def test_days_without_rows_keep_their_place_among_bars():
    table = table_of(date=[f"2024-03-0{day}" for day in (1, 2, 3, 6)], count=[1, 2, 3, 4])
    outcome = make({"type": "bar", "x": "date", "y": "count"}, table)
    plot = outcome.delivered.subject.plot
    assert outcome.delivered.report.verdict == "pass"
    assert plot.x.categories[3:] == ["2024-03-04", "2024-03-05", "2024-03-06"]
    assert plot.layers[0].points[-4:, 0].mean() == pytest.approx(5)


def test_years_without_rows_are_empty_cells_of_a_heatmap():
    years = [*range(1950, 1960), *range(1980, 1990)]
    table = table_of(year=years, site="A" * 20, temp_c=range(20))
    outcome = make({"type": "heatmap", "x": "year", "y": "site", "value": "temp_c"}, table)
    assert outcome.delivered.report.verdict == "pass"
    assert np.isnan(outcome.delivered.subject.plot.layers[-1].values).sum() == 20


def test_uneven_steps_that_make_no_run_are_pointed_out():
    table = table_of(dose_mg=[2**n for n in range(17)], mass_g=range(17))
    assert "steps between" in notes(make({"type": "bar", "x": "dose_mg", "y": "mass_g"}, table))


def test_a_reference_line_finds_its_category_however_the_number_is_written():
    outcome = make("bar", changes={"referenceLines": [{"x": 10.0}]})
    assert outcome.delivered.subject.plot.layers[-1].points[:, 0].tolist() == [1, 1]


def test_a_column_for_each_condition_makes_a_bar_for_each():
    chart = {"y": ["Control", "Treated"], "error": "sd", "points": True, "yLabel": "Mass (g)"}
    outcome = make(chart, SAMPLES)
    found = statistics(outcome)
    assert outcome.delivered.report.verdict == "pass"
    assert words(outcome, "x-tick-label") == ["Control", "Treated"]
    assert [found[name, "Treated"] for name in ("n", "mean", "sd")] == [2, 5, pytest.approx(2**0.5)]


def test_a_series_without_replicates_is_drawn_beside_those_with_them():
    table = table_of(day=[1, 1, 1], arm="AAB", mass_g=[1, 3, 5])
    outcome = make({"type": "bar", "x": "day", "y": "mass_g", "group": "arm", "error": "sd"}, table)
    assert statistics(outcome)["mean", "B, 1"] == 5
    assert "A mean of one value has no spread" in notes(outcome)


@pytest.mark.parametrize(("corner", "label"), [("", []), ("Row", ["Row"])])
def test_a_matrix_is_labelled_by_its_row_names(corner, label):
    table = f"{corner},a,b\nfirst,1,0.5\nsecond,0.5,1\n"
    outcome = make({"type": "heatmap", "valueLabel": "Correlation"}, table)
    assert words(outcome, "x-tick-label", "y-tick-label") == ["first", "second", "a", "b"]
    assert words(outcome, "x-label") == label


def test_doses_with_their_units_can_be_declared_names():
    doses = ["Vehicle", "1 nM", "1 µM"]
    chart, table = {"type": "line", "x": "dose", "y": "mass_g"}, table_of(dose=doses, mass_g="321")
    with pytest.raises(Refusal) as caught:
        make(chart, table)
    assert "data.order" in caught.value.suggestion
    assert words(make(chart, table, data={"order": {"dose": doses}}), "x-tick-label") == doses


@pytest.mark.parametrize(
    ("prompt", "chosen"),
    [
        ("A box plot of mass by species", ("box", "species", "mass_g", None)),
        ("Plot mass against dose for each species", ("scatter", "dose_mg", "mass_g", "species")),
        ("Histogram of mass", ("histogram", "mass_g", None, None)),
        ("Something for the grant report", ("scatter", "height_cm", "mass_g", "species")),
    ],
)
def test_a_prompt_chooses_the_type_and_columns_that_it_names(prompt, chosen):
    assert chart_of(make({}, prompt=prompt, figureStyle="scientific_chart")) == chosen


@pytest.mark.parametrize("prompt", ["A violin plot", "Violins, not a bar chart"])
def test_a_prompt_may_name_the_type_of_given_columns(prompt):
    assert chart_of(make({"x": "species", "y": "mass_g"}, prompt=prompt))[0] == "violin"


def test_the_replicated_column_goes_on_x():
    table = table_of(length_cm=range(15), dose_mg=[0, 1, 2, 4, 8] * 3)
    assert chart_of(make({}, table, figureStyle="scientific_chart"))[1:3] == (
        "dose_mg",
        "length_cm",
    )


def test_estimates_with_bounds_are_points_rather_than_bars():
    table = table_of(study="AB", ratio=[1, 2], lo=[0.5, 1], hi=[2, 3])
    outcome = make({"x": "ratio", "y": "study", "lower": "lo", "upper": "hi"}, table)
    assert chart_of(outcome)[0] == "scatter"


def test_a_box_is_chosen_from_a_table_of_numbers_alone():
    assert chart_of(make({"type": "box"}, SAMPLES)) == ("box", None, "Control", None)
