"""What legends and messages call the things that are drawn."""

import pytest

from tests.figures.core.making import make, result, statistics, table_of, words


@pytest.mark.parametrize(
    ("label", "status"), [(None, "pass"), ("Responded (%)", "fail"), ("Percent cured", "fail")]
)
def test_the_mean_of_a_yes_or_no_needs_no_unit_and_is_no_percentage(label, status):
    chart = {"type": "bar", "x": "arm", "y": "responded", "error": "ci95", "yLabel": label}
    outcome = make(chart, table_of(arm="AAABBB", responded=[0, 0, 1, 0, 1, 1]))
    assert result(outcome, "axis_units").status == status


def test_tabled_means_keep_the_name_of_their_column():
    chart = {"type": "bar", "x": "plot", "y": "mean_yield", "error": "sem"}
    table = table_of(plot="AB", mean_yield=[4, 5], sd=[1, 2], n=[4, 4])
    assert "--unit mean_yield=" in result(make(chart, table), "axis_units").message
    outcome = make(chart, table, data={"units": {"mean_yield": "t/ha"}})
    assert words(outcome, "y-label") == ["Mean yield (t/ha)"]


@pytest.mark.parametrize(
    ("p", "name"), [(0.5, "Not significant"), (0.001, "Not significant or small effect")]
)
def test_the_grey_points_of_a_volcano_plot_are_named_for_what_they_miss(p, name):
    chart = {"type": "volcano", "x": "log2FC", "y": "p", "colors": {"Not significant": "#123456"}}
    outcome = make(chart, table_of(log2FC=[-2, 0.5, 2], p=[0.001, p, 0.001]))
    assert name in words(outcome)
    assert statistics(outcome)["n", "Not significant"] == 1
    assert b"#123456" in outcome.delivered.subject.files.svg
