import numpy as np
import pytest
from scipy.spatial.distance import pdist

from figures.core.graphics.axes import numerals
from figures.core.graphics.color_vision import confusable
from figures.core.graphics.page import page_for
from figures.core.graphics.palette import styles_for
from figures.core.kinds.chart.drawing.swarms import swarmed
from figures.core.scene.model import Shape
from proofplate.errors import Refusal
from tests.figures.core.asking import caption, drawn, points
from tests.figures.core.making import make, result, table_of, words

BARS = {"type": "bar", "x": "species", "y": "mass_g", "error": "sd"}
FOLDS = table_of(gene=list("AAABBB"), fold_change=[6, 8, 10, 0.2, 0.25, 0.3])
RATIOS = {"type": "bar", "x": "gene", "y": "fold_change", "error": "sem", "yScale": "log2"}


def test_a_swarm_keeps_its_heights_and_no_two_markers_touch():
    heights = np.random.default_rng(0).integers(0, 30, 50) * 0.7
    places = swarmed(np.column_stack([np.zeros(50), heights]), 0, 100, 3)
    assert (places[:, 1] == heights).all()
    assert pdist(places).min() >= 3 - 1e-6
    assert np.ptp(swarmed(np.zeros((20, 2)), 0, 10, 3)[:, 0]) == pytest.approx(10)


@pytest.mark.parametrize(
    ("changes", "count", "shown"),
    [({}, 10, True), ({}, 11, False), ({"points": False}, 4, False), ({"type": "box"}, 6, True)],
)
def test_small_samples_show_their_values(changes, count, shown):
    outcome = drawn(BARS | changes, table_of(species=["Oat"] * count, mass_g=range(5, 5 + count)))
    assert sum(map(len, points(outcome, "points"))) == count * shown
    assert ("Points show individual values" in caption(outcome)) == shown


def test_an_error_bar_is_white_within_a_black_bar():
    outcome = make(BARS | {"colors": ["black", "orange"], "points": False})
    (inlay,) = outcome.delivered.subject.scene.find(Shape, "error-inlay")
    assert (inlay.stroke.hex, outcome.delivered.report.verdict) == ("#ffffff", "pass")


def test_a_group_that_is_x_is_named_once():
    outcome = make(BARS | {"group": "species", "compare": "welch"})
    assert (outcome.delivered.report.verdict, words(outcome, "legend-label")) == ("pass", [])
    assert caption(outcome).startswith("Mass by species. ")
    assert {x.group for x in outcome.delivered.evidence.statistics} == {"Oat", "Rye", "Oat vs Rye"}


def test_ratios_start_from_one_on_a_log2_axis():
    outcome = make(RATIOS, FOLDS)
    assert points(outcome, "bar")[0][[0, 2, 5, 7], 1].tolist() == pytest.approx([1, 8, 1, 0.25])
    assert words(outcome, "y-tick-label") == ["0.25", "0.5", "1", "2", "4", "8"]
    assert (len(outcome.attempts), result(outcome, "bar_baseline").status) == (1, "pass")
    assert outcome.delivered.report.verdict == "pass"
    with pytest.raises(Refusal, match="only on a log axis"):
        drawn(RATIOS | {"yScale": "linear", "effect": "ratio"}, FOLDS)


def test_far_powers_of_two_are_read_back():
    ticks = numerals.doubling_ticks(1e-4, 1e6, 5)[0]
    assert [numerals.read_numeral(x) for x in numerals.write_doublings(ticks)] == ticks
    assert 1 in ticks


@pytest.mark.slow
@pytest.mark.parametrize("as_fills", [True, False])
def test_twenty_groups_have_colours_that_everyone_tells_apart(as_fills):
    page = page_for(drawn(BARS, table_of(species="AA", mass_g=[1, 2])).delivered.subject.spec)
    styles = styles_for([*map(str, range(20))], None, "", page, shared=(), as_fills=as_fills)
    assert confusable([style.color for style in styles]) == []


@pytest.mark.parametrize(("column", "is_ordered"), [("dose_mg", True), ("cluster", False)])
def test_doses_get_lighter_in_order(column, is_ordered):
    table = table_of(**{column: [1, 3, 10, 30, 100] * 2}, day=[1] * 5 + [2] * 5, mass_g=range(10))
    outcome = drawn({"type": "line", "x": "day", "y": "mass_g", "group": column}, table)
    colors = [line.color for line in outcome.delivered.subject.scene.find(Shape, "line")]
    assert colors[0].hex == ("#440154" if is_ordered else "#0072b2")
    assert colors == sorted(colors, key=lambda color: color.luminance)


def test_a_palette_colours_the_categories_of_one_series():
    outcome = make(BARS | {"colors": "distinct"})
    bars = outcome.delivered.subject.scene.find(Shape, "bar")
    assert [bar.color.hex for bar in bars] == ["#0072b2", "#d55e00"]
    assert outcome.delivered.report.verdict == "pass"
