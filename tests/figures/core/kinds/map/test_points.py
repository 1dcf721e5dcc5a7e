import numpy as np
import pytest

from figures.core.kinds.map.degrees import read_degrees
from figures.core.kinds.map.suspect_coordinates import look_swapped
from figures.core.pipeline import make_figure
from figures.core.scene.model import Raster, Shape, Text
from figures.core.spec.request import FigureRequest
from proofplate.errors import Question, Refusal
from tests.figures.core.kinds.map.making import TOWNS, make, points, scene, towns, verdict
from tests.figures.core.making import notes, result, words


@pytest.mark.parametrize(
    ("text", "option", "degrees"),
    [
        ("33.9°S", "lat", -33.9),
        ("151°12′36″E", "lon", 151.21),
        ("W 73 30", "lon", -73.5),
        ("12°E", "lat", None),
        ("10°75′N", "lat", None),
        ("-10°S", "lat", None),
    ],
)
def test_degrees_are_read_as_people_write_them(text, option, degrees):
    assert read_degrees(text, option) == pytest.approx(degrees)


@pytest.mark.parametrize(
    ("place", "hint"), [((35.7, 139.7), "swapped"), ((530_000, 180_000), "not metres")]
)
def test_what_is_no_coordinate_is_refused(place, hint):
    with pytest.raises(Refusal) as refusal:
        points(place)
    assert hint in refusal.value.suggestion


def test_coordinates_that_look_swapped_are_asked_about():
    towns = (51.5, -0.1), (53.4, -2.2)
    with pytest.raises(Question) as asked:
        points(*towns)
    outcomes = [points(*towns, **answer.change["map"]) for answer in asked.value.answers]
    firsts = [each.delivered.subject.content.places[0].tolist() for each in outcomes]
    assert firsts == [[-0.1, 51.5], [51.5, -0.1]]
    assert {result(each, "data_fidelity").status for each in outcomes} == {"pass"}


@pytest.mark.parametrize("places", [[(-0.1, 51.5), (-2.2, 53.4)], [(-30, 45), (-35, 50)]])
def test_towns_and_buoys_raise_no_doubt(places):
    assert not look_swapped(np.array(places, float))


def test_rows_without_a_place_are_counted():
    outcome = make([*TOWNS, {"town": "Nowhere", "lon": None, "lat": 60}])
    assert "4 of 5 rows are mapped" in notes(outcome)


def test_areas_are_in_proportion_to_the_values():
    widths = sorted(mark.outline_box.width for mark in scene(towns()).find(Shape, "points"))
    assert (np.array(widths) / widths[-1]) ** 2 * 80 == pytest.approx([5, 12, 45, 80], rel=0.01)


def test_zero_and_negative_values_are_all_drawn():
    rows = [town | {"change_cm": value} for town, value in zip(TOWNS, (-4, 0, 1, 5), strict=True)]
    outcome = make(rows, {"color": "change_cm", "size": "change_cm"})
    ticks = words(outcome, "value-tick-label")
    assert (verdict(outcome), ticks[len(ticks) // 2]) == ("pass", "0")
    assert "not in proportion" in notes(outcome)


def test_a_label_from_the_table_stays_text():
    name = "<b>R&D</b> *1* x^{2}"
    outcome = make([TOWNS[0] | {"town": name}], {"label": "town"})
    assert " ".join(words(outcome, "point-label")) == name


@pytest.mark.slow
def test_very_many_points_are_drawn_as_pixels_and_still_checked():
    places = np.random.default_rng(1).normal((10, 48), 4, (12_000, 2)).round(3).tolist()
    outcome = points(*places)
    assert (verdict(outcome), len(scene(outcome).find(Raster, "points"))) == ("pass", 1)


def test_series_of_places_are_keyed_and_labelled():
    series = [{"name": "Lakes", "x": [10.7], "y": [59.9]}, {"name": "Bogs", "x": [5.3], "y": [60]}]
    data = {"series": series, "labels": ["Oslo", "Bergen"]}
    outcome = make_figure(FigureRequest.parse({"figureStyle": "scientific_map", "data": data}))
    assert outcome.delivered.report.verdict == "pass"
    assert {"Lakes", "Bogs", "Oslo", "Bergen"} <= set(words(outcome))


def test_a_key_of_names_has_one_baseline_and_a_title_like_a_charts():
    drawn = scene(make(TOWNS, {"color": "town", "legend": "bottom"}, qa={"enabled": False}))
    assert len({round(label.box.top, 2) for label in drawn.find(Text, "legend-label")}) == 1
    assert "Bold" in drawn.find(Text, "value-label")[0].runs[0].face.path.name
