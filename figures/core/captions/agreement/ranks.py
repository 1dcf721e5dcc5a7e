"""Judges which group a caption says is the highest or the lowest."""

import re
from collections.abc import Iterator

from figures.core.captions.agreement.findings import CLAUSE, NEGATED, is_of_the_figure
from figures.core.captions.agreement.reading import Reader
from figures.core.captions.agreement.record import Part
from figures.core.captions.agreement.text import Span
from figures.core.captions.agreement.verdicts import AGREES, Verdict, wrong
from figures.core.graphics.text.prose import number

_MOST = re.compile(
    r"(?i)(?<!second[- ])(?<!next[- ])(?<!third[- ])\b(?:(?P<top>highest|greatest|largest|heaviest"
    r"|tallest|longest)|lowest|smallest|lightest|shortest)\b"
)
_OF_SOMETHING_ELSE = re.compile(
    r"(?i)among|except|apart|\bof the\b|individual|single|spread|range|increase|decrease|effect"
    r"|est (?:dose|concentration|value|n)\b|compared|relative|versus|\bvs\b|than|with the \w+est"
)


def judge_ranks(text: str, sentence: Span, part: Part) -> Iterator[tuple[Span, Verdict]]:
    if part.chart.get("type") not in {"bar", "box", "violin", "paired"}:
        return
    for clause in CLAUSE.finditer(text, *sentence):
        words = list(_MOST.finditer(text, *clause.span()))
        if not words or NEGATED.search(clause[0]) or _OF_SOMETHING_ELSE.search(clause[0]):
            continue
        centres = part.named("median") or part.named("mean")
        centres = part.named("mean") if re.search(r"(?i)\bmean", clause[0]) else centres
        values = {each.group: each.value for each in centres}
        mentions = sorted(Reader.of([part]).masked(text, *clause.span())[1].items())
        names = [name for _, name in mentions if name in values]
        if re.search("followed by", clause[0]):
            names = names[:1]
        if len(names) != len(words) or not is_of_the_figure(_MOST.sub("", clause[0]), part):
            continue
        for word, name in zip(words, names, strict=True):
            best = (max if word["top"] else min)(centres, key=lambda each: each.value)
            truth = f"its {word[0].lower()} {best.name} in {best.group} ({number(best.value)})"
            yield word.span(), AGREES if values[name] == best.value else wrong(truth)
