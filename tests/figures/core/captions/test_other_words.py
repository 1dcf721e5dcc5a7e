"""A caption may spell out a group's initials, and count animals of any common kind."""

import pytest

from figures.core.captions.agreement.review import review
from tests.figures.core.captions.drawn import chart, parts_among, rows

DIETS = rows(diet=["Chow"] * 3 + ["HFD"] * 3, mass_g=[19, 20, 21, 28, 29, 30])
FIGURES = {"diets": chart(DIETS, type="bar", x="diet", y="mass_g", error="sd")}


@pytest.mark.parametrize(
    ("caption", "is_true"),
    [
        ("Mass was 29 g on a high-fat diet.", True),
        ("Mass was 20 g on a high-fat diet.", False),
        ("Mass by diet (3 larvae per group).", True),
        ("Mass by diet (4 larvae per group).", False),
    ],
)
def test_the_statement_is_checked(caption, is_true):
    found = review(caption, parts_among(FIGURES, "diets"))
    assert (found.unchecked, not found.mismatches) == ([], is_true)
    assert found.agreeing or not is_true
