"""Making a checklist from a prompt by rule, and completing one that a writer made."""

from dataclasses import dataclass, field
from typing import Any

from refinement.policy import exclusions, phrases, words
from refinement.policy.anchor import IntentAnchor, part_of
from refinement.policy.checklist import Question
from refinement.policy.failures import FailureType
from refinement.policy.phrases import Thing

# Exclusions, quoted text and defects are asked about on top of these.
MOST_QUESTIONS = 24
SUBJECT_WEIGHT = 3
DEFECTS = "Does the picture have visible defects, such as distorted or malformed parts?"


@dataclass
class Draft:
    questions: list[Question] = field(default_factory=list)

    def ask(self, question: str, claim: str, kind: FailureType, **more: Any) -> int:
        """The question's id. One that was asked before is not asked again."""
        for earlier in self.questions:
            if earlier.question.casefold() == question.casefold():
                return earlier.id
        id_ = len(self.questions) + 1
        asked = Question(id=id_, question=question, claim=claim, failure_type=kind, **more)
        self.questions.append(asked)
        return id_

    def shows(self, claim: str, kind: FailureType, **more: Any) -> int:
        return self.ask(f"Does the picture show {claim}?", claim, kind, **more)

    def finish(self, prompt: str, anchor: IntentAnchor) -> tuple[Question, ...]:
        del self.questions[MOST_QUESTIONS:]
        for quote in anchor.quotes:
            question = f"Can the text {quote} be read in the picture, spelled just so?"
            self.ask(question, f"the text {quote}", "detail")
        wanted = words.hide_quotes(exclusions.affirmed(prompt))
        for thing in anchor.exclusions:
            if not exclusions.mentions(wanted, thing):
                question = f"Does the picture show {thing}?"
                self.ask(question, said_as_excluded(thing), "general", expected=False)
                continue
            # Wanted in one place and not in another, it can only be asked about in its clause.
            for clause in words.clauses(prompt):
                if thing in exclusions.excluded_by(clause) or thing not in exclusions.excluded_by(
                    prompt
                ):
                    if exclusions.mentions(clause, thing):
                        self.shows(words.bare(clause), "general")
        self.ask(DEFECTS, "well-formed shapes", "detail", expected=False, weight=1)
        return tuple(self.questions)


def said_as_excluded(thing: str) -> str:
    if words.UNSPACED.match(thing):
        return f"没有{thing}"
    return f"without {thing}" if thing.lower().startswith(("a ", "an ", "the ")) else f"no {thing}"


def checklist_by_rule(prompt: str, anchor: IntentAnchor) -> tuple[Question, ...]:
    things = [
        thing
        for thing in phrases.things_in(prompt)
        if words.hide_quotes(thing.text).strip(words.HIDDEN)
    ]
    reader = _Reader(Draft(), things)
    # What is there comes before what it is like, so that a long prompt loses only its details.
    present = {thing: reader.presence(thing) for thing in things}
    previous = None
    for thing in things:
        if part_of(thing) == "subject":
            reader.attributes(thing, present[thing])
        if previous and not thing.opens_clause:
            reader.link(previous, thing, present[previous] + present[thing])
        if thing.tail:
            reader.draft.shows(f"{thing.text} {thing.tail}", "motion", depends_on=present[thing])
        previous = thing
    return reader.draft.finish(prompt, anchor)


@dataclass
class _Reader:
    draft: Draft
    things: list[Thing]

    def presence(self, thing: Thing) -> tuple[int, ...]:
        part = part_of(thing)
        if part in ("place", "picture"):
            return ()
        if part in ("style", "mood"):
            question = f"Does “{thing.text}” describe the picture?"
            return (self.draft.ask(question, thing.text, "style", is_anchor=True),)
        if thing.head in phrases.LIGHTS:
            question = f"Does the light in the picture suggest {thing.text}?"
            return (self.draft.ask(question, thing.text, "lighting", is_anchor=True),)
        if part == "environment":
            return (self.draft.shows(thing.text, "detail_omission", is_anchor=True),)
        name = self._name(thing)
        if thing.article in ("a", "an") or thing.count == 1:
            name = f"{'an' if name[0].lower() in 'aeiou' else 'a'} {name}"
        question = f"Does the picture show {name}?"
        # A tag list's later tags, and what a subject has or wears, are details of it.
        leads = thing.article or thing.count or thing == self.things[0]
        if not leads or thing.link.lower() in ("with", "wearing", "has"):
            return (self.draft.ask(question, thing.text, "detail_omission"),)
        # Where only its colour tells it from another, a wrong colour is no loss of the subject.
        alike = self._name(thing) != thing.noun
        kind: FailureType = "color" if alike else "missing_subject"
        if alike:
            self.draft.ask(
                f"Does the picture show any {thing.head}?",
                thing.text,
                "missing_subject",
                weight=SUBJECT_WEIGHT,
                is_anchor=True,
            )
        weight = 2 if alike else SUBJECT_WEIGHT
        return (self.draft.ask(question, thing.text, kind, weight=weight, is_anchor=not alike),)

    def attributes(self, thing: Thing, present: tuple[int, ...]) -> None:
        name, verb = self._name(thing), "Are" if thing.plural else "Is"
        count = thing.count or (thing.article in ("a", "an") and not thing.head.endswith("s"))
        if count:
            numeral = words.NUMERALS[count] if count < len(words.NUMERALS) else count
            question = f"{verb} there exactly {numeral} {name}?"
            claim = f"exactly {numeral} {thing.described}"
            self.draft.ask(question, claim, "composition", depends_on=present)
        if name != thing.noun:
            return
        if thing.colour:
            claim = f"the {name} {thing.colour}"
            self.draft.ask(f"{verb} {claim}?", claim, "color", depends_on=present)
        if thing.size:
            claim = f"the {name} {thing.size}"
            self.draft.ask(f"{verb} {claim}?", claim, "composition", depends_on=present)

    def link(self, one: Thing, other: Thing, present: tuple[int, ...]) -> None:
        link, verb = other.link.lower(), "Are" if one.plural else "Is"
        if link == "and" or part_of(one) not in ("subject", "environment"):
            return
        if phrases.SPATIAL.fullmatch(link) or part_of(other) == "place":
            subject, where = f"the {self._name(one)}", f"{link} the {self._name(other)}"
            question, claim = f"{verb} {subject} {where}?", f"{subject} clearly {where}"
            self.draft.ask(question, claim, "composition", depends_on=present)
        elif any(map(phrases.is_verb, link.split())):
            # After "a cat in a hat", the verb may be either's.
            owner = (
                "something"
                if one.link and not one.opens_clause and one.link.lower() not in ("of", "and")
                else one.text
            )
            claim = f"{owner} {other.link} {other.text}"
            self.draft.shows(claim, "motion", depends_on=present)
        elif part_of(other) in ("subject", "environment") and not link.startswith("and "):
            if other.head not in phrases.LIGHTS | {"background"}:
                claim = f"{one.text} {other.link} {other.text}"
                self.draft.shows(claim, "composition", depends_on=present)

    def _name(self, thing: Thing) -> str:
        """Its noun, with its colour and size only if another thing has the same noun."""
        alike = {
            (other.size, other.colour)
            for other in self.things
            if words.stem(other.head) == words.stem(thing.head) and (other.size or other.colour)
        }
        return thing.described if len(alike) > 1 else thing.noun
