"""The word lists, in lower case. data/README.md describes them.

The dictionary is stored in shelves by first two letters, so a few labels unpack only a few
shelves and nothing is parsed.
"""

from functools import cache
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

DATA = Path(__file__).parent / "data"
ARCHIVE = DATA / "words-v1.zip"


def is_correct(word: str) -> bool:
    return word in read_word_file("vocabulary.txt") or f"\n{word}\n" in _shelf(word[:2])


@cache
def common_words() -> frozenset[str]:
    """The words that may be offered as corrections."""
    return frozenset(_read("common").split())


@cache
def doubtful_words() -> frozenset[str]:
    """Listed misspellings that are also rare words, names, or words of another language."""
    return frozenset(_read("doubtful").split())


def begins_common_word(start: str) -> bool:
    return f"\n{start}" in _read("common")


@cache
def read_word_file(name: str) -> frozenset[str]:
    lines = (DATA / name).read_text(encoding="utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())


def _shelf(prefix: str) -> str:
    try:
        return _read(f"correct/{prefix}")
    except KeyError:
        return ""


@cache
def _read(name: str) -> str:
    return _archive().read(name).decode("ascii")


@cache
def _archive() -> ZipFile:
    # In memory, because forked workers would share an open file's position.
    return ZipFile(BytesIO(ARCHIVE.read_bytes()))
