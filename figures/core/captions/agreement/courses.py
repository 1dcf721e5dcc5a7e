"""Judges where a caption says that a line peaks or is lowest, and what it reaches at some x."""

import math
import re
from collections.abc import Iterator, Mapping
from typing import Any

from figures.core.captions.agreement.claim import NAME
from figures.core.captions.agreement.conversions import axis_unit, ratio
from figures.core.captions.agreement.findings import CLAUSE, NEGATED, is_of_the_figure
from figures.core.captions.agreement.reading import Reader
from figures.core.captions.agreement.record import Part
from figures.core.captions.agreement.text import NUMBER, Span, numeral, telling_words
from figures.core.captions.agreement.verdicts import AGREES, Verdict, wrong
from figures.core.graphics.text.prose import listed, number, readable

_UNIT = r"%|[^\W\d_][^\s,;:()]*(?<!\.)"
_ABOUT = r"(?P<about>about |around |approximately |[~≈])?"
_WHEN = re.compile(
    rf"\b(?:at|on|after|in|(?<=peaked)(?= \d)) {_ABOUT}"
    rf"(?:(?P<label>[A-Za-z]+) )?(?P<x>{NUMBER})(?![–-]|\.\d| to \d)"
    rf"(?: ?(?P<unit>{_UNIT}))?"
)
_TURN = re.compile(
    r"(?i)(?<!from its )(?<!from the )(?<!from a )(?<!after the )(?<!after its )"
    r"\b(?:reach\w+ )?(?:(?P<top>peak(?:ed|s|ing)?|maxim(?:um|al)|highest)"
    r"|nadir|trough|minim(?:um|al)|lowest)\b(?: levels?| concentrations?)?(?: occurred)?"
)
_VALUE = re.compile(
    r"\b(?:reach\w+|was|averaged|peak\w* (?:at|of)|(?:nadir|maximum|minimum) of"
    rf"|(?:rose|fell|increased|decreased|dropped|declined) to) {_ABOUT}(?P<y>{NUMBER})"
    rf"(?: ?± ?[\d.]+)? ?(?P<unit>{_UNIT})(?: in \S+(?: \w+)?)? $"
)
_MOVES_ON = re.compile(rf",|\band\b(?! {NAME})|\b(?:to|then|lower|higher|\w+creased|reduced)\b")
_ONE_OF_SEVERAL = re.compile(r"(?i)\b(?:first|second\w*|again|local|smaller|differen\w+|than)\b")


def courses_of(subject: Any) -> dict[str, dict[float, float]]:
    if subject.kind != "chart" or subject.spec.chart.type != "line":
        return {}
    plot = subject.plot
    courses: dict[str, dict[float, float]] = {}
    if plot.x.kind in {"linear", "log"} and not subject.evidence.sampling.is_path:
        for layer in plot.layers:
            if layer.keyed and layer.role in {"line", "points"}:
                known = {x: y for x, y in layer.points.tolist() if math.isfinite(y)}
                courses[readable(plot.series[layer.series])] = known
    return {name: course for name, course in courses.items() if course}


def judge_courses(text: str, sentence: Span, part: Part) -> Iterator[tuple[Span, Verdict]]:
    for clause in CLAUSE.finditer(text, *sentence) if part.courses else []:
        times = [(x, scale) for x in _WHEN.finditer(text, *clause.span()) if (scale := _x(x, part))]
        if not times or NEGATED.search(clause[0]) or _ONE_OF_SEVERAL.search(clause[0]):
            continue
        when, scale = times[0]
        masked, mentions = Reader.of([part]).masked(text, *clause.span())
        turn = _TURN.search(text, clause.start(), when.start())
        value = _VALUE.search(text, clause.start(), when.start())
        subject = text[clause.start() : value.start() if value else when.start()]
        if not is_of_the_figure(_TURN.sub("", subject), part):
            continue
        meant = {x: y for x, y in part.courses.items() if x in mentions.values()}
        # With several times, nothing says which group goes with the first.
        is_of_each = f"{NAME} and {NAME}" in masked[clause.start() :]
        holds = all if is_of_each and not re.search(r"\d", masked[when.end() :]) else any
        meant, at = meant or dict(part.courses), numeral(when, "x")
        if turn and not _MOVES_ON.search(masked, turn.end(), when.start()):
            turns = {x: _turns(y, is_top=bool(turn["top"])) for x, y in meant.items()}
            slack = 0.25 * bool(when["about"])
            is_right = holds(
                any(
                    at.rounds(x / scale) or math.isclose(x / scale, at.value, rel_tol=slack)
                    for x in each
                )
                for each in turns.values()
            )
            where = _listed({x: y[0] / scale for x, y in turns.items()})
            truth = f"its {'highest' if turn['top'] else 'lowest'} value at {where}"
            yield (turn.start(), when.end()), AGREES if is_right else wrong(truth)
        if value and (size := _ratio(axis_unit(part, 1), value["unit"])):
            found = {
                name: y * size
                for name, course in meant.items()
                for x, y in course.items()
                if math.isclose(x, at.value * scale)
            }
            said, slack = numeral(value, "y"), 0.1 * bool(value["about"])
            is_right = holds(
                said.rounds(y) or math.isclose(y, said.value, rel_tol=slack) for y in found.values()
            )
            if found:
                verdict = AGREES if is_right else wrong(f"{_listed(found)} there")
                yield (value.start("y"), when.end()), verdict


def _x(when: re.Match[str], part: Part) -> float | None:
    """What brings it to the unit of the x axis. None if it is no place on that axis."""
    if telling_words(when["label"] or "") & telling_words(part.drafted.labels[0]):
        return 1
    return None if when["label"] else _ratio(when["unit"] or "", axis_unit(part, 0))


def _ratio(unit: str, other: str) -> float | None:
    return None if not (unit and other) else 1 if unit == other else ratio(unit, other)


def _turns(course: Mapping[float, float], *, is_top: bool) -> list[float]:
    """A nadir may be the lowest after the start, and a peak the highest."""
    pick, points = max if is_top else min, list(course.items())
    inner = pick(points[1:] or points, key=lambda point: point[1])
    extreme = pick(course.values())
    return [x for x, y in points if math.isclose(y, extreme)] + [inner[0]] * (
        inner not in (points[-1], *points[1:2])
    )


def _listed(values: Mapping[str, float]) -> str:
    return listed(number(x) + f" ({name})" * bool(name) for name, x in values.items())
