"""Captions that convert a unit, read a curve, name a subset or say which way a result goes."""

from functools import partial

import pytest

from figures.core.captions.agreement.omissions import omissions
from figures.core.captions.agreement.review import review
from tests.figures.core.captions.drawn import (
    BARS,
    MICE,
    REQUESTS,
    SURVIVAL,
    chart,
    parts_among,
    rows,
)

DIETS = rows(diet=["Chow", "HFD", "HFD+Met"] * 2, mass_g=[20, 30, 24, 22, 32, 26])
SEXES = rows(sex=["Male", "Female"] * 2, mass_g=[30, 20, 32, 22])
BOTH = [x | {"sex": sex, "day": day} for x in MICE for sex in "FM" for day in (7, 14)]
FIGURES = REQUESTS | {
    "diets": chart(DIETS, type="bar", x="diet", y="mass_g", error="sem"),
    "sexes": chart(SEXES, type="bar", x="sex", y="mass_g", error="sem"),
    "subset": BARS | {"data": {"rows": BOTH, "where": {"sex": "F", "day": 14}}},
    "rising": SURVIVAL | {"chart": SURVIVAL["chart"] | {"yLabel": "Mortality (%)"}},
    "months": chart(
        rows(months=[3, 8, 14, 20], died=[1, 1, 1, 0]), type="survival", x="months", event="died"
    ),
    "outlier": chart(
        rows(arm=["A"] * 6, mass_g=[1, 2, 3, 4, 5, 90]), type="box", x="arm", y="mass_g"
    ),
}


parts = partial(parts_among, FIGURES)


@pytest.mark.parametrize(
    ("figure", "caption", "true", "false"),
    [
        ("curve", "The IC50 was {} nM.", 2100, 250),
        ("curve", "EC50 = {} mM.", 0.0021, 2.1),
        ("bars", "Mean mass was {} ± 0.0016 kg in WT.", 0.012, 0.021),
        ("bars", "Mean mass was 12,000 mg ± {} in WT.", 1580, 900),
        ("fit", "The slope was {} g per cm.", 20, 2),
        ("months", "Median survival was {} years.", 0.67, 1.5),
        ("months", "Survival at 12 months was {}%.", 50, 85),
        ("months", "One-year survival was {}% (95% CI 6% to 84%).", 50, 75),
        ("months", "Survival was 75% at 6 months and {}% at 12 months.", 50, 75),
        ("months", "At 4 months, {}% of patients were alive.", 75, 25),
        ("survival", "Survival at 9 days was {}% with placebo and 80% in the treated arm.", 20, 80),
        ("rising", "Mortality at 9 days: Placebo, {}%; Treated, 20%.", 80, 20),
        ("diets", "HFD mice weighed {} than Chow mice.", "more", "less"),
        ("diets", "HFD+Met mice weighed {} than HFD mice.", "less", "more"),
        ("diets", "Mass was higher in HFD+Met than in {}.", "Chow", "Chow or HFD"),
        ("diets", "After 8 weeks, HFD-fed mice weighed {} than Chow mice.", "more", "less"),
        ("sexes", "Males were {} than females.", "heavier", "lighter"),
        ("survival", "Treated mice lived {} than placebo mice.", "longer", "shorter"),
        ("fit", "Egg mass was {} correlated with wing.", "positively", "negatively"),
        ("fit", "Egg mass was {} related to wing (n = 8).", "positively", "inversely"),
        ("fit", "Terns. Egg mass {} with wing.", "increased", "decreased"),
        ("fit", "Egg mass fell with {} wing.", "decreasing", "increasing"),
        ("subset", "Body mass of {} mice (n = 11).", "female", "male"),
        ("subset", "Body mass on day {} (n = 11).", 14, 7),
        ("outlier", "Boxes show the median; whiskers, {}.", "1.5× IQR", "min to max"),
    ],
)
def test_a_true_caption_agrees_and_a_false_one_does_not(figure, caption, true, false):
    found = review(caption.format(true), parts(figure))
    assert [each.message for each in found.mismatches] == []
    assert found.agreeing
    assert review(caption.format(false), parts(figure)).mismatches


@pytest.mark.parametrize(
    ("figure", "caption"),
    [
        ("curve", "EC50 = 40 ng/mL."),
        ("diets", "HFD mice ate less than Chow mice. HFD mice were younger than Chow mice."),
        ("diets", "HFD mice gained less mass than Chow mice."),
        ("diets", "HFD livers weighed less than Chow livers."),
        ("fit", "Eggs of terns. Egg mass was negatively correlated with latitude."),
        ("months", "Progression-free survival at 12 months was 20%."),
        ("months", "Survival at 5 years was 10%."),
        ("survival", "Survival at 9 days was 50%."),
        ("subset", "Mass of females; males are in Fig. 2. Mice were dosed on day 0."),
        ("boxes", "Whiskers, min to max."),
    ],
)
def test_what_the_figure_does_not_contradict_does_not_fail(figure, caption):
    assert review(caption, parts(figure)).mismatches == []


def test_a_caption_that_is_silent_on_a_filter_lacks_its_sentence():
    missing = [each.text for each in omissions("Body mass on day 14.", parts("subset"))]
    assert missing == ["Data are limited to sex = F; day = 14."]
    assert not list(omissions("Body mass of females on day 14.", parts("subset")))
