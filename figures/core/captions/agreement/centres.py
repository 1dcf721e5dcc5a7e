"""The one value that stands for each group of a figure: its bar, point, cell, median or curve."""

import re
from collections.abc import Sequence

from figures.core.captions.agreement.names import Mention
from figures.core.captions.agreement.record import Part
from figures.core.captions.shown import Value, X

_OF_THE_EVENT = re.compile(r"(?i)\bdied\b|death|mortality|incidence|\brisk|hazard|relapsed")


def centres(part: Part, mentions: Sequence[Mention], words: str, unit: str = "") -> list[Value]:
    """Each has a name for each dimension. A curve is read at the times that are mentioned."""
    if not (steps := part.named("step")):
        return part.named("mark") or [
            x._replace(names=("", "", "", *x.names)[-3:])
            for x in part.named("median") or part.named("mean")
        ]
    times = [x.name for x in mentions if x.dimension == X]
    is_of_event, curves = _OF_THE_EVENT.search(words), {x.names[:X] for x in steps}
    medians = [x._replace(names=("", "", *x.names, "")[-3:]) for x in part.named("median")]
    if not (times or is_of_event or unit == "%") and (unit or len(medians) == len(curves)):
        return medians
    found = []
    for curve in sorted(curves):
        own = [(float(x.names[X]), x.value) for x in steps if x.names[:X] == curve]
        for time in times or [""]:
            at = float(time or own[-1][0])
            share = min((y for x, y in own if x <= at), default=100)
            if at <= own[-1][0] or not share:
                found.append(
                    Value("mark", 100 - share if is_of_event else share, (*curve, time), "%")
                )
    return found


def by_series(values: Sequence[Value]) -> list[list[Value]]:
    series: dict[tuple[str, ...], list[Value]] = {}
    for each in values:
        series.setdefault(each.names[:X], []).append(each)
    return list(series.values())


def landmarks(values: Sequence[Value], mentions: Sequence[Mention], part: Part) -> list[Value]:
    """Along a scale, only its ends, peak and trough are spoken of without saying where they are."""
    if not part.shown.x_range:
        return list(values)
    named, found = {x.name for x in mentions}, []
    for own in by_series(values):
        low, *_, high = sorted(own * 2, key=lambda x: x.value)
        found += [x for x in own if x.names[X] in named or x in (own[0], own[-1], low, high)]
    return found
