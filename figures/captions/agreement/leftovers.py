"""Finds numbers that nothing else has read, so that the report can say they are not checked."""

import re
from collections.abc import Sequence

from figures.captions.agreement.text import NUMBER, SMALL_NUMBERS, Span

_ANY = re.compile(
    rf"(?<![\w.,^])(?<![^\W\d][-‐])(?:{NUMBER}(?!st|nd|rd|th)"
    rf"|(?i:{'|'.join(SMALL_NUMBERS[2:])}|twenty|thirty|forty|fifty|hundred|half|twice)"
    r"(?:fold)?\b(?![- ](?:way|tailed|sided|sample|parameter)\b))"
)
_NOT_OF_THE_DATA = re.compile(
    r"(?i)\b(?:fig(?:ure)?s?|tables?|refs?|eqs?)\.? ?S?\d+|scale bars?\D{0,12}[\d.]+"
    r"|95\s?% (?:CI|confidence)|1\.5\s?(?:×|x|times|\*)?\s?(?:the )?(?:IQR|interq)"
    r"|(?:\*|\bns\b)[, ]*P ?[<>≤] ?[\d.]+"
)


def has_unread_number(masked: str, sentence: Span, read: Sequence[Span]) -> bool:
    """`masked` is the text without the names of its groups."""
    known = [*read, *(found.span() for found in _NOT_OF_THE_DATA.finditer(masked, *sentence))]
    return any(
        not any(start <= found.start() < end for start, end in known)
        for found in _ANY.finditer(masked, *sentence)
    )
