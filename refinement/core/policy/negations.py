"""Finding the phrases of a prompt that exclude something, such as "without cars".

A negation is a cue ("with no"), the things that it names ("cars or people"), and perhaps words
that add nothing ("in sight"). Where the rules are unsure, they leave the words in the prompt.
"""

import re
from dataclasses import dataclass

from refinement.core.policy import words

# Characters read on either side of a cue, so that time grows only with the prompt's length.
REACH = 160


@dataclass(frozen=True)
class Negation:
    start: int
    end: int
    things: tuple[str, ...]
    detachable: bool
    """Whether it can be cut out and leave the rest meaning what it did."""


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


# The cue.

_AUXILIARY = "(?:is|are|be|do|does|should|must|has|have)"
_PICTURE = "(?:the|this) (?:image|picture|photo|scene|frame|shot)"
_LEAD_IN = (
    r"(?:(?:and|but|please|make sure|ensure|try to|that|where) ){0,3}"
    rf"(?:(?:who|which|there|it|I|we|{_PICTURE}) (?={_AUXILIARY}))?"
    rf"(?:(?:{_AUXILIARY}|with|wearing|showing|absolutely) ){{0,3}}"
)
_SHOW = "(?:include|show|draw|add|put|make it|contain|use|have|wear|want to see|want(?! to ))"
_SHOWING = "(?:including|showing|drawing|adding|using|wearing)"
_BEFORE_A_NOUN = (
    r"w/o|no(?! one\b)|neither|lacking|exclude|excluding|omit|leave out|(?:free|devoid|empty) of"
    rf"|(?:without|avoid|avoiding)(?: {_SHOWING})?|zero(?= (?:\w+s|people)\b)"
    # In lower case only, for the sake of "Sin City" and "Comic Sans".
    r"|(?-i:sans|sin|sem|senza|ohne|keine?[nmrs]?|zonder|bez)|pas de|без"
)
_BEFORE_ANYTHING = (
    rf"(?:not|{_AUXILIARY}n['’]t)(?: (?:{_SHOW}|{_SHOWING}|be))?|never {_SHOW}"
    r"|instead of|rather than"
)
_ANY = "(?: any| a single| so much as)?"
_NOBODY = r"(?:nobody|no[ -]one|anybody|anyone)\b"
_CUE = _pattern(
    rf"(?<![\w-])(?:(?P<heading>{words.LIST_HEADING}) *|(?P<lead>{_LEAD_IN})"
    rf"(?:(?:(?P<noun>{_BEFORE_A_NOUN})|(?P<verb>{_BEFORE_ANYTHING})){_ANY} +"
    r"|(?=nobody\b|no[ -]one\b|nothing \w+ *(?:[,.;!?\n]|$| and ))))"
    r"|没有|沒有|不要有?|不含|不带|不包含|无(?=人(?![机驾])|文字|水印)"
)
_JAPANESE = re.compile(r"([\u30a0-\u30ff\u3400-\u9fff]+)(?:[のが]い?ない|なしの?)")

# What only looks like a negation.

_IDIOM = _pattern(
    r"(?:(?:more|less|fewer|\w+er) than|longer|only|just|matter|serif|\d+$|one but|far|which|whom"
    r"|of|to|want|man['’]s land|nothing else|more$)\b"
)
_DEGREE = _pattern(r"(?:too|very|so|quite|yet)\b")
_BEFORE_A_NAME = _pattern(r"\b(?:an?|the|of|to) $")
_SIGN = _pattern(r"\w+(?: \w+)? (?:signs?|zone|symbol)\b")
_IN_ENGLISH = _pattern(r"\b(?:the|of|and|with|in|on|at|an|style)\b")

# Where it ends.

