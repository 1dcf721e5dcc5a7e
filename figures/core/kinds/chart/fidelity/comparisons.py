"""Reads the brackets, stars, letters and printed P values, and holds them to the tests."""

from collections.abc import Sequence

import numpy as np

from figures.core.graphics.geometry import Box
from figures.core.graphics.text import markup
from figures.core.kinds.chart.fidelity import p_values
from figures.core.kinds.chart.fidelity.expected_tests import OVERALL, Expected, Tests
from figures.core.kinds.chart.fidelity.frame import ReadFrame
from figures.core.kinds.chart.fidelity.placing import Extents, Slot, slot_at, slots_of
from figures.core.kinds.chart.fidelity.printed import states_p
from figures.core.kinds.chart.fidelity.readback import TOLERANCE
from figures.core.kinds.chart.fidelity.tracing import Untrue
from figures.core.scene.model import Shape, Text
from figures.core.spec.chart import COUNT_TESTS, PAIRED_TESTS

KNOWN = frozenset({"logrank", *p_values.OF_TWO_SAMPLES, *OVERALL, *COUNT_TESTS})
_ALPHA = 0.05
_STARS = {
    "ns": (_ALPHA, np.inf),
    "*": (0.01, _ALPHA),
    "**": (0.001, 0.01),
    "***": (0.0001, 0.001),
    "****": (-np.inf, 0.0001),
}


def drop_incomplete_pairs(frame: ReadFrame) -> None:
    """A paired test is drawn from the subjects that have every condition which it links."""
    tests, families = Tests(frame), list[set[Slot]]()
    for pair in tests.pairs if frame.chart.compare in PAIRED_TESTS else []:
        linked = [family for family in families if family.intersection(pair)]
        families = [x for x in families if x not in linked] + [set(pair).union(*linked)]
    for family in families:
        complete = set.intersection(*(set(tests.sample(x).subjects.tolist()) for x in family))
        for series, x in family:
            own = frame.values[series]
            frame.values[series] = own.take((own.x != x) | np.isin(own.subjects, list(complete)))


def check_p_values(frames: Sequence[ReadFrame]) -> None:
    """Holm's correction is for all the tests of a figure."""
    expected = [list(Tests(frame).expected()) for frame in frames]
    family = [each.p for own in expected for each in own if each.needs_holm]
    lows, highs = (p_values.holm([p[end] for p in family]) for end in (0, 1))
    adjusted = dict(zip(family, zip(lows, highs, strict=True), strict=True))
    for frame, own in zip(frames, expected, strict=True):
        is_adjusted = frame.chart.correction != "none"
        true = [x._replace(p=adjusted[x.p]) if x.needs_holm and is_adjusted else x for x in own]
        true *= frame.chart.p_show != "none"
        _check_remarks(frame, [each for each in true if each.leads])
        check = _check_letters if frame.chart.p_style == "letters" else _check_brackets
        check(frame, [each for each in true if not each.leads])


def _may_be_hidden(frame: ReadFrame, each: Expected) -> bool:
    return frame.chart.p_show == "significant" and not each.is_overall and each.p[1] >= _ALPHA


def _check_remarks(frame: ReadFrame, expected: list[Expected]) -> None:
    remarks = frame.scene.find(Text, "remark")
    expected = [each for each in expected if not _may_be_hidden(frame, each)]
    if len(remarks) != len(expected):
        message = f"{len(remarks)} test results are printed, and {len(expected)} are asked for."
        raise Untrue(message, [text.box for text in remarks])
    for each in expected:
        true = (x for x in remarks if any(states_p(x.words, lead, each.p) for lead in each.leads))
        if (text := next(true, None)) is None:
            raise _misstated(remarks[0], each)
        remarks.remove(text)
        frame.tracer.checked["P value"] += 1


