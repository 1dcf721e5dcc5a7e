import pytest

from proofplate.errors import Refusal
from tests.figures.core.asking import caption
from tests.figures.core.kinds.chart.types.building import built, numbers
from tests.figures.core.making import make, result, table_of

ESTIMATION = {"type": "estimation", "x": "arm", "y": "sleep_hours"}
# Student's sleep data, whose intervals R's t.test gives in its own example.
FIRST = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0]
SECOND = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4]
SLEEP = table_of(
    arm=["A"] * 10 + ["B"] * 10,
    who=[*"abcdefghij", *"jihgfedcba"],
    sleep_hours=FIRST + SECOND[::-1],
)


def difference(chart, table):
    found = numbers(built(ESTIMATION | chart, table))
    return [found[f"difference{end}", "B − A"] for end in ("", "_lower", "_upper")]


def test_the_paired_interval_is_the_published_one():
    found = difference({"subject": "who", "compare": "paired_t"}, SLEEP)
    assert found == pytest.approx([1.58, 0.7001142, 2.4598858])


def test_the_unpaired_interval_is_statsmodels_on_unequal_groups():
    from statsmodels.stats.weightstats import CompareMeans

    table = table_of(arm=["A"] * 10 + ["B"] * 6, sleep_hours=FIRST + SECOND[:6])
    expected = CompareMeans.from_data(SECOND[:6], FIRST).tconfint_diff(usevar="unequal")
    assert difference({}, table)[1:] == pytest.approx(expected)


def test_three_groups_are_refused():
    with pytest.raises(Refusal, match="two groups; there are 3"):
        built(ESTIMATION, table_of(arm=list("AABBCC"), sleep_hours=FIRST[:6]))


@pytest.mark.slow
@pytest.mark.parametrize(("stated", "status"), [(1.58, "pass"), (2.58, "fail")])
def test_a_caption_is_held_to_the_difference(stated, status):
    said = f"The difference in means is {stated} h."
    outcome = make(ESTIMATION | {"subject": "who", "compare": "paired_t"}, SLEEP, caption=said)
    assert result(outcome, "data_fidelity").status == "pass"
    assert result(outcome, "caption_agrees").status == status


def test_the_caption_gives_the_difference_once():
    said = caption(make(ESTIMATION | {"compare": "welch"}, SLEEP))
    assert "B − A, is 1.58 h (95% CI −0.21 to 3.37). The bracket shows P = 0.079" in said
    assert "−1.58" not in said
