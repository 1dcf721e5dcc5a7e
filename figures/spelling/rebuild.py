"""Rebuild the word archive: `python -m figures.spelling.rebuild SCOWL_FOLDER`."""

import re
import sys
import unicodedata
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from spellchecker import SpellChecker

from figures.spelling.edits import single_edits
from figures.spelling.lexicon import ARCHIVE
from figures.spelling.typos import listed_corrections

OTHER_LANGUAGES = ("de", "es", "fr", "it", "nl", "pt")
# SCOWL ranks words from level 10, the commonest, to 95. Up to this level its word beats typos'.
TRUSTED_LEVEL = 60
# A short word has many innocent neighbours, so it must be commoner to count as a correction.
SHORTEST_COMMON_BY_LEVEL = {20: 4, 35: 7, 50: 8}


def rebuild(scowl: Path) -> None:
    common = {
        word
        for level, shortest in SHORTEST_COMMON_BY_LEVEL.items()
        for word in read_scowl(scowl, level, "words") | read_scowl(scowl, min(level, 40), "upper")
        if len(word) >= shortest
    }
    trusted = read_scowl(scowl, TRUSTED_LEVEL)
    rare = read_scowl(scowl, 80) | read_scowl(scowl, 95, "names") | read_frequency_list("en")
    # The last level would double the archive; only words that would be suspected are needed.
    obscure = read_scowl(scowl, 95) - rare
    rare |= {word for word in obscure if not single_edits(word).isdisjoint(common)}
    foreign = {word for language in OTHER_LANGUAGES for word in read_frequency_list(language)}
    doubtful = set(listed_corrections((rare | obscure | foreign) - trusted))
    correct = sorted(rare - doubtful)
    with ZipFile(ARCHIVE, "w") as archive:
        write_list(archive, "common", common)
        write_list(archive, "doubtful", doubtful)
        for prefix, shelf in groupby(correct, key=lambda word: word[:2]):
            write_list(archive, f"correct/{prefix}", shelf)


def read_scowl(folder: Path, highest_level: int, kind: str = "") -> set[str]:
    return normalised(
        word
        for file in folder.glob(f"*{kind}.[0-9][0-9]")
        if int(file.suffix[1:]) <= highest_level and not file.name.startswith("special")
        for word in file.read_text(encoding="utf-8").split()
    )


def read_frequency_list(language: str) -> set[str]:
    return normalised(SpellChecker(language=language).word_frequency.keys())


def normalised(words: Iterable[str]) -> set[str]:
    """Drop accents, as people do when they type, and words too short to be looked up."""
    bare = (re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word)) for word in words)
    return {word.lower() for word in bare if re.fullmatch("[A-Za-z]{4,}", word)}


def write_list(archive: ZipFile, name: str, words: Iterable[str]) -> None:
    # ZipInfo's fixed date keeps the archive's bytes the same from one build to the next.
    text = "\n".join(["", *sorted(words), ""])
    archive.writestr(ZipInfo(name), text, ZIP_DEFLATED, compresslevel=9)


if __name__ == "__main__":
    rebuild(Path(sys.argv[1]))
