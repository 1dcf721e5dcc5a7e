"""What changed between two prompts, word by word."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

from proofplate.long_work import long_work

# Chinese and Japanese put no spaces between words, so each character stands alone.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
_ACCENTS = "\u0300-\u036f"
_TOKEN = re.compile(
    rf"(?:[^\W{_UNSPACED}]|[{_ACCENTS}]|(?<=\w)['’](?=\w))+|\s+|.[\ufe0f]?(?:\u200d.\ufe0f?)*",
    re.DOTALL,
)
# Beyond this many tokens an exact comparison can take seconds.
_EXACT_TOKENS = 600
_QUICK_PAIRS = 4_000**2


@dataclass(frozen=True)
class Piece:
    kind: Literal["same", "removed", "added"]
    text: str


def word_diff(before: str, after: str) -> list[Piece]:
    """Without the added pieces it spells `before`, and without the removed ones `after`."""
    old, new = _TOKEN.findall(before), _TOKEN.findall(after)
    if len(old) * len(new) > _QUICK_PAIRS:
        long_work()
    matcher = SequenceMatcher(str.isspace, old, new, autojunk=len(new) > _EXACT_TOKENS)
    pieces: list[Piece] = []
    old_done = new_done = 0
    for old_start, new_start, size in matcher.get_matching_blocks():
        same = "".join(old[old_start : old_start + size])
        pieces += [
            Piece("removed", "".join(old[old_done:old_start])),
            Piece("added", "".join(new[new_done:new_start])),
            Piece("same", same),
        ]
        old_done, new_done = old_start + size, new_start + size
    return [piece for piece in pieces if piece.text]


def similarity(one: str, other: str) -> float:
    """The share of their words that both texts have, from 0 to 1."""
    return overlap(words_of(one), words_of(other))


def overlap(first: set[str], second: set[str]) -> float:
    shared = len(first & second)
    return shared / (len(first) + len(second) - shared) if shared else 0.0


def words_of(text: str) -> set[str]:
    return {token for token in _TOKEN.findall(text.casefold()) if token[0].isalnum()}
