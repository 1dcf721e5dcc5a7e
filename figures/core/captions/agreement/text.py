"""Sentences, words and numbers in running text, each with its place."""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from unicodedata import normalize

from figures.core.graphics.text.prose import number

Span = tuple[int, int]

_POWER = r"10(?:\s?\^\s?[{(]?[-−–+]?\d{1,3}[})]?|[⁻⁺]?[⁰¹²³⁴-⁹]{1,3}|[-−–]\d{1,3})"
_DIGITS = (
    r"(?:0,[0-9]{1,20}|[1-9][0-9]{0,2}(?:[,\u202f\u2009][0-9]{3}){1,5}(?![0-9])(?:\.[0-9]{1,20})?"
    r"|[0-9]{1,20}(?:[.·][0-9]{1,20})?|\.[0-9]{1,20})"
)
NUMBER = (
    rf"(?:(?<![\w)%])[-−–])?(?:10(?=\^|[⁻⁰¹²³⁴-⁹]){_POWER[2:]}"
    rf"|{_DIGITS}(?:[eE][-−–+]?[0-9]{{1,3}}|\s?[×x*]\s?{_POWER})?)(?![0-9])"
)
"""As in 12, 1,200, .03, 0,03, 3e-4, 3 × 10⁻⁴ and 10^-4."""
_PARTS = re.compile(r"(-?)(?:([\d.]+)(?:e|[×x*]10)|10(?=[\^-]))\^?[{(]?([-+]?\d+)[})]?")
_END = re.compile(
    r"(?<!\bvs)(?<!\be\.g)(?<!\bi\.e)(?<!\bFig)(?<!\bal)(?<!\bapprox)(?<!\bca)(?<!\bcf)(?<!\bref)(?<!\brefs)(?<!\bno)"
    r"(?:(?<!\b[A-Za-z])[.!?]\s+|\.\s+(?![a-z]{2}|\([^)]{4})(?=\S))|[。！？\n]\s*"
)
_COMMON = re.compile(
    "the|and|for|with|from|that|this|are|was|were|shows?|shown|per|each|all|both|its|their"
    "|against|between|over|values?|data|panels?"
)
SMALL_NUMBERS = re.findall(
    r"\w+", "zero one two three four five six seven eight nine ten eleven twelve"
)
_TENS = {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "hundred": 100}
SPELLED = {word: value for value, word in enumerate(SMALL_NUMBERS)} | _TENS


@dataclass(frozen=True)
class Edit:
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Numeral:
    start: int
    end: int
    text: str
    value: float
    step: float
    """What its last digit counts."""

    def rounds(self, value: float) -> bool:
        """Whether it is that value, rounded. 3700 may stand for 3712, but not 20 for 24."""
        step = self.step
        if step == 1 and (digits := f"{abs(self.value):.0f}"):
            step = 10.0 ** max(0, len(digits) - max(2, len(digits.rstrip("0"))))
        return abs(value - self.value) <= step * 0.500001

    def counting(self, value: float) -> Edit:
        separated = value >= 10_000 or "," in self.text
        return Edit(self.start, self.end, f"{value:{',' * separated}.0f}")

    def becoming(self, value: float) -> Edit:
        """To as many decimals as it has, unless those would hide the value."""
        decimals = round(-math.log10(self.step))
        if re.search("[eE×x^*⁰¹²³⁴-⁹]", self.text) or abs(value) < self.step * (
            1 if decimals > 1 else 10
        ):
            return Edit(self.start, self.end, number(value))
        text = f"{value:{',' * (',' in self.text and not decimals)}.{decimals}f}"
        return Edit(self.start, self.end, text if "-" in self.text else text.replace("-", "−"))


def numeral(found: re.Match[str], group: int | str = 0) -> Numeral:
    text = found[group]
    if text.lower() in SPELLED:
        return Numeral(*found.span(group), text, SPELLED[text.lower()], 1)
    plain = normalize("NFKC", re.sub("[⁻⁺]?[⁰¹²³⁴-⁹]+", r"^\g<0>", text)).lower()
    plain = re.sub(r"[\s,]", "", re.sub(r"(?<!\d)0,|0·", "0.", plain)).replace("·", ".")
    plain, power = re.sub("[−–]", "-", plain), 0
    if parts := _PARTS.fullmatch(plain):
        plain, power = parts[1] + (parts[2] or "1"), max(-280, min(280, int(parts[3])))
    step = 10.0 ** (power - len(plain.partition(".")[2]))
    return Numeral(*found.span(group), text, float(f"{plain}e{power}"), step)


def sentences(text: str, start: int = 0, end: int | None = None) -> Iterator[Span]:
    end = len(text) if end is None else end
    for stop in [*(found.end() for found in _END.finditer(text, start, end)), end]:
        piece = text[start:stop]
        if piece.strip():
            yield start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip())
        start = stop


def sentences_of(text: str) -> list[str]:
    return [text[start:end] for start, end in sentences(text)]


def telling_words(text: str) -> set[str]:
    """In the singular and in small letters, without those that any caption has."""
    words = re.findall(r"[^\W_]{3,}|[0-9]+", text.casefold())
    return {word.removesuffix("s") for word in words if not _COMMON.fullmatch(word)}


def stems(text: str) -> set[str]:
    """The starts of its telling words, so that "response" is "responded"."""
    return {word[:4] for word in telling_words(text) if not word.isdigit()}


def edited(text: str, edits: Iterable[Edit]) -> str:
    """Of two edits that overlap, the wider is made."""
    pieces, done = [], 0
    for edit in sorted(set(edits), key=lambda edit: (edit.start, -edit.end, edit.text)):
        if edit.start >= done:
            pieces += [text[done : edit.start], edit.text]
            done = edit.end
    return "".join([*pieces, text[done:]])
