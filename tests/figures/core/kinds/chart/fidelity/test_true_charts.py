"""True charts that a check could take for false ones."""

import pytest

from tests.figures.core.making import make, result, table_of

VIOLINS = {"type": "violin", "x": "dose_mg", "y": "mass_g", "group": "species"}


def test_a_violins_own_box_need_not_look_like_the_key_of_boxes_over_it():
    outcome = make(VIOLINS | {"layers": [{"type": "box"}]})
    assert (found := result(outcome, "data_fidelity")).status == "pass", found.message


@pytest.mark.parametrize("last", [2.5e5, 7.7e5])
def test_a_step_far_beyond_the_axis_is_read_with_the_rounding_of_the_ticks(last):
    chart = {"type": "survival", "x": "days", "event": "died", "xRange": [None, 21]}
    outcome = make(chart, table_of(days=[3, 9, 1e5, last], died=[1, 1, 1, 1]))
    assert (found := result(outcome, "data_fidelity")).status == "pass", found.message
