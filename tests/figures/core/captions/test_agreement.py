"""Captions as researchers write them, held against their figures."""

import re

import pytest

from figures.core.captions.agreement.omissions import omissions
from figures.core.captions.agreement.review import review
from figures.core.captions.agreement.updating import completed, updated
from figures.core.pipeline import make_figure
from figures.core.spec.request import FigureRequest
from tests.figures.core.captions.drawn import BARS, FIT, REQUESTS, parts
from tests.figures.core.making import result

TRUE = {
    "bars": [
        "n=11",
        "N = 11 mice in total.",
        "n = 5–6 mice per group.",
        "n = 5 to 6 per genotype",
        "WT (n = 5) and KO (n = 6) mice, 8 weeks old, 2019 to 2021.",
        "WT, n = 5; KO, n = 6.",
        "WT n=5 KO n=6",
        "n = 5 WT and 6 KO mice.",
        "n = 6 for KO and n = 5 for WT.",
        "n = 6 and 5 for KO and WT, respectively.",
        "Wild-type (n = 5) and knockout (n = 6) littermates.",
        "n ≥ 5 per group.",
        "KO mice were heavier than WT (n = 11).",
        "p<0.05",
        "P = .008",
        "p = 8e-3",
        "P = 8.4 × 10⁻³",
        "P = 0,008",
        "**P = 0.0084, unpaired two-tailed t-test with Welch's correction.",
        "Mean ± SD; *P < 0.05, **P < 0.01, ***P < 0.001; ns, P > 0.05.",
        "P < 0.01 by two-sided Welch's t-test. P < 0.001 was considered significant.",
        "Mean mass was 12 g in WT and 15.5 g in KO.",
        "Means were 12.0 ± 1.6 g (WT) and 15.5 ± 1.9 g (KO).",
        "Error bars, s.d. Scale bar, 10 µm; 5 mg/kg for 14 days.",
        "Data are the mean ± standard deviation. SEM images are in Fig. 2.",
        "n = 11 mice, 8 weeks old.",
        "n = 5/6 (WT/KO). P < 0.05 (*), P < 0.001 (***); (****) P < 0.0001.",
        "n = 11 (males, n = 4; females, n = 7).",
    ],
    "boxes": ["Median 12 g (IQR 11–13) for WT.", "Medians were 12 and 15.5 g."],
    "three": [
        "n = 4 per group.",
        "Four mice per group.",
        "Vehicle vs 10 mg/kg, P = 0.00045; Vehicle vs Drug A, P = 0.29.",
        "Two mice with missing values were excluded.",
        "Welch's t tests with Holm–Bonferroni correction.",
    ],
    "lines": [
        "Mean ± s.e.m. of n = 3 per time point.",
        "At 48 h the mean was 8 mm in WT and 4 mm in KO.",
    ],
    "fit": [
        "Slope = 1.99 g per mm, R² = 0.99, P < 0.0001 (n = 8).",
        "Pearson's r = 0.99.",
        "R2=0.985",
    ],
    "curve": ["EC50 = 2.1 µM.", "The EC₅₀ was 2 μM."],
    "forest": [
        "Pooled OR 0.78 (95% CI 0.61–1.01), P = 0.055; I² = 0%.",
        "Fixed-effect meta-analysis of three trials (n = 1,204 patients).",
    ],
    "survival": [
        "Median survival was 6 days with placebo and 15 days when treated (log-rank P = 0.006).",
        "Placebo (n = 5, 5 deaths), Treated (n = 5, 4 deaths); median follow-up 21 days.",
    ],
    "cells": ["n = 3 mice per group.", "n = 12 cells from 3 mice per genotype."],
    "volcano": ["Genes with adjusted P < 0.05 are coloured (n = 3 mice per group)."],
    "raw": ["Coloured: p < 0.05 and |log2FC| > 1, or at least 2-fold (fold change < 0.5)."],
    "visits": ["n = 4 patients.", "n = 2–4 patients at each visit."],
    "given": ["Mean ± SD of n = 6 mice per group."],
    "flow": ["Flow of the participants who enrolled (n = 80)."],
    "panels": [
        "a, Mass (n = 5–6). b, Eggs (n = 8). c, Survival (n = 5 per arm). Error bars, s.d.",
        "Overview. (a) Mass of E. coli-fed mice. (b,c) Eggs and survival, as in a.",
        "a–c, Results; n = 11 (a), 8 (b) and 10 (c).",
        "a Mass of mice. b Eggs against wings. c Survival.",
    ],
    "capitals": [
        "(A) Mass (g). (B) Eggs, R² = 0.99.",
        "A. Mass. B. Eggs. C. elegans was not used.",
    ],
}
# Each with what one click makes of it, or None where nothing says what was meant.
FALSE = {
    "bars": [
        ("n=12", "n=11"),
        ("N = 12 mice per group.", "N = 5–6 mice per group."),
        ("n = 6 per group", "n = 5–6 per group"),
        ("n = 10–12 mice", "n = 5–6 mice"),
        ("WT (n = 6) and KO (n = 5).", "WT (n = 5) and KO (n = 6)."),
        ("n = 6 (WT) and 5 (KO).", "n = 5 (WT) and 6 (KO)."),
        ("n = 5 and 6 for KO and WT, respectively.", "n = 6 and 5 for KO and WT, respectively."),
        ("Wild-type (n = 5) and knockout (n = 5).", "Wild-type (n = 5) and knockout (n = 6)."),
        ("p<0.001", "p=0.0084"),
        ("P = .03", "P = .0084"),
        ("Mass (p > 0.05).", "Mass (p = 0.0084)."),
        ("p = 3e-4", "p = 0.0084"),
        ("*P = 0.03.", "*P = 0.0084."),
        ("Mean ± SEM.", "Mean ± SD."),
        ("Error bars show s.e.m. Scale bar, 10 µm.", "Error bars show s.d. Scale bar, 10 µm."),
        ("By Mann–Whitney U test.", "By Welch's t test."),
        ("Paired t-test.", "Welch's t test."),
        ("Student's t test, one-tailed.", "Welch's t test, two-tailed."),
        (
            "Mean mass was 15.5 g in WT and 12.0 g in KO.",
            "Mean mass was 12.0 g in WT and 15.5 g in KO.",
        ),
        ("KO: mean 15.5 ± 0.8 g.", "KO: mean 15.5 ± 1.9 g."),
        ("(a) Mass. (b) Length.", None),
        ("n(WT) = 6, n(KO) = 5", "n(WT) = 5, n(KO) = 6"),
        ("A total of 24 mice.", "A total of 11 mice."),
        ("WT, 15.5 ± 1.9 g; KO, 12.0 ± 1.6 g.", "WT, 12.0 ± 1.6 g; KO, 15.5 ± 1.9 g."),
    ],
    "boxes": [("The median for KO is 14.0 g.", "The median for KO is 15.5 g.")],
    "three": [
        (
            "Vehicle vs Drug A, P = 0.00045; Vehicle vs 10 mg/kg, P = 0.29.",
            "Vehicle vs Drug A, P = 0.29; Vehicle vs 10 mg/kg, P = 0.00045.",
        ),
        ("All P < 0.05.", None),
        ("3 rows with missing values were left out.", "2 rows with missing values were left out."),
        ("One-way ANOVA with Tukey's post hoc test.", "Welch's t test with Holm's post hoc test."),
        ("Six mice per group.", "4 mice per group."),
    ],
    "lines": [("n = 5 per time point.", "n = 3 per time point.")],
    "fit": [("Slope 2.50, R² = 0.80.", "Slope 1.99, R² = 0.99."), ("r = −0.99", "r = 0.99")],
    "curve": [("IC50 = 3.5 µM.", "IC50 = 2.1 µM.")],
    "forest": [
        ("Pooled OR 0.70 (95% CI 0.55 to 0.90).", "Pooled OR 0.78 (95% CI 0.61 to 1.01)."),
        ("I² = 45%.", "I² = 0%."),
        ("Random-effects meta-analysis of 4 studies.", "Fixed-effect meta-analysis of 3 studies."),
    ],
    "survival": [
        (
            "Median survival: Placebo, 15 days; Treated, 6 days.",
            "Median survival: Placebo, 6 days; Treated, 15 days.",
        )
    ],
    "cells": [("n = 12 per group.", "n = 3 per group.")],
    "volcano": [
        (
            "Beyond both thresholds, in liver: 40 up and 1 down.",
            "Beyond both thresholds, in liver: 2 up and 1 down.",
        )
    ],
    "raw": [
        ("FDR < 0.01 and |log2 fold change| > 2.", "P < 0.05 and |log2 fold change| > 1."),
        ("Adjusted P < 0.05.", "P < 0.05."),
        ("Fold change > 1.5.", "Fold change > 2."),
    ],
    "visits": [("n = 4 patients at every visit.", "n = 2–4 patients at every visit.")],
    "given": [
        ("Error bars are standard errors of the mean.", "Error bars are standard deviations.")
    ],
    "flow": [("Flow of the participants who enrolled (n = 85).", None)],
    "panels": [
        (
            "a, Mass (n = 12). b, Eggs (n = 11). c, Survival.",
            "a, Mass (n = 11). b, Eggs (n = 8). c, Survival.",
        ),
        (
            "(A) Mass. (B) Eggs. (C) Survival, as in A.",
            "(a) Mass. (b) Eggs. (c) Survival, as in a.",
        ),
        ("A–C, Results.", "a–c, Results."),
        (
            "a, Eggs by wing. b, Mass by genotype. c, Survival.",
            "a, Mass by genotype. b, Eggs by wing. c, Survival.",
        ),
        ("a, Mass. b, Eggs. c, Survival. d, Histology.", None),
    ],
    "capitals": [("a, Mass. b, Eggs.", "A, Mass. B, Eggs.")],
}
UNRELATED = [
    ("boxes", "P = 0.03 by two-way ANOVA."),
    ("bars", "Mean age 54 years, 2019; 10 mg/kg; scale bar, 50 µm."),
    ("bars", "*P < 0.05, ***P < 0.001."),
    ("bars", "Mean of 3 independent experiments. Three mice were excluded for illness."),
    ("bars", "Mean mass (2019). Mean mass at 12 weeks. Mean mass of 8-week-old terns."),
    ("curve", "EC50 = 1,990 ng/mL."),
    ("volcano", "Liver against kidney (n = 3)."),
]