def _check_brackets(frame: ReadFrame, expected: list[Expected]) -> None:
    lines, labels = frame.scene.find(Shape, "bracket"), frame.scene.find(Text, "p-value")
    pairs = {frozenset(each.pair or ()): each for each in expected}
    miscounted = Untrue(
        f"There are {len(lines)} brackets and {len(labels)} p values for {len(pairs)} comparisons.",
        [each.box for each in [*lines, *labels]] or [frame.tracer.frame],
    )
    if len(lines) != len(labels):
        raise miscounted
    extents = slots_of(frame) if lines else {}
    for line in lines:
        along = frame.tracer.turned(line.vertices)[:, 0]
        first, second = (_slot_under(frame, extents, end) for end in (along.min(), along.max()))
        if not (first and second and (true := pairs.pop(frozenset((first, second)), None))):
            raise Untrue("A bracket does not join groups that are to be compared.", [line.box])
        if (label := _label_on(line, labels, is_turned=frame.tracer.is_turned)) is None:
            raise Untrue("A bracket has no p value on it.", [line.box])
        is_within = first.series is second.series and first.series.group
        leads = ["", f"{first.series.group}:" * bool(is_within)]
        states = _states_stars if frame.chart.p_style == "stars" else states_p
        is_unwanted = frame.chart.p_show == "significant" and true.p[0] >= _ALPHA
        if is_unwanted or not any(states(label.words, lead, true.p) for lead in leads):
            raise _misstated(label, true)
        if not frame.chart.p_values:
            frame.tracer.checked["P value"] += 1
    if not all(_may_be_hidden(frame, each) for each in pairs.values()):
        raise miscounted


def _check_letters(frame: ReadFrame, expected: list[Expected]) -> None:
    """Two groups share a letter if, and only if, they do not differ."""
    labels, extents = frame.scene.find(Text, "p-value"), slots_of(frame)
    centers = frame.tracer.turned(np.array([x.box.center for x in labels]).reshape(-1, 2))
    slots = [slot_at(frame, extents, along, slack=1) for along in centers[:, 0]]
    found = dict(zip(slots, labels, strict=True))
    wanted = {slot for each in expected for slot in each.pair or ()}
    if found.keys() != wanted or len(labels) != len(wanted) or frame.scene.find(Shape, "bracket"):
        raise Untrue("The letters do not stand one over each group.", [frame.tracer.frame])
    for each in expected:
        first, second = (found[slot] for slot in each.pair or ())
        do_share = bool(set(first.words) & set(second.words))
        if each.p[1] < _ALPHA if do_share else each.p[0] >= _ALPHA:
            raise Untrue(
                f"“{first.words}” and “{second.words}” stand over groups whose test gives "
                f"{np.mean(each.p):.3g}.",
                [first.box, second.box],
            )
        frame.tracer.checked["P value"] += 1


def _slot_under(frame: ReadFrame, extents: Extents, along: float) -> Slot | None:
    if frame.chart.compare not in COUNT_TESTS:
        return slot_at(frame, extents, along)
    axis = frame.tracer.along
    place = float(axis.value(np.array(along)))
    is_central = abs((place - round(place)) * axis.points_per_unit) <= 2 * TOLERANCE
    return Slot(next(iter(frame.values)), round(place)) if is_central else None


def _states_stars(text: str, lead: str, bounds: p_values.Bounds) -> bool:
    sign = markup.squeezed(text).removeprefix(markup.squeezed(markup.plain(lead)))
    return sign in _STARS and bounds[1] >= _STARS[sign][0] and bounds[0] < _STARS[sign][1]


def _misstated(text: Text, true: Expected) -> Untrue:
    return Untrue(f"“{text.words}” stands where the test gives {np.mean(true.p):.3g}.", [text.box])


def _label_on(line: Shape, labels: list[Text], *, is_turned: bool) -> Text | None:
    x, y = line.box.center
    middle = Box.at(line.box.right + 3, y, 1) if is_turned else Box.at(x, line.box.top - 3, 1)
    return next((label for label in labels if label.box.overlaps(middle)), None)
