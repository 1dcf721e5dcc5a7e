from tests.figures.core.asking import caption
from tests.figures.core.making import make, table_of, words


def test_counts_are_printed_and_added_up():
    table = table_of(truth=list("aabb"), guess=list("abab"), count=[95, 3, 0, 82])
    chart = {"type": "heatmap", "x": "guess", "y": "truth", "value": "count", "valueLabels": True}
    outcome = make(chart, table)
    assert outcome.delivered.report.verdict == "pass"
    assert words(outcome, "cell-label") == ["95", "3", "0", "82"]
    assert "of 180 in all" in caption(outcome)
