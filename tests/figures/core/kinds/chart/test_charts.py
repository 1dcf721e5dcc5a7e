import numpy as np
import pytest
from scipy import stats

from figures.core.graphics.geometry import POINTS_PER_MM, pieces
from figures.core.kinds.chart.fidelity.readback import read_axis
from figures.core.scene.model import Raster, Shape, Text
from proofplate.errors import Refusal
from tests.figures.core.making import CHARTS, make, notes, result, statistics, table_of, words

XY = {"x": "time_s", "y": "mass_g"}


def passes(outcome):
    return outcome.delivered.report.verdict == "pass"


def shapes(outcome, role):
    return outcome.delivered.subject.scene.find(Shape, role)


def bar_spans(outcome):
    """Each bar's two ends, read off the drawn y axis."""
    subject = outcome.delivered.subject
    axis = read_axis(subject.scene, "y", subject.plot.y)
    outlines = [piece[:, 1] for bar in shapes(outcome, "bar") for piece in pieces(bar.path)]
    return [[round(float(axis.describe(y)), 1) + 0 for y in ends[[0, 2]]] for ends in outlines]


def test_labels_and_units_come_from_the_column_names():
    outcome = make()
    assert words(outcome, "x-label", "y-label") == ["Height (cm)", "Mass (g)"]
    assert words(outcome, "legend-title", "legend-label") == ["Species", "Oat", "Rye"]


def test_rows_that_lack_a_value_are_counted_and_left_out_of_the_source_data():
    outcome = make()
    assert "12 of 13 rows are plotted; 1 left out because height_cm is missing" in notes(outcome)
    assert len(outcome.delivered.evidence.source_data().splitlines()) == 1 + 12


def test_series_differ_by_marker_or_dash_as_well_as_colour():
    assert len({len(shape.vertices) for shape in shapes(make(), "points")}) == 2
    table = table_of(time_s=range(30), a_g=range(30), b_g=range(1, 31))
    outcome = make({"type": "line", "x": "time_s", "y": ["a_g", "b_g"]}, table)
    assert len({shape.dash for shape in shapes(outcome, "line")}) == 2


def test_seventeen_bar_colours_are_all_colour_blind_safe():
    table = table_of(site="A" * 17, kind=[f"k{n}" for n in range(17)], mass_g=range(1, 18))
    outcome = make({"type": "bar", "x": "site", "y": "mass_g", "group": "kind"}, table)
    assert result(outcome, "colorblind_safe").message.startswith("The 17 colours differ")


@pytest.mark.parametrize(
    ("error", "expected"),
    [
        ("sd", np.std([11, 14, 18], ddof=1)),
        ("sem", stats.sem([11, 14, 18])),
        ("ci95", stats.t.interval(0.95, 2, scale=stats.sem([11, 14, 18]))[1]),
    ],
)
def test_means_and_their_spread_agree_with_scipy(error, expected):
    outcome = make("bar", changes={"error": error})
    found = statistics(outcome)
    assert (found["n", "Oat, 0"], found["mean", "Oat, 0"]) == (3, pytest.approx(43 / 3))
    assert found[error, "Oat, 0"] == pytest.approx(expected)
    assert bar_spans(outcome)[0] == [0, 14.3]


def test_a_fitted_line_and_its_band_are_those_of_least_squares():
    outcome = make({**XY, "fit": "linear"}, table_of(time_s=[0, 1, 2, 3], mass_g=[1, 3, 4, 8]))
    found = statistics(outcome)
    assert (found["slope", None], found["intercept", None]) == pytest.approx((2.2, 0.7))
    band = next(x for x in outcome.delivered.subject.plot.layers if x.role == "fit-band")
    # t(2) = 4.3027, s² = 0.9, and at x = 0 the leverage is 0.7.
    assert band.points[0, 1] == pytest.approx(0.7 - 4.3027 * (0.9 * 0.7) ** 0.5, abs=1e-3)


def test_stacks_grow_away_from_zero_on_each_side():
    table = table_of(site="AAAA", kind="wxyz", mass_g=[2, -1, 3, -4])
    chart = {"type": "bar", "x": "site", "y": "mass_g", "group": "kind", "stacked": True}
    assert bar_spans(make(chart, table)) == [[0, 2], [0, -1], [2, 5], [-1, -5]]


