import pytest

from proofplate.errors import Refusal
from tests.figures.core.kinds.chart.types.building import built, layers
from tests.figures.core.making import make, table_of

AREA = {"type": "area", "x": "day", "y": ["a_kg", "b_kg"], "stacked": "percent"}


def test_shares_stand_on_each_other():
    found = built(AREA, table_of(day=[1, 2], a_kg=[1, 3], b_kg=[3, 1]))
    assert layers(found, "area")[1].points.tolist() == [[1, 25], [2, 75], [2, 100], [1, 100]]


@pytest.mark.parametrize(("value", "cause"), [("", "no value at 2"), (-1, "negative")])
def test_a_gap_is_not_filled_and_a_loss_is_not_stacked(value, cause):
    with pytest.raises(Refusal, match=cause):
        built(AREA, table_of(day=[1, 2, 3], a_kg=[1, 3, 2], b_kg=[3, value, 1]))


def test_an_edge_that_is_nearly_flat_is_found_in_the_pdf():
    table = table_of(day=[1, 2, 3], mass_g=[3694, 3800, 3694])
    outcome = make({"type": "area", "x": "day", "y": "mass_g"}, table)
    assert outcome.delivered.report.verdict == "pass"
