"""The English that the practice provider knows."""

import re
from dataclasses import dataclass

SHAPES = ("circle", "square", "triangle", "diamond", "hexagon", "star", "heart", "moon")
_SYNONYMS = {"disc": "circle", "disk": "circle", "dot": "circle", "crescent": "moon"}
# None is any shape.
NOUNS: dict[str, str | None] = {**{name: name for name in SHAPES}, **_SYNONYMS, "shape": None}

VIVID = ("red", "orange", "yellow", "green", "blue", "purple", "pink")
COLOURS = {
    **{name: name for name in (*VIVID, "teal", "brown", "grey", "black", "white")},
    "gray": "grey",
    "silver": "grey",
    "gold": "yellow",
    "golden": "yellow",
    "violet": "purple",
    "crimson": "red",
    "scarlet": "red",
    "cyan": "teal",
    "turquoise": "teal",
}
SIZES = {
    **dict.fromkeys(["small", "little", "tiny", "smaller"], "small"),
    **dict.fromkeys(["large", "big", "huge", "giant", "larger", "bigger"], "large"),
    "medium": "medium",
}
NUMERALS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_NUMBERS = {
    **{word: number for number, word in enumerate(NUMERALS)},
    "single": 1,
    "lone": 1,
    "pair": 2,
    "couple": 2,
    "dozen": 12,
    "thirteen": 13,
    "fourteen": 14,
    "fifteen": 15,
    "sixteen": 16,
    "seventeen": 17,
    "eighteen": 18,
    "nineteen": 19,
    "twenty": 20,
    "thirty": 30,
    "forty": 40,
    "fifty": 50,
    "hundred": 100,
    "thousand": 1000,
}


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


ARTICLES = word_set("a an another the both all each every some several few many any")
DEFINITE = word_set("the both all each every")
NEGATIONS = word_set("no not without avoid never exclude excluding")
COUNT_STRESS = word_set("exactly precisely only just absolutely")
COLOUR_STRESS = word_set("solid pure bright vivid")
PLACE_STRESS = word_set("clearly far directly well entirely completely")
# What may stand between a shape and what is said of it: "circles that are all solid red".
LINKS = word_set(
    "is are be must should that which all both each in to into now a bit much very really"
)
LINKS |= word_set("coloured colored painted") | COLOUR_STRESS
# A noun phrase does not reach back across these.
BOUNDARIES = NEGATIONS | word_set(
    "and or nor but with of on in at to into from by for than as is are be there that which while "
    "above below under over beneath underneath beside near behind inside between around atop "
    "add remove delete drop erase make turn change replace move put place draw paint include keep "
    "show shows showing contain contains has have want need least most"
)
# Words about the picture itself. They ask for nothing to be drawn.
STAGING = word_set(
    "picture image photo photograph illustration drawing painting render rendering scene sketch "
    "composition layout arrangement style design poster view frame canvas background backdrop "
    "row line group cluster total count number colour color colours colors size position side "
    "pale light "
    "plain simple flat clean clear minimal geometric vector visible present sized bit it its "
    "this them they these those everything please also more less fewer free does do can you see"
)
RELATIONS = {
    "left of": r"left(?:[- ]hand)?(?: side)? of",
    "right of": r"right(?:[- ]hand)?(?: side)? of",
    "above": r"above|over|on top of|atop",
    "below": r"below|under|beneath|underneath",
    "beside": r"beside|next to|near|alongside",
}
PLACES = {
    "left": r"(?:on|at|to) the (?:far )?left",
    "right": r"(?:on|at|to) the (?:far )?right",
    "top": r"(?:on|at|to|near) the top",
    "bottom": r"(?:on|at|to|near) the bottom",
    "centre": r"(?:in|at|to) the (?:centre|center|middle)|centred|centered",
}
PLACING = word_set(
    "left right hand top bottom centre center middle centred centered next alongside"
)


@dataclass(frozen=True)
class Word:
    text: str
    start: int
    end: int

    @property
    def is_mark(self) -> bool:
        return not self.text[0].isalnum()


def split(text: str) -> list[Word]:
    found = re.finditer(r"[^\W_]+|[,.;:!?\n]", text)
    return [Word(match[0].lower(), *match.span()) for match in found]


def number(word: str) -> int | None:
    return int(word) if word.isascii() and word.isdigit() and len(word) < 7 else _NUMBERS.get(word)


def numeral(count: int) -> str:
    return NUMERALS[count] if count < len(NUMERALS) else str(count)


def is_noun(word: str) -> bool:
    return word.removesuffix("s") in NOUNS


def is_modifier(word: str) -> bool:
    known = (ARTICLES, COLOURS, SIZES, COUNT_STRESS, COLOUR_STRESS)
    return number(word) is not None or any(word in words for words in known)


def is_known(word: str) -> bool:
    known = (BOUNDARIES, STAGING, LINKS, PLACING, PLACE_STRESS)
    return is_noun(word) or is_modifier(word) or any(word in words for words in known)


def find(phrases: dict[str, str], text: str) -> tuple[str, re.Match[str]] | None:
    """The name of the first of `phrases` that `text` holds, and where."""
    for name, pattern in phrases.items():
        if match := re.search(rf"\b(?:{pattern})\b", text, re.IGNORECASE):
            return name, match
    return None
