import pytest

from proofplate.errors import Refusal
from tests.figures.core.kinds.chart.types.building import built, layers, numbers
from tests.figures.core.making import table_of

VARIANTS = {"CHR": ["X", "10", "2", "2", "10"], "BP": [5, 1, 1, 101, 51], "SNP": list("abcde")}


def test_chromosomes_stand_in_their_order_and_each_names_its_lead():
    table = table_of(**VARIANTS, P=[0.5, 1e-9, 1e-8, 1e-12, 0.1])
    found = built({"type": "manhattan", "label": "SNP"}, table)
    places, names = zip(*found.plot.x.landmarks, strict=True)
    assert (names, places) == (("2", "10", "X"), pytest.approx((50, 125.6, 151.2)))
    assert layers(found, "point-label")[0].texts == ["d", "b"]
    assert numbers(found)["n_significant", None] == 3


@pytest.mark.parametrize(("p", "cause"), [(0, "no logarithm"), (1.5, "between 0 and 1")])
def test_what_is_no_p_value_is_refused(p, cause):
    with pytest.raises(Refusal, match=cause):
        built({"type": "manhattan"}, table_of(**VARIANTS, P=[0.5, p, 0.2, 0.3, 0.1]))
