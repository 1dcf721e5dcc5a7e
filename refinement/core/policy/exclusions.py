"""What a prompt excludes, what is left without that, and what goes to a negative prompt."""

import re
from functools import lru_cache

from refinement.core.policy import words
from refinement.core.policy.negations import Negation, negations_in

# In a negative prompt, "other animals" and "furniture except a chair" would take too much.
_RELATIVE = re.compile(r"\b(?:other|except|besides|apart from)\b", re.IGNORECASE)
_CLOSING = re.compile(r"(?::[\d.]+)?[)\]]")  # perhaps after a weight, as in "(no hat:1.3)"
_DASH = re.compile(r"(?: [-–]| ?—)$")


def excluded_by(text: str) -> list[str]:
    return list(dict.fromkeys(thing for each in negations_in(text) for thing in each.things))


def said_as_excluded(thing: str) -> str:
    if words.UNSPACED.match(thing):
        return f"没有{thing}"
    has_article = thing.lower().startswith(("a ", "an ", "the ", "anything "))
    return f"without {thing}" if has_article else f"no {thing}"


def clauses(text: str) -> list[str]:
    """As `words.clauses`, but a list of exclusions stays in one: "no cars, bikes or people"."""
    negations, pieces, position = negations_in(text), [""], 0
    for clause in words.clauses(text):
        position += len(clause)
        pieces[-1] += clause
        if not any(negation.start < position < negation.end for negation in negations):
            pieces.append("")
    return [piece for piece in pieces if piece]


def _cut(text: str, negations: list[Negation]) -> str:
    """The text less those negations, and less the punctuation that only they needed."""
    for negation in reversed(negations):
        before, after = text[: negation.start].rstrip(" "), text[negation.end :]
        if before.endswith(("(", "[")) and (closing := _CLOSING.match(after)):
            before, after = before[:-1].rstrip(" "), after[closing.end() :]
        before = _DASH.sub("", before)
        if not before or before[-1] in ",.;!?\n，。、；！？":
            after = " " * before[-1:].isascii() + after.lstrip(" ,.;，。、；")
        text = before + after
    return text.strip().rstrip(",;，、；") if negations else text


@lru_cache(maxsize=64)
def affirmed(text: str) -> str:
    """The text less what it excludes."""
    return _cut(text, negations_in(text))


def mentions(text: str, thing: str) -> bool:
    """Whether one clause of the text has all of the thing's words."""
    wanted = words.content_words(thing)
    places = words.clauses(text) if words.said_in(text, wanted) == wanted else ()
    return any(words.said_in(clause, wanted) == wanted for clause in places)


def scoped_clauses(prompt: str, thing: str) -> list[str]:
    """The clauses that exclude a thing which another part of the prompt asks for."""
    if not mentions(words.hide_quotes(affirmed(prompt)), thing):
        return []
    return [words.bare(it) for it in clauses(prompt) if thing in excluded_by(it)]


def for_negative_prompt(prompt: str, exclusions: tuple[str, ...]) -> tuple[str, str]:
    """The prompt and the negative prompt, for a generator that takes both.

    In "a man without a hat, a woman in a hat" a negative prompt would take both hats.
    """
    wanted = words.hide_quotes(affirmed(prompt))
    moved = [
        thing for thing in exclusions if not (mentions(wanted, thing) or _RELATIVE.search(thing))
    ]
    spans = [
        negation
        for negation in negations_in(prompt)
        if negation.detachable and set(negation.things) <= set(moved)
    ]
    return _cut(prompt, spans) or prompt, ", ".join(moved)
