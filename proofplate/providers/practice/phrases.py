"""Finding the phrases about shapes in a text, and where each one stands."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from proofplate.providers.practice import words
from proofplate.providers.practice.words import Word

_SHADE = rf"(?:dark blue|night|navy|dark|cream|beige|{'|'.join(words.COLOURS)})"
_GROUND = r"(?:background|backdrop|canvas|sky)"
_BACKGROUND = re.compile(
    rf"\b(?P<before>{_SHADE}) {_GROUND}\b|\b(?:at )?(?P<night>night)\b"
    rf"|\b{_GROUND}(?: (?:is|should|must|be|to|colou?r|plain|pale|light|of)){{0,4}} "
    rf"(?P<after>{_SHADE})\b",
    re.IGNORECASE,
)
_GROUNDS = {"dark blue": "night", "navy": "night", "dark": "night", "beige": "cream"}
LONGEST_PHRASE = 8


@dataclass(frozen=True)
class Mention:
    """A noun phrase such as "exactly three small red circles", and what is then said of it."""

    start: int
    end: int
    clause: int
    shape: str | None
    plural: bool
    article: str = ""
    count: int | None = None
    colour: str | None = None
    size: str | None = None
    count_stress: str = ""
    colour_stress: str = ""
    adjectives: tuple[str, ...] = ()
    negated: bool = False
    said_colour: Word | None = None
    said_size: Word | None = None
    place: str | None = None

    @property
    def definite(self) -> bool:
        return self.article in words.DEFINITE

    def could_be(self, shape: str | None, colour: str | None, size: str | None) -> bool:
        pairs = [(self.shape, shape), (self.colour, colour), (self.size, size)]
        return all(ours is None or theirs is None or ours == theirs for ours, theirs in pairs)

    def phrase(self) -> str:
        plural = self.plural if self.count is None else self.count != 1
        noun = (self.shape or "shape") + "s" * plural
        described = [self.size, *self.adjectives, self.colour_stress, self.colour, noun]
        rest = " ".join(filter(None, described))
        if self.count is not None:
            lead = [self.article * self.definite, self.count_stress, words.numeral(self.count)]
        elif self.article in ("a", "an"):
            lead = ["an" if rest[0] in "aeiou" else "a"]
        else:
            lead = [self.article]
        return " ".join(filter(None, [*lead, rest]))


@dataclass(frozen=True)
class Link:
    """A relation between two mentions."""

    subject: Mention
    relation: str
    other: Mention
    stressed: bool


@dataclass(frozen=True)
class Background:
    name: str
    start: int
    end: int


def find_background(text: str) -> Background | None:
    if not (match := _BACKGROUND.search(text)):
        return None
    group = match.lastgroup or 0
    said = match[group].lower()
    return Background(_GROUNDS.get(said) or words.COLOURS.get(said, said), *match.span(group))


def find_mentions(text: str) -> list[Mention]:
    found = words.split(_BACKGROUND.sub(lambda match: ";".ljust(len(match[0])), text))
    mentions: list[Mention] = []
    clause = 0
    for index, word in enumerate(found):
        clause += word.is_mark
        following = found[index + 1].text if index + 1 < len(found) else ""
        if word.text in ("nothing", "anything") and following in words.COLOURS:
            negated = word.text == "nothing" or (index > 0 and found[index - 1].text == "without")
            anything = Mention(word.start, found[index + 1].end, clause, None, True)
            mentions.append(replace(anything, colour=words.COLOURS[following], negated=negated))
        # In "a crescent moon" and "star shapes", two nouns name one thing.
        if not words.is_noun(word.text) or (word.text == "crescent" and words.is_noun(following)):
            continue
        if mentions and word.text.startswith("shape") and found[index - 1].end == mentions[-1].end:
            mentions[-1] = replace(mentions[-1], end=word.end, plural=word.text == "shapes")
            continue
        first = _phrase_start(found, index)
        before = [word.text for word in found[max(first - 2, 0) : first]]
        mention = _mention(found[first : index + 1], clause)
        listed_on = bool(mentions and mentions[-1].negated and before[-1] in ("or", "nor"))
        negated = bool(set(before[-1:]) & words.NEGATIONS) or before == ["free", "of"]
        stress = mention.count_stress or "absolutely" * ("absolutely" in before)
        negated = negated or listed_on or mention.count == 0
        mentions.append(replace(mention, negated=negated, count_stress=stress))
    ends = [mention.start for mention in mentions[1:]] + [len(text)]
    return [_with_tail(mention, text, end) for mention, end in zip(mentions, ends, strict=False)]


def find_links(text: str, mentions: list[Mention]) -> list[Link]:
    links: list[Link] = []
    for subject, other in pairwise(mentions):
        gap = text[subject.end : other.start].lower()
        found = words.find(words.RELATIONS, gap)
        if not found or re.search(r"[.;!?\n]", gap) or other.negated or subject.place:
            continue
        # "A above B and left of C" says two things of A.
        if links and links[-1].other == subject and gap.strip(" ,").startswith("and "):
            subject = links[-1].subject
        links.append(Link(subject, found[0], other, bool(words.PLACE_STRESS & set(gap.split()))))
    return links


def loose_words(text: str, mentions: list[Mention]) -> list[str]:
    """The words that are no part of a mention, of what is said of one, or of the background."""
    spans = [(mention.start, mention.end) for mention in mentions]
    spans += [match.span() for match in _BACKGROUND.finditer(text)]
    said = {word for mention in mentions for word in (mention.said_colour, mention.said_size)}
    return [
        word.text
        for word in words.split(text)
        if not (word.is_mark or word in said or any(a <= word.start < b for a, b in spans))
    ]


def _phrase_start(found: list[Word], noun: int) -> int:
    first = noun
    for index in range(noun - 1, max(noun - LONGEST_PHRASE, -1), -1):
        word = found[index].text
        if word == "of" and index and found[index - 1].text in ("pair", "couple", "all", "both"):
            continue
        ends = word in words.BOUNDARIES or word in words.PLACING or found[index].is_mark
        if ends or (words.is_noun(word) and word != "crescent"):
            break
        if found[first].text in words.ARTICLES and not _leads_an_article(word):
            break
        if words.is_modifier(word) or word == "crescent":
            first = index
    return first


def _leads_an_article(word: str) -> bool:
    return word in words.COUNT_STRESS or word in ("a", "all", "both")


def _mention(phrase: list[Word], clause: int) -> Mention:
    *modifiers, noun = [word.text for word in phrase]

    def last(known: frozenset[str] | dict[str, str]) -> str:
        return next((word for word in reversed(modifiers) if word in known), "")

    numbers = [count for word in modifiers if (count := words.number(word)) is not None]
    return Mention(
        phrase[0].start,
        phrase[-1].end,
        clause,
        shape=words.NOUNS[noun.removesuffix("s")],
        plural=noun.endswith("s"),
        article=last(words.ARTICLES),
        count=max(numbers, default=None),
        colour=words.COLOURS.get(last(words.COLOURS)),
        size=words.SIZES.get(last(words.SIZES)),
        count_stress=last(words.COUNT_STRESS),
        colour_stress=last(words.COLOUR_STRESS),
        adjectives=tuple(word for word in modifiers if not words.is_known(word)),
    )


def _with_tail(mention: Mention, text: str, end: int) -> Mention:
    tail = re.split(r"[,.;:!?\n]", text[mention.end : end])[0]
    if ground := _BACKGROUND.search(tail):
        tail = tail[: ground.start()]
    for word in words.split(tail):
        placed = Word(word.text, mention.end + word.start, mention.end + word.end)
        if word.text in words.COLOURS:
            mention = replace(mention, said_colour=placed)
        elif word.text in words.SIZES:
            mention = replace(mention, said_size=placed)
        elif word.text == "absent":
            mention = replace(mention, negated=True)
        elif word.text not in words.LINKS and word.text != "and":
            break
    place = words.find(words.PLACES, tail)
    # "On the left of" with a shape after it is a relation.
    if place and not (end < len(text) and re.search(r"\bof\s*$", text[mention.end : end])):
        mention = replace(mention, place=place[0])
    return mention
