"""A number that is given as a result passes only if the figure shows it. One of methods is free."""

import re
from functools import partial

import pytest

from figures.core.captions.agreement.review import review
from figures.core.pipeline import make_figure
from figures.core.spec.request import FigureRequest
from tests.figures.core.captions import test_agreement, test_journal_captions
from tests.figures.core.captions.drawn import BARS, chart, parts_among, rows
from tests.figures.core.making import result

ARMS = rows(arm=list("AAAABBBB"), responded=[1, 0, 0, 0, 1, 1, 1, 0])
DIETS = rows(diet=["Chow", "HFD"] * 3, glucose_mM=[7, 11, 8, 12, 9, 13])
SITES = rows(
    site=["Bog", "Fen"] * 2, season=["Wet", "Wet", "Dry", "Dry"], **{"cover (%)": [40, 30, 22, 13]}
)
FIGURES = test_journal_captions.FIGURES | {
    "arms": chart(
        ARMS, type="bar", x="arm", y="responded", error="ci95", yLabel="Proportion responding"
    ),
    "diets": chart(DIETS, type="bar", x="diet", y="glucose_mM", error="sem"),
    "sites": chart(SITES, type="bar", x="site", y="cover (%)", group="season"),
    "grid": chart(SITES, type="heatmap", x="site", y="season", value="cover (%)"),
}
METHODS = [
    ("bars", "Body mass of 12-week-old WT and KO mice on a C57BL/6J background."),
    ("bars", "WT and KO mice were fed a 60% fat diet for 16 weeks before mass was recorded."),
    ("bars", "KO mice received 5 g of chow daily and 2 g/kg glucose by gavage."),
    ("bars", "Mass was recorded to the nearest 0.1 g at 09:00."),
    ("bars", "WT mice were housed at 22 °C and 50% humidity."),
    ("bars", "Mass of KO mice under 2% isoflurane (see Fig. 2 and Table 1)."),
    ("bars", "KO mice were culled if mass fell by 20%."),
    ("bars", "The study had 80% power to detect a 2 g difference in mass."),
    ("bars", "Humidity was 55% for WT and KO mice."),
    ("bars", "Mass in 2019 and 2021. Differences were significant at the 5% level."),
    ("bars", "KO mice were given DSS (2.5%) in drinking water for 7 days."),
    ("diets", "Glucose after a 6 h fast in mice on Chow (10% kcal from fat) or HFD (60% kcal)."),
    ("diets", "Islets from HFD mice were incubated in 2.8 mM or 16.7 mM glucose."),
    ("diets", "Glucose in HFD mice treated with metformin (2 mM)."),
    ("diets", "Plasma from Chow mice was diluted 10-fold before glucose was assayed."),
    ("diets", "The limit of detection for glucose was 0.6 mM."),
    ("diets", "Glucose was measured 3 times in mice housed 4 per cage."),
    ("diets", "Glucose was clamped at 5 mM in HFD mice."),
    ("curve", "Response of cells in DMEM with 10% FBS at 37 °C and 5% CO2."),
    ("curve", "Response was normalised to vehicle (100%); 0.1% DMSO throughout."),
    ("curve", "Cells were grown to 80% confluence and the response read after 72 h."),
    ("curve", "Response to 0.01–100 µM drug, in 96-well plates with 5,000 cells per well."),
    ("curve", "The response was read after fixation in 4% PFA and 70% ethanol."),
    ("arms", "Proportion responding at week 12, with 95% CI."),
    ("arms", "Response was defined as a 50% reduction in score."),
    ("arms", "Patients aged 18–65 were randomised 1:1 to arm A (200 mg) or arm B."),
    ("arms", "Response (RECIST 1.1) in arm A and arm B."),
    ("lines", "Length of WT roots on 0.8% agar with 1% sucrose. Scale bar, 5 mm."),
    ("lines", "Length of KO seedlings sown 10 mm apart, imaged at 40× magnification."),
    ("survival", "Placebo and Treated mice were dosed every 3 days for 21 days."),
    ("survival", "Survival of mice followed for up to 21 days after 5 Gy."),
    ("survival", "Treated mice began therapy 2 days after inoculation."),
    ("sites", "Cover in 1 m² quadrats at Bog and Fen, on a 5% gradient."),
    ("volcano", "Genes at a 5% FDR."),
]


