import pytest

from tests.figures.core.kinds.outside import random_charts
from tests.figures.core.kinds.outside.samples import checked

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:Tight layout")]


def test_layout_findings_agree_with_the_pixels_of_random_charts():
    formats, seen = list(random_charts.FORMATS), set()
    for seed in range(20):
        figure = random_charts.chart(seed)
        faults = random_charts.faults_in_pixels(figure)
        results = checked(random_charts.saved(figure, formats[seed % len(formats)]))
        for check, is_faulty in faults.items():
            if is_faulty is not None:
                assert (results[check].status == "fail") == is_faulty, (seed, results[check])
                seen.add((check, is_faulty))
    assert len(seen) == 4
