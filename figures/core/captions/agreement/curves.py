"""Judges the share that a caption says had survived to a given time, by the drawn curves."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import Any

from figures.core.captions.agreement.claim import Claim, with_names
from figures.core.captions.agreement.conversions import TIME, axis_unit, ratio
from figures.core.captions.agreement.reading import MOST_STATEMENTS, Reader
from figures.core.captions.agreement.record import Curve, Part
from figures.core.captions.agreement.text import NUMBER, SMALL_NUMBERS, Span, numeral, telling_words
from figures.core.captions.agreement.verdicts import AGREES, Verdict, wrong
from figures.core.graphics.text.prose import listed, readable

_WHEN = re.compile(
    rf"(?i)(?:(?<=\bat )|(?<=\bafter )|(?<=\bby )|(?<![\w.])(?=[\w.]+-))"
    rf"(?P<value>{NUMBER}|{'|'.join(SMALL_NUMBERS)})[- ](?P<unit>{TIME}|h)s?\b(?!-old)"
)
_SHARE = re.compile(
    rf"(?<![\w.–<>≤≥~-])(?P<value>{NUMBER})\s?%(?=[,;.)]|$| \(| (?:in|for|with|at|and|vs|versus)\b"
    r"| (?:of (?:\S+ ){1,3})?(?:were (?:still )?alive|survived))"
)
_INTERVAL = re.compile(r"95\s?% (?:CI|confidence)[^;)]*")
_OF_THE_CURVE = re.compile(r"(?i)surviv|\balive|\b(?:OS|[PDER]FS)\b|(?P<rises>incidence|mortality)")
_NO_READING = re.compile(
    r"(?i)median|differen|\b(?:by|than|over|about|approximately) [\d.]+\s?%|subgroup|among|histor"
    r"|\d-?,? and \d+[- ][a-z]"
)
_ENDPOINT = re.compile(r"(?i)\w+(?=-(?:free|specific))|\b[PDER]FS\b|(?<=incidence of )\w+")


def curves_of(subject: Any) -> dict[str, Curve]:
    """By group. Whichever way they are drawn, they fall from 100."""
    if subject.kind != "chart" or subject.spec.chart.type != "survival":
        return {}
    lines = [layer for layer in subject.plot.layers if layer.role == "line"]
    is_in_per_cent = "%" in subject.plot.y.title.text and any(
        x.points[:, 1].max() > 1 for x in lines
    )
    curves = {}
    for line in lines:
        times, heights = line.points.T
        fallen = abs(heights - heights[0]) * (1 if is_in_per_cent else 100)
        curves[readable(subject.plot.series[line.series])] = times.tolist(), (100 - fallen).tolist()
    return curves


def judge_survival(text: str, sentence: Span, part: Part) -> Iterator[tuple[Span, Verdict]]:
    said = text[slice(*sentence)]
    kinds = {bool(x["rises"]) for x in _OF_THE_CURVE.finditer(said)}
    endpoints = telling_words(" ".join(_ENDPOINT.findall(said)))
    if not part.curves or len(kinds) != 1 or _NO_READING.search(said):
        return
    if not endpoints <= part.subject_words:
        return
    masked, mentions = Reader.of([part]).masked(text, *sentence)
    masked = _INTERVAL.sub(lambda found: "_" * len(found[0]), masked)
    times, shares = (list(x.finditer(masked, *sentence)) for x in (_WHEN, _SHARE))
    times = times * len(shares) if len(times) == 1 else times
    if len(times) != len(shares) or len(shares) > MOST_STATEMENTS:
        return
    claims = []
    for share in shares:
        whose = re.match(r" (?:in|for|with|of) (?:[a-z]+ )?\W\S*", masked[share.end() :])
        span = share.start(), share.end() + (whose.end() if whose else 0)
        claims.append(Claim("share", numeral(share, "value"), span, said, "", ""))
    named = with_names(claims, mentions, masked, sentence[0])
    for claim, when, share in zip(named, times, shares, strict=True):
        scale = ratio(when["unit"], axis_unit(part, 0))
        at = numeral(when, "value").value * (scale or 0)
        meant = {x: y for x, y in part.curves.items() if x in claim.names} or part.curves
        if not scale or any(at > ends[-1] and left[-1] > 0 for ends, left in meant.values()):
            continue
        found = {x: left[bisect_right(ends, at + 1e-9) - 1] for x, (ends, left) in meant.items()}
        found = {x: 100 - y if True in kinds else y for x, y in found.items()}
        if any(map(claim.value.rounds, found.values())):
            yield when.span(), AGREES
            yield share.span(), AGREES
        # Between the curves, it may be that of all groups together.
        elif not min(found.values()) < claim.value.value < max(found.values()):
            truth = listed(f"{y:.3g}%" + f" ({x})" * bool(part.names) for x, y in found.items())
            yield share.span(), wrong(f"{truth} for “{when[0]}”")
