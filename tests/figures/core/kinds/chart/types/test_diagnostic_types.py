import numpy as np
import pytest

from proofplate.errors import Question, Refusal
from tests.figures.core.asking import caption, drawn, points
from tests.figures.core.making import make, result, statistics, table_of, words

RANDOM = np.random.default_rng(3)
ILL, SIZE = np.arange(40) % 3 == 0, RANDOM.normal(20, 3, 40)
TABLE = table_of(
    patient=[f"P{at // 2}" for at in range(40)],
    ward=["East", "West"] * 20,
    ill=np.where(ILL, "yes", "no"),
    stage=1 + ILL,
    ruler_mm=(SIZE + 3 * ILL).round(),
    scan_mm=["", *(SIZE + 3 * ILL + RANDOM.normal(1, 1, 40)).round(1)[1:]],
    mass_g=(SIZE + RANDOM.normal(0, 3, 40)).round(1),
)
ROC = {"type": "roc", "x": "ruler_mm", "event": "ill"}
AGREEMENT = {"type": "bland_altman", "x": "ruler_mm", "y": "scan_mm"}
PCA = {"type": "pca", "y": ["ruler_mm", "scan_mm", "mass_g"], "group": "ward"}
QQ = {"type": "qq", "y": "scan_mm"}
INDEPENDENT = {"data": {"independent": True}}
slow = pytest.mark.slow


@pytest.mark.parametrize(
    "chart",
    [
        ROC | {"x": None, "y": ["ruler_mm", "scan_mm"]},
        pytest.param(ROC | {"group": "ward", "legend": "none"}, marks=slow),
        pytest.param(ROC | {"facet": "ward", "event": "stage", "eventValue": 2}, marks=slow),
        pytest.param(ROC | {"xRange": [0, 0.5]}, marks=slow),
        AGREEMENT,
        pytest.param(AGREEMENT | {"facet": "ward"}, marks=slow),
        pytest.param(AGREEMENT | {"yRange": [-1, 2], "referenceLines": [{"y": 0}]}, marks=slow),
        PCA,
        pytest.param(PCA | {"ellipses": False, "xRange": [-1, 1]}, marks=slow),
        pytest.param(PCA | {"y": ["ruler_mm", "mass_g"], "group": None}, marks=slow),
        QQ | {"subject": "patient"},
        pytest.param(QQ | {"facet": "ward", "group": "ill"}, marks=slow),
    ],
)
def test_it_is_read_back_and_passes(chart):
    outcome = make(chart, TABLE, **INDEPENDENT)
    assert [x.message for x in outcome.delivered.report.results if x.status == "fail"] == []
    assert result(outcome, "data_fidelity").status == "pass"


def test_a_falling_score_is_not_turned_over():
    outcome = drawn(ROC | {"eventValue": "no"}, TABLE, **INDEPENDENT)
    assert statistics(outcome)["auc", None] < 0.5
    assert "“no” counts as positive" in caption(outcome)


def test_the_difference_is_y_less_x_in_the_methods_unit():
    outcome = drawn(AGREEMENT, table_of(ruler_mm=[1, 2, 3], scan_mm=[2, 4, 6]))
    assert points(outcome, "points")[0].tolist() == [[1.5, 1], [3, 2], [4.5, 3]]
    assert words(outcome, "y-label") == ["Scan − ruler (mm)"]
    assert "Bias: 2" in words(outcome, "agreement-label")


def test_normal_quantiles_are_those_of_rs_qqnorm():
    outcome = drawn(QQ, table_of(scan_mm=[5, 1, 2, 2, 9]))
    expected = np.c_[[-1.1798, -0.4972, 0, 0.4972, 1.1798], [1, 2, 2, 5, 9]]
    assert points(outcome, "points")[0] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    ("chart", "cause"),
    [
        (ROC | {"event": "stage"}, "not clear which is the positive"),
        (ROC | {"group": "stage"}, "needs both classes"),
        (ROC | {"y": "scan_mm"}, "worked out from scores"),
        (ROC | {"xLabel": "Specificity"}, "the axis shows 1 − specificity"),
        (ROC | {"subject": "patient"}, "one row for each"),
        (AGREEMENT | {"subject": "patient"}, "one row for each"),
        (AGREEMENT | {"y": "mass_g"}, "different units"),
        (PCA | {"y": ["mass_g"]}, "two or more"),
        (PCA | {"xLabel": "PC1 (90%)"}, "is worked out"),
        (PCA | {"facet": "ill"}, "no use for chart.facet"),
        (QQ | {"x": "ward"}, "its own x"),
    ],
)
def test_what_does_not_suit_is_refused(chart, cause):
    with pytest.raises(Refusal, match=cause):
        drawn(chart, TABLE, **INDEPENDENT)


@pytest.mark.parametrize("chart", [ROC, AGREEMENT])
def test_rows_that_share_a_patient_are_asked_about(chart):
    with pytest.raises(Question, match="patient"):
        drawn(chart, TABLE)


@slow
@pytest.mark.parametrize(
    ("chart", "text", "key", "factor"),
    [
        (ROC, "The AUC was {:.2f}.", ("auc", None), 1),
        (AGREEMENT, "The bias was {:.2f} mm.", ("bias", None), 1),
        (AGREEMENT, "The upper limit of agreement was {:.2f} mm.", ("upper_limit", None), 1),
        (PCA, "PC1 explains {:.1f}% of the variance.", ("variance_explained", "PC1"), 100),
    ],
)
def test_an_authors_number_is_held_to_the_figure(chart, text, key, factor):
    true = statistics(drawn(chart, TABLE, **INDEPENDENT))[key] * factor
    for value, agrees in ((true, True), (true * 0.8, False)):
        outcome = make(chart, TABLE, caption=text.format(value), **INDEPENDENT)
        assert (result(outcome, "caption_agrees").status == "pass") == agrees
