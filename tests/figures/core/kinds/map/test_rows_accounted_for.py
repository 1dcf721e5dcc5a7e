"""Every row of a map is drawn, filtered or accounted for, and no place is guessed."""

import random
from dataclasses import astuple

import numpy as np
import pytest

from figures.core.kinds.map.build import build_content
from figures.core.pipeline import check_request, make_figure
from figures.core.spec.request import FigureRequest
from figures.core.tables import TableFile, load_table
from proofplate.errors import Question, Refusal
from tests.figures.core.kinds.map.making import TOWNS, collection, feature, make, square, verdict
from tests.figures.core.making import words

YEARS = [
    {"country": country, "year": year, "rain_mm": rain}
    for country, amounts in {"Peru": (10, 30), "Chile": (5, 7), "Bolivia": (8, None)}.items()
    for year, rain in zip((2019, 2020), amounts, strict=True)
]
RAIN = {"region": "country", "value": "rain_mm"}


def built(rows, options, data=None):
    """The content and the evidence, without the time that drawing takes."""
    spec = check_request(
        FigureRequest.parse({"data": {"rows": rows} | (data or {}), "map": options})
    )
    return build_content(spec, load_table(spec.data, None), None)


def colors(content):
    values = content.values.tolist()
    return {content.name_of(item): each for item, each in enumerate(values) if not np.isnan(each)}


def told(evidence):
    return [caveat.text for caveat in evidence.caveats]


def answers(rows, options):
    """What is built after each answer to the question that the table raises."""
    with pytest.raises(Question) as question:
        built(rows, options)
    return {
        each.label: built(rows, options | each.change.get("map", {}), each.change.get("data"))
        for each in question.value.answers
    }


def test_several_years_are_asked_about():
    found = {label: colors(content) for label, (content, _) in answers(YEARS, RAIN).items()}
    assert found == {
        "Year 2020 only": {"Peru": 30, "Chile": 7},
        "Year 2019 only": {"Peru": 10, "Chile": 5, "Bolivia": 8},
        "Their mean": {"Peru": 20, "Chile": 6, "Bolivia": 8},
        "Their median": {"Peru": 20, "Chile": 6, "Bolivia": 8},
        "Their sum": {"Peru": 40, "Chile": 12, "Bolivia": 8},
    }


def test_the_key_the_labels_and_the_caption_say_how_rows_are_combined():
    outcome = make(YEARS, RAIN | {"aggregate": "mean", "label": "rain_mm"})
    assert (verdict(outcome), words(outcome, "value-label")) == ("pass", ["Mean rain (mm)"])
    assert sorted(words(outcome, "point-label")) == ["20", "6", "8"]
    assert told(outcome.delivered.evidence) == [
        "Colour shows the arithmetic mean of 1 to 2 observations for each area",
        "Of 6 observations, 1 lacks a value and is left out",
    ]


def test_rows_are_counted_with_no_column_of_values():
    content, _ = built(
        [{"country": name} for name in ("Peru", "PER", "Chile")], {"aggregate": "count"}
    )
    assert (colors(content), content.color.title.text) == ({"Peru": 2, "Chile": 1}, "Count")


def test_equal_counts_are_not_taken_for_repeats():
    rows = [{"country": name, "cases": 1} for name in ("Peru", "Peru", "Chile")]
    assert colors(answers(rows, {})["Their sum"][0]) == {"Peru": 2, "Chile": 1}


def named(*names, column="country"):
    return [{column: name, "rain_mm": place} for place, name in enumerate(names)]


def test_congo_is_asked_about_unless_the_table_settles_it():
    big = "Democratic Republic of the Congo"
    assert colors(answers(named("Congo", "Kenya"), RAIN)[big][0]) == {big: 0, "Kenya": 1}
    assert colors(built(named("Congo", "DR Congo"), RAIN)[0]) == {"Congo": 0, big: 1}
    assert colors(built([{"country": "Congo", "iso": "COD", "rain_mm": 3}], RAIN)[0]) == {big: 3}


@pytest.mark.parametrize(
    "rows",
    [
        named("CA", "CO", "AZ", column="state"),
        named("CA", "TX", "NY", column="code"),
        named("Georgia", "Ohio", column="name"),
    ],
)
def test_states_are_not_drawn_as_countries_unasked(rows):
    options = {"region": next(iter(rows[0])), "value": "rain_mm", "allowUnmatched": True}
    assert {"Canada", "Georgia"} & colors(answers(rows, options)["They are countries"][0]).keys()


@pytest.mark.parametrize("names", [("CA", "DE", "IN", "AR", "CO"), ("Georgia", "Armenia")])
def test_countries_that_share_a_name_with_states_are_not_asked_about(names):
    assert len(colors(built(named(*names), RAIN)[0])) == len(names)


def test_the_caption_says_which_korea_is_drawn():
    assert told(built(named("Korea", "Japan"), RAIN)[1]) == [
        "Korea is taken to be the Republic of Korea"
    ]


def test_outlines_that_share_a_name_or_lack_a_code_are_not_coloured_unseen():
    names = ["Lake", "Lake", "Cook", "-99", "-99"]
    geometry = collection(*(feature([square(n, 0, 1)], name=x) for n, x in enumerate(names)))
    evidence = make(named("Lake", "Cook", "-99"), RAIN | {"geometry": geometry}).delivered.evidence
    assert told(evidence) == [
        "Not shown, for want of an outline: -99",
        "Several outlines share a name and take one value: Lake",
    ]
    assert evidence.statistics[0].value == 2


