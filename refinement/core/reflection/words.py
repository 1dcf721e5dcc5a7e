"""Words and sentences, in scripts with spaces and without."""

import re
import unicodedata

import regex

# Each character of these scripts counts as a word, as word processors count them.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_SPACED_LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{UNSPACED}]]"
_WORD = regex.compile(
    rf"[{UNSPACED}]\p{{M}}*|{_SPACED_LETTER}+(?:(?:['’-]|(?<=\d)[.,](?=\d)){_SPACED_LETTER}+)*",
    regex.V1,
)
# A full stop is an abbreviation's after a title or an initial, or before a small letter or a digit.
_ABBREVIATION = r"\b(?:\p{Lu}|Dr|Mr|Mrs|Ms|Prof|St|Mt|Figs?|Eqs?|Refs?|vs|cf|e\.g|i\.e)"
_STOP = rf"(?:[!?]|(?<!{_ABBREVIATION})\.)[.!?]*"
_SENTENCE = regex.compile(
    rf""".+?(?:[。！？]+[”」』]*\s*|{_STOP}["”')]*\s+(?![\s\p{{Ll}}\d])|\n+|\Z)""", regex.DOTALL
)


def folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().replace("’", "'")


def count_words(text: str) -> int:
    return len(_WORD.findall(text))


def mentions(text: str, phrase: str) -> bool:
    """In any letter case, and as whole words where the script has spaces."""
    words = folded(phrase).split()
    pattern = r"\s+".join(map(re.escape, words))
    if regex.match(_SPACED_LETTER, words[0][0], regex.V1):
        pattern = f"(?<!{_SPACED_LETTER}){pattern}"
    if regex.match(_SPACED_LETTER, words[-1][-1], regex.V1):
        pattern = f"{pattern}(?!{_SPACED_LETTER})"
    return regex.search(pattern, folded(text), regex.V1) is not None


def sentences(text: str) -> list[str]:
    """Each with the space that follows it, so that joined they spell the text."""
    return list(_SENTENCE.findall(text))
