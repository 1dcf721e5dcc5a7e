"""Doubts a correlation or a likeness that the figure plainly does not show."""

import re
from collections.abc import Iterator, Sequence

from figures.core.captions.agreement.findings import CLAUSE, ELSEWHERE, NEGATED, is_of_the_figure
from figures.core.captions.agreement.reading import Reader
from figures.core.captions.agreement.record import Part
from figures.core.captions.agreement.text import Span, telling_words
from figures.core.captions.agreement.verdicts import UNCONFIRMED, Verdict

_CORRELATED = re.compile(
    r"(?i)\b(?:(?P<strong>strong|high|tight|close)(?:ly)? (?:\w+ )?(?:correlat|associat)\w+"
    r"|correlate[ds]? (?P<strongly>strongly )?with)"
)
_SIMILAR = re.compile(
    r"(?i)\b(?:similar|comparable|identical|the same)(?= (?:in|between|across|to)\b|\.|$)"
)
_WEAK_R_SQUARED = 0.1
_FAR_APART = 2
"""In standard deviations."""


def judge_likeness(
    text: str, sentence: Span, part: Part, _judged: Sequence[Span]
) -> Iterator[tuple[Span, Verdict]]:
    for clause in CLAUSE.finditer(text, *sentence):
        said = clause[0]
        if NEGATED.search(said) or ELSEWHERE.search(said):
            continue
        found = _CORRELATED.search(text, *clause.span())
        if found and _is_uncorrelated(found, said, part):
            yield found.span(), UNCONFIRMED
        found = _SIMILAR.search(text, *clause.span())
        if found and _are_apart(said, part):
            yield found.span(), UNCONFIRMED


def _is_uncorrelated(found: re.Match[str], clause: str, part: Part) -> bool:
    squares = [x.value for x in part.named("r_squared")]
    is_of_axes = all(telling_words(clause) & telling_words(x) for x in part.drafted.labels[:2])
    if not (squares and is_of_axes) or re.search(r"(?i)weak|poor|slight", clause):
        return False
    is_by_chance = bool(part.tests) and all(x.value >= 0.05 for x in part.tests)
    return max(squares) < _WEAK_R_SQUARED and (is_by_chance or any(found.groups()))


def _are_apart(clause: str, part: Part) -> bool:
    """Only of two groups: those that it names, or the only two."""
    bare = re.sub(r"(?i)\bboth\b", "", _SIMILAR.sub("", clause))
    if not is_of_the_figure(bare, part) or re.search(r"(?i)result|experiment|trend|patt", clause):
        return False
    named = set(Reader.of([part]).masked(clause, 0, len(clause))[1].values())
    samples = [x for (_, group), x in part.samples.items() if group and group in named]
    samples = samples if named else [x for (_, group), x in part.samples.items() if group]
    if len(samples) != 2 or min(map(len, samples)) < 2:
        return False
    one, other = samples
    return bool(abs(one.mean() - other.mean()) > _FAR_APART * max(x.std(ddof=1) for x in samples))