def test_bars_without_y_count_rows():
    outcome = make({"type": "bar", "x": "species"})
    assert (bar_spans(outcome), words(outcome, "y-label")) == ([[0, 6], [0, 7]], ["Count"])


def test_a_histogram_counts_each_value_in_the_bin_that_starts_at_it():
    chart = {"type": "histogram", "x": "mass_g", "bins": [0.1, 0.2, 0.3, 0.4]}
    outcome = make(chart, table_of(mass_g=[0.1, 0.2, 0.2, 0.3, 0.35, 0.4, 9]))
    assert bar_spans(outcome) == [[0, 1], [0, 2], [0, 3]]
    assert "not counted: 1" in notes(outcome)


def test_a_box_shows_quartiles_and_its_outlier():
    table = table_of(site="A" * 9, mass_g=[1, 2, 3, 4, 5, 6, 7, 8, 40])
    outcome = make({"type": "box", "x": "site", "y": "mass_g", "points": False}, table)
    assert [statistics(outcome)[name, "A"] for name in ("q1", "median", "q3")] == [3, 5, 7]
    assert len(shapes(outcome, "points")[0].copies) == 1


@pytest.mark.parametrize("kind", ["bar", "box"])
def test_names_in_y_lay_the_chart_on_its_side(kind):
    outcome = make({"type": kind, "x": "mass_g", "y": "species", "xLabel": "Weight"})
    assert passes(outcome)
    assert words(outcome, "y-tick-label") == ["Oat", "Rye"]
    assert words(outcome, "x-label") == ["Weight (g)"]


def test_a_missing_value_breaks_the_line_and_a_lone_one_still_shows():
    masses = [*range(20), "NA", 7, "NA", *range(7)]
    outcome = make({"type": "line", **XY}, table_of(time_s=range(30), mass_g=masses))
    assert [len(piece) for piece in pieces(shapes(outcome, "line")[0].path)] == [20, 7]
    assert len(shapes(outcome, "points")[0].copies) == 1


def test_given_bounds_become_a_band_and_given_errors_become_bars():
    table = table_of(time_s=[1, 2, 3], mass_g=[4, 5, 7], lo=[3, 3, 6], hi=[5, 8, 9], se=[1, 1, 2])
    banded = make({"type": "line", **XY, "lower": "lo", "upper": "hi"}, table)
    barred = make({"type": "line", **XY, "se": "se"}, table)
    layers = {
        x.role: x.points[:, 1] for o in (banded, barred) for x in o.delivered.subject.plot.layers
    }
    assert layers["band"].tolist() == [3, 3, 6, 9, 8, 5]
    assert layers["error-bar"][-2:].tolist() == [5, 9]
    assert passes(banded)
    assert passes(barred)


def test_a_wide_heatmap_keys_its_missing_cells_and_diverges_from_zero():
    table = table_of(year=[2001, 2002], Jan=[-1, 2], Feb=[0.5, "NA"])
    chart = {"type": "heatmap", "x": "year", "y": ["Jan", "Feb"], "valueLabel": "Anomaly (°C)"}
    outcome = make(chart, table)
    assert passes(outcome)
    assert words(outcome, "legend-label") == ["No data"]
    assert words(outcome, "value-tick-label") == ["−2", "−1", "0", "1", "2"]


def test_a_matrix_keeps_the_order_of_its_columns_whatever_their_units():
    matrix = "name,age,crp_mg_L,bmi\nage,1,0.1,0.2\ncrp_mg_L,0.1,1,0.3\nbmi,0.2,0.3,1\n"
    outcome = make({"type": "heatmap"}, matrix)
    assert outcome.delivered.subject.spec.chart.y == ["age", "crp_mg_L", "bmi"]


def test_a_large_heatmap_is_pixels_that_still_read_back():
    x, y = np.indices((90, 80)).reshape(2, -1)
    table = table_of(x_mm=x, y_mm=y, depth_m=np.sin(x / 9) * y + 100)
    outcome = make({"type": "heatmap", "x": "x_mm", "y": "y_mm", "value": "depth_m"}, table)
    assert passes(outcome)
    assert outcome.delivered.subject.scene.find(Raster, "cells")


