"""Each check passes a good map, and finds a fault that is planted in its SVG."""

from copy import deepcopy

import pytest

from figures.core.scene.model import Shape
from tests.figures.core.kinds.map.making import (
    TOWNS,
    make,
    provinces,
    regions,
    scene,
    towns,
    verdict,
    world,
)
from tests.figures.core.making import Tampered, result


def removed(*roles):
    return lambda svg: svg.remove(*roles)


def changed(role, **attributes):
    return lambda svg: svg.one(role).attrib.update(attributes)


def shifted(role, x, y):
    return changed(role, transform=f"translate({x} {y})")


def reworded(role, text):
    def reword(svg):
        svg.one(role)[:] = []
        svg.one(role).text = text

    return reword


def about_its_middle(role, transform):
    def move(svg):
        x, y = svg.subject.scene.find(Shape, role)[0].box.center
        svg.one(role).set("transform", f"translate({x} {y}) {transform} translate({-x} {-y})")

    return move


def borrowed(role):
    return lambda svg: svg.root.append(deepcopy(Tampered(towns()).one(role)))


def plate_on(role, number):
    def cover(svg):
        box = svg.subject.scene.find(Shape, role)[number].box.padded(1)
        size = {"width": box.width, "height": box.height}
        svg.add("rect", x=box.left, y=box.top, fill="#ffffff", data_role="plate", **size)

    return cover


FAULTS = [
    (towns, "scale_bar", removed("scale-bar"), "has no scale bar"),
    (towns, "scale_bar", removed("scale-label"), "does not state its length"),
    (towns, "scale_bar", reworded("scale-label", "900 km"), "900 km spans"),
    (towns, "scale_bar", about_its_middle("scale-bar", "scale(1.03)"), "spans"),
    (provinces, "scale_bar", about_its_middle("scale-bar", "scale(0.9)"), "spans"),
    (provinces, "scale_bar", plate_on("scale-bar", 0), "is covered"),
    (world, "scale_bar", borrowed("scale-bar"), "misleads"),
    (world, "scale_bar", removed("graticule-label"), "no labelled graticule"),
    (towns, "north_arrow", removed("north-arrow"), "has no north arrow"),
    (towns, "north_arrow", reworded("north-label", "S"), "not marked N"),
    (towns, "north_arrow", about_its_middle("north-arrow", "rotate(3)"), "away from north"),
    (towns, "north_arrow", about_its_middle("north-arrow", "rotate(180)"), "away from north"),
    (world, "north_arrow", borrowed("north-arrow"), "misleads"),
    (world, "north_arrow", removed("graticule"), "no labelled graticule"),
    (towns, "data_fidelity", removed("points"), "0 markers for 4 rows"),
    (towns, "data_fidelity", shifted("points", 0.5, 0), "not where its coordinates are"),
    (towns, "data_fidelity", shifted("land", 2, 0), "basemap is missing or misplaced"),
    (towns, "data_fidelity", removed("point-label"), "Labels are missing"),
    (towns, "data_fidelity", reworded("graticule-label", "12°N"), "stands at no such line"),
    (towns, "data_fidelity", changed("map-frame", transform="scale(1 0.9)"), "stretched"),
    (provinces, "data_fidelity", changed("region", fill="#ff0000"), "Not in the colour"),
    (provinces, "data_fidelity", shifted("region", 1, 0), "misplaced"),
    (provinces, "region_join", removed("region"), "Joined, but not drawn"),
    (towns, "legend", removed("color-bar"), "no colour bar"),
    (towns, "legend", reworded("value-tick-label", "−900"), "not spaced as their labels say"),
    (towns, "legend", removed("key-size"), "sizes have no key"),
    (towns, "legend", reworded("size-tick-label", "60"), "not as large as"),
    (provinces, "legend", removed("key-region"), "no key for “No data”"),
    (provinces, "legend", changed("key-region", fill="#00ff00"), "does not look like"),
    (towns, "axis_units", reworded("value-label", "Rain"), "does not show its unit"),
    (towns, "clipping", shifted("credit", 90, 0), "Basemap"),
]


@pytest.mark.parametrize("good", [towns, provinces, world])
def test_a_good_map_passes_at_once_with_no_warning(good):
    statuses = {each.status for each in good().delivered.report.results}
    assert (len(good().attempts), statuses) == (1, {"pass", "not_applicable"})


@pytest.mark.parametrize(
    ("good", "check", "plant", "message"), FAULTS, ids=[f"{f[1]}: {f[3]}" for f in FAULTS]
)
def test_a_planted_fault_is_found(good, check, plant, message):
    svg = Tampered(good())
    assert svg.check(check).status in {"pass", "not_applicable"}
    plant(svg)
    finding = svg.check(check)
    assert finding.status == "fail"
    assert message in finding.message


def test_a_hidden_region_warns():
    svg = Tampered(provinces())
    plate_on("region", 0)(svg)
    assert "hides a region" in svg.check("clipping").message


def test_points_outside_a_given_extent_warn():
    outcome = make(TOWNS, {"extent": [0, 54, 20, 63]})
    assert result(outcome, "clipping").message == "2 of 4 points lie outside the map's extent."


def test_a_colour_bar_without_a_unit_fails():
    rows = [{"lon": town["lon"], "lat": town["lat"], "height": town["count"]} for town in TOWNS]
    outcome = make(rows, {"color": "height"})
    assert (verdict(outcome), result(outcome, "axis_units").status) == ("fail", "fail")


def test_colours_that_look_alike_are_named():
    colors = {"Yes": "#b8860b", "No": "#6b9e23"}
    outcome = regions({"Kenya": "Yes", "Uganda": "No"}, colors=colors)
    first = next(r for r in outcome.attempts[0].report.results if r.id == "colorblind_safe")
    assert "look alike" in first.message


def test_a_missing_legend_is_put_back():
    outcome = make(TOWNS, {"color": "rain_mm", "legend": "none"})
    assert (len(outcome.attempts), verdict(outcome)) == (2, "pass")
    assert scene(outcome).find(Shape, "color-bar")
