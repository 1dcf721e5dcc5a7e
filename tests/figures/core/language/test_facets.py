import pytest

from figures.core.language import apply_feedback
from tests.figures.core.language.making import MASS, SCATTER, WING, asked, read, table

PLAIN = {"x": WING, "y": MASS}


@pytest.mark.parametrize(
    ("words", "added"),
    [
        (", one panel per island", {"facet": "island"}),
        (" faceted by sex", {"facet": "sex"}),
        (" separately for each island", {"facet": "island"}),
        (" in separate panels for each sex, with a trend line", {"facet": "sex", "fit": "linear"}),
        (" by species, a plot for each year", {"group": "species", "facet": "year"}),
        (" faceted by island and coloured by sex", {"facet": "island", "group": "sex"}),
        (", faceted by sex and island", {"facet": {"rows": "sex", "columns": "island"}}),
        (
            ", faceted by sex with free y axes",
            {"facet": {"columns": "sex", "scales": "free_y"}},
        ),
    ],
)
def test_a_sentence_asks_for_facets(words, added):
    reading = read(f"Mass against wing length{words}")
    assert (reading.problem, reading.request.chart.as_given()) == (None, PLAIN | added)


def test_separate_fits_are_not_facets():
    reading = read(
        "Mass against wing length by species, with a line fitted separately for each species"
    )
    assert reading.request.chart.facet is None


def test_feedback_adds_facets():
    request = apply_feedback(asked("", chart=SCATTER), "facet by island", table())
    assert request.chart.as_given() == SCATTER | {"facet": "island"}