def test_filters_renaming_and_ordering_shape_the_chart():
    shaping = {"where": {"day": 1}, "rename": {"species": {"Rye": "*S. cereale*"}}}
    outcome = make(
        {"x": "species", "y": "mass_g", "type": "bar"},
        data=shaping | {"order": {"species": ["Rye"]}},
    )
    assert words(outcome, "x-tick-label") == ["S. cereale", "Oat"]
    assert bar_spans(outcome) == [[0, 23.5], [0, 13]]
    first = outcome.delivered.subject.scene.find(Text, "x-tick-label")[0]
    assert "Italic" in first.runs[0].face.path.name


def test_zero_on_a_log_axis_keeps_a_tick_of_its_own():
    outcome = make(
        {"type": "scatter", **XY, "yScale": "log"}, table_of(time_s=[1, 2, 3], mass_g=[0, 1, 10])
    )
    assert passes(outcome)
    assert len(shapes(outcome, "points")[0].copies) == 3
    assert words(outcome, "y-tick-label")[:2] == ["0", "1"]
    assert "Zero has a tick of its own" in notes(outcome)


@pytest.mark.parametrize(
    ("first", "last", "labels"),
    [
        ("1990-05-01", "2021-01-01", ["1990", "1995", "2000"]),
        ("2023-10-20", "2024-03-10", ["Nov 2023", "Dec", "Jan 2024"]),
        (
            "2024-02-28 20:00",
            "2024-02-29 09:00",
            ["20:00 28 Feb 2024", "22:00", "00:00 29 Feb 2024"],
        ),
    ],
)
def test_date_ticks_are_round_and_name_their_year_or_day_once(first, last, labels):
    outcome = make({"x": "when", "y": "mass_g"}, table_of(when=[first, last], mass_g=[1, 2]))
    assert passes(outcome)
    assert words(outcome, "x-tick-label")[:3] == labels


@pytest.mark.parametrize(
    ("values", "label"),
    [
        ([-0.0002, 0.0001], "−0.00010"),
        ([0, 50_000], "20,000"),
        ([0, 6e9], "2 × 10^{9}"),
        ([2001, 2003], "2002.0"),
    ],
)
def test_tick_labels_state_their_whole_value(values, label):
    assert label in words(
        make({"type": "scatter", **XY}, table_of(time_s=[1, 2], mass_g=values)), "y-tick-label"
    )


def test_twelve_long_series_names_fit_a_single_column():
    series = [
        {
            "name": f"Long treatment name number {n} with vehicle",
            "x": [0, 1, 2],
            "y": [n, 12 - n, n],
        }
        for n in range(12)
    ]
    chart = {"xLabel": "Time (h)", "yLabel": "Flux (µmol m⁻² s⁻¹)"}
    outcome = make(chart, None, data={"series": series})
    assert (passes(outcome), len(outcome.attempts)) == (True, 1)
    assert words(outcome, "legend-label") == [each["name"] for each in series]
    assert outcome.delivered.subject.scene.page.width == pytest.approx(89 * POINTS_PER_MM)


@pytest.mark.parametrize(
    ("chart", "kind", "reason"),
    [
        ({"x": "height_cm", "y": "mass_g"}, "scatter", "both numbers"),
        ({"x": "day", "y": "mass_g"}, "line", "runs through time"),
        ({"x": "species", "y": "mass_g"}, "box", "many values"),
        ({"x": "species", "y": "mass_g", "group": "day"}, "scatter", "too few values for a box"),
        ({"x": "species"}, "bar", "counted"),
        ({"x": "mass_g"}, "histogram", "nothing to plot them against"),
        ({}, "scatter", "x = height_cm; y = mass_g; group = species"),
    ],
)
def test_an_open_chart_type_is_chosen_from_the_data_with_a_reason(chart, kind, reason):
    outcome = make(chart, figureStyle="scientific_chart")
    assert outcome.delivered.subject.spec.chart.type == kind
    assert reason in notes(outcome)


