import pytest

from figures.core.kinds.map.countries import countries, find_country
from figures.core.kinds.map.geojson import read_features
from figures.core.kinds.map.join import join
from figures.core.scene.model import Shape
from proofplate.errors import Refusal
from tests.figures.core.kinds.map.making import (
    collection,
    feature,
    make,
    regions,
    scene,
    square,
    verdict,
)
from tests.figures.core.making import result, words

COUNTIES = read_features(
    collection(
        feature([square(0, 0, 1)], name="St. Mary's", fips="01001", level="county"),
        feature([square(1, 0, 1)], name="Doña Ana", fips="01003", level="county"),
    )
)


@pytest.mark.parametrize(
    ("code", "spellings"),
    [
        ("FRA", ["France", "FR", "250", " france "]),
        ("NOR", ["Norway", "NO", "578"]),
        ("CIV", ["Côte d'Ivoire", "Cote d’Ivoire", "Ivory Coast"]),
        ("COD", ["Congo, Dem. Rep.", "DR Congo"]),
        ("COG", ["Congo, Rep.", "Congo"]),
        ("KOR", ["Korea, Rep.", "South Korea"]),
        ("PRK", ["Korea, Dem. Rep.", "North Korea"]),
        ("AUS", ["036", "36"]),
        ("AND", ["Andorra"]),
        ("TUV", ["Tuvalu", "TV"]),
    ],
)
def test_a_country_answers_to_its_names_and_codes(code, spellings):
    assert [code in countries()[find_country(name)] for name in spellings] == [True] * len(
        spellings
    )


def test_no_name_belongs_to_two_countries():
    listed = list(enumerate(countries()))
    assert [name for place, names in listed for name in names if find_country(name) != place] == []


@pytest.mark.parametrize("name", ["Nigerria", "World", "England", "-99"])
def test_a_country_is_never_guessed(name):
    assert find_country(name) is None


@pytest.mark.parametrize(
    ("names", "key"), [(["SAINT MARY S", "Dona Ana"], "name"), (["1001", "1003"], "fips")]
)
def test_the_property_to_join_on_is_found(names, key):
    joined = join(names, COUNTIES, None)
    assert (joined.key, list(joined.matches.values())) == (key, [[0], [1]])


def test_an_unknown_key_is_refused_with_those_that_there_are():
    with pytest.raises(Refusal, match=r"no property 'fip'.*'fips'"):
        join(["1001"], COUNTIES, "fip")


def test_an_unmatched_row_is_named_and_fails_unless_it_is_allowed():
    values = {"FRA": 1, "NOR": 2, "Germny": 3}
    strict, lenient = regions(values), regions(values, allowUnmatched=True)
    assert (verdict(strict), verdict(lenient)) == ("fail", "pass")
    assert "Is “Germny” “Germany”?" in result(strict, "region_join").message
    assert "Unmatched: “Germny”" in result(lenient, "region_join").message
    assert len(scene(lenient).find(Shape, "region")) == 2


def test_a_feature_without_area_is_given_as_the_cause():
    geometry = collection(feature([square(0, 0, 1)], name="A"), feature([], name="B"))
    outcome = regions({"A": 1, "B": 2}, geometry=geometry)
    assert "The outline of “B” has no area." in result(outcome, "region_join").message


def test_na_among_codes_is_namibia():
    outcome = regions({"ZA": 1, "NA": 2, "BW": 3})
    assert result(outcome, "region_join").message.startswith("3 of 3")


def test_two_values_for_one_country_are_refused():
    with pytest.raises(Refusal, match="more than one value"):
        regions({"Peru": 1, "PER": 2})


def test_regions_that_are_no_countries_ask_for_outlines():
    with pytest.raises(Refusal) as refusal:
        regions({"Ohio": 1, "Iowa": 2})
    assert "map.geometry" in refusal.value.suggestion


def test_zero_on_a_log_scale_and_a_missing_value_each_get_a_key():
    outcome = regions({"Kenya": 0, "Uganda": 1, "Rwanda": 100, "Burundi": None}, scale="log")
    assert (verdict(outcome), words(outcome, "legend-label")) == ("pass", ["0", "No data"])


def test_the_columns_are_chosen_when_none_is_named():
    rows = [{"year": 2020, "land": name, "cases": n} for n, name in enumerate(["Peru", "Chile"])]
    chosen = make(rows).delivered.subject.options
    assert (chosen.type, chosen.region, chosen.value) == ("choropleth", "land", "cases")


@pytest.mark.parametrize("name", ["Cases per year", "deaths_per_year", "Gini index"])
def test_a_measure_whose_name_ends_like_a_key_is_still_chosen(name):
    rows = [
        {"index": n, "Survey year": 2020, "land": land, name: 5 + n}
        for n, land in enumerate(["Peru", "Chile"])
    ]
    assert make(rows, qa={"enabled": False}).delivered.subject.options.value == name
