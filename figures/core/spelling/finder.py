"""Decide which words are misspelled, and how sure that is."""

from collections.abc import Iterable
from dataclasses import dataclass

from figures.core.spelling import lexicon, lookalikes
from figures.core.spelling.edits import single_edits, swaps
from figures.core.spelling.typos import listed_corrections
from figures.core.spelling.words import in_case_of, plain_words

# Anything shorter is as likely to be a symbol, a gene or an acronym as a slip.
SHORTEST_WORD = 5
SHORTEST_IN_CAPITALS = 6
SHORTEST_SUSPECT_IN_CAPITALS = 8
# Anything longer is a sequence or a code.
LONGEST_WORD = 30


@dataclass(frozen=True)
class Misspelling:
    word: str
    """As it stands in the text."""
    corrections: tuple[str, ...]
    """In the word's own letter case."""
    known: bool
    """True for a listed misspelling that is nothing else; False for a mere suspect."""


def find_misspellings(texts: Iterable[str], allowed: Iterable[str] = ()) -> list[Misspelling]:
    """Return each misspelled word once, in order of first appearance.

    Every word of the `allowed` words and phrases is accepted, in any case and in any place.
    Raises `SpellingUnavailable` when a word needs the `typos` program and it cannot be run.
    """
    accepted = {word for phrase in allowed for word in plain_words(phrase.lower())}
    prose = (lookalikes.without_species_epithets(text) for text in texts)
    words = dict.fromkeys(word for text in prose for word in plain_words(text))
    unknown = [word for word in words if word.lower() not in accepted and _needs_judging(word)]
    listed = listed_corrections([word.lower() for word in unknown])
    verdicts = (_judge(word, listed.get(word.lower(), ())) for word in unknown)
    return [verdict for verdict in verdicts if verdict.corrections]


def _needs_judging(word: str) -> bool:
    lower = word.lower()
    shortest = SHORTEST_IN_CAPITALS if word.isupper() else SHORTEST_WORD
    if shortest <= len(word) <= LONGEST_WORD:
        return not lexicon.is_correct(lower)
    return not word.isupper() and _is_short_word_swapped(lower)


def _is_short_word_swapped(word: str) -> bool:
    """`teh` and `yaer`: the one slip that can be told from a symbol in a short word."""
    if len(word) == SHORTEST_WORD - 1:
        return not lexicon.is_correct(word) and not swaps(word).isdisjoint(lexicon.common_words())
    return word in swaps("the")


def _judge(word: str, listed: tuple[str, ...]) -> Misspelling:
    near = _near_common_words(word)
    # The list may offer a word's plural too, which is no rival if it is further from the slip.
    listed = tuple(
        each
        for each in listed
        if each in near or not (each.endswith("s") and each[:-1] in listed and each[:-1] in near)
    )
    # The list is sometimes wrong, so a likelier word that it overlooks is offered too.
    corrections = listed if set(listed) & set(near) else listed + near
    return Misspelling(
        word=word,
        corrections=tuple(in_case_of(word, correction) for correction in corrections),
        known=bool(listed) and not _may_be_meant(word.lower(), listed),
    )


def _may_be_meant(word: str, corrections: tuple[str, ...]) -> bool:
    return word in lexicon.doubtful_words() or lookalikes.may_be_cut_short(word, corrections)


def _near_common_words(word: str) -> tuple[str, ...]:
    if len(word) < (SHORTEST_SUSPECT_IN_CAPITALS if word.isupper() else SHORTEST_WORD):
        return ()
    lower = word.lower()
    near = single_edits(lower) & lexicon.common_words()
    if not near or lookalikes.is_prefixed_word(lower) or lookalikes.is_abbreviation(lower, near):
        return ()
    return tuple(sorted(near))
