import pytest

from proofplate.errors import Refusal
from tests.figures.core.kinds.chart.types.building import built, layers, numbers
from tests.figures.core.making import table_of

SUPERPLOT = {"type": "violin", "x": "arm", "y": "mass_g", "subject": "run", "superplot": True}
CELLS = table_of(
    arm=list("AAAAAABBBBBBB"),
    run=list("xxyyzzxxyyzzz"),
    mass_g=[1, 3, 4, 6, 7, 9, 2, 4, 6, 8, 10, 11, 12],
)


def test_a_superplot_draws_every_row_and_tests_the_means():
    found = built(SUPERPLOT | {"compare": "paired_t"}, CELLS)
    assert [len(layer.points) for layer in layers(found, "replicate-rows")] == [4, 4, 5]
    means = [layer.points[:, 1].tolist() for layer in layers(found, "replicate-means")]
    assert means == [[2, 3], [5, 7], [8, 11]]
    # The differences 1, 2 and 3 give t² = 12, on 2 degrees of freedom.
    assert numbers(found)["p", "A vs B"] == pytest.approx(1 - (12 / 14) ** 0.5)
    assert numbers(found)["n", "B"] == 3


def test_a_superplot_needs_its_subjects():
    with pytest.raises(Refusal, match="SuperPlot needs"):
        built(SUPERPLOT | {"subject": None}, CELLS)
