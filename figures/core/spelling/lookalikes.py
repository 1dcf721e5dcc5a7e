"""Kinds of correct word that no list can hold in full, and that look like slips."""

import re
from collections.abc import Collection

from figures.core.spelling import lexicon

_PREFIXES = ("anti", "de", "down", "inter", "intra", "multi", "non", "post", "pre", "sub", "up")
_SHORTEST_STEM = 5
_BINOMIAL = re.compile(
    r"\b(?P<genus>[A-Z](?:\.|[a-z]{2,}))[ _]"
    r"(?P<epithet>[a-z]{2,}(?:a|ae|i|is|us|um|ans|ens|ense|ale|are))\b"
)


def without_species_epithets(text: str) -> str:
    """Drop the `annua` of `Poa annua` and `P. annua`, but not the `valus` of `Mean valus`."""
    return _BINOMIAL.sub(_keep_unless_species, text)


def _keep_unless_species(match: re.Match[str]) -> str:
    genus = match["genus"]
    if lexicon.is_correct(match["epithet"]) or genus.lower() in lexicon.common_words():
        return match[0]
    return genus


def is_prefixed_word(word: str) -> bool:
    """`upscaled` is `up` and `scaled`, however close it is to `unscaled`."""
    stems = (word.removeprefix(prefix) for prefix in _PREFIXES)
    return any(len(stem) >= _SHORTEST_STEM and stem in lexicon.common_words() for stem in stems)


def is_abbreviation(word: str, near: Collection[str]) -> bool:
    """`sched` is cut short on purpose; `rainfal`, one letter short of a word, is not."""
    return lexicon.begins_common_word(word) and not any(other[:-1] == word for other in near)


def may_be_cut_short(word: str, corrections: Collection[str]) -> bool:
    """What lacks only an ending may be an abbreviation (`receiv`) or a protein (`nestin`)."""
    return any(correction.startswith(word) for correction in corrections)
