"""Statistics and conclusions that the figure does not print, but its values settle."""

from functools import partial

import pytest

from figures.core.captions.agreement.review import review
from tests.figures.core.captions.drawn import REQUESTS, TRIALS, WINGS, chart, parts_among, rows

AGES = rows(age=[41, 50, 55, 60, 66, 70, 79])
SEXES = rows(
    sex=list("FFFFFFMMMMMM"),
    genotype=(["WT"] * 3 + ["KO"] * 3) * 2,
    mass_g=[19, 20, 21, 19, 20, 22, 25, 26, 27, 35, 36, 37],
)
ROC = rows(FPR=[0, 0.2, 1], TPR=[0, 0.8, 1])
MIXED = [*TRIALS, {"Study": "Dunn", "OR": 0.1, "lower": 0.07, "upper": 0.14}]
FIGURES = REQUESTS | {
    "ages": chart(AGES, type="histogram", x="age", xLabel="Age (years)"),
    "points": chart(WINGS, type="scatter", x="wing_mm", y="egg_mass_g"),
    "sexes": chart(SEXES, type="box", x="sex", y="mass_g", group="genotype", compare="welch"),
    "roc": chart(ROC, type="line", x="FPR", y="TPR"),
    "mixed": REQUESTS["forest"] | {"data": {"rows": MIXED}},
}


parts = partial(parts_among, FIGURES)


@pytest.mark.parametrize(
    ("figure", "caption", "true", "false", "outcome"),
    [
        ("ages", "Age of the 7 participants (median {} years).", 60, 35, "mismatches"),
        ("ages", "Age (median 60 years, range {}).", "41–79", "18–65", "mismatches"),
        ("ages", "Mean age was 60.1 ± {} years.", 12.8, 3.1, "mismatches"),
        ("ages", "Age (IQR {}).", "50–70", "30–40", "mismatches"),
        ("ages", "Age (CV {}%).", 21, 5, "mismatches"),
        ("boxes", "Mass in WT (SD {} g).", 1.6, 4.2, "mismatches"),
        ("points", "Egg mass against wing (r = {}).", 0.99, 0.42, "mismatches"),
        ("roc", "ROC curve (AUC = {}).", "0.80", 0.95, "mismatches"),
        ("three", "Error bars indicate the {}.", "SEM", "interquartile range", "mismatches"),
        ("three", "Error bars, {}.", "SEM", "min to max", "mismatches"),
        ("three", "Mean ± {}.", "SEM", "MAD", "mismatches"),
        ("lines", "Length grew {} in WT than in KO.", "faster", "more slowly", "mismatches"),
        ("forest", "Treatment {} the odds.", "reduced", "increased", "mismatches"),
        (
            "sexes",
            "KO mice were significantly heavier than WT in {}.",
            "males but not in females",
            "females but not in males",
            "mismatches",
        ),
    ],
)
def test_only_the_true_statement_agrees(figure, caption, true, false, outcome):
    found = review(caption.format(true), parts(figure))
    assert (found.mismatches, found.unchecked) == ([], [])
    assert str(true).replace(" but", "") in " ".join(found.agreeing)
    assert getattr(review(caption.format(false), parts(figure)), outcome)


def test_no_heterogeneity_is_held_against_its_test():
    assert review("There was no heterogeneity.", parts("forest")).agreeing
    assert review("There was no heterogeneity.", parts("mixed")).mismatches


def test_a_summary_of_values_that_are_not_plotted_is_unchecked():
    assert review("Mass (range 10–30 g).", parts("given")).unchecked


@pytest.mark.parametrize("caption", ["KO mice ate less than WT", "The effect was significant"])
def test_a_finding_that_cannot_be_verified_is_listed(caption):
    (listed,) = review(caption, parts("lines")).unchecked
    assert listed in caption


@pytest.mark.parametrize(("figure", "words"), [("boxes", "P = 0.008"), ("survival", "OR = 0.08")])
def test_a_statistic_from_elsewhere_is_unchecked(figure, words):
    assert review(f"Results ({words}).", parts(figure)).unchecked == [words]
