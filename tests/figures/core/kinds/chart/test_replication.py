"""The n, the marks and the test of a figure rest on the same rows, and count subjects."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from figures.core.captions.wording import wording_for
from figures.core.kinds.chart.checks import replication
from figures.core.kinds.chart.statistics import designs
from proofplate.errors import Question, Refusal
from tests.figures.core.making import make, result, statistics, table_of

MEANS = {"WT": [10, 14, 12], "KO": [13, 17, 12]}
CELLS = "genotype,mouse,weight_g,area_mm\n" + "".join(
    f"{genotype},{genotype}{at},{20 + mean + 2 * at},{mean + (cell - 9.5) / 20}\n"
    for genotype, means in MEANS.items()
    for at, mean in enumerate(means)
    for cell in range(20)
)
MICE = {"x": "genotype", "y": "area_mm", "subject": "mouse"}
VISITS = table_of(
    visit=["pre"] * 5 + ["post"] * 3,
    id=[1, 2, 3, 4, 5, 1, 2, 3],
    mass_g=[10, 11, 12, 40, 45, 12, 14, 14.5],
)
PAIRS = {"x": "visit", "y": "mass_g", "subject": "id", "compare": "paired_t", "error": "sem"}


def caption(outcome):
    return wording_for(outcome.delivered.subject).caption


@pytest.mark.parametrize("kind", ["bar", "box", "violin", "scatter"])
def test_cells_of_three_mice_are_tested_as_three_mice(kind):
    outcome = make(MICE | {"type": kind, "compare": "welch", "error": "sem"}, CELLS)
    found = statistics(outcome)
    assert found["p", "WT vs KO"] == pytest.approx(0.359, abs=5e-4)
    assert found["n", "WT"] == found["n", "KO"] == 3
    assert found["sem", "KO"] == pytest.approx(stats.sem(MEANS["KO"]))
    assert result(outcome, "replication").status == "pass"
    assert "n = 3 mice" in caption(outcome)
    assert "the mean of its 20 observations" in caption(outcome)


@pytest.mark.parametrize("kind", ["bar", "line"])
def test_a_mouse_with_more_cells_weighs_no_more(kind):
    table = table_of(day=[1] * 4, mouse="aaab", mass_g=[1, 2, 3, 10])
    outcome = make({"type": kind, "x": "day", "y": "mass_g", "subject": "mouse"}, table)
    assert statistics(outcome)["mean", "1"] == 6
    assert outcome.delivered.evidence.source_data().count(b"\n") == 5


def test_a_heatmap_cell_is_the_mean_of_its_subjects():
    table = table_of(a="xxxx", b="yyyy", mouse="aaab", mass_g=[1, 2, 3, 10])
    chart = {"type": "heatmap", "x": "a", "y": "b", "value": "mass_g", "subject": "mouse"}
    assert make(chart, table).delivered.subject.plot.layers[-1].values.tolist() == [[6]]


def test_bars_that_count_count_subjects():
    found = statistics(make({"type": "bar", "x": "genotype", "subject": "mouse"}, CELLS))
    assert found["count", "WT"] == 3


@pytest.mark.parametrize("noise", [0, 1])
def test_a_line_is_fitted_to_one_point_for_each_mouse(noise):
    means = [mean for each in MEANS.values() for mean in each]
    weights = [21, 26, 22.5, 30, 33, 27]
    chance = np.random.default_rng(0)
    x = np.repeat(weights, 20) + noise * chance.normal(size=120)
    y = np.repeat(means, 20) + chance.normal(size=120)
    table = table_of(mouse=np.repeat(list("abcdef"), 20), weight_g=x, area_mm=y)
    chart = MICE | {"type": "scatter", "x": "weight_g", "fit": "linear"}
    found = statistics(make(chart, table))
    line = stats.linregress(x.reshape(6, 20).mean(1), y.reshape(6, 20).mean(1))
    assert found["n", None] == 6
    assert found["p", None] == pytest.approx(line.pvalue)


def test_subjects_followed_over_time_are_tested_by_their_slopes():
    chance, days = np.random.default_rng(1), np.arange(6)
    masses = [20 + slope * days + chance.normal(size=6) for slope in (0.5, 2, 1)]
    table = table_of(
        mouse=[*np.repeat(list("abc"), 6), "d"],
        day=[*np.tile(days, 3), 0],
        mass_g=[*np.concatenate(masses), 99],
    )
    chart = {"type": "scatter", "x": "day", "y": "mass_g", "subject": "mouse", "fit": "linear"}
    outcome = make(chart, table)
    slopes = [stats.linregress(days, each).slope for each in masses]
    found = statistics(outcome)
    assert found["slope", None] == pytest.approx(np.mean(slopes))
    assert found["p", None] == pytest.approx(stats.ttest_1samp(slopes, 0).pvalue)
    assert found["n", None] == 3
    assert "have no slope, and are left out: 1" in caption(outcome)
    assert result(outcome, "replication").status == "pass"


def test_each_experiment_has_a_curve_and_their_ec50s_are_averaged():
    doses, middles = np.geomspace(0.01, 1000, 11), np.array([1, 2, 8])
    wobble = np.tile([0.01, -0.01], 6)[:11]
    table = table_of(
        run=np.repeat(list("abc"), 11),
        dose_nM=np.tile(doses, 3),
        mass_g=np.concatenate([100 / (1 + doses / middle) + wobble for middle in middles]),
    )
    chart = {"type": "scatter", "x": "dose_nM", "y": "mass_g", "subject": "run"}
    found = statistics(make(chart | {"fit": "logistic4"}, table))
    logs = np.log(middles)
    limits = np.exp(stats.t.interval(0.95, 2, logs.mean(), stats.sem(logs)))
    assert found["ec50", None] == pytest.approx(np.exp(logs.mean()), rel=0.01)
    assert [found["ec50_lower", None], found["ec50_upper", None]] == pytest.approx(limits, rel=0.01)


@pytest.mark.parametrize("kind", ["bar", "box", "violin", "scatter", "paired"])
def test_the_marks_of_a_paired_test_show_only_its_pairs(kind):
    outcome = make(PAIRS | {"type": kind}, VISITS)
    found = statistics(outcome)
    assert (found["mean", "pre"], found["mean", "post"]) == pytest.approx((11, 13.5))
    assert found["n", "pre"] == 3
    assert found["p", "pre vs post"] == pytest.approx(0.013, abs=5e-4)
    assert "2 subjects lack a value" in caption(outcome)
    assert b"45" not in outcome.delivered.evidence.source_data()
    assert result(outcome, "replication").status == "pass"


def test_three_paired_columns_keep_the_subjects_that_have_them_all():
    table = "a_g,b_g,c_g\n1,2,4\n2,4,5\n3,4,9\n50,60,\n"
    chart = {"type": "bar", "y": ["a_g", "b_g", "c_g"], "compare": "paired_t", "yLabel": "Mass"}
    found = statistics(make(chart, table))
    assert [value for (name, _), value in found.items() if name == "n"] == [3, 3, 3]


def test_one_mouse_a_group_cannot_be_tested():
    table = table_of(genotype="aabb", mouse="xxyy", area_mm=[1, 2, 3, 4])
    with pytest.raises(Refusal, match="only one subject"):
        make(MICE | {"type": "box", "compare": "welch"}, table)


def test_a_test_of_rows_that_share_a_mouse_asks_what_counts():
    chart = {"type": "box", "x": "genotype", "y": "area_mm", "compare": "welch"}
    with pytest.raises(Question) as asked:
        make(chart, CELLS)
    by_mouse, by_row = (answer.change for answer in asked.value.answers)
    assert "P = 0.36" in caption(make(chart | by_mouse["chart"], CELLS))
    outcome = make(chart, CELLS, **by_row)
    assert statistics(outcome)["n", "WT"] == 60
    assert "some share a “mouse”" in caption(outcome)


def test_error_bars_ask_too_unless_every_row_is_of_one_mouse():
    chart = {"type": "bar", "x": "drug", "y": "area_mm", "error": "sem"}
    with pytest.raises(Question):
        make(chart, table_of(drug="aaabbb", mouse="xxyzzw", area_mm=[1, 2, 3, 4, 5, 7]))
    outcome = make(chart, table_of(drug="aabb", mouse="xxxx", area_mm=[1, 2, 3, 5]))
    assert "some share a “mouse”" in caption(outcome)


def test_the_check_fails_a_test_of_other_rows_than_the_marks(monkeypatch):
    monkeypatch.setattr(
        "figures.core.kinds.chart.statistics.comparisons.complete_pairs",
        lambda arranged: arranged,
    )
    values_of = designs.values_of
    monkeypatch.setattr(
        designs,
        "values_of",
        lambda source, x, **how: values_of(
            source, replace(x, values=x.values[:3], rows=x.rows[:3]), **how
        ),
    )
    found = result(make(PAIRS | {"type": "bar"}, VISITS), "replication")
    assert found.status == "fail"
    assert "3 and 5" in found.message


def test_the_check_fails_marks_that_count_cells(monkeypatch):
    monkeypatch.setattr(
        "figures.core.kinds.chart.data.source.Source._average_subjects", lambda *_: True
    )
    found = result(make(MICE | {"type": "bar", "compare": "welch"}, CELLS), "replication")
    assert found.status == "fail"
    assert "60 rows of 3 subjects" in found.message


def test_the_check_fails_a_wrong_n():
    subject = make(MICE | {"type": "box"}, CELLS).delivered.subject
    wrong = [each.model_copy(update={"value": 60}) for each in subject.evidence.statistics]
    spoiled = replace(subject, evidence=replace(subject.evidence, statistics=wrong))
    assert replication.find(spoiled).status == "fail"
