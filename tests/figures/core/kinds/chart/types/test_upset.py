import pytest

from proofplate.errors import Refusal
from tests.figures.core.kinds.chart.types.building import built, numbers
from tests.figures.core.making import table_of

UPSET = {"type": "upset", "y": ["Liver", "Lung"]}


def test_each_row_is_in_one_bar_or_is_told_of():
    table = table_of(Liver=[1, 1, 1, 0, 0, 1], Lung=["yes", "no", "no", "yes", "no", ""])
    found = built(UPSET, table)
    counts = {group: x for (name, group), x in numbers(found).items() if name == "count"}
    assert counts == {"Liver only": 2, "Lung only": 1, "Liver and Lung": 1}
    assert numbers(found)["set_size", "Liver"] == 3
    assert [each.count for each in found.evidence.caveats] == [1, 1]


def test_a_column_of_amounts_is_no_set():
    with pytest.raises(Refusal, match="holds '2'"):
        built(UPSET, table_of(Liver=[1, 2], Lung=[0, 1]))