@pytest.mark.parametrize(
    ("chart", "changes", "field", "said"),
    [
        ("scatter", {"y": "weight"}, "chart.y", "mass_g"),
        ("scatter", {"y": "species"}, "chart.y", "'Oat'"),
        ("scatter", {"yRange": [100, 200]}, "chart.yRange", "outside"),
        ("scatter", {"yRange": ["low", 2]}, "chart.yRange", "'low'"),
        ("scatter", {"yScale": "log", "yRange": [0, 50]}, "chart.yRange", "above zero"),
        ("scatter", {"colors": ["red"]}, "chart.colors", "1 colour for 2"),
        ("scatter", {"colors": {"Oat": "blu"}}, "chart.colors", "blue"),
        ("scatter", {"y": ["mass_g", "height_cm"]}, "chart.y", "different units"),
        ("scatter", {"lower": "day"}, "chart.lower", "both"),
        ("scatter", {"referenceLines": [{}]}, "chart.referenceLines.0", "x or y"),
        ("bar", {"error": None, "se": "day"}, "chart.x", "cannot be averaged"),
        ("bar", {"stacked": True}, "chart", "error bars"),
        ("line", {"x": "mass_g"}, "chart.error", "only one"),
        ("histogram", {"y": "day"}, "chart.y", "not both"),
        ("heatmap", {"colors": "virdis"}, "chart.colors", "viridis"),
    ],
)
def test_a_request_that_cannot_be_drawn_is_refused_with_its_cause(chart, changes, field, said):
    with pytest.raises(Refusal) as caught:
        make(CHARTS[chart] | changes)
    assert caught.value.field == field
    assert said in f"{caught.value.message} {caught.value.suggestion}"


@pytest.mark.parametrize("kind", ["scatter", "line", "bar", "box", None])
def test_a_stray_word_among_numbers_is_refused_rather_than_made_a_category(kind):
    with pytest.raises(Refusal, match="'heavy'"):
        make({"type": kind, **XY}, table_of(time_s=[1, 2, 3], mass_g=[4, "heavy", 4]))


def test_a_negative_value_on_a_log_axis_is_refused():
    with pytest.raises(Refusal, match="down to -2"):
        make({**XY, "yScale": "log"}, table_of(time_s=[1, 2], mass_g=[-2, 5]))


def test_dates_that_could_be_read_two_ways_are_refused_rather_than_made_categories():
    table = table_of(when=["01/02/2024", "01/03/2024"], mass_g=[1, 2])
    with pytest.raises(Refusal, match="day or the month"):
        make({"type": "line", "x": "when", "y": "mass_g"}, table)


def test_samples_of_different_sizes_make_one_box_each():
    series = [{"name": "Lake", "values": [6, 7, 7, 9]}, {"name": "Bog", "values": [4, 5]}]
    found = statistics(make({"type": "box", "yLabel": "pH"}, None, data={"series": series}))
    assert (found["median", "Lake"], found["median", "Bog"]) == (7, 4.5)


def test_very_small_values_get_true_ticks_and_impossibly_small_ones_are_refused():
    assert passes(make({"type": "scatter", **XY}, table_of(time_s=[1, 2], mass_g=[1e-25, 3e-25])))
    with pytest.raises(Refusal, match="too small"):
        make({"type": "scatter", **XY}, table_of(time_s=[1, 2], mass_g=[1e-320, 2e-320]))


def test_a_dense_series_wholly_out_of_a_set_range_is_not_called_invisible():
    x = np.linspace(0, 1, 6000)
    table = table_of(time_s=[*x, *(x + 5)], mass_g=[*x, *x], arm="A" * 6000 + "B" * 6000)
    outcome = make({"type": "scatter", **XY, "group": "arm", "xRange": [0, 2]}, table)
    assert result(outcome, "data_fidelity").status == "pass"


ARMS = [f"Home monitoring by visiting nurse {at}" for at in range(7)]


@pytest.mark.parametrize(
    ("names", "page", "turned"),
    [
        (ARMS, {"journal": "plos"}, True),
        (ARMS, {"column": "double"}, False),
        (ARMS, {"heightMm": 40, "journal": "plos"}, False),
        ([f"Field {at}" for at in range(20)], {}, False),
    ],
)
def test_long_names_that_would_slant_lay_the_chart_on_its_side(names, page, turned):
    table = table_of(arm=names, mass_g=range(len(names)))
    outcome = make({"type": "bar", "x": "arm", "y": "mass_g"}, table, **page)
    first = outcome.attempts[0]
    assert (first.subject.plot.y.kind == "category") == turned
    assert any("on its side" in note for note in first.notes) == turned
    assert result(outcome, "data_fidelity").status == "pass"
