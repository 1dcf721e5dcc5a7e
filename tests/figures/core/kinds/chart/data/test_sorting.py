"""`sort` orders categories by what each type draws, and the caption says by what."""

import pytest

from proofplate.errors import Refusal
from tests.figures.core.asking import caption
from tests.figures.core.making import make, table_of

TABLE = table_of(
    site=list("AABBCC"),
    sex=list("FM") * 3,
    day=[3, 3, 1, 1, 2, 2],
    mass_g=[3, 1, 2, 10, 4, 4],
)
BY_SITE = {"x": "site", "y": "mass_g", "sort": "descending"}
GRID = {"type": "heatmap", "y": "sex", "value": "mass_g", "sort": "descending"}


@pytest.mark.parametrize(
    ("chart", "order", "by"),
    [
        ({"type": "bar", "aggregate": "min"}, "CBA", "their minimum"),
        ({"type": "bar", "group": "sex"}, "BCA", "mass, averaged over the groups"),
        ({"type": "bar", "group": "sex", "stacked": True}, "BCA", "their total"),
        ({"type": "bar", "group": "sex", "stacked": "percent"}, "ACB", "their share of F"),
        ({"type": "line", "aggregate": "min"}, "CBA", "their minimum"),
        ({"type": "scatter"}, "BCA", "their mean"),
        ({"type": "box"}, "BCA", "their median"),
    ],
)
def test_categories_go_by_their_values(chart, order, by):
    outcome = make(BY_SITE | chart, TABLE)
    assert outcome.delivered.report.verdict == "pass"
    assert outcome.delivered.subject.plot.x.categories == list(order)
    assert f"Categories are in descending order of {by}." in caption(outcome)


@pytest.mark.parametrize(
    ("x", "columns", "which"), [("site", "BCA", "Rows and columns"), ("day", "123", "Rows")]
)
def test_a_heatmap_sorts_its_names_and_leaves_its_numbers(x, columns, which):
    outcome = make(GRID | {"x": x}, TABLE)
    plot = outcome.delivered.subject.plot
    assert outcome.delivered.report.verdict == "pass"
    assert (plot.x.categories, plot.y.categories) == (list(columns), ["M", "F"])
    assert plot.layers[0].values.tolist() == [[10, 4, 1], [2, 4, 3]]
    assert f"{which} are in descending order of the mean of their cells." in caption(outcome)


@pytest.mark.parametrize(
    ("chart", "data", "cause"),
    [
        (BY_SITE | {"type": "line", "x": "day"}, {}, "x holds numbers"),
        (GRID | {"x": "day"}, {"order": {"sex": ["F", "M"]}}, "neither axis"),
        (BY_SITE | {"type": "paired", "subject": "sex"}, {}, "no use for chart.sort"),
    ],
)
def test_what_has_an_order_of_its_own_is_not_sorted(chart, data, cause):
    with pytest.raises(Refusal, match=cause):
        make(chart, TABLE, data=data)
