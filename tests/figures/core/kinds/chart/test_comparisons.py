"""Tests between groups, from the request to the picture, the caption and the gate."""

import numpy as np
import pytest
from scipy import stats

from figures.core.captions.agreement.review import review
from figures.core.captions.wording import parts_shown, wording_for
from proofplate.errors import Refusal
from tests.figures.core.making import make, result, statistics, table_of, words

_chance = np.random.default_rng(3)
_DIETS = np.repeat(["Chow", "Fat", "Sugar"], [15, 18, 12])
_WEEKS = np.tile([0, 4, 8], 15)
_MASS = (20 + (_DIETS == "Fat") * (2 + _WEEKS / 2) + _chance.normal(0, 1.5, 45)).round(1)
MICE = table_of(diet=_DIETS, week=_WEEKS, tag=np.arange(45) // 3, mass_g=_MASS)
ONE_WAY = {"type": "bar", "x": "diet", "y": "mass_g", "error": "sem", "compare": "anova"}
TWO_WAY = ONE_WAY | {"x": "week", "group": "diet"}
MIXED = TWO_WAY | {"type": "line", "subject": "tag"}
REPEATED = ONE_WAY | {"type": "paired", "x": "week", "subject": "tag"}
GIVEN = ONE_WAY | {"compare": None, "pValues": [{"pair": ["Chow", "Fat"], "p": 0.03}]}
TALLIES = table_of(arm="AABBCC", outcome=["Well", "Ill"] * 3, count=[12, 38, 27, 21, 30, 9])
COUNTS = {"type": "bar", "x": "arm", "y": "count", "group": "outcome", "compare": "fisher"}
slow = pytest.mark.slow


def caption(outcome):
    return wording_for(outcome.delivered.subject).caption.replace("\xa0", " ")


def read_back(chart, table=MICE, **request):
    outcome = make(chart, table, **request)
    assert result(outcome, "data_fidelity").status == "pass"
    assert result(outcome, "replication").status != "fail"
    return outcome


@pytest.mark.parametrize(
    ("chart", "said"),
    [
        (ONE_WAY, ["One-way ANOVA: F(2, 42) = ", "Tukey's test"]),
        (ONE_WAY | {"control": "Chow"}, ["Dunnett's test", "Fat vs Chow (P"]),
        (MIXED | {"control": "Chow"}, ["Two-way mixed ANOVA (repeated measures of week", "Šídák"]),
        (ONE_WAY | {"compare": "kruskal"}, ["H(2) = ", "Dunn's test", "Holm"]),
        pytest.param(ONE_WAY | {"pairs": [["Fat", "Sugar"]]}, ["pooled variance"], marks=slow),
        pytest.param(ONE_WAY | {"compare": "welch_anova"}, ["Games–Howell"], marks=slow),
        pytest.param(ONE_WAY | {"compare": "student"}, ["Student's", "t(31) = "], marks=slow),
        pytest.param(ONE_WAY | {"facet": "week"}, ["within each panel"], marks=slow),
        pytest.param(TWO_WAY, ["Diet × Week, F(4, 36) = ", "9 comparisons"], marks=slow),
        pytest.param(TWO_WAY | {"control": 0}, ["adjusted for 6 comparisons"], marks=slow),
        pytest.param(TWO_WAY | {"pStyle": "letters"}, ["for 36 comparisons"], marks=slow),
        pytest.param(TWO_WAY | {"subject": "tag"}, ["mixed ANOVA"], marks=slow),
        pytest.param(MIXED | {"x": "diet", "group": "week"}, ["of week"], marks=slow),
        pytest.param(REPEATED, ["Greenhouse–Geisser", "paired t test"], marks=slow),
        pytest.param(REPEATED | {"compare": "wilcoxon"}, ["median difference"], marks=slow),
    ],
)
def test_the_design_chooses_the_test_and_the_gate_works_it_out_again(chart, said):
    text = caption(read_back(chart))
    assert [each for each in said if each not in text] == []


@pytest.mark.slow
def test_groups_with_no_x_and_columns_of_a_wide_table_are_one_factor():
    assert statistics(read_back(ONE_WAY | {"x": None, "group": "diet"}))["df_error", "Diet"] == 42
    wide = table_of(**{name: _MASS[at::3] for at, name in enumerate(["pre_g", "mid_g", "end_g"])})
    chart = {"y": ["pre_g", "mid_g", "end_g"], "compare": "anova"}
    assert "One-way ANOVA" in caption(read_back(chart | {"type": "box"}, wide))
    assert "repeated-measures" in caption(read_back(chart | {"type": "paired"}, wide))


def test_logarithms_give_a_ratio_of_geometric_means():
    chart = ONE_WAY | {"compare": "welch", "aggregate": "geometric_mean", "control": "Chow"}
    found = statistics(read_back(chart))
    fat, chow = (np.log(_MASS[name == _DIETS]) for name in ("Fat", "Chow"))
    test = stats.ttest_ind(fat, chow, equal_var=False)
    assert found["p", "Fat vs Chow"] == pytest.approx(test.pvalue)
    assert found["ratio_lower", "Fat vs Chow"] == pytest.approx(
        np.exp(test.confidence_interval()[0])
    )
    assert ("difference", "Fat vs Chow") not in found


def test_letters_are_shared_by_the_groups_that_do_not_differ():
    outcome = read_back(ONE_WAY | {"pStyle": "letters", "x": "mass_g", "y": "diet"})
    assert words(outcome, "p-value") == ["b", "a", "b"]


def test_hidden_comparisons_stay_in_the_caption():
    outcome = read_back(ONE_WAY | {"pStyle": "stars", "pShow": "significant"})
    assert words(outcome, "p-value") == ["****", "****"]
    for said in ("Chow vs Sugar (P", "P ≥ 0.05 are not drawn", "****P < 0.0001"):
        assert said in caption(outcome)


def test_the_authors_p_values_are_never_called_checked():
    outcome = read_back(GIVEN | {"pMethod": "a mixed model"})
    assert words(outcome, "p-value") == ["P = 0.030"]
    assert "supplied by the authors (a mixed model)" in caption(outcome)
    assert "P values are the author's own" in result(outcome, "data_fidelity").message
    found = review("Fat differs from Chow (P = 0.03).", parts_shown(outcome.delivered.subject))
    assert not [each for each in found.agreeing if "0.03" in each]


@pytest.mark.slow
def test_the_authors_p_values_go_over_means_that_were_worked_out_elsewhere():
    means = table_of(diet=["Chow", "Fat"], mass_g=[20, 24], sem_g=[0.5, 0.7])
    outcome = read_back(GIVEN | {"error": None, "errorColumn": "sem_g", "pStyle": "stars"}, means)
    assert words(outcome, "p-value") == ["*"]


def test_counts_are_tested_in_pairs_or_all_at_once():
    found = statistics(read_back(COUNTS | {"stacked": "percent"}, TALLIES))
    assert found["p", "A vs B"] == pytest.approx(stats.fisher_exact([[12, 38], [27, 21]]).pvalue)
    outcome = read_back(COUNTS | {"compare": "chi_squared"}, TALLIES)
    assert words(outcome, "remark") == ["χ² test: P < 0.0001"]
    assert "n = 50 (A), 48 (B) and 39 (C)" in caption(outcome)


def _without(start):
    return "".join(line for line in MICE.splitlines(True) if not line.startswith(start))


@pytest.mark.parametrize(
    ("chart", "table", "said"),
    [
        (TWO_WAY, _without("Fat,4,"), "'Fat, 4' has no values"),
        (MIXED, _without("Fat,4,6,"), "'6' has no value for 'Fat, 4'"),
        (ONE_WAY | {"subject": "diet", "error": None}, MICE, "only one subject"),
        (MIXED | {"posthoc": "tukey"}, MICE, "measured more than once"),
        (TWO_WAY | {"compare": "kruskal"}, MICE, "of one factor"),
        (ONE_WAY | {"posthoc": "dunnett"}, MICE, "needs chart.control"),
        (ONE_WAY | {"posthoc": "dunn"}, MICE, "does not follow anova"),
        (ONE_WAY | {"control": "Lard"}, MICE, "not in the chart"),
        (ONE_WAY | {"control": "Fat", "pStyle": "letters"}, MICE, "every pair"),
        (ONE_WAY | {"y": "week", "testScale": "log"}, MICE, "no logarithm"),
        (ONE_WAY | {"compare": "fisher", "error": None}, MICE, "two or more outcomes"),
        (GIVEN | {"compare": "welch"}, MICE, "not both"),
        (GIVEN | {"group": "week"}, MICE, "must name one comparison"),
        (COUNTS | {"y": "share_pct"}, TALLIES.replace("count", "share_pct"), "needs counts"),
    ],
    ids=lambda each: each if isinstance(each, str) and len(each) < 40 else "",
)
def test_a_design_that_does_not_suit_is_refused_with_the_cause(chart, table, said):
    with pytest.raises(Refusal, match=said):
        make(chart, table)


@pytest.fixture(scope="module")
def two_way():
    outcome = make(TWO_WAY | {"pairs": [[[8, "Fat"], [8, "Chow"]]]}, MICE)
    return statistics(outcome), parts_shown(outcome.delivered.subject)


@pytest.mark.parametrize(
    ("sentence", "true", "false"),
    [
        ("Interaction: F(4, 36) = {:.2f}.", ("f", "Diet × Week"), ("f", "Week")),
        ("Main effect of week, F2,36 = {:.2f}.", ("f", "Week"), ("f", "Diet")),
        ("The interaction had P = {:.2g}.", ("anova_p", "Diet × Week"), ("anova_p", "Week")),
        ("Effect of week, P = {:.2g}.", ("anova_p", "Week"), ("anova_p", "Diet × Week")),
        ("Fat vs Chow: difference in means {:.2f} g.", ("difference", "Fat vs Chow, 8"), 3.3),
    ],
)
def test_a_caption_that_misstates_a_result_does_not_agree(two_way, sentence, true, false):
    found, parts = two_way
    right = review(sentence.format(found[true]), parts)
    assert right.agreeing
    assert (right.mismatches, right.unchecked) == ([], [])
    assert review(sentence.format(found.get(false, false)), parts).mismatches


@pytest.mark.parametrize(
    ("sentence", "true", "false"),
    [
        ("Interaction: F({}) = {f:.2f}.", "4, 36", "2, 36"),
        ("{}-way ANOVA.", "Two", "One"),
        ("{} two-way ANOVA.", "Ordinary", "Repeated-measures"),
        ("ANOVA with {}'s test.", "Šídák", "Tukey"),
    ],
)
def test_a_caption_that_misnames_the_design_does_not_agree(two_way, sentence, true, false):
    found, parts = two_way
    right, wrong = (sentence.format(x, f=found["f", "Diet × Week"]) for x in (true, false))
    assert not review(right, parts).mismatches
    assert review(wrong, parts).mismatches
