"""Tests of bars of counts: whether the outcomes, which are the series, differ between x values."""

from dataclasses import replace

import numpy as np

from figures.core.arrays import Floats
from figures.core.evidence import TestResult
from figures.core.graphics.text import markup
from figures.core.kinds.chart.data.arrangement import Arrangement, Sample
from figures.core.kinds.chart.data.source import Source
from figures.core.kinds.chart.grammar import Computed
from figures.core.kinds.chart.printed import Bracket, Remark
from figures.core.kinds.chart.statistics import aggregates, comparisons, p_labels
from figures.core.kinds.chart.statistics.designs import MAX_CELLS, refusing
from figures.core.kinds.chart.statistics.pairs import group_of_pair, pairs_among
from figures.core.spec.limits import at_most
from figures.core.stats import contingency
from figures.core.tables.sampling import Group
from proofplate.errors import Refusal

_FIELD = "chart.compare"
_LARGEST_TOTAL = 10**8


def brackets(arranged: Arrangement, counts: list[Computed]) -> list[Bracket]:
    """χ² tests three or more categories at once, unless pairs of them are asked for."""
    source, chart = arranged.source, arranged.source.chart
    table = _table(arranged, counts)
    nothing, whole = np.arange(0), replace(arranged.all_series[0], name="")
    stacks = [
        Sample(whole, arranged.axis.categories[x], x, x, table[x], nothing, nothing)
        for x in np.flatnonzero(table.any(axis=1)).tolist()
    ]
    for stack in stacks:
        source.record("n", stack.group, stack.values.sum(), "counted, of all outcomes")
    test = contingency.fisher if chart.compare == "fisher" else contingency.chi_squared
    if chart.compare == "chi_squared" and stacks[2:] and not chart.pairs and chart.control is None:
        if chart.p_style != "exact":
            message = "One χ² test of all the bars has no pairs to give stars."
            raise Refusal(message, field="chart.pStyle", suggestion="Name pairs or a control.")
        with refusing("The χ² test cannot be made"):
            found = test(np.array([each.values for each in stacks]))
        source.record_test(TestResult(Group(), found, is_overall=True), "p")
        source.remarks += [Remark("χ² test:", found.p)] * (chart.p_show != "none")
        return []
    pairs, tests = pairs_among(source, stacks), []
    for a, b in pairs:
        with refusing(f"The {chart.compare} test of {a.quoted} and {b.quoted} cannot be made"):
            tests.append(test(np.array([a.values, b.values])))
        if len(counts) > 2 and len(tests[-1].effects) > 1:
            # These two lack an outcome, so their odds may not be of the first.
            tests[-1] = replace(tests[-1], effects=())
    outcome = markup.plain(arranged.all_series[0].name) * (len(counts) == 2)
    shown = comparisons.record(source, [*map(group_of_pair, pairs)], tests, outcome=outcome)
    return [
        bracket
        for (a, b), p in zip(pairs, shown, strict=True)
        for bracket in p_labels.styled(chart, "", p, a.x, b.x, 0.4)
    ]


def _table(arranged: Arrangement, counts: list[Computed]) -> Floats:
    """A row for each category, and a column for each series."""
    source = arranged.source
    if source.x is None or len(counts) < 2:
        raise Refusal(
            f"The {source.chart.compare} test needs the groups in x, and two or more outcomes.",
            field="chart.group",
            suggestion="Name the column of the outcomes in chart.group.",
        )
    at_most(len(arranged.axis.categories), MAX_CELLS, "groups to test together", _FIELD)
    table = np.zeros((len(arranged.axis.categories), len(counts)))
    for column, found in enumerate(counts):
        table[found.x.astype(int), column] = found.y
    if source.ys and source.chart.aggregate != "count":
        _refuse_unless_counts(source, table)
    else:
        _record_individuals(arranged)
    return table


def _refuse_unless_counts(source: Source, table: Floats) -> None:
    """Percentages can be whole numbers too, and would be tested as if n were 100."""
    is_said = source.chart.aggregate == "sum" or aggregates.are_counts(source)
    if not is_said or source.subject or (table % 1).any() or table.min() < 0:
        raise Refusal(
            f"The {source.chart.compare} test needs counts of individuals, and "
            f"{source.ys[0].name!r} may not hold those.",
            field="chart.y",
            suggestion="Give each individual a row, and leave out y. If the column does hold "
            'counts, set chart.aggregate to "sum" and leave out chart.subject.',
        )
    at_most(int(table.sum()), _LARGEST_TOTAL, "counts to test", "chart.y")


def _record_individuals(arranged: Arrangement) -> None:
    source = arranged.source
    rows = np.concatenate([series.rows for series in arranged.all_series])
    if source.n_of(rows) < len(rows):
        raise Refusal(
            f"Some subjects are counted in several bars, and the {source.chart.compare} test "
            "needs independent counts.",
            field="chart.subject",
            suggestion="Keep one row for each subject, with data.where.",
        )
    for series in arranged.all_series if not source.ys else []:
        source.record_tested(series.name, series.rows, len(series.rows))
