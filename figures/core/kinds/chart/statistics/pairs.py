"""Which groups are compared with which."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import combinations

from figures.core.arrays import Rows
from figures.core.graphics.text import markup
from figures.core.kinds.chart.data.arrangement import Arrangement, Sample
from figures.core.kinds.chart.data.series import is_called
from figures.core.kinds.chart.data.source import Source
from figures.core.spec.chart import Compared
from figures.core.spec.limits import at_most
from figures.core.tables.sampling import Group
from proofplate.errors import Refusal
from proofplate.wording import quoted_list

MOST_UNASKED = 28
"""Every pair of eight groups."""
MOST_LETTERED = 16

Pair = tuple[Sample, Sample]


def samples_of(arranged: Arrangement) -> list[Sample]:
    return sorted((each for own in arranged.samples for each in own), key=lambda x: x.place)


def group_of_pair(pair: Pair) -> Group:
    first, second = (each.group for each in pair)
    return replace(first, against=second)


def subjects_of(source: Source, sample: Sample) -> Rows:
    """A number for each value's subject. In a wide table each row is a subject."""
    if source.subject:
        return source.subject.categories().codes[sample.rows]
    if len(source.chart.y_columns) < 2:
        source.required(None, "subject", by="Pairing")
    return sample.rows


def pairs_of(arranged: Arrangement, *, at_the_end: bool = False) -> list[Pair]:
    source, samples = arranged.source, samples_of(arranged)
    if at_the_end and len(arranged.all_series) > 1 and not source.chart.pairs:
        samples = [each for each in samples if each.x == samples[-1].x]
    return pairs_among(source, samples)


def pairs_among(source: Source, samples: list[Sample]) -> list[Pair]:
    """Unless `pairs` says otherwise, a series that follows its subjects is compared with itself."""
    if source.chart.pairs:
        fields = (f"chart.pairs.{index}" for index in range(len(source.chart.pairs)))
        named = (
            pair
            for x in zip(source.chart.pairs, fields, strict=True)
            for pair in pairs_called(samples, *x)
        )
        return _distinct(named)
    if len(samples) < 2:
        raise Refusal("There is only one group, and nothing to compare.", field="chart.compare")
    if source.chart.control is not None:
        return against_control(samples, source.chart.control)
    if source.chart.p_style == "letters":
        at_most(len(samples), MOST_LETTERED, "groups to give letters", "chart.pStyle")
        return list(combinations(samples, 2))
    return _all_pairs(samples, along_x=source.kind.pairs_rows)


def _all_pairs(samples: list[Sample], *, along_x: bool) -> list[Pair]:
    by_family: dict[object, list[Sample]] = {}
    for sample in samples:
        key = sample.series.index if along_x else sample.category
        by_family.setdefault(key, []).append(sample)
    families = [family for family in by_family.values() if len(family) > 1] or [samples]
    count = sum(len(family) * (len(family) - 1) // 2 for family in families)
    if count > MOST_UNASKED:
        raise Refusal(
            f"Comparing every pair would draw {count:,} brackets, and {MOST_UNASKED} is the most.",
            field="chart.pairs",
            suggestion='Name those that matter, as in "pairs": [["Control", "Treated"]], '
            'or a chart.control; or set chart.pStyle to "letters".',
        )
    return [pair for family in families for pair in combinations(family, 2)]


def against_control(samples: list[Sample], name: Compared) -> list[Pair]:
    """The control comes second, so that a difference is the effect of the treatment."""
    controls = _called(samples, name, "chart.control")
    others = [each for each in samples if each not in controls]
    found = [(a, b) for a in others for b in controls if len(controls) == 1 or _are_alike(a, b)]
    if not found:
        raise Refusal(f"There is nothing to compare with {name!r}.", field="chart.control")
    at_most(len(found), MOST_UNASKED, "comparisons with the control", "chart.control")
    return found


def pairs_called(samples: list[Sample], names: list[Compared], field: str) -> list[Pair]:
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
    return found


def _distinct(pairs: Iterable[Pair]) -> list[Pair]:
    found: dict[frozenset[Sample], Pair] = {}
    for pair in pairs:
        found.setdefault(frozenset(pair), pair)
    return list(found.values())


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
