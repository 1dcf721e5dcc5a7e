"""One group's number passes only where the caption says that it is that group's."""

import pytest

from figures.core.captions.agreement.review import review
from tests.figures.core.captions import papers
from tests.figures.core.captions.drawn import FOLLOWED, chart, parts_among, rows

SEXES = [x | {"arm": "male" if x["arm"] == "Placebo" else "female"} for x in FOLLOWED[1:]]
RATES = rows(
    year=[2015, 2019, 2023] * 2,
    sex=["Men"] * 3 + ["Women"] * 3,
    rate_per_100k=[52.4, 47, 42.2, 37.4, 33, 28],
)
FIGURES = papers.FIGURES | {
    # Medians 6 and 15 days, of 4 males and 5 females.
    "sexes": chart(SEXES, type="survival", x="days", event="died", group="arm"),
    "rates": chart(RATES, type="line", x="year", y="rate_per_100k", group="sex"),
}
FALSE = [
    ("sexes", "Median survival was 6 days in women and 15 days in men."),
    ("sexes", "Median survival was 6 days in girls and 15 days in boys."),
    ("sexes", "Median survival was 6 days (F) and 15 days (M)."),
    ("sexes", "Median survival was 6 days in ♀ and 15 days in ♂."),
    ("sexes", "Girls and boys were followed. Medians were 6 and 15 days, respectively."),
    ("sexes", "Median survival ranged from 6 days in girls to 15 days in boys."),
    ("sexes", "Median survival rose from 6 days in girls to 15 days in boys."),
    ("sexes", "Median survival was 15 days."),
    ("sexes", "n = 4 women and 5 men."),
    ("sexes", "n = 4 F and 5 M."),
    ("sexes", "n = 4 (girls) and 5 (boys)."),
    ("sexes", "Boys lived 9 days longer."),
    ("sexes", "Survival was better in boys."),
    ("survival", "By day 10, 80% of controls were alive."),
    ("survival", "Median survival was 15 days in non-treated mice."),
    ("survival", "Median survival was 15 days without drug and 6 days with it."),
    ("survival", "Median survival fell from 15 to 6 days."),
    ("survival", "There were 4 deaths among controls and 5 deaths on the drug."),
    ("bars", "Mutants weighed 12.0 g and controls 15.5 g."),
    ("bars", "Mass was 12.0 g in mutants; it was 15.5 g in their littermates."),
    ("bars", "Compared with WT, mutants weighed 12.0 g."),
    ("bars", "Unlike KO mice, the littermates reached 15.5 g."),
    ("bars", "Mass was 15.5 g in +/+ and 12.0 g in −/− mice."),
    ("bars", "Mass was 12.0 ± 1.9 and 15.5 ± 1.6 g."),
    ("bars", "Mass was 12.0 ± 1.6 g in WT (mean ± SEM)."),
    ("bars", "WT mice weighed 12.0 g (SEM 1.6)."),
    ("bars", "WT mice weighed 12.0 ± 1.6 g (SEM)."),
    ("bars", "Mutants were 3.5 g lighter."),
    ("bars", "KO mice were 3.5 g lighter."),
    ("bars", "The mutation reduced mass by 3.5 g."),
    ("bars", "The mean is highest for controls (15.5 g), and lowest for mutants (12 g)."),
    ("bars", "The highest mean, 15.5 g, was that of the controls."),
    ("bars", "n = 5 mutants and 6 controls."),
    ("bars", "Mass of 5 mutant mice and 6 control mice."),
    ("bars", "WT and KO mice weighed 15.5 and 12.0 g."),
    ("bars", "KO and WT mice differed: the former weighed 12.0 g."),
    ("bars", "KO and WT mice weighed 12.0 g."),
    ("three", "Mass differed between Vehicle and Drug A (P < 0.001)."),
    ("three", "The first compound changed mass (P < 0.001)."),
    ("three", "Drug A changed mass against the solvent (P < 0.001)."),
    ("three", "Vehicle mice weighed 11.5 g (SD 0.65)."),
    ("cytokine", "LPS plus dexamethasone gave 160 pg/mL."),
    ("cytokine", "IL-6 was 160 pg/mL without LPS."),
    ("cytokine", "LPS-free cultures released 160 pg/mL."),
    ("cytokine", "The steroid raised IL-6 8-fold."),
    ("fish", "Pellet fish weighed 26 g at baseline."),
    ("fish", "Pellet fish weighed 26 g after one month."),
    ("fish", "Pellet fish had reached 26 g by the midpoint."),
    ("fish", "Pellet fish weighed 26 g at week 4."),
    ("fish", "At week 8, fish on seaweed weighed 26 g."),
    ("fish", "Algae fish went from 19 g to 10 g."),
    ("fish", "Fish on seaweed gained 16 g."),
    ("fish", "Pellet fish gained 16 g in the first month."),
    ("fish", "Mass at week 8 was 26 g in both Algae and Pellet."),
    ("pain", "The mean score went from 4.0 to 7.0."),
    ("pain", "The mean score was 4.0 at baseline and 7.0 at follow-up."),
    ("pain", "Scores rose by 3 points."),
    ("facets", "HFD dams weighed 39 g."),
    ("facets", "In the left panel, HFD mice weighed 39 g."),
    ("facets", "Males on the lean diet weighed 39 g."),
    ("facets", "In dams, HFD increased mass by 12 g."),
    ("facets", "HFD mice weighed 39 g in females and 24 g in males."),
    ("crops", "Avalon yielded 8 t/ha under drought."),
    ("crops", "Yield under drought was highest in Cadenza."),
    ("rain", "Perth received 150 mm in summer."),
    ("rain", "In July the English city received 150 mm."),
    ("exams", "In class A, 75% of students did not pass."),
    ("exams", "30 students in the second class passed."),
    ("models", "The transformer reached 88.2% accuracy."),
    ("map", "German unemployment stood at 12.2%."),
    ("emissions", "Emissions stood at 52 Mt during the pandemic."),
    ("forest", "The largest trial had an OR of 0.70."),
    ("rates", "Incidence in males fell from 37.4 per 100,000 in 2015 to 28 in 2023."),
    ("rates", "Incidence in men fell from 52.4 per 1,000 in 2015 to 42.2 in 2023."),
    ("fit", "The line is y = 1.99x − 0.12."),
    (
        "rates",
        "Incidence in men fell from 52.4 in 2015 to 42.2 in 2023, and was lower than in "
        "women in every year.",
    ),
    ("fit", "The line is y = 0.5x + 2.0."),
    ("fit", "The line is y = 1.99x + 3.1."),
]
TRUE = [
    ("sexes", "Median survival was 15 days in women and 6 days in men."),
    ("sexes", "Median survival was 15 days in F and 6 days in M."),
    ("sexes", "n = 5 women and 4 men."),
    ("sexes", "Median survival was 6 and 15 days."),
    ("sexes", "Median survival ranged from 6 to 15 days."),
    ("sexes", "n = 4 and 5."),
    ("bars", "Mass was 12.0 ± 1.6 and 15.5 ± 1.9 g."),
    ("bars", "KO mice weighed 15.5 g, compared with 12.0 g in WT."),
    ("bars", "WT and KO mice weighed 12.0 and 15.5 g, respectively."),
    ("three", "Mass differed between Vehicle and 10 mg/kg (P < 0.01)."),
    ("rates", "Incidence in men fell from 52.4 per 100,000 in 2015 to 42.2 in 2023."),
    ("rates", "Incidence in males fell from 52.4 in 2015 to 42.2 in 2023."),
    (
        "rates",
        "Incidence in men fell from 52.4 in 2015 to 42.2 in 2023, and was higher than in "
        "women in every year.",
    ),
    ("fit", "The line is y = 1.99x + 0.12."),
]


@pytest.mark.parametrize(("figure", "caption"), FALSE)
def test_another_groups_number_does_not_pass(figure, caption):
    found = review(caption, parts_among(FIGURES, figure))
    assert found.mismatches or found.unchecked


@pytest.mark.parametrize(("figure", "caption"), TRUE)
def test_a_number_passes_by_its_groups_name_or_in_a_plain_list(figure, caption):
    found = review(caption, parts_among(FIGURES, figure))
    assert (found.mismatches, found.unchecked) == ([], [])
    assert found.agreeing


def test_a_swap_under_a_certain_synonym_is_wrong_and_under_any_other_is_unchecked():
    parts = parts_among(FIGURES, "sexes")
    certain, other = (review(caption, parts) for _, caption in FALSE[:2])
    assert certain.mismatches[0].message == "says “6 days”, but the figure has 15 days (female)"
    assert (other.mismatches, other.unchecked) == ([], ["6 days", "15 days"])
