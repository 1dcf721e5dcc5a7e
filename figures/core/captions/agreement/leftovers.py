"""Finds numbers and findings that nothing else has read, for the report to list as not checked."""

import re
from collections.abc import Sequence

from figures.core.captions.agreement.claim import NAME
from figures.core.captions.agreement.findings import CLAUSE, DEFINES
from figures.core.captions.agreement.text import NUMBER, SMALL_NUMBERS, Span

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
_FINDING = re.compile(
    r"(?i)\b(?:(?:non-?|in)?significant(?:ly)?|heterogeneity|(?P<of_groups>than|compared"
    r"|(?:in|de)creased|reduced|raised|lowered|improved|differed|higher|lower|similar"
    r"|(?:out|under)perform(?:s|ed)?|exceed(?:s|ed)?|surpass(?:es|ed)?))\b"
)


def has_unread_finding(masked: str, sentence: Span, read: Sequence[Span]) -> bool:
    """A claim of significance, or a comparison that names a group of the figure."""
    for clause in CLAUSE.finditer(masked, *sentence):
        found = [
            x
            for x in _FINDING.finditer(masked, *clause.span())
            if not x["of_groups"] or NAME in clause[0]
        ]
        # The word that was read, such as "heavier", comes before its "than".
        if any(
            not any(
                clause.start() <= a < x.end() and (x["of_groups"] or x.start() < b) for a, b in read
            )
            for x in found
        ) and not DEFINES.search(clause[0]):
            return True
    return False


def has_unread_number(masked: str, sentence: Span, read: Sequence[Span]) -> bool:
    """`masked` is the text without the names of its groups."""
    known = [*read, *(found.span() for found in _NOT_OF_THE_DATA.finditer(masked, *sentence))]
    return any(
        not any(start <= found.start() < end for start, end in known)
        for found in _ANY.finditer(masked, *sentence)
    )
