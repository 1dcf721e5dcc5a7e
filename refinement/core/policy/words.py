"""Words in any script: splitting, counting and comparing them."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from refinement.core.similarity import jaccard


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


STOP_WORDS = word_set(
    "a an the and or but nor of in on at to for from by with as is are was were be been being it "
    "its this that these those there their his her our your my he she they we you i has have had "
    "into onto very some any while which who whose so than then also just please"
)
# Common in captions, and rarely nouns. Other verbs are told only by their endings.
VERBS = word_set(
    "stand sit walk run dance lie look smile read sleep float rise grow wait swim play ride"
)
_ING_NOUNS = word_set(
    "building painting drawing ceiling lighting morning evening clothing rendering string spring "
    "ring king wing thing swing duckling pudding viking wedding earring railing lightning parking "
    "dining living bowling engraving dumpling awning stocking icing frosting"
)
NUMERALS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905

# Thai, Lao, Burmese, Khmer, kana and Han are written without spaces.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
# Python's \w leaves out the vowel marks of Hebrew, Arabic and the Indic scripts.
_MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_LETTER = rf"(?:[^\W_{_UNSPACED}]|[{_MARKS}])"
_PARTICLES = "的了在和与及是着有のがをはにでと"
UNSPACED = re.compile(f"[{_UNSPACED}]")
WORD = re.compile(rf"(?:(?![{_PARTICLES}])[{_UNSPACED}])+|{_LETTER}+(?:['’]{_LETTER}+)*")
# After a digit, a straight mark means inches.
QUOTED = re.compile(
    r"""(?<!\d)"[^"]+"|“[^“”]+”|„[^„“]+“|«[^«»]+»|「[^「」]+」|『[^『』]+』"""
    r"""|(?<!\w)'(?=\w)(?:[^']|(?<=\w)'(?=\w)){1,400}?'(?!\w)|(?<!\w)‘[^‘]+?’(?!\w)"""
)
# A full stop ends a clause only before a space, so that "f/1.8" and "(cat:1.2)" stay whole.
CLAUSE_END = re.compile(r"(?:[;!?\n，。、；！？]|,(?!\d{3}\b)|(?<!\b[Nn]o)\.(?=\s|$))+\s*")
HIDDEN = "\ufffc"
# "Avoid: text, logos" and "--no text, logos" exclude all that follows, to the end of the sentence.
LIST_HEADING = r"--no\b|(?:negative(?: prompt)?|avoid|exclude|without|do not include):"
LIST_END = re.compile(r"[;!?\n)\]]|\.(?=\s|$)| (?=--)")


@lru_cache(maxsize=64)
def hide_quotes(text: str) -> str:
    """The text at its own length, with what is quoted blanked out."""
    return QUOTED.sub(lambda match: HIDDEN * len(match[0]), text)


def quotes_in(text: str) -> list[str]:
    return list(dict.fromkeys(QUOTED.findall(text)))


@lru_cache(maxsize=64)
def clauses(text: str) -> tuple[str, ...]:
    """Each with its closing punctuation, so that they join up to the text again."""
    ends = [match.end() for match in CLAUSE_END.finditer(hide_quotes(text))]
    pieces = [text[start:end] for start, end in zip([0, *ends], [*ends, len(text)], strict=True)]
    return tuple(piece for piece in pieces if piece)


def bare(clause: str) -> str:
    return clause.strip(" \t\r\n,.;:!?，。、；！？")


def words_in(text: str) -> list[str]:
    return WORD.findall(unicodedata.normalize("NFKC", text).lower())


def content_words(text: str) -> list[str]:
    return [word for word in words_in(text) if word not in STOP_WORDS]


def is_verb(word: str) -> bool:
    if word.endswith("s"):
        return word[:-1] in VERBS
    return len(word) > 4 and word.isascii() and word.endswith("ing") and word not in _ING_NOUNS


def is_adverb(word: str) -> bool:
    return word.endswith("ly") or word in ("alone", "together", "outside", "outdoors")


@lru_cache(maxsize=4096)
def stem(word: str) -> str:
    """One form for a word's singular and plural, and for a number and its digits."""
    word = re.sub(r"['’]s$", "", word)
    if word in NUMERALS:
        return str(NUMERALS.index(word))
    if len(word) > 3 and word.isascii():
        word = re.sub(r"(?<![su])s$", "", word)
        return re.sub(r"(?:ie|(?<=[^aeiou])y)$", "i", re.sub(r"(?<=[sxho])e$", "", word))
    return word


def said_in(text: str, wanted: Sequence[str]) -> list[str]:
    """Those of the `wanted` words that the text holds."""
    stems, joined = _index(text)
    return [
        word for word in wanted if stem(word) in stems or (UNSPACED.match(word) and word in joined)
    ]


@lru_cache(maxsize=2048)
def _index(text: str) -> tuple[frozenset[str], str]:
    found = words_in(text)
    return frozenset(map(stem, found)), " ".join(found)


def count_words(text: str) -> int:
    """Two characters of an unspaced script count as a word."""
    return len(UNSPACED.sub(" ", text).split()) + (len(UNSPACED.findall(text)) + 1) // 2


def similarity(one: str, other: str) -> float:
    """The Jaccard index of their content words."""
    ours, theirs = _terms(one), _terms(other)
    return jaccard(ours, theirs) if ours or theirs else float(one == other)


def _terms(text: str) -> set[str]:
    terms = set()
    for word in content_words(text):
        if UNSPACED.match(word):
            terms |= {word[index : index + 2] for index in range(max(len(word) - 1, 1))}
        else:
            terms.add(stem(word))
    return terms


def is_tag_list(prompt: str) -> bool:
    tags = clauses(prompt)
    short = sum(count_words(tag) <= 3 for tag in tags)
    return len(tags) >= 3 and short >= 0.75 * len(tags) and ". " not in hide_quotes(prompt)


def join_clauses(parts: list[str]) -> str:
    text = ""
    for part in filter(bare, parts):
        text = text.rstrip()
        if _ends_in_a_list(text):
            text = text.rstrip(",") + "."
        if text.endswith((".", "!", "?")):
            text += f" {part[:1].upper()}{part[1:]}"
        elif text.endswith(tuple("，。、；！？")) or not text:
            text += part.lstrip()
        else:
            text = text.rstrip(",;") + ("，" if UNSPACED.match(text[-1]) else ", ") + part.lstrip()
    return text.strip().rstrip(",;，、；")


def _ends_in_a_list(text: str) -> bool:
    """One of exclusions, which would take in a clause that was added after a comma."""
    return bool(re.search(LIST_HEADING, LIST_END.split(hide_quotes(text))[-1], re.IGNORECASE))
