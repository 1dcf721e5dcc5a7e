"""The bundled borders are those of ISO 3166 and the United Nations."""

import pytest
import shapely

from figures.core.kinds.map.countries import countries, find_country, outlines_apart
from tests.figures.core.kinds.map.making import regions, verdict


@pytest.mark.parametrize("layer", ["110m", "50m"])
@pytest.mark.parametrize(
    ("code", "lon", "lat"),
    [
        pytest.param("UKR", 34.1, 44.95, id="Simferopol"),
        pytest.param("RUS", 39, 45, id="Krasnodar"),
        pytest.param("SOM", 44.07, 9.56, id="Hargeisa"),
        pytest.param("CYP", 33.6, 35.25, id="Mesaoria"),
        pytest.param("ESH", -13.2, 27.15, id="Laayoune"),
        pytest.param("MAR", -11.1, 28.4, id="Tan-Tan"),
        pytest.param("SYR", 35.75, 33, id="Golan"),
        pytest.param("ISR", 35.5, 32.96, id="Safed"),
        pytest.param("PSE", 34.4, 31.42, id="Gaza"),
        pytest.param("SRB", 21.17, 42.66, id="Pristina"),
        pytest.param("GUF", -53, 4, id="French Guiana"),
        pytest.param("REU", 55.5, -21.1, id="Réunion"),
        pytest.param("SJM", 16, 78.8, id="Spitsbergen"),
    ],
)
def test_a_place_lies_in_one_country(layer, code, lon, lat):
    holders = shapely.contains_xy(outlines_apart(layer, frozenset()), lon, lat).nonzero()[0]
    assert holders.tolist() == [find_country(code)]


def test_every_code_of_iso_3166_has_an_outline():
    coded = [place for place, names in enumerate(countries()) if names[-1].isdecimal()]
    assert len(coded) == 249
    assert shapely.area(outlines_apart("110m", frozenset())[coded]).all()


def values_at(outcome, lon, lat):
    content = outcome.delivered.subject.content
    return content.values[shapely.contains_xy(content.outlines("50m")[content.regions], lon, lat)]


def test_crimea_takes_the_value_of_ukraine():
    outcome = regions({"RUS": 1, "UKR": 2})
    assert (verdict(outcome), values_at(outcome, 34.1, 44.95).tolist()) == ("pass", [2])


def test_kosovo_is_drawn_apart_where_it_has_a_row():
    outcome = regions({"SRB": 1, "XKX": 2, "ALB": 3})
    assert (verdict(outcome), values_at(outcome, 21.17, 42.66).tolist()) == ("pass", [2])
