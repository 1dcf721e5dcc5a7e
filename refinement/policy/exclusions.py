"""What a prompt says must not be in the picture."""

import re
from dataclasses import dataclass
from functools import lru_cache

from refinement.policy import words

_ENGLISH = (
    r"(?:with |and |but |there (?:is|are) )?(?:absolutely )?"
    r"(?:without|(?:--)?no|not|neither|avoid|exclude|excluding|(?:free|devoid|empty) of|do not"
    r"|(?:do|does|is|are)n['’]t|zero(?= (?:\w+s|people)\b))"
    r"(?: (?:include|show|draw|add|want|have))?(?: any)?"
)
# In lower case only, for the sake of "Sin City" and "Comic Sans".
_OTHERS = r"(?-i:sans|sin|sem|senza|ohne|keine?[nmrs]?|zonder|bez)|без"
_IN_ENGLISH = re.compile(r"\b(?:the|of|and|with|in|on|at|an|style)\b", re.IGNORECASE)
_NEGATION = re.compile(
    rf"(?<![\w-])(?:{_ENGLISH}|{_OTHERS}) +|没有|沒有|不要有?|不含|不带|不包含", re.IGNORECASE
)
_JAPANESE = re.compile(r"([\u30a0-\u30ff\u3400-\u9fff]+)(?:[のが]い?ない|なしの?)")
# "No more than three" and "sans serif" exclude nothing, and nor does "a no parking sign".
_IDIOM = re.compile(
    r"(?:(?:more|less|fewer|\w+er) than|longer|only|just|matter|serif|\d+$)\b", re.IGNORECASE
)
_AS_A_NAME = re.compile(r"\b(?:an?|the|of|to) $", re.IGNORECASE)
_THING_END = re.compile(
    r" (?:at|in|on|under|above|below|beside|near|behind|with|without|while|but|during|by|that|who"
    r"|(?:to the )?(?:left|right) of|next to|and (?=an? |the |no |\d|two |three |four |five )"
    r"|\w{2,}(?:s|ed) (?=an? |the |his |her |its |their )"
    r"|\w{2,}ing (?=an? |the |at |in |on |down |through ))\b|[的()]",
    re.IGNORECASE,
)
_LIST = re.compile(r" (?:or|nor|and|ni|ou|oder|und|или|и) |[和或]", re.IGNORECASE)
_TRAILING = re.compile(r" (?:at all|anywhere|whatsoever|visible|please)$", re.IGNORECASE)
# "No cars, bikes or people": the list goes on past its commas if an "or" closes it.
_LIST_GOES_ON = re.compile(
    r"(?:, (?!no |without |or )[\w-]+(?: [\w-]+)?){1,12}?,? n?or [\w-]+(?: [\w-]+)?(?=[,.;!?\n]|$)"
    r"|, n?or [\w-]+(?: [\w-]+)?(?=[,.;!?\n]|$)"
)
# "A street without cars, bikes and people". Not after a tag: "a park, no cars, trees and flowers".
_PLURAL = r"(?:[\w-]+s|people|children|men|women)"
_PLURALS_GO_ON = re.compile(rf"(?:, {_PLURAL}){{1,12}},? and {_PLURAL}(?=[,.;!?\n]|$)")


@dataclass(frozen=True)
class Negation:
    start: int
    end: int
    things: tuple[str, ...]
    detachable: bool
    """Whether it can be cut out and leave the rest meaning what it did."""


def negations_in(text: str) -> list[Negation]:
    hidden = words.hide_quotes(text)
    found = [
        Negation(*match.span(), (match[1],), detachable=False)
        for match in _JAPANESE.finditer(hidden)
    ]
    reached = 0
    for match in _NEGATION.finditer(hidden):
        if match.start() < reached or _AS_A_NAME.search(hidden[: match.start()][-5:]):
            continue
        if match[0].strip() == "sin" and _IN_ENGLISH.search(hidden):
            continue
        closing = words.CLAUSE_END.search(hidden, match.end())
        clause_end = closing.start() if closing else len(text)
        is_tag = match[0].lower() == "no " and hidden[: match.start()].rstrip().endswith(",")
        plurals = None if is_tag else _PLURALS_GO_ON.match(hidden, clause_end)
        if goes_on := _LIST_GOES_ON.match(hidden, clause_end) or plurals:
            clause_end = goes_on.end()
        rest = _TRAILING.sub("", hidden[match.end() : clause_end].rstrip())
        if _IDIOM.match(rest):
            continue
        boundary = _THING_END.search(rest)
        end = match.end() + (boundary.start() if boundary else len(rest))
        if things := _things(text[match.end() : end]):
            reached = end if boundary else clause_end
            entangled = _continues(hidden, match.start()) and _holds_a_verb(match[0], things)
            found.append(Negation(match.start(), reached, things, not (boundary or entangled)))
    return sorted(found, key=lambda negation: negation.start)


def _continues(text: str, position: int) -> bool:
    return text[:position].rstrip(" ")[-1:].isalnum()


def _holds_a_verb(negation: str, things: tuple[str, ...]) -> bool:
    """Whether it may, as "a cat that is not happy" and "a woman with no shoes dances" do."""
    is_phrase = any(len(words.content_words(thing)) > 1 for thing in things)
    return is_phrase or bool(re.search(r"(?i)not|n['’]t", negation))


def _things(text: str) -> tuple[str, ...]:
    if words.quotes_in(text):
        return (text.strip(),)
    parts = [words.bare(part) for piece in _LIST.split(text) for part in piece.split(", ")]
    named = ["people" if part.lower() == "one" else part for part in parts]
    return tuple(part for part in named if words.content_words(part))


def excluded_by(text: str) -> list[str]:
    return list(dict.fromkeys(thing for each in negations_in(text) for thing in each.things))


def cut(text: str, negations: list[Negation]) -> str:
    for negation in reversed(negations):
        before, after = text[: negation.start].rstrip(" "), text[negation.end :]
        if not before or before[-1] in ",.;!?\n，。、；！？":
            after = " " * before[-1:].isascii() + after.lstrip(" ,.;，。、；")
        text = before + after
    return text.strip().rstrip(",;，、；") if negations else text


@lru_cache(maxsize=64)
def affirmed(text: str) -> str:
    """The text less what it excludes."""
    return cut(text, negations_in(text))


def mentions(text: str, thing: str) -> bool:
    """Whether one clause of the text has all of the thing's words."""
    wanted = words.content_words(thing)
    places = words.clauses(text) if words.said_in(text, wanted) == wanted else ()
    return any(words.said_in(clause, wanted) == wanted for clause in places)


def scoped_clauses(prompt: str, thing: str) -> list[str]:
    """The clauses that exclude a thing which another part of the prompt asks for."""
    if not mentions(words.hide_quotes(affirmed(prompt)), thing):
        return []
    return [words.bare(it) for it in words.clauses(prompt) if thing in excluded_by(it)]


def for_negative_prompt(prompt: str, exclusions: tuple[str, ...]) -> tuple[str, str]:
    """The prompt and the negative prompt, for a generator that takes both.

    In "a man without a hat, a woman in a hat" a negative prompt would take both hats.
    """
    wanted = words.hide_quotes(affirmed(prompt))
    moved = [thing for thing in exclusions if not mentions(wanted, thing)]
    spans = [
        negation
        for negation in negations_in(prompt)
        if negation.detachable and set(negation.things) <= set(moved)
    ]
    return cut(prompt, spans) or prompt, ", ".join(moved)
