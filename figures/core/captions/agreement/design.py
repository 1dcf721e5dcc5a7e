"""Judges the fit, band and scale that a caption names, and how many groups it says there are."""

import re
from collections.abc import Iterator
from typing import Any

from figures.core.captions.agreement.findings import ELSEWHERE, NEGATED
from figures.core.captions.agreement.record import Part
from figures.core.captions.agreement.text import SMALL_NUMBERS, Edit, Span, numeral
from figures.core.captions.agreement.verdicts import AGREES, Verdict, wrong
from figures.core.graphics.text.prose import readable

_FITS = {
    "linear": "a linear fit",
    "logistic4": "a four-parameter log-logistic fit",
    "michaelis_menten": "a Michaelis–Menten fit",
}
_FIT = re.compile(
    r"(?i)(?<![\w-])(?:(?P<linear>linear|straight[- ]line)"
    r"|(?P<logistic4>(?:four|4)[- ]parameter(?: (?:log-)?logistic)?|4PL|sigmoid(?:al)?|Hill)"
    r"|(?P<michaelis_menten>Michaelis[-–— ]Menten)"
    r"|(?:three|five|3|5)[- ]parameter(?: (?:log-)?logistic)?|quadratic|cubic|polynomial"
    r"|exponential|power[- ]law|LOW?ESS|spline|Deming)"
    r"(?: least[- ]squares)? (?:fit(?:s|ted)?|regression|curves?|model|equation|smooth\w*)\b"
)
_BAND = re.compile(
    r"(?i)(?:(?P<level>\d\d(?:\.\d)?)\s?% )?"
    r"(?:(?P<other>prediction|credible|tolerance) (?:interval|band|limit)"
    r"|confidence (?:interval|band|limit)|CI)s?\b(?![,:=\s(\[]*(?:of )?[-−]?\d)"
)
_LOG = re.compile(r"(?i)\blog(?:arithmic|10|2)?[- ](?:scale|ax[ie]s)\b|\bax[ie]s \w+ logarithmic")
_COUNT = rf"(?i)\b(?:at|in|across|for|of|from|on) (?:the |all )?(\d+|{'|'.join(SMALL_NUMBERS[2:])})"


def categories_of(subject: Any) -> dict[str, int]:
    if subject.kind != "chart":
        return {}
    plot = subject.plot
    named = [(x.title, x.categories) for x in (plot.x, plot.y)] + [(plot.legend_title, plot.series)]
    return {readable(x.text).partition(" (")[0]: len(y) for x, y in named if x.text and y}


def judge_design(text: str, sentence: Span, part: Part) -> Iterator[tuple[Span, Verdict]]:
    said, draft = text[slice(*sentence)], part.drafted.caption
    if part.drafted.kind != "chart" or NEGATED.search(said) or ELSEWHERE.search(said):
        return
    if fit := part.chart.get("fit"):
        # Beside the figure's own fit, another is one that the author made elsewhere.
        is_named = any(x.lastgroup == fit for x in _FIT.finditer(text))
        for found in _FIT.finditer(text, *sentence):
            if found.lastgroup == fit or not is_named:
                yield found.span(), AGREES if is_named else wrong(_FITS[fit])
    if fit or (part.spread == "ci95" and not part.has_given_errors):
        for found in _BAND.finditer(text, *sentence):
            is_drawn = re.search(
                r"(?i)shad|band|ribbon|\bbars?\b|±|\b(?:lines?|fits?|curves?)\b[^;]*$",
                text[sentence[0] : found.end()],
            ) or re.search(r"(?i)shad", said)
            if is_drawn and (found["other"] or found["level"] not in {None, "95"}):
                ours = "95% confidence interval"
                yield found.span(), wrong(f"a {ours}", Edit(*found.span(), ours))
    has_logs = re.search(
        r"(?i)\blog(?!-(?:rank|logistic))|\bln\b", f"{draft} {part.drafted.labels}"
    )
    is_plain = part.chart.get("type") in {"bar", "line", "scatter", "box", "violin", "paired"}
    if is_plain and not has_logs and not re.search(r"(?i)test|analy|fitted|calculat|comput", said):
        for found in _LOG.finditer(text, *sentence):
            yield found.span(), wrong("no logarithmic axis")
    # Past the title, a count is as likely to be of some of the groups.
    for noun, count in (
        {} if re.search(r"\w{2}\. ", text[: sentence[0]]) else part.categories.items()
    ):
        counted = re.compile(rf"{_COUNT} (?:different )?{re.escape(noun)}(?:e?s)?(?=[.,;:]|$| \()")
        for found in counted.finditer(text, *sentence):
            is_right = numeral(found, 1).value == count
            yield (found.start(1), found.end()), AGREES if is_right else wrong(str(count))