_BREAK = re.compile(rf"{words.CLAUSE_END.pattern}|[()\[\]]|:(?= )|(?<=[a-z]):| [-–] | ?— ?| (?=--)")
_SHORT_ITEM = r"[\w-]+(?: [\w-]+)?"
_PLURAL = r"(?:[\w-]+s|people|children|men|women)"
_LIST_END = r"(?=[,.;!?\n)\]]|$)"
# "No cars, bikes or people": a list goes on past its commas if an "or" closes it.
_OR_LIST = _pattern(
    rf"(?:(?:, (?!no |without |or ){_SHORT_ITEM}){{1,12}}?,?|,) n?or {_SHORT_ITEM}{_LIST_END}"
    r"|(?:、(?![不没沒无])\w{1,6})+(?!\w)"
)
_AND_LIST = _pattern(rf"(?:, {_PLURAL}){{1,12}},? and {_PLURAL}{_LIST_END}")
_SEEN = "(?:allowed|visible|shown|present|included|appear)"
_FILLER = _pattern(
    rf"(?: (?:{_AUXILIARY} ){{0,2}}{_SEEN}| at all| anywhere| around| whatsoever| please"
    rf"| in (?:sight|view)| (?:in|on|to|from) (?:it|them|{_PICTURE})"
    r"| (?:in|on) (?:his|her|its|their) (?:head|face|feet|hands?|eyes)){1,4}$"
)
_NEXT_PHRASE = _pattern(
    r" (?:(?P<place>at|in|on|under|above|below|beside|near|behind|next to"
    r"|(?:to the )?(?:left|right) of)|with|without|no|while|but|during|by|that|who"
    r"|bei|im|auf|mit|por|en|con|dans|sur|sous|avec|в|на"
    r"|and (?=an? |the |no |\d|two |three |four |five )"
    r"|\w{2,}(?:s|ed) (?=an? |the |his |her |its |their )"
    r"|\w{2,}ed (?=with |by )|(?:covered|bathed|dressed) (?=in )"
    r"|\w{2,}ing (?=an? |the ))\b|的"
)
# Inside a sentence, a verb goes back to its subject: "a girl with no shoes dances".
_MAIN_VERB = _pattern(rf"(?<!\ba)(?<!\bthe) (?:{'|'.join(sorted(words.VERBS))})s?\b")
_PARTICIPLE = _pattern(r"(?<!\ba)(?<!\bthe) \w{3,}(?:ing|(?<!e)ed)\b")
# But "a sky with no birds flying" does not fly.
_MOVERS = _pattern(r"\b(?:people|one|\w+body|children|(?:animal|bird|car|boat|tourist)s?) ")
# "With no windows and red doors" asks for the doors.
_AND_A_PHRASE = _pattern(r" and (?=\w+ \w)")
_PART_OF_PICTURE = _pattern(r" the (?:background|foreground|distance)\b")
_BETWEEN_THINGS = _pattern(
    r",? (?:or|nor|and|ni|ou|oder|und|или|и) |, ?|[和或、]|(?<=[a-z]{2})/(?=[a-z]{2})"
)


def negations_in(text: str) -> list[Negation]:
    hidden = words.hide_quotes(text)
    found: list[Negation] = []
    for cue in _CUE.finditer(hidden):
        reached = found[-1].end if found else 0
        if cue.start() >= reached and (negation := _Reading(text, cue, reached).negation()):
            found.append(negation)
    found += [Negation(*it.span(), (it[1],), detachable=False) for it in _JAPANESE.finditer(hidden)]
    return sorted(found, key=lambda negation: negation.start)


