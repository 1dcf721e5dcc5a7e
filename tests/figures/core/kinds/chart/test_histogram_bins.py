"""Which bin a value falls in, and what a bar's height counts."""

import numpy as np
import pytest

from figures.core.kinds.chart.statistics.bins import bin_of
from proofplate.errors import Refusal
from tests.figures.core.asking import answered, caption, drawn, points
from tests.figures.core.making import make, result, statistics, table_of, words

pytestmark = pytest.mark.filterwarnings("error")
MASS = {"type": "histogram", "x": "mass_g"}


def bars(outcome):
    """Each one's left edge and height."""
    (corners,) = points(outcome, "bar")
    return list(zip(corners[0::5, 0].tolist(), corners[2::5, 1].tolist(), strict=True))


def test_a_value_on_an_edge_is_in_the_bin_that_starts_there():
    outcome = drawn(MASS | {"bins": 10}, table_of(mass_g=[0, 0.3, 1]))
    assert bars(outcome) == [(0, 1), (0.3, 1), (0.9, 1)]


@pytest.mark.parametrize("start", [0, -2, 1e6])
def test_sums_that_miss_an_edge_by_a_hair_still_reach_it(start):
    computed = start + np.arange(31) * 0.1
    for values, edges in ((computed, computed.round(1)), (computed.round(1), computed)):
        assert bin_of(values, edges).tolist() == [*range(30), 29]


def test_edges_on_a_log_axis_hold_their_own_values():
    outcome = drawn(
        MASS | {"bins": 6, "xScale": "log"}, table_of(mass_g=[3 * 2**n for n in range(7)])
    )
    assert [height for _, height in bars(outcome)] == [1, 1, 1, 1, 1, 2]


def test_the_caption_counts_the_values_outside_the_bins():
    outcome = drawn(MASS | {"bins": [0, 5, 10]}, table_of(mass_g=[1, 6, 10, 11, -1]))
    assert "Of 5 values, 2 lie outside the bins" in caption(outcome)
    assert statistics(outcome)["n", None] == 3


def test_unequal_bins_show_counts_by_area_unless_the_label_says_counts():
    chart, table = MASS | {"bins": [0, 2, 10]}, table_of(mass_g=range(10))
    outcome = make(chart, table)
    assert (bars(outcome), words(outcome, "y-label")) == ([(0, 1), (2, 1)], ["Count per g"])
    assert outcome.delivered.report.verdict == "pass"
    counts = drawn(chart | {"yLabel": "Seeds"}, table)
    assert bars(counts) == [(0, 2), (2, 8)]
    assert "heights are counts" in caption(counts)


def test_a_table_of_counts_is_asked_about():
    table = table_of(mass_g=[10, 20, 30], Frequency=[4, 90, 6])
    summed, once = answered(MASS, table, "chart.aggregate")
    assert bars(summed) == [(5, 4), (15, 90), (25, 6)]
    assert [statistics(each)["n", None] for each in (summed, once)] == [100, 3]
    assert bars(drawn(MASS | {"y": "Frequency"}, table)) == bars(summed)


def test_a_count_that_was_measured_beside_the_values_is_not_asked_about():
    table = table_of(nest=list("ABC"), mass_g=[10, 23, 31], count=[4, 2, 6])
    assert statistics(drawn(MASS, table))["n", None] == 3


def test_the_counts_of_named_bins_are_not_binned_again():
    with pytest.raises(Refusal, match="counted already"):
        drawn({"type": "histogram"}, table_of(age=["<20", "20-40", "40+"], count=[5, 30, 7]))


def test_each_subject_counts_once_with_its_mean():
    table = table_of(mouse="aaab", mass_g=[1, 2, 9, 6])
    outcome = make(MASS | {"subject": "mouse", "bins": [0, 3, 6, 9]}, table)
    assert bars(outcome) == [(3, 1), (6, 1)]
    assert "n = 2 mice" in caption(outcome)
    assert result(outcome, "replication").status == "pass"


@pytest.mark.parametrize(
    ("changes", "said"),
    [({"aggregate": "median"}, "takes no median"), ({"y": "w", "aggregate": "sum"}, "whole")],
)
def test_what_cannot_be_counted_is_refused(changes, said):
    with pytest.raises(Refusal, match=said):
        drawn(MASS | changes, table_of(mass_g=[1, 2], w=[0.5, 2]))
