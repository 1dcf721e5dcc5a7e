"""Columns put on an axis, regressions, matrices, and units that a sentence or a logger gives."""

import pytest

from tests.figures.core.language.making import read, table

LAKE = "depth_m,temp_C\n0,22\n2,21.8\n5,18\n10,9\n20,6\n"


@pytest.mark.parametrize(
    "prompt",
    [
        "Temperature profile with depth on the y axis, increasing downwards, as a line",
        "Line chart of temp against depth, with depth on the y axis",
        "Scatter plot of depth against temp, with depth increasing downwards",
    ],
)
def test_what_cannot_be_done_is_refused(prompt):
    assert "was not understood" in read(prompt, LAKE).problem.message


@pytest.mark.parametrize(
    "prompt",
    [
        "Scatter plot of temp against depth, with depth on the y axis",
        "Scatter plot of temp against depth with temp on the x-axis",
        "Scatter plot of temp with depth on the vertical axis",
        "Line chart of depth against temp, with depth on the y axis",
    ],
)
def test_a_column_goes_on_the_axis_named(prompt):
    chart = read(prompt, LAKE).request.chart
    assert (chart.x, chart.y) == ("temp_C", "depth_m")


@pytest.mark.parametrize(
    "prompt",
    [
        "Regress temp on depth and show the trend line",
        "Regress temp on depth",
        "Linear regression of temp on depth",
    ],
)
def test_a_regression_names_y_first(prompt):
    chart = read(prompt, LAKE).request.chart
    assert (chart.x, chart.y, chart.fit) == ("depth_m", "temp_C", "linear")


def test_a_table_of_correlations_is_drawn():
    reading = read("Heatmap of the correlation matrix", ",a,b\na,1,-0.4\nb,-0.4,1\n")
    assert (reading.problem, reading.request.chart.type) == (None, "heatmap")


def test_a_bin_width_gives_its_unit():
    reading = read("Histogram of age in 10-year bins", "age\n21\n35\n47\n")
    assert reading.request.data.units == {"age": "years"}


def test_a_loggers_first_line_may_be_as_wide_as_its_data():
    head = "TOA5,Stn,CR1000\nTIMESTAMP,RECORD,AirT\nTS,RN,Deg C\n,,Avg\n"
    logged = table(head + "".join(f"2024-06-01 0{h}:00:00,{h},1{h}.5\n" for h in range(6)))
    assert [column.name for column in logged.columns] == ["TIMESTAMP", "RECORD", "AirT"]
    assert (logged.columns[2].unit, len(logged.columns[0].lines)) == ("°C", 6)