class _Reading:
    """One cue, with the words of its clause on either side."""

    def __init__(self, text: str, cue: re.Match[str], last_negation_end: int) -> None:
        self.text, self.hidden, self.cue = text, cue.string, cue
        self.said = cue[0].strip().lower()
        earlier = self.hidden[max(last_negation_end, cue.start() - REACH) : cue.start()]
        self.before = _BREAK.split(earlier)[-1].lstrip()
        self.opens_clause = not self.before
        self.end = self._end_of_clause()
        self.after = self.hidden[cue.end() : self.end].rstrip()

    def negation(self) -> Negation | None:
        cue = self.cue
        if cue["heading"]:
            return self._naming(self.text[cue.end() : self.end], cue.start(), self.end, True)
        if self._only_describes() or _IDIOM.match(self.after):
            return None
        named = _FILLER.sub("", f" {self.after}")[1:]
        if not named and cue["verb"]:
            # "People are not allowed" names its thing first.
            start = cue.start() - len(self.before)
            subject = self.text[start : cue.start()] if len(self.before.split()) <= 3 else ""
            return self._naming(subject, start, self.end, True)
        if (length := self._length_of_things(named)) < len(named):
            end = cue.end() + length
            is_tag = self.opens_clause and named[length:].lower().startswith(" no ")
            things = _FILLER.sub("", self.text[cue.end() : end])
            return self._naming(things, cue.start(), end, is_tag)
        things = self.text[cue.end() : cue.end() + length]
        end = cue.end() + len(self.after)
        return self._naming(things, cue.start(), end, self._can_be_cut(things))

    def _end_of_clause(self) -> int:
        hidden, start = self.hidden, self.cue.end()
        if self.cue["heading"]:
            return found.start() if (found := words.LIST_END.search(hidden, start)) else len(hidden)
        farthest = min(start + REACH, len(hidden))
        end = found.start() if (found := _BREAK.search(hidden, start, farthest)) else farthest
        # After a tag, "and" starts another: "a park, no cars, trees and flowers".
        is_tag = self.said == "no" and hidden[: self.cue.start()].rstrip().endswith(",")
        goes_on = _OR_LIST.match(hidden, end) or (None if is_tag else _AND_LIST.match(hidden, end))
        return goes_on.end() if goes_on else end

    def _only_describes(self) -> bool:
        """Such as "a no parking sign", "No Country for Old Men" and "a not too bright room"."""
        if _BEFORE_A_NAME.search(self.before):
            return True
        if self.said == "sin":
            return bool(_IN_ENGLISH.search(self.hidden))
        if self.opens_clause:
            return False
        if self.cue["verb"]:
            return self.said in ("not", "but not") and bool(_DEGREE.match(self.after))
        is_title = self.cue[0] == "No " and self.after[:2].istitle()
        return is_title or (self.said == "no" and bool(_SIGN.match(self.after)))

    def _length_of_things(self, named: str) -> int:
        """How much of `named` is excluded. The rest is about the picture again."""
        ends = [it for it in _NEXT_PHRASE.finditer(named) if not self._places_the_thing(it)][:1]
        if not self.opens_clause:
            ends += _MAIN_VERB.finditer(named)
            if not _MOVERS.search(named):
                ends += [it for it in _PARTICIPLE.finditer(named) if _ends_a_phrase(it)]
        if self.said.endswith("with no"):
            ends += _AND_A_PHRASE.finditer(named)
        return min((it.start() for it in ends), default=len(named))

    def _places_the_thing(self, phrase: re.Match[str]) -> bool:
        """In "a portrait, no people in the background", the sitter is not excluded."""
        rest = phrase.string[phrase.end() :]
        is_remark = self.opens_clause and self.cue.start() > 0 and rest.startswith(" the ")
        return bool(phrase["place"] and (is_remark or _PART_OF_PICTURE.match(rest)))

    def _can_be_cut(self, named: str) -> bool:
        """Not if it may hold a verb of the sentence, or be the object of one: "knows no fear"."""
        if self.opens_clause:
            return True
        is_phrase = any(len(words.content_words(thing)) > 1 for thing in _things(named))
        return not (is_phrase or self.cue["verb"] or self.said in ("no", ""))

    def _naming(self, named: str, start: int, end: int, detachable: bool) -> Negation | None:
        things = _things(named)
        return Negation(start, end, things, detachable) if things else None


def _ends_a_phrase(participle: re.Match[str]) -> bool:
    """As in "no hat running", but not in "no bright glowing eyes" or "no harsh lighting"."""
    word, rest = participle[0].strip().lower(), participle.string[participle.end() :]
    following = rest.split()[:1]
    is_last = not following or _NEXT_PHRASE.match(rest) or words.is_adverb(following[0])
    return bool(is_last) and (word.endswith("ed") or words.is_verb(word))


def _things(named: str) -> tuple[str, ...]:
    if words.quotes_in(named):
        return (named.strip(),)
    named = re.sub(rf"(?i)^{_NOBODY} else", "other people", named)
    named = re.sub(rf"(?i)^{_NOBODY}(?: is\b)?", "people", named)
    named = re.sub(r"(?i)^nothing\b", "anything", named)
    parts = map(words.bare, _BETWEEN_THINGS.split(named))
    return tuple(part for part in parts if words.content_words(part))