@pytest.mark.parametrize(("figure", "caption"), [(x, y) for x, all_ in TRUE.items() for y in all_])
def test_a_true_caption_agrees_and_is_left_as_it_is(figure, caption):
    found = review(caption, parts(figure))
    assert [each.message for each in found.mismatches] == []
    assert found.agreeing
    assert updated(caption, parts(figure)) == caption


@pytest.mark.parametrize(
    ("figure", "caption", "mended"), [(x, *y) for x, all_ in FALSE.items() for y in all_]
)
def test_a_false_caption_is_found_and_mended_in_its_own_words(figure, caption, mended):
    assert review(caption, parts(figure)).mismatches
    assert updated(caption, parts(figure)) == (mended or caption)
    assert not (mended and review(mended, parts(figure)).mismatches)


@pytest.mark.parametrize(("figure", "caption"), UNRELATED)
def test_what_the_figure_does_not_give_neither_fails_nor_counts_as_checked(figure, caption):
    found = review(caption, parts(figure))
    assert (found.mismatches, found.agreeing) == ([], [])


@pytest.mark.parametrize("figure", [name for name in REQUESTS if "panels" not in REQUESTS[name]])
def test_a_draft_still_agrees_with_a_word_added_to_each_sentence(figure):
    [part] = parts(figure)
    for text in (part.drafted.caption, part.drafted.alt_text):
        reworded = re.sub(r"\.(?= [A-Zn]|$)", " here.", text)
        assert [each.message for each in review(reworded, [part]).mismatches] == []


