"""Makes the tests of `chart.compare` between samples, and records each."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from figures.core.evidence import TestResult
from figures.core.kinds.chart.data.arrangement import Arrangement, Sample
from figures.core.kinds.chart.data.source import Source
from figures.core.kinds.chart.printed import Bracket
from figures.core.kinds.chart.statistics import designs, p_labels
from figures.core.kinds.chart.statistics.pairs import Pair, group_of_pair, pairs_of, subjects_of
from figures.core.spec.chart import PAIRED_TESTS
from figures.core.spec.limits import at_most
from figures.core.stats import comparing
from figures.core.stats.comparing import Comparison, Correction
from figures.core.tables.sampling import Group
from proofplate.errors import Refusal
from proofplate.wording import quoted_list

MOST_PRINTED = 6
_TESTS = {
    "welch": comparing.welch,
    "student": comparing.student,
    "paired_t": comparing.paired_t,
    "mann_whitney": comparing.mann_whitney,
    "wilcoxon": comparing.wilcoxon,
}
_ADVICE = "Name the other comparisons in chart.pairs, or choose another test."


def complete_pairs(arranged: Arrangement) -> Arrangement:
    """For a paired test, only the subjects that it can use: the marks must show what is tested."""
    source = arranged.source
    if source.chart.compare not in PAIRED_TESTS:
        return arranged
    families: list[set[Sample]] = []
    for pair in pairs_of(arranged):
        linked = [family for family in families if family.intersection(pair)]
        families = [x for x in families if x not in linked] + [set(pair).union(*linked)]
    keeps = {series.index: np.ones(len(series.rows), bool) for series in arranged.all_series}
    left_out = 0
    for family in families:
        subjects = {sample: subjects_of(source, sample) for sample in family}
        codes, counts = np.unique(np.concatenate(list(subjects.values())), return_counts=True)
        complete = codes[counts == len(family)]
        if len(complete) < 2:
            names = [each.group.worded() for each in sorted(family, key=lambda x: x.place)]
            raise Refusal(
                f"{quoted_list(names)} cannot be compared in pairs: fewer than two subjects have a "
                f"value in {'both' if len(names) == 2 else 'all'}.",
                field="chart.compare",
                suggestion="Name fewer comparisons in chart.pairs, or choose another test.",
            )
        left_out += len(codes) - len(complete)
        for sample, own in subjects.items():
            keeps[sample.series.index][sample.positions] = np.isin(own, complete)
    if not left_out:
        return arranged
    who = "1 subject lacks" if left_out == 1 else f"{left_out:,} subjects lack"
    text = f"Only complete pairs are shown and tested: {who} a value in a compared condition"
    source.disclose("left_out", text, left_out)
    source.keep([replace(x, rows=x.rows[keeps[x.index]]) for x in arranged.all_series])
    return replace(arranged, all_series=source.all_series)


def brackets(arranged: Arrangement) -> list[Bracket]:
    """Make the tests that are asked for, and give what is drawn of them among the categories."""
    chart = arranged.source.chart
    if chart.p_values:
        return p_labels.given(arranged)
    if chart.compare is None:
        return []
    pairs = [] if chart.posthoc == "none" else pairs_of(arranged)
    shown = _tested(arranged, pairs)
    if chart.p_style == "letters":
        return p_labels.letters(arranged, pairs, shown)
    return p_labels.over_pairs(arranged, pairs, shown)


def along_lines(arranged: Arrangement) -> None:
    """Print the effects. If pairs are asked for and not named, they are those at the last x."""
    chart = arranged.source.chart
    if chart.compare is None:
        return
    arranged, pairs = designs.with_x_as_factor(arranged), []
    if chart.pairs or chart.control is not None or chart.posthoc not in (None, "none"):
        pairs = pairs_of(arranged, at_the_end=True)
        at_most(len(pairs), MOST_PRINTED, "comparisons to print on a line chart", "chart.pairs")
    p_labels.in_a_corner(arranged, pairs, _tested(arranged, pairs))


def _tested(arranged: Arrangement, pairs: list[Pair]) -> list[float]:
    """Report the tests, and give each pair's P as it is to be printed."""
    source, chart = arranged.source, arranged.source.chart
    groups = [group_of_pair(pair) for pair in pairs]
    corrections: list[Correction] = []
    if chart.compare in _TESTS:
        tests = [_of_two(source, pair) for pair in pairs]
        source.notes.append(f"Brackets show p values ({tests[0].name}, two-sided).")
    else:
        design = designs.Design.of(arranged)
        design.report(is_printed=not pairs or len(design.factors) > 1 or source.kind.joins_points)
        tests, corrections = design.compare(pairs)
    tests = [test.of_logarithms() if chart.tests_logarithms else test for test in tests]
    _tell_assumptions(source, pairs)
    if not corrections:
        return record(source, groups, tests) if pairs else []
    for group, test, correction in zip(groups, tests, corrections, strict=True):
        source.record_test(TestResult(group, test, correction), "p")
    source.notes.append(f"The printed p values have the {corrections[0].method}.")
    return [each.p for each in corrections]


def record(
    source: Source,
    groups: Sequence[Group],
    tests: Sequence[Comparison],
    p_name: str = "p",
    outcome: str = "",
) -> list[float]:
    """Report a family of tests, and give the p values to print."""
    raw = [test.p for test in tests]
    # The family is all the tests of the figure, in whatever frame.
    every = [p for own in source.scope.pooled("p values", raw) for p in own]
    is_adjusted = source.chart.correction == "holm" and len(every) > 1
    adjusted = zip(every, comparing.holm(every), strict=True) if is_adjusted else ()
    corrections = {p: Correction("Holm", len(every), corrected) for p, corrected in adjusted}
    results = [
        TestResult(group, test, corrections.get(test.p), outcome=outcome)
        for group, test in zip(groups, tests, strict=True)
    ]
    for result in results:
        source.record_test(result, p_name)
    if len(every) > 1:
        correction = results[0].correction
        how = (
            f"have the {correction.method}" if correction else "are not corrected for their number"
        )
        source.notes.append(f"The printed p values {how}.")
    return [result.p for result in results]


def _shares_subjects(source: Source, pairs: list[Pair]) -> bool:
    if source.subject is None and not source.kind.pairs_rows:
        return False
    return any(np.isin(subjects_of(source, a), subjects_of(source, b)).any() for a, b in pairs)


def _of_two(source: Source, pair: Pair) -> Comparison:
    assert source.chart.compare
    is_paired = source.chart.compare in PAIRED_TESTS
    values = [designs.values_of(source, each, by_subject=is_paired) for each in pair]
    with designs.refusing(f"{pair[0].quoted} and {pair[1].quoted} cannot be compared", _ADVICE):
        return _TESTS[source.chart.compare](*values)


def _tell_assumptions(source: Source, pairs: list[Pair]) -> None:
    chart = source.chart
    if chart.compare not in (*PAIRED_TESTS, "anova") and _shares_subjects(source, pairs):
        source.disclose("assumed", "The test is unpaired, though its groups share subject names")
    is_log = getattr(chart, f"{source.y_key}_scale") not in (None, "linear")
    if is_log and not chart.tests_logarithms and chart.compare not in ("mann_whitney", "kruskal"):
        source.disclose("assumed", "The tests use the values themselves, not their logarithms")
        source.notes.append('To test the logarithms, set chart.testScale to "log".')
