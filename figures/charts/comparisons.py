"""Which groups `chart.compare` tests against which, and the record of each test."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from figures.charts.printed import Bracket
from figures.charts.samples import Arrangement, Sample
from figures.charts.source import Rows, Source, is_called
from figures.geometry import Floats
from figures.spec.chart import Compared
from figures.stats import Undefined, comparing
from figures.stats.comparing import Comparison
from figures.tables.wording import listed
from figures.text import markup
from proofplate.errors import Refusal

OPTIONS = frozenset({"compare", "pairs", "correction", "subject"})
MOST_UNASKED = 28
"""Every pair of eight groups."""
AS_INDEPENDENT = "The test takes all values as independent"
_FEW_FOR_RANKS = 8
_TESTS = {
    "welch": comparing.welch,
    "paired_t": comparing.paired_t,
    "mann_whitney": comparing.mann_whitney,
}

Pair = tuple[Sample, Sample]


def brackets(source: Source, arranged: Arrangement, *, along_x: bool = False) -> list[Bracket]:
    """With `along_x`, each series is compared with itself unless `pairs` says otherwise."""
    if not is_asked(source, list(_TESTS)):
        return []
    samples = [each for series in arranged.all_series for each in arranged.samples(source, series)]
    samples.sort(key=lambda sample: sample.place)
    pairs = _named_pairs(source, samples) if source.chart.pairs else _all_pairs(samples, along_x)
    tests = [_test(source, *pair) for pair in pairs]
    shown = record(source, [_name(*pair) for pair in pairs], tests)
    source.notes.append(f"Brackets show p values ({tests[0].method.split(',')[0]}, two-sided).")
    if source.chart.compare != "paired_t" and _repeats_subjects(source, pairs):
        source.notes.append(
            f"{AS_INDEPENDENT}, though some come from one subject. Use paired_t, or give one "
            "value for each subject."
        )
    is_rough = any("normal approximation" in test.method for test in tests)
    if is_rough and min(len(each.values) for pair in pairs for each in pair) < _FEW_FOR_RANKS:
        source.notes.append(
            "Tied values call for the normal approximation, whose p values can be too small in "
            f"groups of under {_FEW_FOR_RANKS}."
        )
    is_log = getattr(source.chart, f"{source.y_key}_scale") == "log"
    if is_log and source.chart.compare != "mann_whitney":
        source.notes.append("The tests use the values themselves, not their logarithms.")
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


def is_asked(source: Source, tests: Sequence[str]) -> bool:
    """Whether `compare` is set; it must be one of these tests."""
    chart, advice = source.chart, f"Set chart.compare to {' or '.join(tests)}."
    if chart.compare is None and chart.pairs:
        raise Refusal("chart.pairs needs a test.", field="chart.compare", suggestion=advice)
    if chart.compare and chart.compare not in tests:
        message = f"The {chart.compare} test does not suit a {chart.type} chart."
        raise Refusal(message, field="chart.compare", suggestion=advice)
    return chart.compare is not None


def record(
    source: Source, names: Sequence[str], tests: Sequence[Comparison], p_name: str = "p"
) -> list[float]:
    """Report a family of tests, and give the p values to print."""
    raw = [test.p for test in tests]
    is_adjusted = source.chart.correction == "holm" and len(tests) > 1
    shown = comparing.holm(raw) if is_adjusted else raw
    family = f"Holm correction for {len(tests)} comparisons"
    for name, test, p in zip(names, tests, shown, strict=True):
        for statistic, value in (test.details | {p_name: test.p}).items():
            source.record(statistic, name, value, test.method)
        if is_adjusted:
            source.record("p_adjusted", name, p, f"{test.method}; {family}")
    if len(tests) > 1:
        how = f"have the {family}" if is_adjusted else "are not corrected for their number"
        source.notes.append(f"The printed p values {how}.")
    return shown


def subjects_of(source: Source, sample: Sample) -> Rows:
    """A number for each value's subject, or -1. In a wide table each row is a subject."""
    column = source.column("subject")
    if column is None and len(source.ys) < 2 and len(source.chart.y_columns) < 2:
        source.required(column, "subject", by="Pairing")
    if column is None:
        return sample.rows
    codes = column.categories().codes[sample.rows]
    found, counts = np.unique(codes[codes >= 0], return_counts=True)
    if (counts > 1).any():
        name = column.categories().names[found[counts.argmax()]]
        raise Refusal(
            f"The subject {name!r} has {counts.max()} values in {sample.quoted}, so they cannot "
            "be paired.",
            field="chart.subject",
            suggestion="Tell the rows apart with chart.group or data.where.",
        )
    return codes


def _repeats_subjects(source: Source, pairs: list[Pair]) -> bool:
    column = source.column("subject")
    if column is None:
        return source.chart.type == "paired" and any(
            len(np.intersect1d(a.rows, b.rows)) for a, b in pairs
        )
    tested = (column.categories().codes[np.append(a.rows, b.rows)] for a, b in pairs)
    return any(len(np.unique(codes[codes >= 0])) < (codes >= 0).sum() for codes in tested)


def _all_pairs(samples: list[Sample], along_x: bool) -> list[Pair]:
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
        names = listed([markup.plain(each) for each in dict.fromkeys(known) if each], 30)
        raise Refusal(f"{name!r} is not in the chart, which has {names}.", field=field)
    return found


def _test(source: Source, first: Sample, second: Sample) -> Comparison:
    assert source.chart.compare
    for sample in (first, second):
        if len(sample.values) < 2:
            raise Refusal(
                f"{sample.quoted} has only one value, and a test needs at least two in each group.",
                field="chart.compare",
                suggestion="Give each observation a row, or leave the group out of chart.pairs.",
            )
    try:
        is_paired = source.chart.compare == "paired_t"
        values = _matched(source, first, second) if is_paired else (first.values, second.values)
        return _TESTS[source.chart.compare](*values)
    except Undefined as reason:
        raise Refusal(
            f"{first.quoted} and {second.quoted} cannot be compared: {reason}.",
            field="chart.compare",
            suggestion="Name the other comparisons in chart.pairs, or choose another test.",
        ) from None


def _matched(source: Source, first: Sample, second: Sample) -> tuple[Floats, Floats]:
    subjects = subjects_of(source, first), subjects_of(source, second)
    both, left, right = np.intersect1d(*subjects, return_indices=True)
    left, right = left[both >= 0], right[both >= 0]
    if len(left) < 2:
        raise Undefined("fewer than two subjects have a value in both")
    if alone := len(first.values) + len(second.values) - 2 * len(left):
        name = markup.plain(_name(first, second))
        source.notes.append(f"Values with no partner, and so not in the test of {name}: {alone}.")
    return first.values[left], second.values[right]


def _name(first: Sample, second: Sample) -> str:
    if first.category == second.category:
        return f"{first.series.name} vs {second.series.name}, {first.category}"
    if first.series is second.series:
        return ", ".join(
            filter(None, [first.series.name, f"{first.category} vs {second.category}"])
        )
    return f"{first.name} vs {second.name}"
