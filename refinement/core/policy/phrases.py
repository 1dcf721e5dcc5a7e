"""A rough reading of an English prompt as things and the words between them.

Text that it cannot take apart, as in another language, stays whole as one thing.
"""

import re
from dataclasses import dataclass

from refinement.core.policy import words
from refinement.core.policy.exclusions import affirmed
from refinement.core.policy.words import is_adverb, is_verb, word_set

COLOURS = word_set(
    "red orange yellow green blue purple pink brown black white grey gray teal violet crimson "
    "scarlet cyan magenta turquoise beige golden maroon navy indigo"
)
SIZES = word_set("small little tiny large big huge giant")
ARTICLES = word_set("a an the another some several many few its his her their")
STRESS = word_set("exactly precisely only just")
MEDIA = word_set(
    "photo photograph portrait painting drawing sketch illustration render rendering poster comic "
    "cartoon anime watercolor watercolour woodcut engraving art style photorealistic cinematic"
)
PICTURE = word_set("picture image scene")
PRONOUNS = word_set("it them him her itself")
MOODS = word_set(
    "mood atmosphere moody serene gloomy eerie cozy cosy dreamy melancholy melancholic ominous "
    "peaceful whimsical joyful tense mysterious"
)
LIGHTS = word_set(
    "night dawn dusk sunset sunrise twilight noon daylight moonlight sunlight candlelight "
    "lighting backlit shadows"
)
PLACES = word_set("left right top bottom centre center middle foreground background distance")
SPATIAL = re.compile(
    r"(?:(?:to|on|at) the )?(?:left|right)(?: side)? of|on top of|in front of|next to"
    r"|above|below|under|beneath|beside|behind|over|near"
)
SETTING = word_set("in at on inside during through across against along")
_BETWEEN = (
    rf"{SPATIAL.pattern}|{'|'.join(sorted(SETTING))}|and|with|of|by|from|into|onto|to|for|as|while"
    r"|around|between|that|which|who|is|are|has|have|there|says|saying|reads|out|up|down"
)
_TOKEN = re.compile(rf"(?P<link>(?i:{_BETWEEN}))(?!\S)|\S+")


@dataclass(frozen=True)
class Thing:
    text: str
    """As the prompt has it: "three small red circles"."""
    link: str
    """The words since the last thing in its clause: "left of"."""
    opens_clause: bool
    article: str = ""
    count: int | None = None
    colour: str = ""
    size: str = ""
    noun: str = ""
    """Less the count, colour and size: "circles"."""
    tail: str = ""
    """Words that end the clause after it: "sleeping"."""

    @property
    def head(self) -> str:
        return "".join(words.words_in(self.noun)[-1:])

    @property
    def plural(self) -> bool:
        if self.count is not None or self.article in ("a", "an"):
            return (self.count or 1) > 1
        return bool(re.search(r"[^sui]s$|^(?:people|men|women|children)$", self.head))

    @property
    def described(self) -> str:
        return " ".join(filter(None, [self.size, self.colour, self.noun]))


def things_in(prompt: str) -> list[Thing]:
    return [thing for clause in words.clauses(affirmed(prompt)) for thing in _read(clause)]


def _read(clause: str) -> list[Thing]:
    clause = words.bare(clause)
    tokens = list(_TOKEN.finditer(words.hide_quotes(clause)))
    texts = [clause[token.start() : token.end()] for token in tokens]
    lowered = [text.lower() for text in texts]
    runs: list[tuple[list[str], list[str]]] = [([], [])]
    for index, (token, text) in enumerate(zip(tokens, texts, strict=True)):
        named, word = runs[-1][1], lowered[index]
        has_noun = bool(named) and not _is_modifier(named[-1].lower())
        last = index + 1 == len(tokens)
        # "A black and white cat" is one cat.
        joins_colours = (
            word == "and" and not last and {*lowered[index - 1 : index + 2 : 2]} <= COLOURS
        )
        before_link = not last and bool(tokens[index + 1]["link"])
        before_article = not last and lowered[index + 1] in ARTICLES
        after_verb = index > 0 and is_verb(lowered[index - 1])
        before_adverb = not last and is_adverb(lowered[index + 1])
        leads_on = before_link or before_article or before_adverb
        is_link = (
            (bool(token["link"]) and not (joins_colours and named))
            or (is_verb(word) and (has_noun or (not named and leads_on)))
            or (has_noun and before_link and bool(re.fullmatch(r"\w{3,}[^e]ed", word)))
            or (has_noun and before_article and word.endswith("s"))
            or (not named and after_verb and is_adverb(word) and (before_link or last))
        )
        if is_link and named:
            runs.append(([], []))
        runs[-1][0 if is_link else 1].append(text)
    tail = " ".join(runs.pop()[0]) if not runs[-1][1] else ""
    if not runs:
        return [Thing(clause, "", True, noun=clause)] if words.words_in(clause) else []
    return [
        _thing(named, " ".join(link), index == 0, tail if index + 1 == len(runs) else "")
        for index, (link, named) in enumerate(runs)
    ]


def number(word: str) -> int | None:
    if word in words.NUMERALS:
        return words.NUMERALS.index(word)
    return int(word) if re.fullmatch(r"[0-9]{1,2}", word) else None


def _is_modifier(word: str) -> bool:
    return word in ARTICLES | STRESS | COLOURS | SIZES or number(word) is not None


def _thing(named: list[str], link: str, opens_clause: bool, tail: str) -> Thing:
    rest = list(named)

    def take(known: frozenset[str]) -> str:
        return rest.pop(0).lower() if len(rest) > 1 and rest[0].lower() in known else ""

    take(STRESS)
    article = take(ARTICLES)
    # "A 5 star hotel" is one hotel.
    counted = len(rest) > 1 and article not in ("a", "an")
    count = number(rest[0].lower()) if counted else None
    if count is not None:
        del rest[0]
    size = take(SIZES)
    two_coloured = len(rest) > 1 and rest[1].lower() == "and"
    colour = "" if two_coloured else take(COLOURS)
    text, noun = " ".join(named), " ".join(rest)
    return Thing(text, link, opens_clause, article, count, colour, size, noun, tail)