def test_a_caption_that_is_silent_on_rows_left_out_is_completed():
    [part] = parts("three")
    [caveat] = part.drafted.caveats
    assert completed("Mass by arm", [part]) == f"Mass by arm. {caveat.text}."
    assert not list(omissions("Two mice were excluded.", [part]))
    assert list(omissions("Seven mice were excluded.", [part]))


def test_a_panel_that_is_passed_over_gets_its_draft_in_its_place():
    mended = completed("(a) Mass. (c) Survival.", parts("panels"))
    assert mended == f"(a) Mass. (b) {parts('panels')[1].drafted.caption} (c) Survival."


def test_the_gate_fails_a_false_caption_and_never_rewrites_it():
    outcome = make_figure(FigureRequest.parse(BARS | {"caption": "Mass (n = 12; r = 0.5)."}))
    found = result(outcome, "caption_agrees")
    assert (outcome.delivered.report.verdict, found.severity, len(outcome.attempts)) == (
        "fail",
        "hard",
        1,
    )
    assert "“n = 12”" in found.message
    assert outcome.delivered.subject.spec.caption == "Mass (n = 12; r = 0.5)."


def test_a_panels_own_caption_and_own_alt_text_are_checked():
    panels = [BARS | {"altText": "Two bars, with P = 0.5."}, FIT | {"caption": "Eggs (n = 9)."}]
    found = result(make_figure(FigureRequest.parse({"panels": panels})), "caption_agrees")
    assert found.status == "fail"
    assert "The caption of panel b says “n = 9”, but the figure has n = 8." in found.message
    assert "The alt text of panel a says “P = 0.5”" in found.message


def test_a_caption_of_nothing_but_numbers_is_not_called_checked():
    outcome = make_figure(FigureRequest.parse(BARS | {"caption": "n = 11. " * 900}))
    assert result(outcome, "caption_agrees").status == "unchecked"
