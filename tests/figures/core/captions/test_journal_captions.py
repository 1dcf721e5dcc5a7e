"""Captions in the manner of several journals, each as it is true and as it has gone stale."""

from functools import partial

import pytest

from figures.core.captions.agreement.review import review
from figures.core.pipeline import make_figure
from figures.core.spec.request import FigureRequest
from tests.figures.core.captions.drawn import BARS, CELLS, MICE, REQUESTS, chart, parts_among, rows
from tests.figures.core.making import result

REPEATS = [
    {"experiment": x["mouse"], "genotype": x["genotype"], "area": 1 + x["area_mm"]} for x in CELLS
]
FIGURES = REQUESTS | {
    "nested": chart(CELLS, type="box", x="genotype", y="area_mm"),
    "repeats": chart(REPEATS, type="bar", x="genotype", y="area", subject="experiment", error="sd"),
    "four": chart(
        rows(months=[3, 8, 14, 20], died=[1, 1, 1, 0]), type="survival", x="months", event="died"
    ),
    "limited": BARS | {"data": {"rows": [x | {"sex": "F"} for x in MICE], "where": {"sex": "F"}}},
}
# The figure, the caption, and what stands in its gap when it is true and when it is stale.
CAPTIONS = [
    ("volcano", "{} genes were upregulated and 1 was downregulated (FDR < 0.05).", 2, 133),
    ("volcano", "2 genes were upregulated and {} were downregulated (FDR < 0.05).", 1, 57),
    ("volcano", "Volcano plot of {} genes; the top 10 upregulated genes are labelled.", 6, 9000),
    ("volcano", "RNA-seq identified {} differentially expressed genes (n = 3 mice).", 3, 190),
    ("volcano", "Up-regulated (red, n = {}) and down-regulated (blue, n = 1) proteins.", 2, 40),
    ("four", "Kaplan-Meier curve for {} patients.", 4, 120),
    ("four", "Overall survival; {} patients died. Survival at 12 months was 50%.", 3, 45),
    ("four", "Tick marks indicate censored data ({} censored).", 1, 2),
    ("four", "During follow-up, {} of 4 patients died.", 3, 2),
    ("survival", "Survival of {} patients with glioma. Relapse occurred in 3 patients.", 10, 8),
    ("survival", "Survival was {} in the treated arm than with placebo.", "longer", "shorter"),
    ("survival", "Survival {} between the arms.", "differed significantly", "did not differ"),
    ("nested", "Soma area (n = {} mice per group).", 3, 12),
    ("nested", "n = 12 cells from {} animals per genotype.", 3, 5),
    ("nested", "Box plots of n = 24 cells from {} mice.", 6, 9),
    ("repeats", "Data are mean ± SD of {} independent experiments.", "three", "four"),
    ("cells", "Each group had {} mice.", 3, 12),
    ("three", "Each treatment group consisted of {} animals, housed 2 per cage.", "four", "six"),
    ("bars", "Data from {} mice. Two mice had dermatitis.", 11, 120),
    ("boxes", "Boxes show {}.", "the median and IQR", "mean ± SD"),
    ("boxes", "Centre line, {}; box limits, quartiles; whiskers, 1.5× IQR.", "median", "mean"),
    ("boxes", "Data are presented as {}.", "median (25th–75th percentile)", "mean ± SEM"),
    ("bars", "Bars represent {}; dots are individual mice.", "means", "medians"),
    ("lines", "Symbols indicate the {} of triplicate wells. Data are {}s.", "mean", "median"),
    ("forest", "Treatment and mortality: OR {} (95% CI 0.61–1.01).", 0.78, 0.55),
    ("forest", "The odds ratio was {}. In Abe et al., OR = 0.70.", 0.78, 0.62),
    ("bars", "Body mass was {}% higher in KO than in WT mice.", 29, 45),
    ("bars", "KO mice showed a {}-fold increase in mass relative to WT.", 1.3, 2.5),
    ("bars", "Compared with KO, mass was reduced by about {}% in WT.", 20, 50),
    ("bars", "Mass was {} in KO mice, whereas food intake was lower in KO.", "higher", "lower"),
    ("bars", "KO mice are {} than WT littermates.", "heavier", "lighter"),
    ("bars", "Mean ± s.d. {}.", "**P < 0.01", "***P < 0.001"),
    ("bars", "There was {} significant difference between genotypes.", "a", "no"),
    ("bars", "Mass {} significantly. Age did not differ.", "differed", "did not differ"),
    ("three", "Mass was {} with 10 mg/kg compared with vehicle.", "increased", "decreased"),
    ("limited", "Mass. Data are limited to sex = {}.", "F", "M"),
    ("bars", "Mass (n = 11).{}", "", " Data are limited to sex = F."),
    ("bars", "Preload N = 3 newtons; n = {} mice.", 11, 14),
    ("fit", "Egg mass was {} correlated with wing.", "significantly", "not significantly"),
    ("panels", "a, Mass was {} in KO. b, Eggs. c, Survival of 10 mice.", "higher", "lower"),
]


parts = partial(parts_among, FIGURES)


@pytest.mark.parametrize(("figure", "caption", "true", "stale"), CAPTIONS)
def test_a_caption_agrees_until_it_is_stale(figure, caption, true, stale):
    found = review(caption.replace("{}", str(true)), parts(figure))
    assert [each.message for each in found.mismatches] == []
    assert found.agreeing
    assert review(caption.replace("{}", str(stale)), parts(figure)).mismatches


@pytest.mark.parametrize(
    ("figure", "caption", "listed"),
    [
        ("four", "Two patients died of sepsis.", "Two patients"),
        ("bars", "n = 11. Half of the mice were male.", "Half"),
        ("bars", "WT mice weighing 20–25 g were used.", "20–25 g"),
        ("volcano", "Liver against kidney (n = 3 mice per group).", "n = 3"),
        ("boxes", "There were 7 deaths.", "7 deaths"),
    ],
)
def test_a_number_that_the_figure_does_not_give_is_listed_as_not_checked(figure, caption, listed):
    found = review(caption, parts(figure))
    assert not found.mismatches
    assert listed in " ".join(found.unchecked)


@pytest.mark.parametrize(
    ("figure", "caption"),
    [
        ("survival", "Tumours were found in 7 mice. Survival of type 2 diabetic patients."),
        ("bars", "Mass in 129 mice. Data from 2020 samples."),
        ("bars", "Mass of KO mice fed a reduced fat diet. Mass of KO (lower) mice."),
        ("bars", "Mass loss was greater in WT."),
        ("bars", "Mass of KO mice weighed 3 times was higher than WT."),
        ("nested", "n = 12 mouse neurons per group."),
        ("volcano", "5 significant genes are in bold. Day 7 upregulated genes are red."),
    ],
)
def test_words_that_only_look_like_a_result_do_not_fail(figure, caption):
    assert review(caption, parts(figure)).mismatches == []


def test_names_keys_and_scale_bars_are_not_listed():
    caption = "IL-6 and CD4, as in Fig. 2. Scale bar, 10 µm. *P < 0.05, **P < 0.01."
    assert review(caption, parts("bars")).unchecked == []


def test_the_gate_does_not_take_cells_for_mice():
    request = FIGURES["nested"] | {"caption": "n = 12 mice per group. 40% were male."}
    found = result(make_figure(FigureRequest.parse(request)), "caption_agrees")
    assert found.status == "fail"
    assert "only 3 (WT) and 3 (KO) in the column “mouse”" in found.message
