"""The scales on which a volcano plot's effects and p values come."""

import pytest

from proofplate.errors import Refusal
from tests.figures.core.asking import answered, caption, drawn, points
from tests.figures.core.making import make, statistics, table_of, words

pytestmark = pytest.mark.filterwarnings("error")


def volcano(name, effects, p_name="p", p=None, **changes):
    table = table_of(**{name: effects, p_name: p or [0.001] * len(effects)})
    return {"type": "volcano", "x": name, "y": p_name} | changes, table


def sides(outcome):
    return [statistics(outcome)["n", side] for side in ("Down", "Not significant", "Up")]


def test_signed_fold_changes_are_held_against_twofold():
    outcome = make(*volcano("Fold change", [1.2, -1.1, 4, -3]))
    assert (sides(outcome), outcome.delivered.report.verdict) == ([1, 2, 1], "pass")
    assert points(outcome, "points")[1][0, 0] == pytest.approx(-1.585, abs=0.001)
    assert "taken as signed" in caption(outcome)


def test_a_zero_among_signed_fold_changes_does_not_make_them_logarithms():
    with pytest.raises(Refusal, match="also 0"):
        drawn(*volcano("Fold change", [1.2, -1.1, 0]))


def test_fold_changes_that_run_through_zero_are_logarithms():
    outcome = drawn(*volcano("Fold change", [1.2, -1.1, 0.3]))
    assert sides(outcome) == [1, 1, 1]
    assert "taken to be logarithms" in caption(outcome)


@pytest.mark.parametrize(
    ("name", "effects"), [("log2FC", ["Inf", "-Inf", 2, 0]), ("FoldChange", ["Inf", 0, 4, 1])]
)
def test_infinite_effects_are_capped_and_marked(name, effects):
    outcome = make(*volcano(name, effects))
    assert (sides(outcome), outcome.delivered.report.verdict) == ([1, 1, 2], "pass")
    assert [each[0, 0] for each in points(outcome, "capped")] == pytest.approx([-2.16, 2.16])
    assert "Infinite, capped" in words(outcome, "legend-label")
    assert "2 points with an infinite effect, capped at ±2.16" in caption(outcome)


def test_effects_around_one_with_no_telling_name_are_asked_about():
    outcomes = answered(*volcano("KO vs WT", [0.25, 0.9, 1.1, 4]), "chart.effect")
    assert list(map(sides, outcomes)) == [[1, 2, 1], [0, 2, 2]]


def test_a_threshold_beside_plain_fold_changes_is_asked_about():
    request = volcano("FC", [0.5, 1, 1.5, 4], thresholds={"effect": 1.5})
    fold, logarithm = answered(*request, "chart.thresholds.effect")
    assert (sides(fold), sides(logarithm)) == ([1, 1, 2], [0, 3, 1])
    assert "(1.5-fold)" in caption(fold)


@pytest.mark.parametrize(
    ("name", "p"), [("logrank_p", [0.001, 0.5]), ("log10 p", [-3, -0.3]), ("-lg(p)", [3, 0.3])]
)
def test_p_values_are_read_on_their_own_scale(name, p):
    outcome = drawn(*volcano("log2FC", [2, 2], name, p))
    assert points(outcome, "points")[1].tolist() == [[2, pytest.approx(3)]]


def test_an_axis_of_logarithms_says_so_whatever_its_label():
    outcome = drawn(*volcano("log2FC", [2, 0], xLabel="Fold change", yLabel="P value"))
    assert words(outcome, "x-label") == ["log2 fold change"]
    assert words(outcome, "y-label") == ["−log10 P value"]
    assert words(drawn(*volcano("log2FC", [2], "unadjusted p")), "y-label") == ["−log10 P"]


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"xLabel": "log2 fold change"}, "names log2, but the values on that axis are log10"),
        ({"yLabel": "−log10 FDR"}, "'p' is drawn and not 'padj'"),
        ({"effect": "ratio"}, "cannot hold fold changes"),
        ({"subject": "gene"}, "'A' has 2 rows"),
    ],
)
def test_a_request_that_contradicts_the_table_is_refused(changes, said):
    table = table_of(gene="AA", log10FC=[2, -0.5], p=[0.01, 0.2], padj=[0.02, 0.2])
    with pytest.raises(Refusal, match=said):
        drawn({"type": "volcano", "x": "log10FC", "y": "p"} | changes, table)
