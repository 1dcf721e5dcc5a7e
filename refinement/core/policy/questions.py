"""Making a checklist from a prompt by rule, and completing one that a writer made."""

from dataclasses import dataclass, field
from typing import Any

from proofplate.errors import Refusal
from refinement.core.policy import exclusions, phrases, words
from refinement.core.policy.anchor import IntentAnchor, part_of
from refinement.core.policy.checklist import Question
from refinement.core.policy.failures import FailureType
from refinement.core.policy.negations import negations_in
from refinement.core.policy.phrases import Thing

# Exclusions, quoted text and defects are asked about on top of these.
MOST_QUESTIONS = 24
MOST_EXCLUSIONS_AND_QUOTES = 40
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
        for thing in anchor.exclusions:
            # Wanted in one place and not in another, it can only be asked about in its clause.
            for clause in (scoped := exclusions.scoped_clauses(prompt, thing)):
                self.shows(clause, "general")
            if not scoped:
                question = f"Does the picture show {thing}?"
                self.ask(question, exclusions.said_as_excluded(thing), "general", expected=False)
        self.ask(DEFECTS, "well-formed shapes", "detail", expected=False, weight=1)
        return tuple(self.questions)


def require_checkable(prompt: str) -> None:
    """Each exclusion and quotation has a question of its own, and none may be dropped."""
    excluded = sum(len(negation.things) for negation in negations_in(prompt))
    if excluded + len(words.quotes_in(prompt)) > MOST_EXCLUSIONS_AND_QUOTES:
        raise Refusal(
            f"The prompt has more than {MOST_EXCLUSIONS_AND_QUOTES} exclusions and quotations, "
            "which is more than a judge can check in one verdict.",
            code="limit_exceeded",
            field="prompt",
            suggestion="Keep those that matter most.",
        )


def is_full(questions: tuple[Question, ...]) -> bool:
    return sum(question.expected for question in questions) >= MOST_QUESTIONS


def checklist_by_rule(prompt: str, anchor: IntentAnchor) -> tuple[Question, ...]:
    things = [it for it in phrases.things_in(prompt) if not words.QUOTED.fullmatch(it.text)]
    reader = _Reader(things)
    # What is there comes before what it is like, so that a long prompt loses only its details.
    present = {thing: reader.presence(thing) for thing in things}
    chain: list[Thing] = []
    for thing in things[:MOST_QUESTIONS]:
        if part_of(thing) == "subject":
            reader.attributes(thing, present[thing])
        stands_alone = thing.opens_clause or thing.link.lower() == "and"
        if stands_alone or not chain or part_of(chain[0]) not in ("subject", "environment"):
            chain = []
        chain.append(thing)
        needs = tuple(dict.fromkeys(present[chain[0]] + present[thing]))
        if len(chain) > 1:
            reader.link(chain, needs, present[chain[-2]])
        if thing.tail:
            reader.draft.shows(f"{_as_written(chain)} {thing.tail}", "motion", depends_on=needs)
    return reader.draft.finish(prompt, anchor)


def _as_written(chain: list[Thing]) -> str:
    return " ".join([chain[0].text, *(f"{thing.link} {thing.text}" for thing in chain[1:])])


def _is_everywhere(thing: Thing) -> bool:
    return part_of(thing) in ("style", "mood") or thing.head in phrases.LIGHTS | {"background"}


class _Reader:
    def __init__(self, things: list[Thing]) -> None:
        self.draft, self.things = Draft(), things
        self.by_head: dict[str, list[Thing]] = {}
        for thing in things:
            self.by_head.setdefault(words.stem(thing.head), []).append(thing)
        self.looks = {
            head: {(it.size, it.colour) for it in alike if it.size or it.colour}
            for head, alike in self.by_head.items()
        }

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
                f"Does the picture show any {self._alike(thing)[0].head}?",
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

    def link(self, chain: list[Thing], needs: tuple[int, ...], also: tuple[int, ...]) -> None:
        """Ask how the last of a chain of things stands to those before it."""
        *_, one, other = chain
        link = other.link.lower()
        placed = phrases.SPATIAL.fullmatch(link) or part_of(other) == "place"
        if placed and (len(chain) == 2 or phrases.SPATIAL.fullmatch(one.link.lower())):
            subject, where = f"the {self._name(one)}", f"{link} the {self._name(other)}"
            question = f"{'Are' if one.plural else 'Is'} {subject} {where}?"
            needs = tuple(dict.fromkeys(needs + also))
            self.draft.ask(question, f"{subject} clearly {where}", "composition", depends_on=needs)
        elif any(map(words.is_verb, link.split())):
            # In "a cat in a hat chasing a ball", only the whole says who chases.
            self.draft.shows(_as_written(chain), "motion", depends_on=needs)
        elif placed or not _is_everywhere(other):
            self.draft.shows(_as_written(chain), "composition", depends_on=needs)

    def _name(self, thing: Thing) -> str:
        """Its noun, with its colour and size only if another thing has the same noun."""
        return thing.described if len(self.looks[words.stem(thing.head)]) > 1 else thing.noun

    def _alike(self, thing: Thing) -> list[Thing]:
        return self.by_head[words.stem(thing.head)]
