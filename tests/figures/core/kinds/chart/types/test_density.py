import numpy as np
import pytest

from proofplate.errors import Refusal
from tests.figures.core.kinds.chart.types.building import built, layers
from tests.figures.core.making import table_of

DENSITY = {"type": "density", "x": "mass_g"}
MASSES = np.array([21, 25, 25, 22, 30, 28, 35.0])


@pytest.mark.parametrize("scale", ["linear", "log"])
def test_it_is_statsmodels_kernel_density(scale):
    from statsmodels.nonparametric.kde import KDEUnivariate

    scaled = np.log10 if scale == "log" else np.asarray
    found = built(DENSITY | {"xScale": scale}, table_of(mass_g=MASSES))
    x, y = layers(found, "line")[0].points.T
    expected = KDEUnivariate(scaled(MASSES)).fit(bw=scaled(MASSES).std(ddof=1) * 7**-0.2)
    assert y == pytest.approx(expected.evaluate(scaled(x)))
    assert np.trapezoid(y, scaled(x)) == pytest.approx(1, abs=0.002)


def test_values_that_are_never_negative_have_no_tail_below_zero():
    found = built(DENSITY, table_of(mass_g=[0.1, 0.4, 2, 9]))
    assert layers(found, "line")[0].points[0, 0] == pytest.approx(0)
    assert "stop at zero" in found.evidence.caveats[0].text


@pytest.mark.parametrize(
    ("masses", "options"),
    [([1, 2], {}), ([0, 1, 2], {"xScale": "log"}), ([1, 2, 4], {"yLabel": "Count"})],
)
def test_what_has_no_density_is_refused(masses, options):
    with pytest.raises(Refusal, match="density"):
        built(DENSITY | options, table_of(mass_g=masses))
