"""What a caption says of a forest plot."""

from collections.abc import Iterator

from figures.captions.facts import Facts, unit_of
from figures.captions.results import p_value
from figures.charts.studies import AS_RATIOS

_POOLS = {
    "fixed": "fixed effect, inverse variance",
    "random": "random effects, DerSimonian–Laird",
}


def marks(facts: Facts) -> Iterator[str]:
    is_95 = facts.plot.table and "95%" in facts.plot.table.heading
    intervals = "95% confidence intervals" if is_95 else "intervals, as given"
    yield f"Squares show the estimates and lines their {intervals}"
    if facts.chart.pool:
        yield (
            "A square's area shows its weight, and a diamond spans the 95% confidence interval of "
            "a pooled estimate"
        )


def results(facts: Facts) -> Iterator[str]:
    if not facts.chart.pool:
        return
    estimate = facts.estimate("pooled", None, unit_of(facts.measured.title))
    p, spread, spread_p = (facts.value(name) for name in ("p", "i_squared", "heterogeneity_p"))
    if estimate and p is not None:
        how = _POOLS[facts.chart.pool or ""] + ", on the log scale" * bool(facts.noted(AS_RATIOS))
        yield f"Pooled estimate ({how}): {estimate}, {p_value(p)}"
    if facts.noted("Rows that lack an interval"):
        yield "Estimates that lack an interval are not pooled"
    if spread is not None and spread_p is not None:
        yield f"Heterogeneity: I² = {spread:.0f}%, {p_value(spread_p)} by Cochran's Q"
