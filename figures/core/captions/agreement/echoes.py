"""Judges the other numbers of a sentence that began as a draft, by the draft as it is now."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from figures.core.captions.agreement.names import mentions_in
from figures.core.captions.agreement.record import Part
from figures.core.captions.agreement.text import NUMBER, Edit, Numeral, Span, numeral
from figures.core.captions.agreement.verdicts import AGREES, Verdict, wrong

_TOKEN = re.compile(rf"(?<![\w.])(?P<number>{NUMBER})|\w+")
_ANY_NUMBER = "#"
_KEPT = 0.75
"""The share of a drafted sentence's words that its echo still has."""


def echoed(text: str, sentence: Span, part: Part) -> Iterator[tuple[Numeral, Verdict]]:
    own = list(_TOKEN.finditer(text, *sentence))
    if not any(token["number"] for token in own):
        return
    readings = []
    for drafted in part.sentences:
        tokens = list(_TOKEN.finditer(drafted))
        blocks = SequenceMatcher(
            None, _shape(own), _shape(tokens), autojunk=False
        ).get_matching_blocks()
        pairs = [
            (own[a + x], tokens[b + x]) for a, b, size in blocks if size > 1 for x in range(size)
        ]
        words = sum(not token["number"] for token, _ in pairs)
        if words < 3 or len(pairs) < _KEPT * len(tokens):
            continue
        kept = [x for _, b, n in blocks for x in tokens[b : b + n]]
        # With other words in the place of a group's name, it may be about other values.
        if _keeps_names(kept, drafted, part):
            numbers = [(numeral(x), numeral(y)) for x, y in pairs if x["number"]]
            readings.append(
                (len(pairs) + sum(x.value == y.value for x, y in numbers), drafted, numbers)
            )
    if readings:
        _, drafted, numbers = max(readings, key=lambda reading: reading[0])
        for said, now in numbers:
            is_same = said.value == now.value or (
                now.step < 1 and (said.rounds(now.value) or now.rounds(said.value))
            )
            yield (
                said,
                AGREES if is_same else wrong(f"“{drafted}”", Edit(said.start, said.end, now.text)),
            )


def _keeps_names(kept: Sequence[re.Match[str]], drafted: str, part: Part) -> bool:
    starts = {token.start() for token in kept}
    names = mentions_in(drafted, (0, len(drafted)), part)[1]
    return all(x.start() in starts for y in names for x in _TOKEN.finditer(drafted, y.start, y.end))


def likeness(first: str, second: str) -> float:
    """From 0 to 1, whatever their numbers."""
    one, other = (_shape(list(_TOKEN.finditer(each))) for each in (first, second))
    return SequenceMatcher(None, one, other, autojunk=False).ratio()


def _shape(tokens: Sequence[re.Match[str]]) -> list[str]:
    """Without plurals, so that "1 row is" and "2 rows are" have one shape."""
    words = (_ANY_NUMBER if x["number"] else x[0].casefold() for x in tokens)
    return [{"are": "i", "were": "wa", "have": "ha"}.get(x, x.removesuffix("s")) for x in words]
