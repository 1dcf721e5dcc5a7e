import pytest

from tests.figures.core.language.making import read

LUNGS = "smoker,age,sex,fev_L\n" + "".join(
    f"{{{row % 2}}},{50 + row},{'FFM'[row % 3]},{2 + row / 10}\n" for row in range(24)
)
YES_AND_NO = LUNGS.format("no", "yes")
RATS = "rat,group,day,mass_g\n" + "".join(
    f"R{rat},{'ab'[rat % 2] * 2},{day},{200 + rat * day}\n" for rat in range(4) for day in (0, 7, 9)
)


@pytest.mark.parametrize("values", [("no", "yes"), (0, 1), ("non-smoker", "smoker")])
def test_a_yes_or_no_column_names_its_rows(values):
    for words, kept in zip(("non-smokers", "smokers"), values, strict=True):
        request = read(f"FEV by sex in {words}", LUNGS.format(*values)).request
        assert request.data.where == {"smoker": kept}


@pytest.mark.parametrize(
    ("words", "where"),
    [
        ("in patients aged 65 and older", {"age": {"min": 65}}),
        ("in those aged 60 or younger", {"age": {"max": 60}}),
        ("in non-smokers aged 55 to 60", {"smoker": "no", "age": {"min": 55, "max": 60}}),
    ],
)
def test_ages_include_their_bounds(words, where):
    assert read(f"FEV by sex {words}", YES_AND_NO).request.data.as_given()["where"] == where


@pytest.mark.parametrize("words", ["excluding patients aged 65 and older", "except in smokers"])
def test_rows_that_are_to_go_are_never_the_ones_kept(words):
    assert read(f"FEV by sex {words}", YES_AND_NO).problem


def test_a_paired_test_by_a_column_pairs_by_it():
    rows = "".join(f"A{at},{phase},{at}\n" for at in range(4) for phase in ("pre", "post"))
    chart = read("Jump by phase, paired t test by runner", "runner,phase,jump_cm\n" + rows)
    assert (chart.request.chart.x, chart.request.chart.subject) == ("phase", "runner")


def test_a_line_for_each_rat_can_take_the_colour_of_its_group():
    chart = read("Mass over day, one line per rat, coloured by group", RATS).request.chart
    assert (chart.type, chart.subject, chart.group) == ("paired", "rat", "group")


def test_a_scale_is_no_part_of_a_name():
    chart = read("Population by country", "country,pop_millions,area\nA,1.5,3\nB,20,5\n")
    assert chart.request.chart.y == "pop_millions"


def test_words_name_differences_too():
    studies = "study,yi,vi\nA,0.2,0.04\nB,-0.5,0.05\n"
    chart = read("Forest plot of standardised mean differences", studies).request.chart
    assert (chart.effect, chart.x_label) == ("difference", "Standardised mean difference")
