"""The choice of projection, extent and insets."""

from typing import get_args

import numpy as np
import pytest

from figures.core.kinds.map.projections import projection_for
from figures.core.scene.model import Shape
from figures.core.spec.map import ProjectionName
from proofplate.errors import Refusal
from tests.figures.core.kinds.map.making import (
    PROVINCES,
    collection,
    feature,
    main_view,
    points,
    provinces,
    regions,
    scene,
    square,
    verdict,
)
from tests.figures.core.making import notes, words


@pytest.mark.parametrize(
    ("places", "name", "lon", "lat"),
    [
        ([(13.3, 52.4), (13.5, 52.6)], "lambert_azimuthal", 13.4, 52.5),
        ([(-124, 48), (-68, 26)], "albers", -96, 37),
        ([(-24, 64), (44, 36), (20, 80)], "lambert_azimuthal", 10, 58),
        ([(170, -20), (-176, -10)], "lambert_azimuthal", 177, -15),
        ([(170, -20), (184, -10)], "lambert_azimuthal", 177, -15),
        ([(150, -8), (260, 8)], "plate_carree", -155, 0),
        ([(-157, 71), (12, 79), (129, 72)], "stereographic", 0, 90),
        ([(0, -90)], "stereographic", 0, -90),
        ([(-160, 70), (-40, -54)], "equal_earth", -100, 0),
        ([(-120, 40), (-50, -20), (20, 0), (140, -30)], "equal_earth", 0, 0),
        ([(100, 0), (180, 50), (-80, -30)], "equal_earth", 160, 0),
    ],
)
def test_the_projection_fits_the_places(places, name, lon, lat):
    chosen = projection_for("auto", np.array(places, float), equal_area=False)
    assert (chosen.name, chosen.lon, chosen.lat) == (name, lon, lat)


@pytest.mark.parametrize("name", get_args(ProjectionName))
def test_each_projection_draws_a_region_across_the_date_line(name):
    outcome = points((170, -20), (-170, -10), (181, -17), projection=name)
    assert verdict(outcome) == "pass"
    assert main_view(outcome).window.width < 4e6


def test_a_projection_that_cannot_show_a_point_is_refused():
    with pytest.raises(Refusal, match=r"Mercator projection cannot show .* 89°N"):
        points((10, 89), (12, 60), projection="mercator")


def test_an_extent_without_data_is_refused():
    with pytest.raises(Refusal, match="None of the data lie within"):
        points((10, 50), extent=[100, 0, 110, 10])


def test_one_point_gets_a_basemap_and_a_city_block_does_not():
    assert len(scene(points((2.35, 48.86))).find(Shape, "land")) == 1
    block = points((2.35, 48.86), (2.351, 48.861))
    assert not scene(block).find(Shape, "land")
    assert "no basemap" in notes(block)


def test_a_far_region_goes_in_an_inset_with_its_own_scale_bar():
    assert words(provinces(), "inset-label") == ["Far Isle"]
    assert len(words(provinces(), "scale-label")) == 2


def test_an_inset_of_many_regions_takes_the_name_that_they_share():
    isles = [feature([square(-28 + n / 2, 30, 0.5)], name=f"I{n}", state="Isles") for n in range(3)]
    geometry = collection(*PROVINCES["features"][:3], *isles)
    assert words(regions({"West": 1, "I0": 2}, geometry=geometry), "inset-label") == ["Isles"]


def test_islands_astride_the_date_line_are_one_map_with_no_seam():
    parts = [[square(177.3, -18.3, 1.2)], [square(179.4, -16.8, 0.6)], [square(-180, -16.8, 0.6)]]
    geometry = collection(feature(parts, "MultiPolygon", name="Isles"))
    outcome = regions({"Isles": 1}, geometry=geometry)
    assert (verdict(outcome), words(outcome, "inset-label")) == ("pass", [])
    assert len(outcome.delivered.subject.meant[0].regions[0].geoms) == 2


def test_a_country_is_framed_with_its_near_islands_and_the_far_ones_are_noted():
    outcome = regions({"Spain": 1})
    menorca, tenerife = main_view(outcome).shows(np.array([(4.2, 39.9), (-16.6, 28.3)]))
    assert (menorca, tenerife) == (True, False)
    assert "far-flung parts of 'Spain'" in notes(outcome)


def test_a_country_too_small_to_see_gets_a_dot():
    outcome = regions({"Malaysia": 1, "Singapore": 2, "Indonesia": 4})
    assert "shown as dots: 'Singapore'" in notes(outcome)
    assert [dot.series is not None for dot in scene(outcome).find(Shape, "region-dot")] == [True]


def test_a_country_on_another_continent_widens_the_map():
    outcome = regions({"DR Congo": 1, "Netherlands": 2})
    assert main_view(outcome).shows(np.array([(23.0, -3), (5, 52)])).all()


@pytest.mark.parametrize(("other", "is_europe"), [("Portugal", True), ("Japan", False)])
def test_russia_does_not_make_a_map_of_europe_one_of_the_pole(other, is_europe):
    names = ["Russia", "Norway", "France", "Türkiye", "Iceland", other]
    outcome = regions(dict(zip(names, range(6), strict=True)))
    assert verdict(outcome) == "pass"
    assert (main_view(outcome).window.width < 8e6) == is_europe
    assert ("Russia runs off" in notes(outcome)) == is_europe