parts = partial(parts_among, FIGURES)


# True, but only the author can know it.
BEYOND_THE_FIGURE = re.compile(
    "n = 7|n = 1,204 patients|n = 3 mice|n = 6 mice|3 patients|Two mice|food intake|Age did|n = 4"
)


@pytest.mark.parametrize(
    ("figure", "caption"),
    [
        *METHODS,
        *((x, y) for x, captions in test_agreement.TRUE.items() for y in captions),
        *((x, y.replace("{}", str(true))) for x, y, true, _ in test_journal_captions.CAPTIONS),
    ],
)
def test_a_true_caption_is_not_doubted(figure, caption):
    found = review(caption, parts(figure))
    assert found.mismatches == []
    assert [x for x in found.unchecked if not BEYOND_THE_FIGURE.match(x)] == []


@pytest.mark.parametrize(
    ("figure", "caption", "true", "stale", "outcome"),
    [
        ("arms", "Response was {}% in arm A and 75% in arm B.", 25, 45, "mismatches"),
        ("arms", "Response was {}% in arm A.", 25, 75, "mismatches"),
        ("arms", "In arm B, {} of 4 patients responded.", 3, 2, "unchecked"),
        ("arms", "In arm B, {}% of patients responded.", 75, 60, "mismatches"),
        ("diets", "Glucose (mean ± SEM; {} animals per diet).", "three", "ten", "mismatches"),
        ("diets", "Bars show mean ± SEM of {} mice per group.", 3, 8, "mismatches"),
        ("diets", "HFD raised glucose by {} mM.", 4, 7, "mismatches"),
        ("fit", "Wing explained {}% of the variance in egg mass.", 99, 62, "mismatches"),
        ("sites", "Cover was {}% at Fen in the dry season.", 13, 30, "mismatches"),
        ("grid", "Cover was {}% at Fen in the dry season.", 13, 30, "mismatches"),
        ("diets", "Glucose was higher in HFD than Chow ({} vs 8 mM).", 12, 15, "mismatches"),
        ("curve", "The response was {}% at 1 µM.", 34, 70, "mismatches"),
        ("fit", "Egg mass increased by {} g per mm of wing.", 2, 5, "mismatches"),
        ("forest", "Treatment reduced the odds by {}%.", 22, 50, "unchecked"),
        ("survival", "{}% of Treated mice died.", 80, 40, "mismatches"),
        ("boxes", "KO mice weighed {} g.", 15.5, 19, "mismatches"),
        ("bars", "Mass was {} and 15.5 g in WT and KO, respectively.", 12, 14, "mismatches"),
        ("bars", "KO mice were {} g heavier than WT.", 3.5, 6, "mismatches"),
        ("lines", "At 48 h, WT roots were {}-fold longer than KO.", 2, 5, "unchecked"),
    ],
)
def test_a_result_agrees_only_while_the_figure_shows_it(figure, caption, true, stale, outcome):
    found = review(caption.format(true), parts(figure))
    assert (found.mismatches, found.unchecked) == ([], [])
    assert str(true) in " ".join(found.agreeing)
    assert getattr(review(caption.format(stale), parts(figure)), outcome)


def test_a_fitted_value_in_a_unit_that_does_not_convert_is_unchecked():
    assert review("EC50 = 1,990 ng/mL.", parts("curve")).unchecked == ["EC50 = 1,990 ng/mL"]


def test_a_result_that_cannot_be_checked_is_no_pass_until_it_is_vouched_for():
    request = BARS | {"caption": "Mass (n = 11). Liver fat was 40% lower in KO."}
    found = result(make_figure(FigureRequest.parse(request)), "caption_agrees")
    assert found.status == "unchecked"
    assert "“40%”" in found.message
    vouched = FigureRequest.parse(request | {"qa": {"vouchFor": ["Liver fat was 40% lower in KO"]}})
    found = result(make_figure(vouched), "caption_agrees")
    assert found.status == "pass"
    assert "match the figure: “n = 11”. Not checked, but vouched for by the author" in found.message


def test_vouching_covers_only_those_words_and_no_contradiction():
    found = review("Fat was 14% lower (n = 12).", parts("bars"), vouched=["4%", "n = 12"])
    assert (found.unchecked, len(found.mismatches), found.vouched) == (["14%"], 1, [])
