"""Judges conclusions about one of several tests, a pooled estimate, or how fast lines rise."""

import re
from collections.abc import Iterator

from figures.core.captions.agreement.findings import CLAUSE, NEGATED
from figures.core.captions.agreement.reading import Reader
from figures.core.captions.agreement.record import Part, names_in
from figures.core.captions.agreement.text import Span
from figures.core.captions.agreement.values import p_text
from figures.core.captions.agreement.verdicts import AGREES, Verdict, wrong
from figures.core.graphics.text.prose import listed, number

_ONLY_IN = re.compile(
    r"\bsignificant[^;]{0,80}? (?P<words>in (?P<yes>\w+)(?: mice)?,? but not(?: in)? (?P<no>\w+))"
)
_UNIFORM = re.compile(r"(?i)\b(?:no|little|low)(?: significant| evidence of)? heterogeneity\b")
_RISK = re.compile(
    r"(?i)(?:^|, and |\. )(?:the )?(?:treatment|intervention|drug|exposure)(?: significantly)? "
    r"(?P<words>(?:(?P<up>increased|raised)|reduced|decreased|lowered) (?:the )?(?:risk|odds))"
    r"(?! of surv| in )"
)
_GREW = re.compile(r"\b(?:grew|rose|increased) (?:(?P<up>faster|more rapidly)|slower|more slowly)")


def judge_conclusions(text: str, sentence: Span, part: Part) -> Iterator[tuple[Span, Verdict]]:
    for found in _ONLY_IN.finditer(text, *sentence):
        yes, no = _p_in(found["yes"], part), _p_in(found["no"], part)
        if (
            yes is not None
            and no is not None
            and not NEGATED.search(text, sentence[0], found.start(1))
        ):
            truth = f"{p_text(yes)} ({found['yes']}) and {p_text(no)} ({found['no']})"
            yield found.span("words"), AGREES if yes < 0.05 <= no else wrong(truth)
    tests, pooled = part.named("heterogeneity_p"), part.named("pooled")
    if len(tests) == 1 and (uniform := _UNIFORM.search(text, *sentence)):
        p = tests[0].value
        yield uniform.span(), AGREES if p >= 0.05 else wrong(f"heterogeneity, with {p_text(p)}")
    is_ratio = re.search(r"\b[ORH]R\b|(?i:ratio|relative risk)", " ".join(part.drafted.labels))
    if len(pooled) == 1 and is_ratio and (risk := _RISK.search(text[slice(*sentence)])):
        is_right = (pooled[0].value > 1) == bool(risk["up"])
        words = sentence[0] + risk.start("words"), sentence[0] + risk.end("words")
        yield words, AGREES if is_right else wrong(f"a pooled ratio of {number(pooled[0].value)}")
    for clause in CLAUSE.finditer(text, *sentence) if part.courses else []:
        yield from _growth(text, clause, part)


def _p_in(word: str, part: Part) -> float | None:
    """That of the only test within this group. A table may have F for "females"."""
    word = word.casefold().removesuffix("s")
    called = {word, f"{word}s", {"female": "f", "male": "m"}.get(word)}
    tests = part.named("p_adjusted") or part.tests
    own = [x for x in tests if called & names_in((x.group or "").casefold())]
    return own[0].value if len(own) == 1 else None


def _growth(text: str, clause: re.Match[str], part: Part) -> Iterator[tuple[Span, Verdict]]:
    """Only over the whole of two lines, and if the rise and the fold change say the same."""
    grew, than = _GREW.search(text, *clause.span()), text.find(" than ", *clause.span())
    masked, mentions = Reader.of([part]).masked(text, *clause.span())
    named = [(at, x) for (at, _), x in sorted(mentions.items()) if x in part.courses]
    is_limited = re.search(r"\d|initial|first|early|late|after|until", masked[clause.start() :])
    if not grew or len(named) != 2 or is_limited or NEGATED.search(clause[0]):
        return
    one, other = (part.courses[x] for _, x in named)
    shared = sorted(one.keys() & other.keys())
    if not (named[0][0] < than < named[1][0] and shared[1:]):
        return
    (a, b), (c, d) = ((x[shared[0]], x[shared[-1]]) for x in (one, other))
    if max(b - a, d - c) > 0 and (min(a, c) <= 0 or (b - a > d - c) == (b / a > d / c)):
        truth = listed([f"{number(b - a)} ({named[0][1]})", f"{number(d - c)} ({named[1][1]})"])
        is_right = (b - a > d - c) == bool(grew["up"])
        yield grew.span(), AGREES if is_right else wrong(f"changes of {truth}")
