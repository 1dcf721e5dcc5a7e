"""The ways in which a right-angled line might join two boxes, in a flow that runs down."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from figures.core.graphics.geometry import Box
from figures.core.kinds.diagram.curves import Point

STUB, ARROW_ROOM, TRACK, SMALLEST_JOG = 6.0, 10.0, 4.5, 5.0
Option = tuple[float, list[Point]]
"""What it costs the reader, and its corners. It starts and ends within the boxes."""


@dataclass(frozen=True)
class Span:
    source: Box
    target: Box
    floor: float
    """The bottom of the source's rank."""
    ceiling: float
    """The top of the target's rank."""
    lanes: list[float]
    """Where a line might run along the flow, clear of what lies between."""
    is_aside: bool
    is_join: bool
    leaves_decision: bool
    enters_decision: bool


def options(span: Span) -> list[Option]:
    source, target = span.source, span.target
    found = list(_round_the_side(span))
    if source.bottom < target.top:
        found += [*_straight(span), *_forwards(span), *_one_bend(span)]
    elif target.bottom < source.top:
        found += [(cost + 1, line) for cost, line in (*_straight(span), *_one_bend(span))]
    else:
        found += _level(span)
    return sorted(found, key=lambda option: option[0])


def _ports(low: float, high: float) -> list[tuple[float, float]]:
    """Places along a side, each with its cost."""
    middle, step = (low + high) / 2, min((high - low) / 4, 14)
    return [(0, middle), *([(1.5, middle - step), (1.5, middle + step)] if step > 3.5 else [])]


def _straight(span: Span) -> Iterator[Option]:
    source, target = span.source, span.target
    (x1, y1), (x2, y2) = source.center, target.center
    low, high = max(source.left, target.left), min(source.right, target.right)
    # The line keeps to a diamond's corner, or else to the middle of the narrower box.
    meets_decision = span.leaves_decision or span.enters_decision
    keeps_to_source = span.leaves_decision if meets_decision else source.width <= target.width
    best, other = (x1, x2) if keeps_to_source else (x2, x1)
    if abs(x1 - x2) < 1.1:
        yield 0, [(best, y1), (best, y2)]
    off_centre = 1 if abs(x1 - x2) < 3 * SMALLEST_JOG else 3
    choices = [(min(off_centre, 1.8) if span.leaves_decision else off_centre, best)]
    for cost, x in [(0.1, other), *_ports(low, high)[1:]]:
        choices.append((cost + (3 if meets_decision else off_centre), x))
    for cost, x in choices:
        if low + 4 < x < high - 4:
            yield cost, [(x, y1), (x, y2)]


def _forwards(span: Span) -> Iterator[Option]:
    source, target = span.source, span.target
    y1, y2 = source.center[1], target.center[1]
    below = [span.floor + STUB + TRACK * step for step in (0.4, 1.4, -0.6, 2.4, 3.4)]
    above = [span.ceiling - ARROW_ROOM - TRACK * step for step in (0.3, 1.3, -0.7, 2.3, 3.3)]
    tracks = [*above, *below] if span.is_join else [*below, *above]
    tracks = [y for y in tracks if source.bottom + 3 <= y <= target.top - 6.8]
    ports = product(_ports(source.left, source.right), _ports(target.left, target.right))
    for ((cost1, x1), (cost2, x2)), (place, y) in product(ports, enumerate(tracks)):
        if abs(x1 - x2) >= SMALLEST_JOG:
            yield 2 + cost1 + cost2 + place / 20, [(x1, y1), (x1, y), (x2, y), (x2, y2)]
    x1, x2 = source.center[0], target.center[0]
    for lane, high, low in product(span.lanes, below[:2], above[:2]):
        if low - high > ARROW_ROOM and min(abs(lane - x1), abs(lane - x2)) >= SMALLEST_JOG:
            yield 6, [(x1, y1), (x1, high), (lane, high), (lane, low), (x2, low), (x2, y2)]


def _one_bend(span: Span) -> Iterator[Option]:
    source, target = span.source, span.target
    (x1, y1), (x2, y2) = source.center, target.center
    for cost, x in _ports(target.left, target.right):
        if not source.left - 2 < x < source.right + 2:
            yield cost + (1.5 if span.leaves_decision else 3.2), [(x1, y1), (x, y1), (x, y2)]
    for cost, x in _ports(source.left, source.right):
        if not target.left - ARROW_ROOM < x < target.right + ARROW_ROOM:
            yield cost + (0 if span.is_aside else 3.3), [(x, y1), (x, y2), (x2, y2)]


def _round_the_side(span: Span) -> Iterator[Option]:
    source, target = span.source, span.target
    x1, x2 = source.center[0], target.center[0]
    ports = product(_ports(source.top, source.bottom), _ports(target.top, target.bottom))
    for ((cost1, y1), (cost2, y2)), (place, lane) in product(ports, enumerate(span.lanes)):
        is_clear = not any(box.left - STUB < lane < box.right + STUB for box in (source, target))
        if is_clear and abs(y1 - y2) >= SMALLEST_JOG:
            yield 4 + cost1 + cost2 + place / 20, [(x1, y1), (lane, y1), (lane, y2), (x2, y2)]


def _level(span: Span) -> Iterator[Option]:
    source, target = span.source, span.target
    (x1, y1), (x2, y2) = source.center, target.center
    for cost, y in _ports(max(source.top, target.top), min(source.bottom, target.bottom)):
        yield cost, [(x1, y), (x2, y)]
    for y in (span.floor + ARROW_ROOM, span.ceiling - ARROW_ROOM):
        for (cost1, a), (cost2, b) in product(*(_ports(e.left, e.right) for e in (source, target))):
            yield 4 + cost1 + cost2, [(a, y1), (a, y), (b, y), (b, y2)]
