"""Which groups a request compares, and the P value that is printed for each pair."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from figures.core.graphics.geometry import Box
from figures.core.kinds.chart.fidelity import p_values
from figures.core.kinds.chart.fidelity.frame import ReadFrame, Series
from figures.core.kinds.chart.fidelity.placing import Slot, slot_at, slots_of
from figures.core.kinds.chart.fidelity.printed import states_p
from figures.core.kinds.chart.fidelity.samples import is_called
from figures.core.kinds.chart.fidelity.survival import cohorts_of
from figures.core.kinds.chart.fidelity.tracing import Untrue
from figures.core.scene.model import Shape, Text
from figures.core.spec.chart import Compared

KNOWN = frozenset({"logrank", *p_values.OF_TWO_SAMPLES})


class _Printed(NamedTuple):
    text: Text
    subjects: Sequence[str]
    """What may go before its P."""
    p: p_values.Bounds
    """Before any correction."""


def drop_incomplete_pairs(frame: ReadFrame) -> None:
    """A paired test is drawn from the subjects that have every condition which it links."""
    families: list[set[Slot]] = []
    for pair in _pairs(frame) if frame.chart.compare == "paired_t" else []:
        linked = [family for family in families if family.intersection(pair)]
        families = [x for x in families if x not in linked] + [set(pair).union(*linked)]
    for family in families:
        complete = set.intersection(*(set(_by_subject(frame, slot)) for slot in family))
        for series, x in family:
            own = frame.values[series]
            frame.values[series] = own.take((own.x != x) | np.isin(own.subjects, list(complete)))


def _printed_in(frame: ReadFrame) -> Iterator[_Printed]:
    test = frame.chart.compare
    lines, labels = frame.scene.find(Shape, "bracket"), frame.scene.find(Text, "p-value")
    remarks = frame.scene.find(Text, "remark")
    tests = list(_logrank_tests(frame)) if test == "logrank" else []
    if len(remarks) != len(tests):
        message = f"{len(remarks)} test results are printed, and {len(tests)} are asked for."
        raise Untrue(message, [text.box for text in remarks])
    yield from (_Printed(text, *each) for text, each in zip(remarks, tests, strict=True))

    pairs = {frozenset(pair) for pair in _pairs(frame)} if test not in (None, "logrank") else set()
    if not len(lines) == len(labels) == len(pairs):
        raise Untrue(
            f"There are {len(lines)} brackets and {len(labels)} p values for {len(pairs)} "
            "comparisons.",
            [each.box for each in [*lines, *labels]] or [frame.tracer.frame],
        )
    extents = slots_of(frame) if lines else {}
    for line in lines:
        along = frame.tracer.turned(line.vertices)[:, 0]
        first, second = (slot_at(frame, extents, end) for end in (along.min(), along.max()))
        if not (first and second and frozenset((first, second)) in pairs):
            raise Untrue("A bracket does not join groups that are to be compared.", [line.box])
        pairs.remove(frozenset((first, second)))
        if (label := _label_on(line, labels, is_turned=frame.tracer.is_turned)) is None:
            raise Untrue("A bracket has no p value on it.", [line.box])
        is_within = first.series is second.series and first.series.group
        yield _Printed(
            label, ["", f"{first.series.group}:" * bool(is_within)], _p(frame, first, second)
        )


def check_p_values(frames: Sequence[ReadFrame]) -> None:
    """A correction is for all the tests of a figure."""
    family = [(frame, each) for frame in frames for each in _printed_in(frame)]
    lows, highs = (p_values.holm([each.p[end] for _, each in family]) for end in (0, 1))
    for (frame, (text, subjects, raw)), low, high in zip(family, lows, highs, strict=True):
        true = raw if frame.chart.correction == "none" else (low, high)
        frame.tracer.checked["P value"] += 1
        if not any(states_p(text.words, subject, true) for subject in subjects):
            message = f"“{text.words}” stands where the test gives {np.mean(true):.3g}."
            raise Untrue(message, [text.box])


def _p(frame: ReadFrame, *slots: Slot) -> p_values.Bounds:
    test = frame.chart.compare or ""
    if test == "paired_t":
        first, second = (_by_subject(frame, slot) for slot in slots)
        values = [np.array([each[subject] for subject in first]) for each in (first, second)]
    else:
        values = [frame.values[series].y[frame.values[series].x == x] for series, x in slots]
    return p_values.OF_TWO_SAMPLES[test](*values)


def _by_subject(frame: ReadFrame, slot: Slot) -> dict[int, float]:
    own = frame.values[slot.series].take(frame.values[slot.series].x == slot.x)
    return dict(zip(own.subjects.tolist(), own.y.tolist(), strict=True))


def _pairs(frame: ReadFrame) -> Iterator[tuple[Slot, Slot]]:
    """As named; or the series within each category; or else every two groups.

    Where subjects are joined by lines, each series is compared with itself.
    """
    slots = [Slot(series, int(x)) for series, own in frame.values.items() for x in own.by_x.keys]
    for names in frame.chart.pairs or []:
        firsts, seconds = (_called(frame, slots, name) for name in names)
        is_single = len(firsts) == len(seconds) == 1
        for a in firsts:
            yield from ((a, b) for b in seconds if is_single or a.series is b.series or a.x == b.x)
    if not frame.chart.pairs:
        part = 0 if any(series.has("pair") for series in frame.series) else 1
        alike = [(a, b) for a, b in combinations(slots, 2) if a[part] == b[part]]
        yield from alike or combinations(slots, 2)


def _called(frame: ReadFrame, slots: list[Slot], name: Compared) -> list[Slot]:
    categories = frame.tracer.along.axis.categories
    if isinstance(name, list):
        at_x = [slot for slot in slots if is_called(categories[slot.x], name[0])]
        return [slot for slot in at_x if _is_series(slot.series, name[1])]
    at_x = [slot for slot in slots if is_called(categories[slot.x], name)]
    return at_x or [slot for slot in slots if _is_series(slot.series, name)]


def _is_series(series: Series, wanted: object) -> bool:
    return is_called(series.group, wanted)


def _logrank_tests(frame: ReadFrame) -> Iterator[tuple[list[str], p_values.Bounds]]:
    cohorts = cohorts_of(frame)
    pairs = [
        [next(each for each in cohorts if _is_series(each, name)) for name in names]
        for names in frame.chart.pairs or []
    ]
    for pair in {frozenset(each): each for each in pairs}.values():
        names = [f"{a.group} vs {b.group}: log-rank" for a, b in (pair, pair[::-1])]
        yield names, p_values.logrank([cohorts[series] for series in pair])
    if not pairs:
        yield ["Log-rank"], p_values.logrank([*cohorts.values()])


def _label_on(line: Shape, labels: list[Text], *, is_turned: bool) -> Text | None:
    x, y = line.box.center
    middle = Box.at(line.box.right + 3, y, 1) if is_turned else Box.at(x, line.box.top - 3, 1)
    return next((label for label in labels if label.box.overlaps(middle)), None)
