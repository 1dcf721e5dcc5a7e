"""Captions that name a peak, a highest group, a fit, or rows that are no longer drawn."""

from functools import partial

import pytest

from figures.core.captions.agreement.review import review
from tests.figures.core.captions.drawn import REQUESTS, chart, parts_among, rows

DIETS = rows(
    diet=["Chow", "HFD", "HFD+Met"] * 4,
    glucose_mM=[7, 11, 9, 8, 12, 10] * 2,
    year=[2021] * 6 + [2022] * 6,
    genotype=["WT"] * 6 + ["KO"] * 6,
)
COURSE = rows(
    genotype=["WT"] * 4 + ["KO"] * 4,
    time_min=[0, 15, 30, 120] * 2,
    glucose_mM=[5, 15, 12, 6, 6, 18, 20, 13],
)


def diets(**where):
    return chart(DIETS, type="bar", x="diet", y="glucose_mM", error="sem") | {
        "data": {"rows": DIETS, "where": where}
    }


FIGURES = REQUESTS | {
    "diets": diets(),
    "year": diets(year=2022),
    "since": diets(year={"min": 2022}),
    "wild": diets(genotype="WT"),
    "two": diets(diet=["Chow", "HFD+Met"]),
    "course": chart(COURSE, type="line", x="time_min", y="glucose_mM", group="genotype"),
}


parts = partial(parts_among, FIGURES)


@pytest.mark.parametrize(
    ("figure", "caption", "true", "false"),
    [
        ("year", "Glucose. Blood was taken in {}.", 2022, 2021),
        ("since", "Glucose. Blood was taken in {}.", 2022, 2021),
        ("wild", "Glucose by diet. All were {} mice.", "WT", "KO"),
        ("wild", "Glucose by diet. KO mice {}.", "were left out", "were fasted"),
        ("two", "Mice were fed Chow or {}.", "HFD+Met", "HFD"),
        ("course", "Tolerance test. Glucose peaked at {} min in WT mice.", 15, 60),
        ("course", "Glucose peaked at 30 min in {} mice.", "KO", "WT and KO"),
        ("course", "Glucose peaked at {} h in KO mice.", 0.5, 2),
        ("course", "Glucose was lowest at {} min.", 0, 30),
        ("course", "In WT mice, glucose reached {} mM at 30 min.", 12, 15),
        ("course", "Glucose peaked at {} mM at 15 min in WT.", 15, 18),
        ("diets", "{}-fed mice had the highest glucose.", "HFD", "Chow"),
        ("diets", "Glucose was highest in HFD and lowest in {}.", "Chow", "HFD+Met"),
        ("diets", "Glucose on {} diets.", "three", "four"),
        (
            "fit",
            "The line is a linear fit with 95% {} interval (n = 8).",
            "confidence",
            "prediction",
        ),
        ("fit", "Shading shows the {}% confidence band.", 95, 99),
        ("fit", "The line is a {} fit.", "linear", "quadratic"),
        ("curve", "The curve is a {} fit, on a log scale.", "four-parameter logistic", "linear"),
        ("fit", "Egg mass on a {} scale.", "linear", "log"),
    ],
)
def test_only_the_false_caption_fails(figure, caption, true, false):
    right, other = (review(caption.format(each), parts(figure)) for each in (true, false))
    assert (right.mismatches, right.unchecked) == ([], [])
    assert other.mismatches or (false == "WT and KO" and other.unchecked)


@pytest.mark.parametrize(
    ("figure", "caption"),
    [
        ("year", "Mice were born in 2021 and bled in 2022."),
        ("course", "Insulin peaked at 60 min after glucose was given."),
        ("course", "Glucose peaked at 15 min in WT and at 30 min in KO."),
        ("year", "Glucose in the 2021–22 season."),
        ("course", "Glucose fell from its peak to 6 mM at 120 min in WT."),
        ("course", "Compared with WT, glucose reached 20 mM at 30 min in KO."),
        ("diets", "Compared with Chow, glucose was highest with a high-fat diet."),
        ("fit", "Line, linear regression; r with its 90% CI is in the text."),
        ("course", "Glucose was injected at 0 min."),
        ("diets", "Chow mice had the highest activity."),
        ("diets", "HFD+Met had the second highest glucose."),
        ("curve", "The curve was fitted by non-linear regression."),
    ],
)
def test_what_the_figure_does_not_contradict_passes(figure, caption):
    assert review(caption, parts(figure)).mismatches == []
