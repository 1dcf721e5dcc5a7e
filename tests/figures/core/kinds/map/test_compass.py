"""The scale bar and the north arrow, measured with pyproj alone on the delivered SVG."""

import re

import numpy as np
import pyproj
import pytest

from figures.core.scene.model import Shape
from tests.figures.core.kinds.map.making import points, scene, verdict, world
from tests.figures.core.making import notes, result, words

GEOD = pyproj.Geod(ellps="WGS84")
SCANDINAVIA = [(5.3, 60.4), (19, 69.6), (30, 62), (13, 55.6)]
MAPS = {
    "England in Mercator": ([(-4.1, 50.4), (1.3, 52.6), (-0.1, 51.5)], "mercator"),
    "Scandinavia in Mercator": (SCANDINAVIA, "mercator"),
    "Scandinavia": (SCANDINAVIA, "auto"),
    "Scandinavia on a cone": (SCANDINAVIA, "lambert_conformal"),
    "Australia": ([(115, -32), (153, -27), (131, -18)], "auto"),
    "across 180°": ([(170, -20), (-170, -10), (181, -17)], "auto"),
    "a city block": ([(-73.9857, 40.7484), (-73.9851, 40.7488), (-73.9862, 40.7489)], "auto"),
}


def georeference(outcome, places):
    """From page to degrees, by fitting the stated projection to where the markers are."""
    projection = pyproj.Proj(re.search(r"\+proj=.*?WGS84", notes(outcome))[0])
    metres = np.column_stack(projection(*np.array(places).T)) * (1, -1)
    markers = np.concatenate([mark.centers for mark in scene(outcome).find(Shape, "points")])
    metres, markers = (each[each[:, 0].argsort()] for each in (metres, markers))
    scale = np.ptp(metres, axis=0).max() / np.ptp(markers, axis=0).max()
    origin = (metres - markers * scale).mean(axis=0)
    assert np.abs((metres - origin) / scale - markers).max() < 0.02
    return lambda point: projection(*(np.array(point) * scale + origin) * (1, -1), inverse=True)


@pytest.mark.parametrize("name", MAPS)
def test_the_bar_and_the_arrow_are_true_where_they_stand(name):
    places, projection = MAPS[name]
    outcome = points(*places, projection=projection)
    degrees = georeference(outcome, places)

    bar = scene(outcome).find(Shape, "scale-bar")[0].box
    number, unit = words(outcome, "scale-label")[0].split()[:2]
    stated = float(number.replace(",", "")) * {"km": 1000, "m": 1}[unit]
    length = GEOD.inv(*degrees((bar.left, bar.bottom)), *degrees((bar.right, bar.bottom)))[2]
    assert length == pytest.approx(stated, rel=0.002)

    tip, _, notch = scene(outcome).find(Shape, "north-arrow")[0].vertices[:3]
    assert GEOD.inv(*degrees(notch), *degrees(tip))[0] == pytest.approx(0, abs=0.5)
    assert verdict(outcome) == "pass"


@pytest.mark.parametrize(
    "make",
    [
        world,
        lambda: points((0, -90), (167, -78), (-68, -67)),
        lambda: points((-150, 61), (-70, -53), (-38, -4)),
    ],
    ids=["the world", "a pole", "the Americas"],
)
def test_where_they_would_be_false_there_is_a_labelled_graticule(make):
    outcome = make()
    assert not scene(outcome).find(Shape, "scale-bar", "north-arrow")
    assert len(words(outcome, "graticule-label")) > 4
    for check in (result(outcome, "scale_bar"), result(outcome, "north_arrow")):
        assert (check.status, "would be false" in check.message) == ("not_applicable", True)
