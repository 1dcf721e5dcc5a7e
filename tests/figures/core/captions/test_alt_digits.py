import pytest

from figures.core.captions.wording import drafts_of
from tests.figures.core.making import make, table_of

CLOSE = table_of(
    lot=list("AAABBB"), day=[1, 2, 3] * 2, mass_g=[100, 100.1, 100.2, 100.2, 100.3, 100.4]
)


@pytest.mark.parametrize(
    ("chart", "said"),
    [
        ({"type": "box", "x": "lot"}, "highest for B (100.3 g), and lowest for A (100.1 g)"),
        ({"type": "bar", "x": "lot"}, "highest for B (100.3 g), and lowest for A (100.1 g)"),
        ({"type": "line", "x": "day"}, "from 100.1 g at day 1 to 100.3 g at day 3"),
        ({"type": "scatter", "x": "day"}, "ranges from 100 to 100.4 g"),
        ({"type": "heatmap", "x": "day", "y": "lot", "value": "mass_g"}, "to 100.4 g (B, 3)"),
    ],
)
def test_values_that_differ_are_told_apart(chart, said):
    [drafted] = drafts_of(make({"y": "mass_g"} | chart, CLOSE).delivered.subject)
    assert said in drafted.alt_text
