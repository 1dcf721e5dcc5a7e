"""Which parts of a caption a journal sets in bold: its first sentence, and panel letters."""

import re
from dataclasses import dataclass

LONGEST_HEADLINE = 200
# A full stop, unless it ends an initial ("E. coli") or a usual abbreviation.
_SENTENCE_END = re.compile(
    r"(?<!\b[A-Z])(?<!\bvs)(?<!\bFig)(?<!\bSt)(?<!\bal)(?<!\bsp)(?<!\bspp)(?<!\.[a-z])"
    r"[.?!](?=\s|$)|[。？！]|(?=\n)"
)
_PANEL_LETTER = re.compile(r"(?:^|(?<=[.?!]\s)|(?<=\n))(\([A-Za-z]\)|[a-z](?=,))(?=,?\s)")


@dataclass(frozen=True)
class Piece:
    text: str
    bold: bool = False


def headline_of(caption: str) -> str:
    """Empty if the caption starts with a panel, or with a sentence too long for a title."""
    end = _SENTENCE_END.search(caption)
    first = caption[: end.end()] if end else caption
    return "" if len(first) > LONGEST_HEADLINE or _PANEL_LETTER.match(caption) else first


def legend_of(caption: str) -> list[Piece]:
    """The pieces join to the caption as it was."""
    headline = headline_of(caption)
    pieces, start = [Piece(headline, bold=True)], len(headline)
    for letter in _PANEL_LETTER.finditer(caption, start):
        pieces += [Piece(caption[start : letter.start()]), Piece(letter[0], bold=True)]
        start = letter.end()
    return [piece for piece in [*pieces, Piece(caption[start:])] if piece.text]
