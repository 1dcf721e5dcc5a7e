"""Which groups `chart.compare` tests against which, and the record of each test."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from figures.core.arrays import Rows
from figures.core.evidence import TestResult
from figures.core.graphics.text import markup
from figures.core.kinds.chart.data.arrangement import Arrangement, Sample
from figures.core.kinds.chart.data.series import is_called
from figures.core.kinds.chart.data.source import Source
from figures.core.kinds.chart.printed import Bracket
from figures.core.spec.chart import Compared
from figures.core.stats import Undefined, comparing
from figures.core.stats.comparing import Comparison, Correction
from figures.core.tables.sampling import Group
from proofplate.errors import Refusal
from proofplate.wording import quoted_list

MOST_UNASKED = 28
"""Every pair of eight groups."""
_TESTS = {
    "welch": comparing.welch,
    "paired_t": comparing.paired_t,
    "mann_whitney": comparing.mann_whitney,
}

Pair = tuple[Sample, Sample]


def complete_pairs(arranged: Arrangement) -> Arrangement:
    """For a paired test, only the subjects that it can use: the marks must show what is tested."""
    source = arranged.source
    if source.chart.compare != "paired_t":
        return arranged
    families: list[set[Sample]] = []
    for pair in _pairs(arranged):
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
    source, along_x = arranged.source, arranged.source.kind.pairs_rows
    if source.chart.compare is None:
        return []
    pairs = _pairs(arranged)
    tests = [_test(source, *pair) for pair in pairs]
    shown = record(source, [replace(a.group, against=b.group) for a, b in pairs], tests)
    source.notes.append(f"Brackets show p values ({tests[0].name}, two-sided).")
    if source.chart.compare != "paired_t" and _shares_subjects(source, pairs):
        source.disclose("assumed", "The test is unpaired, though its groups share subject names")
    is_log = getattr(source.chart, f"{source.y_key}_scale") in ("log", "log2")
    if is_log and source.chart.compare != "mann_whitney":
        source.disclose("assumed", "The tests use the values themselves, not their logarithms")
    # Series that run along x lie too close together for a bracket's ends to tell them apart.
    return [
        Bracket(
            f"{a.series.name}:" if along_x and a.series.name and a.series is b.series else "",
            p,
            a.place,
            b.place,
            arranged.width * 0.4,
        )
        for (a, b), p in zip(pairs, shown, strict=True)
    ]


def record(
    source: Source, groups: Sequence[Group], tests: Sequence[Comparison], p_name: str = "p"
) -> list[float]:
    """Report a family of tests, and give the p values to print."""
    raw = [test.p for test in tests]
    # The family is all the tests of the figure, in whatever frame.
    every = [p for own in source.scope.pooled("p values", raw) for p in own]
    is_adjusted = source.chart.correction == "holm" and len(every) > 1
    adjusted = zip(every, comparing.holm(every), strict=True) if is_adjusted else ()
    corrections = {p: Correction("Holm", len(every), corrected) for p, corrected in adjusted}
    results = [
        TestResult(group, test, corrections.get(test.p))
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


def subjects_of(source: Source, sample: Sample) -> Rows:
    """A number for each value's subject. In a wide table each row is a subject."""
    if source.subject:
        return source.subject.categories().codes[sample.rows]
    if len(source.chart.y_columns) < 2:
        source.required(None, "subject", by="Pairing")
    return sample.rows


def _shares_subjects(source: Source, pairs: list[Pair]) -> bool:
    if source.subject is None and not source.kind.pairs_rows:
        return False
    return any(np.isin(subjects_of(source, a), subjects_of(source, b)).any() for a, b in pairs)


def _pairs(arranged: Arrangement) -> list[Pair]:
    """Unless `pairs` says otherwise, a series that follows its subjects is compared with itself."""
    source = arranged.source
    samples = sorted((each for own in arranged.samples for each in own), key=lambda x: x.place)
    if source.chart.pairs:
        return _named_pairs(source, samples)
    return _all_pairs(samples, along_x=source.kind.pairs_rows)


def _all_pairs(samples: list[Sample], *, along_x: bool) -> list[Pair]:
    by_family: dict[object, list[Sample]] = {}
    for sample in samples:
        key = sample.series.index if along_x else sample.category
        by_family.setdefault(key, []).append(sample)
    families = [family for family in by_family.values() if len(family) > 1] or [samples]
    count = sum(len(family) * (len(family) - 1) // 2 for family in families)
    if not count:
        raise Refusal("There is only one group, and nothing to compare.", field="chart.compare")
    if count > MOST_UNASKED:
        raise Refusal(
            f"Comparing every pair would draw {count:,} brackets, and {MOST_UNASKED} is the most.",
            field="chart.pairs",
            suggestion='Name those that matter, as in "pairs": [["Control", "Treated"]].',
        )
    return [pair for family in families for pair in combinations(family, 2)]


def _named_pairs(source: Source, samples: list[Sample]) -> list[Pair]:
    pairs: dict[frozenset[Sample], Pair] = {}
    for index, names in enumerate(source.chart.pairs or []):
        field = f"chart.pairs.{index}"
        firsts, seconds = (_called(samples, name, field) for name in names)
        found = [
            (a, b)
            for a in firsts
            for b in seconds
            if a is not b and (len(firsts) == len(seconds) == 1 or _are_alike(a, b))
        ]
        if not found or set(firsts) & set(seconds):
            raise Refusal(
                f"{field} must name two different values of x, or two groups that share one.",
                field=field,
                suggestion="To name one group at one x, write [x, group].",
            )
        for pair in found:
            pairs.setdefault(frozenset(pair), pair)
    return list(pairs.values())


def _are_alike(first: Sample, second: Sample) -> bool:
    return first.series is second.series or first.category == second.category


def _called(samples: list[Sample], name: Compared, field: str) -> list[Sample]:
    if isinstance(name, list):
        x, group = name
        found = [s for s in samples if is_called(s.category, x) and is_called(s.series.name, group)]
    else:
        found = [s for s in samples if is_called(s.category, name)]
        found = found or [s for s in samples if s.series.name and is_called(s.series.name, name)]
    if not found:
        known = [*(s.category for s in samples), *(s.series.name for s in samples)]
        names = quoted_list([markup.plain(each) for each in dict.fromkeys(known) if each], 30)
        raise Refusal(f"{name!r} is not in the chart, which has {names}.", field=field)
    return found


def _test(source: Source, first: Sample, second: Sample) -> Comparison:
    assert source.chart.compare
    for sample in (first, second):
        if len(sample.values) < 2:
            unit = "subject" if source.subject else "value"
            raise Refusal(
                f"{sample.quoted} has only one {unit}, and a test needs two in each group.",
                field="chart.compare",
                suggestion="Give each observation a row, or leave the group out of chart.pairs.",
            )
    left, right = np.arange(len(first.values)), np.arange(len(second.values))
    if source.chart.compare == "paired_t":
        subjects = subjects_of(source, first), subjects_of(source, second)
        _, left, right = np.intersect1d(*subjects, return_indices=True)
    for sample, taken in ((first, left), (second, right)):
        source.record_tested(sample.group, sample.rows[taken], len(taken))
    try:
        return _TESTS[source.chart.compare](first.values[left], second.values[right])
    except Undefined as reason:
        raise Refusal(
            f"{first.quoted} and {second.quoted} cannot be compared: {reason}.",
            field="chart.compare",
            suggestion="Name the other comparisons in chart.pairs, or choose another test.",
        ) from None
