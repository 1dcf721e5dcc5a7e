"""Tables whose statistics could come out wrong with nothing to show for it."""

import numpy as np
import pytest

from figures.core.captions.wording import wording_for
from figures.core.kinds.chart.reading.logarithms import (
    name_of_logarithm,
    names_a_ratio,
    natural_log_factor,
)
from figures.core.scene.model import Shape
from proofplate.errors import Refusal
from tests.figures.core.making import Tampered, make, notes, result, statistics, table_of, words

RATIOS, ERRORS = np.array([0.5, 0.8, 1.6, 0.3, 2.4]), np.array([0.3, 0.1, 0.4, 0.5, 0.45])
SURVIVAL = {"type": "survival", "x": "months", "event": "status", "group": "arm"}
UNCHECKED = {"qa": {"enabled": False}}


def caption(outcome):
    return wording_for(outcome.delivered.subject).caption


def forest(column, limits=("lo", "hi"), *, is_plain=False, **chart):
    reach = np.outer([-1.96, 1.96], ERRORS)
    ends = RATIOS + reach / 4 if is_plain else (RATIOS * np.exp(reach)).round(2)
    table = table_of(study="ABCDE", **{column: RATIOS}, **dict(zip(limits, ends, strict=True)))
    chart |= {"type": "forest", "x": column, "label": "study", "pool": "fixed"}
    return make(chart | {"lower": limits[0], "upper": limits[1]}, table, **UNCHECKED)


@pytest.mark.parametrize(
    ("column", "chart"),
    [
        ("estimate", {}),
        ("HR", {"xLabel": "Favours placebo"}),
        ("OR", {"xLabel": "Odds ratio (log scale)"}),
    ],
)
def test_ratios_are_pooled_as_logarithms_whatever_their_label(column, chart):
    outcome = forest(column, **chart)
    true = np.exp(np.average(np.log(RATIOS), weights=ERRORS**-2))
    assert statistics(outcome)["pooled", None] == pytest.approx(true, abs=0.002)
    assert "on the log scale" in caption(outcome)


@pytest.mark.parametrize("column", ["estimate", "HR (bpm)"])
def test_positive_differences_are_pooled_as_they_are(column):
    pooled = statistics(forest(column, is_plain=True))["pooled", None]
    assert pooled == pytest.approx(np.average(RATIOS, weights=ERRORS**-2))


def test_a_caption_says_that_a_reference_row_is_not_pooled():
    table = table_of(study="ABC", RR=[1, 0.5, 2], se=["", 0.2, 0.3])
    chart = {"type": "forest", "x": "RR", "label": "study", "se": "se", "pool": "fixed"}
    assert "lack an interval are not pooled" in caption(make(chart, table, **UNCHECKED))


def test_which_names_are_ratios():
    ratios = ["Adjusted HR", "adj_or", "exp(coef)", "Odds.Ratio", "pooled_RR", "aOR (95% CI)"]
    others = ["HR change", "logOR", "ln(HR)", "Dead or alive", "Risk difference", "order"]
    assert [name for name in ratios + others if names_a_ratio(name)] == ratios


def test_a_forest_plot_whose_names_contradict_its_sums_is_refused():
    with pytest.raises(Refusal, match="named as logarithms"):
        forest("logOR", xLabel="Odds ratio")
    with pytest.raises(Refusal, match="named as plain ratios"):
        forest("OR", xLabel="log odds ratio")
    with pytest.raises(Refusal, match="90% limits"):
        forest("MD", ("lo90", "hi90"), is_plain=True)


def test_a_volcano_plot_reads_plain_fold_changes_and_any_base_of_p():
    table = table_of(FoldChange=[0.25, 1.1, 4, 8], **{"-log2 p": [10, 10, 10, 3]})
    outcome = make({"type": "volcano", "x": "FoldChange", "y": "-log2 p"}, table)
    found = statistics(outcome)
    assert [found["n", side] for side in ("Down", "Not significant", "Up")] == [1, 2, 1]
    assert "a log₂ fold change of ±1" in caption(outcome)
    assert outcome.delivered.report.verdict == "pass"


