"""Pick out of a text the words that an English dictionary can judge."""

import re
from collections.abc import Iterator

# Web and mail addresses, DOIs, and TeX commands such as \mathrm.
_NOT_PROSE = re.compile(r"(?<!\S)\S*?(?:://|www\.|@|\b10\.\d{4,}/)\S*|\\[A-Za-z]+")
# Combining accents and soft hyphens belong to their word; an underscore parts two words.
_TOKEN = re.compile(r"(?:[^\W_]|[\u0300-\u036f\u00ad]|(?<=\w)['’](?=\w))+")
_POSSESSIVE = re.compile(r"['’][sS]$")


def plain_words(text: str) -> Iterator[str]:
    """Yield each word of ASCII letters, so never `BRCA1`, `mRNA`, `NaCl` or `Zürich`."""
    for token in _TOKEN.findall(_NOT_PROSE.sub(" ", text)):
        word = _POSSESSIVE.sub("", token)
        if word.isascii() and word.isalpha() and _has_ordinary_case(word):
            yield word


def in_case_of(word: str, correction: str) -> str:
    if word.isupper():
        return correction.upper()
    return correction.capitalize() if word.istitle() else correction


def _has_ordinary_case(word: str) -> bool:
    return word.islower() or word.istitle() or word.isupper()