def test_a_lone_point_at_zero_is_asked_about():
    (omitted, evidence), (drawn, _) = answers([*TOWNS, {"lon": 0, "lat": 0}], {}).values()
    assert (len(omitted.places), len(drawn.places)) == (4, 5)
    assert "1 is at 0°, 0°" in told(evidence)[0]


def test_points_beyond_the_extent_are_counted():
    outcome = make(TOWNS, {"extent": [0, 53, 28, 63]}, qa={"enabled": False})
    assert told(outcome.delivered.evidence) == ["Beyond the map's edge: 1 location"]


def test_zero_on_a_grid_is_a_place():
    grid = [{"lon": lon, "lat": lat} for lon in (-30, 0, 30) for lat in (-30, 0, 30)]
    assert len(built(grid, {})[0].places) == 9


def test_points_that_are_missing_or_hidden_are_counted():
    assert told(built([*TOWNS, TOWNS[0], {"lon": None, "lat": 60}], {})[1]) == [
        "Of 6 observations, 1 lacks a value and is left out",
        "The 5 observations are at 4 places, where one marker may hide another",
    ]


@pytest.mark.parametrize(
    ("document", "field"),
    [
        ({"map": {"lon": "lat", "lat": "lon"}}, "map.lon"),
        ({"map": {"scale": "log"}}, "map.scale"),
        ({"map": {"color": "town", "colorCenter": 0}}, "map.colorCenter"),
        ({"map": {"sizeLabel": "Count"}}, "map.sizeLabel"),
        ({"map": {"colors": ["red", "blue"]}}, "map.colors"),
        ({"map": {"type": "points", "aggregate": "sum"}}, "map.aggregate"),
        ({"map": {}, "chart": {"group": "town"}}, "chart.group"),
        ({"diagram": {"edges": [["a", "b"]]}, "chart": {"title": "Flow"}}, "chart.title"),
    ],
)
def test_an_option_that_would_be_left_undone_is_refused(document, field):
    with pytest.raises(Refusal) as refusal:
        check_request(FigureRequest.parse({"data": {"rows": TOWNS}} | document))
    assert refusal.value.field == field


@pytest.mark.parametrize("option", ["lon", "lat", "color", "size"])
def test_an_infinite_value_is_refused_with_its_line(option):
    table = TableFile("sites.csv", b"lon,lat,odd\n10,50,1\n11,51,2\n12,52,-Inf\n")
    request = FigureRequest.parse({"data": {"file": "sites.csv"}, "map": {option: "odd"}})
    with pytest.raises(Refusal, match=r"inf.* on line 4"):
        make_figure(request, {"data": table})


def test_what_the_table_s_reader_combines_or_drops_reaches_the_caption():
    table = b"country,cases,cases\nPeru,10,30\nChile,5,7\nKenya,1,3\nTotal,16,40\n"
    request = FigureRequest.parse({"data": {"file": "t.csv"}, "map": {"value": "cases"}})
    made = make_figure(request, {"data": TableFile("t.csv", table)}).delivered
    assert colors(made.subject.content) == {"Peru": 20, "Chile": 6, "Kenya": 2}
    said = " ".join(told(made.evidence))
    assert ("Total" in said, "replicates" in said) == (True, True)


def random_rows(rng):
    def sometimes(value):
        return None if rng.random() < 0.15 else value

    names = ["Peru", "PER", "Chile", "Kenya", "Nepal", "Atlantis"]
    return [
        {
            "country": sometimes(rng.choice(names)),
            "lon": sometimes(rng.randint(10, 14)),
            "lat": rng.randint(48, 52),
            "rain_mm": sometimes(round(rng.uniform(1, 900), 1)),
            "kept": rng.choice(["yes", "yes", "no"]),
        }
        for _ in range(rng.randint(30, 60))
    ]


@pytest.mark.parametrize("seed", range(21))
def test_order_and_unused_columns_change_nothing_and_no_row_is_lost(seed):
    rng = random.Random(seed)
    ways = ["mean", "median", "geometric_mean", "sum", "count", "min", "max"]
    is_points = seed % 3 == 0
    options = RAIN | {"aggregate": ways[seed % 7], "allowUnmatched": True}
    options = {"lon": "lon", "lat": "lat", "size": "rain_mm"} if is_points else options
    rows = random_rows(rng)
    others = [{"spare": rng.random()} | row for row in rng.sample(rows, len(rows))]

    def result(table):
        content, evidence = built(table, options, {"where": {"kept": "yes"}})
        marks = sorted(content.places.tolist()) if is_points else colors(content)
        return marks, evidence.statistics, [*map(astuple, evidence.caveats)]

    marks, [n], caveats = result(rows)
    assert result(others) == (marks, [n], caveats)
    left_out = sum(count for kind, _, count in caveats if kind == "left_out")
    combined = sum(count for kind, _, count in caveats if kind == "combined")
    drawn = n.value if is_points else combined
    assert drawn + left_out == sum(row["kept"] == "yes" for row in rows)
    assert n.value == len(marks)
