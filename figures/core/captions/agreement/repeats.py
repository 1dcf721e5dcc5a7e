"""Judges how many runs, seeds or the like a caption says that its averages are over."""

import re
from collections.abc import Iterator, Sequence

from figures.core.captions.agreement.findings import ELSEWHERE
from figures.core.captions.agreement.record import Part
from figures.core.captions.agreement.text import SMALL_NUMBERS, Span, numeral
from figures.core.captions.agreement.verdicts import AGREES, UNCONFIRMED, Verdict

_OVER = re.compile(
    rf"(?i)(?<!representative )\b(?:over|across|from|of) (?:the |all )?"
    rf"(\d+|{'|'.join(SMALL_NUMBERS[2:])}) "
    r"(?:(?:independent|random|different|separate|training) )*(?P<noun>[a-z]+s)\b"
)
_REPEATS = re.compile(r"(?:run|seed|repeat|replicate|trial|fold|experiment|sample)s")
_TIMES = re.compile(r"(?:second|minute|hour|day|week|month|year)s")


def judge_repeats(
    text: str, sentence: Span, part: Part, judged: Sequence[Span]
) -> Iterator[tuple[Span, Verdict]]:
    if not (part.counts_observations and part.named("mean", "median")):
        return
    sizes = [x.value for x in part.named("n")]
    for found in _OVER.finditer(text, *sentence):
        noun = found["noun"].lower()
        if any(a <= found.start(1) < b for a, b in judged) or _TIMES.fullmatch(noun):
            continue
        counts = [
            n() for name, n in part.columns.items() if noun in {name, f"{name}s", f"{name}es"}
        ]
        if (counts or _REPEATS.fullmatch(noun)) and not ELSEWHERE.search(text, *sentence):
            total = [] if counts else [sum(x.value for x in part.named("n") if x.group)]
            is_right = numeral(found, 1).value in [*counts, *sizes, *total]
            yield (found.start(1), found.end()), AGREES if is_right else UNCONFIRMED
