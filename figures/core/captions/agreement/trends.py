"""Judges which way a caption says that a fitted line runs."""

import re
from collections.abc import Iterator

from figures.core.captions.agreement.findings import CLAUSE, ELSEWHERE, NEGATED
from figures.core.captions.agreement.reading import Reader
from figures.core.captions.agreement.record import Part
from figures.core.captions.agreement.text import Span, telling_words
from figures.core.captions.agreement.verdicts import AGREES, Verdict, wrong
from figures.core.graphics.text.prose import listed, number

_TREND = re.compile(
    r"(?i)\b(?:(?:(?P<up>positive)|negative|inverse)(?:ly)? (?:linear(?:ly)? )?"
    r"(?:correlat|associat|relat|proportional|slope|trend)\w*"
    r"|(?:correlat|associat|relat|var[iy]|scal)\w* (?:(?P<also_up>positive)|negative|inverse)ly"
    r"|(?:(?P<rises>increase[ds]?|r[io]ses?|gr[eo]ws?)|decrease[ds]?|decline[ds]?|f[ae]lls?)"
    r"(?: \w+ly)? with(?P<reversed> (?:decreasing|declining|falling|lower|smaller))?)\b"
)
_PLAIN = telling_words("there significant significantly strong strongly weak weakly two variables")


def judge_trends(text: str, sentence: Span, part: Part) -> Iterator[tuple[Span, Verdict]]:
    slopes = part.named("slope") if part.chart.get("fit") == "linear" else []
    for clause in CLAUSE.finditer(text, *sentence) if slopes else []:
        found, said = list(_TREND.finditer(text, *clause.span())), clause[0]
        if len(found) != 1 or NEGATED.search(said):
            continue
        masked, mentions = Reader.of([part]).masked(text, *clause.span())
        bare = re.sub(r"\([^()]*\)", "", _TREND.sub("", masked[clause.start() :]))
        words = telling_words(bare) - _PLAIN
        axes = sum(bool(words & telling_words(x)) for x in part.drafted.labels[:2])
        # A title is about the figure, even if it has another name for one axis.
        is_title = (
            not re.search(r"\w{2}\. |;", text[: clause.start()]) and clause.start() == sentence[0]
        )
        if ELSEWHERE.search(bare) or (axes < 2 - is_title and not words <= part.subject_words):
            continue
        meant = [x for x in slopes if x.group in mentions.values()] or slopes
        rises = any(found[0].group("up", "also_up", "rises")) != bool(found[0]["reversed"])
        truth = listed(number(x.value) + f" ({x.group})" * bool(x.group) for x in meant)
        is_right = any((x.value > 0) == rises for x in meant)
        yield found[0].span(), AGREES if is_right else wrong(f"a slope of {truth}")
