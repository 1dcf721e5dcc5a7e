"""What a caption says of a forest plot."""

from collections.abc import Iterator

from figures.core.graphics.axes.title import unit_of
from figures.core.graphics.text.prose import MOST_LISTED
from figures.core.kinds.chart.caption.facts import Facts
from figures.core.kinds.chart.caption.results import p_value
from figures.core.kinds.chart.statistics.meta_analysis import ON_LOGARITHMS

_POOLS = {
    "fixed": "fixed effect, inverse variance",
    "random": "random effects, DerSimonian–Laird",
}


def marks(facts: Facts) -> Iterator[str]:
    is_95 = facts.plot.table and "95%" in facts.plot.table.heading
    intervals = "95% confidence intervals" if is_95 else "intervals, as given"
    yield f"Squares show the estimates and lines their {intervals}"
    if facts.chart.pool:
        within = " within its subgroup" * (facts.value("pooled") is None)
        yield (
            f"A square's area shows its weight{within}, and a diamond spans the 95% confidence "
            "interval of a pooled estimate"
        )
    elif facts.layers("diamond"):
        yield "A diamond spans the interval of a summary"


def results(facts: Facts) -> Iterator[str]:
    pooled = facts.named("pooled")
    if not pooled:
        return
    how = _POOLS[facts.chart.pool or ""] + ", on the log scale" * (
        ON_LOGARITHMS in pooled[0].method
    )
    groups = [each.group for each in pooled]
    said = [_pooled(facts, group) for group in ([None] if None in groups else groups)]
    lead = f"Pooled estimate{'s' * (len(said) > 1)} ({how})"
    yield f"{lead}: {'; '.join(said)}" if len(said) <= MOST_LISTED else f"{lead} are printed"
    spread, spread_p = facts.value("i_squared"), facts.value("heterogeneity_p")
    if spread is not None and spread_p is not None:
        yield f"Heterogeneity: I² = {spread:.0f}%, {p_value(spread_p)} by Cochran's Q"


def _pooled(facts: Facts, group: str | None) -> str:
    estimate, p = (
        facts.estimate("pooled", group, unit_of(facts.measured.title)),
        facts.value("p", group),
    )
    return ", ".join(filter(None, [facts.called(group), estimate, "" if p is None else p_value(p)]))