def test_the_base_of_a_logarithm_is_read_from_its_name():
    names = ["log dose", "log10_M", "Ln dose", "log2FC", "log_2 c", "−log dose", "dose-log"]
    read = [name_of_logarithm(natural_log_factor(name)) for name in names]
    assert read == ["log10", "log10", "ln", "log2", "log2", "−log10", "log10"]


@pytest.mark.parametrize(
    ("label", "scaled", "midpoint"),
    [
        ("ln dose", np.log, ("log_ec50", np.log10(2))),
        ("log_{10} dose (nM)", lambda doses: np.log10(doses * 1000), ("log_ec50", np.log10(2000))),
        ("Dose (log scale)", np.asarray, ("ec50", 2)),
        ("Absorbance", np.asarray, ("ec50", 2)),
    ],
)
def test_doses_give_the_same_curve_however_they_are_written(label, scaled, midpoint):
    doses = np.geomspace(0.01, 100, 9)
    response = 100 / (1 + (doses / 2) ** 1.5) + np.resize([0.01, -0.01], 9)
    table = table_of(x=scaled(doses), y=response)
    chart = {"type": "scatter", "x": "x", "xLabel": label, "y": "y", "fit": "logistic4"}
    found = statistics(make(chart, table, **UNCHECKED))
    assert found[midpoint[0], None] == pytest.approx(midpoint[1], abs=0.002)
    assert found["slope", None] == pytest.approx(1.5, abs=0.01)


def test_event_codes_that_could_lose_or_invent_deaths_are_refused():
    table = table_of(months=[1, 2, 3, 4], status=[2, 1, 1, 1], arm="AABB")
    with pytest.raises(Refusal, match="coded 0 or 2"):
        make(SURVIVAL, table, data={"where": {"arm": "B"}})
    table = table_of(months=[1, 2, 3], status=["Dead", "Died", "Alive"], arm="AAA")
    with pytest.raises(Refusal, match="other spellings"):
        make(SURVIVAL | {"eventValue": "Dead"}, table)


def test_a_median_on_a_plateau_and_an_open_limit_are_told():
    outcome = make(SURVIVAL, table_of(months=[1, 2, 6, 9], status="1111", arm="AAAA"), **UNCHECKED)
    assert "exactly a half from 2 to 6" in notes(outcome)
    assert "(95% CI 1 to not reached)" in caption(outcome)


def test_many_curves_with_long_names_are_keyed_once_and_told_apart():
    arms = [f"Chemotherapy with a further drug {letter}" for letter in "ABCDEFGH"]
    outcome = make(SURVIVAL, table_of(months=range(1, 17), status=[1, 0] * 8, arm=sorted(arms * 2)))
    assert words(outcome, "legend-label") == []
    assert words(outcome, "risk-name") == arms
    assert result(outcome, "legend").status == "pass"
    tampered = Tampered(outcome)
    key = tampered.one("risk-key")
    key.getparent().remove(key)
    assert tampered.check("legend").status == "fail"


def test_a_caption_says_what_a_test_rests_on():
    table = table_of(id=[1, 2, 3, 4, 1, 2, 3, 5], week="00004444", m=[1, 2, 3, 4, 2, 4, 7, 5])
    chart = {"type": "paired", "x": "week", "y": "m", "subject": "id"}
    paired = caption(make(chart | {"compare": "paired_t"}, table, **UNCHECKED))
    assert "week 0 vs week 4 (P" in paired
    assert "Only complete pairs are shown and tested: 2 subjects" in paired
    ranked = make(chart | {"compare": "mann_whitney"}, table, **UNCHECKED)
    assert "The test is unpaired" in caption(ranked)


def test_a_bracket_clears_every_point_of_its_groups():
    values = [4, 5, 5, 4, 5, 4, 4, 9, 9, 4, 4, 4]
    chart = {"type": "bar", "x": "g", "y": "m", "points": True, "compare": "welch"}
    for order in ("AAAAAABBBBBB", "BBBBBBAAAAAA"):
        outcome = make(chart, table_of(g=order, m=values), **UNCHECKED)
        scene = outcome.delivered.subject.scene
        highest = min(points.box.top for points in scene.find(Shape, "points"))
        assert scene.find(Shape, "bracket")[0].box.bottom < highest
