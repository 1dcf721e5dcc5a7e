"""Results given as SYMBOL = number."""

import pytest

from figures.core.captions.agreement.review import review
from tests.figures.core.captions.drawn import chart, parts_among, rows

SCORES = rows(method=["Lecture"] * 3 + ["Flipped"] * 3, score=[60, 62, 67, 70, 76, 80])
FIGURES = {
    f"scores as {kind}": chart(SCORES, type=kind, x="method", y="score", compare="welch")
    for kind in ("box", "estimation")
}


@pytest.mark.parametrize(
    ("kind", "text", "wrong", "unchecked"),
    [
        ("box", "Exams in the Lecture (M = 63.0, SD = 3.6) and Flipped (Mdn = 76) classes.", 0, 0),
        ("box", "Exams in the Lecture (*M* = 63.0, *SE* = 2.1) classes.", 0, 0),
        ("box", "Exams in the Lecture (M = 75.3) and Flipped (M = 63.0) classes.", 2, 0),
        ("box", "Exams in the Lecture (Z = 4.17) classes.", 0, 1),
        ("box", "Exams were marked at α = 0.05 and T = 25 °C.", 0, 0),
        ("estimation", "The mean difference was 12.3 (95% CI 2.0 to 22.7).", 0, 0),
    ],
)
def test_a_symbol_is_a_result_unless_it_is_a_known_setting(kind, text, wrong, unchecked):
    found = review(text, parts_among(FIGURES, f"scores as {kind}"))
    assert (len(found.mismatches), len(found.unchecked)) == (wrong, unchecked), found
