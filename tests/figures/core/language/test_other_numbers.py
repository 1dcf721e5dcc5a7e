"""Words that ask for other numbers than the table's are refused, and their look-alikes are not."""

import pytest

from figures.core.pipeline import make_figure
from figures.core.tables import TableFile
from tests.figures.core.language.making import asked, read
from tests.figures.core.making import words

CASES = "date,region,cases\n" + "".join(
    f"2024-0{month}-{day},{region},{month * day + len(region)}\n"
    for month in (1, 2)
    for day in range(10, 22)
    for region in ("North", "East")
)
TRAPS = "treatment,trap,species,count\n" + "".join(
    f"{treatment},{trap},{species},{trap + len(species)}\n"
    for treatment in ("Grazed", "Mown")
    for trap in (1, 2, 3)
    for species in ("Carabus", "Nebria")
)
TRIAL = "arm,crp_mg_L,bmi,responded\n" + "".join(
    f"{arm},{at}.5,2{at}.1,{at % 2}\n" for arm in ("Placebo", "Drug") for at in range(4)
)
MODEL = "term,estimate,conf.low,conf.high\n(Intercept),0.1,0.05,0.2\nage,2,1,3\nsex,3,2,4\n"


@pytest.mark.parametrize(
    ("prompt", "text", "said"),
    [
        ("Cases per 100,000 by region", CASES, "per 100,000"),
        ("Excess cases by region", CASES, "Excess"),
        ("Doubling time of cases by region", CASES, "Doubling"),
        ("Most recent cases by region", CASES, "Most recent"),
        ("Total cases by region in January", CASES, "January"),
        ("Cases by date for the worst region", CASES, "worst"),
        ("Number of species by treatment", TRAPS, "Number of species"),
        ("Diversity of count by treatment", TRAPS, "Diversity"),
        ("Trimmed mean crp by arm", TRIAL, "Trimmed"),
        ("Placebo-corrected crp by arm", TRIAL, "corrected"),
        ("crp to bmi ratio by arm", TRIAL, "ratio"),
        ("crp in responders by arm", TRIAL, "responders"),
        ("Mean count per trap by species and treatment", TRAPS + "Mown,1,Nebria,4\n", "split"),
    ],
)
def test_other_numbers_are_refused(prompt, text, said):
    assert said in read(prompt, text).problem.message


def test_a_month_may_describe_the_whole_table():
    assert not read("Total cases by region in January", CASES.replace("2024-02", "2025-01")).problem


@pytest.mark.parametrize(
    ("prompt", "text", "roles"),
    [
        ("Stacked bars of cases by date, coloured by region", CASES, ("date", "cases", "region")),
        ("Mean count per trap by species and treatment", TRAPS, ("species", "count", "treatment")),
    ],
)
def test_the_measure_is_found(prompt, text, roles):
    reading = read(prompt, text)
    chart = reading.request.chart
    assert (reading.problem, chart.x, chart.y, chart.group) == (None, *roles)


def test_a_map_adds_up_regions_that_the_sentence_calls_otherwise():
    text = "iso3,year,cases\nKEN,2020,1\nKEN,2021,2\nUGA,2020,3\nUGA,2021,4\n"
    chosen = read("Map of total cases by country", text).request.map
    assert (chosen.region, chosen.aggregate) == ("iso3", "sum")


def test_a_name_is_said_without_its_brackets():
    request = read("Forest plot of odds ratios, excluding the intercept", MODEL).request
    assert request.as_given()["data"]["where"] == {"term": ["age", "sex"]}


@pytest.mark.parametrize(("prompt", "title"), [("CRP by arm", "CRP"), ("CRP BY ARM", "Crp")])
def test_an_axis_takes_its_capitals_from_the_prompt(prompt, title):
    made = make_figure(asked(prompt), {"data": TableFile("t.csv", TRIAL.encode())})
    assert f"{title} (mg/L)" in words(made)
