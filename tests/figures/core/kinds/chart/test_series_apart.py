"""Colours go where they are asked for, and groups can be told apart as printed."""

import numpy as np
import pytest

from figures.core.scene.model import Raster, Shape
from proofplate.errors import Refusal
from tests.figures.core.making import Tampered, make, result, table_of, words

BY_SPECIES = {"x": "species", "y": "mass_g"}
GROUPED = {"x": "time_s", "y": "mass_g", "group": "kind"}


def passes_at_once(outcome):
    return (outcome.delivered.report.verdict, len(outcome.attempts)) == ("pass", 1)


def colors(outcome, role):
    marks = sorted(outcome.delivered.subject.scene.find(Shape, role), key=lambda x: x.box.left)
    return [mark.color.hex for mark in marks]


def clusters(count, rows):
    chance, kinds = np.random.default_rng(0), np.arange(rows) % count
    x, y = (chance.normal(4 * place).round(2) for place in (kinds % 4, kinds // 4))
    return table_of(time_s=x, mass_g=y, kind=[f"K{kind}" for kind in kinds])


@pytest.mark.parametrize("given", [["navy", "red"], {"Rye": "red", "oat": "navy"}])
@pytest.mark.parametrize(
    ("kind", "role"), [("bar", "bar"), ("box", "box"), ("violin", "violin"), ("scatter", "points")]
)
def test_ungrouped_categories_are_coloured_one_by_one(kind, role, given):
    outcome = make({"type": kind, **BY_SPECIES, "colors": given, "error": "sd", "compare": "welch"})
    assert colors(outcome, role) == ["#000080", "#ff0000"]
    assert (passes_at_once(outcome), words(outcome, "legend-label")) == (True, [])


def test_categories_may_share_a_colour_or_keep_the_usual_one():
    chart = {"type": "bar", "x": "day", "y": "mass_g", "legend": "top"}
    outcome = make(chart | {"colors": {"1": "black", "2": "black", "4": "red"}})
    assert colors(outcome, "bar") == ["#000000", "#000000", "#0072b2", "#ff0000"]
    assert passes_at_once(outcome)


@pytest.mark.parametrize(
    ("chart", "given", "said"),
    [
        (
            {"type": "bar", **BY_SPECIES},
            ["red", "blue", "green"],
            "3 colours, and the x axis has 2",
        ),
        ({"type": "bar", "x": "day", "y": "mass_g"}, ["red", "blue"], "has 4 categories"),
        ({"type": "box", **BY_SPECIES}, {"Wheat": "red"}, "'Wheat'"),
        ({"type": "line", "x": "day", "y": "mass_g"}, ["red", "blue"], "2 colours for 1 series"),
        ("scatter", ["red", "blue", "green"], "3 colours for 2 series"),
        ("scatter", {"Wheat": "red"}, "'Wheat'"),
    ],
)
def test_colours_that_do_not_fit_are_refused(chart, given, said):
    with pytest.raises(Refusal, match=said):
        make(chart, changes={"colors": given})


def test_twelve_dense_groups_get_twelve_colours():
    outcome = make({"type": "scatter", **GROUPED}, clusters(12, 20_000))
    clouds = outcome.delivered.subject.scene.find(Raster, "points")
    assert len({cloud.color.hex for cloud in clouds}) == 12
    assert passes_at_once(outcome)
    assert result(outcome, "colorblind_safe").status == "pass"


@pytest.mark.parametrize(("rows", "status"), [(220, "pass"), (4000, "fail"), (20_000, "fail")])
def test_groups_of_one_colour_need_markers_large_enough_to_have_a_shape(rows, status):
    outcome = make({"type": "scatter", **GROUPED}, clusters(22, rows))
    assert result(outcome, "legend").status == status
    assert (result(outcome, "colorblind_safe").status == "pass") == (status == "pass")


def test_colours_that_differ_only_on_paper_do_not_tell_bars_apart():
    outcome = make("bar", changes={"colors": ["#ff0000", "#fa0505"]}, qa={"maxRetries": 0})
    assert "look the same" in result(outcome, "legend").message


def test_a_line_that_lies_on_another_is_told_of():
    table = table_of(time_s=[1, 2, 3] * 3, mass_g=[0] * 6 + [1, 2, 3], kind="AAABBBCCC")
    outcome = make({"type": "line", **GROUPED}, table)
    assert [caveat.text for caveat in outcome.delivered.evidence.caveats] == [
        "The values of A coincide with those of B, which are drawn over them"
    ]
    assert passes_at_once(outcome)


def test_curves_that_part_only_beyond_the_range_are_told_of():
    table = table_of(time_d=[2, 9, 30, 2, 9, 40], dead=[1, 1, 1] * 2, kind="AAABBB")
    chart = {"type": "survival", "x": "time_d", "event": "dead", "group": "kind"}
    for ends, coincide in (([0, 20], True), (None, False)):
        outcome = make(chart | {"xRange": ends}, table)
        assert any("coincide" in x.text for x in outcome.delivered.evidence.caveats) == coincide
        assert result(outcome, "legend").status == "pass"


def test_a_quiet_trace_is_drawn_over_a_noisy_one_and_fails_if_it_is_under():
    noise = np.random.default_rng(0).normal(size=12_000) * np.repeat([1, 9], 6000)
    table = table_of(time_s=[*range(6000)] * 2, mass_g=noise, kind="A" * 6000 + "B" * 6000)
    outcome = make({"type": "line", **GROUPED}, table)
    assert passes_at_once(outcome)
    tampered = Tampered(outcome)
    noisy, quiet = tampered.all("line")
    quiet.addnext(noisy)
    assert "“A” is hidden" in tampered.check("legend").message


def test_series_that_the_axis_names_need_no_legend():
    outcome = make({"type": "box", **BY_SPECIES, "group": "species", "legend": "none"})
    assert (passes_at_once(outcome), words(outcome, "legend-label")) == (True, [])
