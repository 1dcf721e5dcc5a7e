"""Changing a prompt as feedback asks, by rule. It does all of the feedback or none."""

import re
from dataclasses import dataclass, replace

from proofplate.providers.errors import Problem, ProviderError
from proofplate.providers.practice import edits, words
from proofplate.providers.practice.description import describe
from proofplate.providers.practice.phrases import (
    Mention,
    find_background,
    find_links,
    find_mentions,
    loose_words,
)

REMOVE = r"remove|delete|drop|erase|lose|get rid of|take (?:away|out)|no|without"
ADD = r"add|include|put|place|draw|also"
VERBS = rf"{REMOVE}|{ADD}|make|turn|change|replace|swap|move|paint|colou?r|there|use"
COURTESY = r"please|can you|could you|now|then|but|thanks|thank you|i want|i'd like|instead(?! of)"
ALSO_KNOWN = words.word_set(
    "lose get rid take away out swap use too instead me needs fix wrong incorrect off positions "
    "places sides order"
)
EXAMPLES = (
    "“make the circles blue”, “add a green triangle”, “remove the square”, "
    "“there should be three” or “move the star above the square”"
)


def is_an_instruction(text: str) -> bool:
    """As against a description of the whole picture."""
    commands = rf"^(?!no\b|without\b)(?:{VERBS})\b|\b(?:should|must|too (?:many|few))\b"
    return bool(re.search(commands, (_clauses(text) or [""])[0]))


def revise(prompt: str, feedback: str) -> str:
    describe(prompt)
    revised = prompt
    for clause in _clauses(feedback) or [""]:
        revised = _Request(revised, clause).carry_out()
    if not any(not mention.negated for mention in find_mentions(revised)):
        raise _cannot("That would leave nothing to draw.")
    describe(revised)
    return revised


def _clauses(feedback: str) -> list[str]:
    text = re.sub(rf"\b(?:{COURTESY})\b", " ", feedback.lower())
    text = re.sub(r",?\s*\bnot (?:\w+)\s*(?=$|[,.;])", "", " ".join(text.split(" ")))
    parts = re.split(
        rf"[,.;:!?\n]|\band (?=\s*(?:{VERBS})\b|the \w+ (?:\w+ )?(?:should|must))", text
    )
    return [clause for part in parts if (clause := " ".join(part.split()).removeprefix("and "))]


def _cannot(reason: str) -> ProviderError:
    return ProviderError(Problem.UNSUPPORTED, f"The practice writer cannot do this. {reason}")


@dataclass
class _Request:
    """One clause of feedback. Each rule gives the new prompt, or None if it does not apply."""

    prompt: str
    clause: str

    def __post_init__(self) -> None:
        self.named = find_mentions(self.clause)
        self.words = [word.text for word in words.split(self.clause)]
        self.present = [mention for mention in find_mentions(self.prompt) if not mention.negated]

    def carry_out(self) -> str:
        rules = [self._background, self._remove, self._add, self._swap, self._move, self._restyle]
        if self._is_plain():
            for rule in [*rules, self._complaint]:
                if (revised := rule()) is not None:
                    return revised
        raise _cannot(f"It did not understand “{self.clause[:60]}”. Try {EXAMPLES}.")

    def _is_plain(self) -> bool:
        """Whether the rules weigh every word. Acting on only some could do the opposite."""
        known = (words.is_known(w) or w in ALSO_KNOWN for w in loose_words(self.clause, self.named))
        part = rf"(?:some|half|{'|'.join(words.NUMERALS)}) of the"
        return all(known) and not self._says(f"not|never|behind|inside|between|around|{part}")

    def _background(self) -> str | None:
        found = find_background(self.clause)
        return edits.set_background(self.prompt, found.name) if found and not self.named else None

    def _remove(self) -> str | None:
        if not self.named or not (self._says(REMOVE, first=True) or self.named[0].negated):
            return None
        prompt = self.prompt
        for target in self.named:
            matching = _matching(prompt, target)
            if not matching:
                unwanted = replace(target, article="", count=None, plural=True)
                prompt = edits.append(prompt, f"no {unwanted.phrase()}")
                continue
            fewer = target.count or (target.article in ("a", "an"))
            if fewer and (left := _count(matching[0]) - fewer) > 0:
                prompt = _recount(prompt, matching[:1], left)
                continue
            for _ in matching:
                prompt = edits.strike(prompt, _matching(prompt, target)[-1])
        return prompt

    def _add(self) -> str | None:
        if not self.named or self.named[0].definite or not self._says(ADD, first=True):
            return None
        prompt, new = self.prompt, self.named[0]
        for excluded in reversed(find_mentions(prompt)):
            if excluded.negated and excluded.shape == new.shape:
                prompt = edits.strike(prompt, excluded)
        same = _matching(prompt, new)
        if same and len(self.named) == 1 and not new.place:
            return _recount(prompt, same[:1], _count(same[0]) + (new.count or 1))
        for other in self.named[1:]:
            if other.definite:
                self._targets(other)
        return edits.append(prompt, self.clause[new.start :], " and ")

    def _swap(self) -> str | None:
        if len(self.named) != 2 or find_links(self.clause, self.named):
            return None
        old, new = self.named
        gap = self.clause[old.end : new.start].strip()
        if gap == "instead of":
            old, new = new, old
        elif gap not in ("", "with", "by", "for", "to", "into", "should be"):
            return None
        given = {"shape": new.shape, "colour": new.colour, "size": new.size, "count": new.count}
        changes = {key: value for key, value in given.items() if value}
        return edits.restate(self.prompt, self._targets(old), **changes)

    def _move(self) -> str | None:
        for link in find_links(self.clause, self.named)[:1]:
            subject, other = self._targets(link.subject)[0], self._targets(link.other)[0]
            reworded = edits.set_relation(self.prompt, subject, link.relation, other)
            added = f"{edits.pointer_to(subject)} {link.relation} {edits.pointer_to(other)}"
            return reworded or edits.append(self.prompt, added)
        if len(self.named) == 1 and (place := self.named[0].place):
            return edits.set_place(self.prompt, self._targets(self.named[0])[0], place)
        return None

    def _restyle(self) -> str | None:
        """A new count, colour or size, for the shapes named or else for the obvious ones."""
        prompt: str | None = None
        for target in self.named or [self._unnamed()]:
            for change in (self._recolour, self._resize, self._renumber):
                prompt = change(prompt or self.prompt, target) or prompt
        return prompt

    def _unnamed(self) -> Mention:
        """What "make it blue" or "there should be three" says, as if of "the shapes"."""
        found = words.split(self.clause)
        numbers = [count for word in self.words if (count := words.number(word)) is not None]
        return replace(
            Mention(0, 0, 0, None, True, "the", count=numbers[0] if numbers else None),
            said_colour=next((word for word in found if word.text in words.COLOURS), None),
            said_size=next((word for word in found if word.text in words.SIZES), None),
        )

    def _recolour(self, prompt: str, target: Mention) -> str | None:
        colour = words.COLOURS[target.said_colour.text] if target.said_colour else target.colour
        if not colour or (target.definite and not target.said_colour):
            return None
        # "Blue circles" alone asks for the circles to be blue, unless some already are.
        if not target.said_colour and not _matching(prompt, target):
            target = replace(target, colour=None)
        elif not target.said_colour and target.count:
            return None
        targets = self._targets(target, prompt)
        if all(mention.colour == colour for mention in targets):
            return edits.restate(prompt, targets, colour_stress="solid")
        return edits.restate(prompt, targets, colour=colour)

    def _resize(self, prompt: str, target: Mention) -> str | None:
        said = target.said_size.text if target.said_size else None
        if self._says("too") and not said:
            said = next((word for word in self.words if word in words.SIZES), None)
        if not said:
            return None
        size = words.SIZES[said]
        if self._says("too"):
            size = "small" if size == "large" else "large"
        targets = self._targets(
            replace(target, colour=None) if target.said_colour else target, prompt
        )
        by_a_step = said.endswith("er") or self._says("too")
        if by_a_step and all(mention.size not in (None, "medium", size) for mention in targets):
            return edits.restate(prompt, targets, size=None)
        return edits.restate(prompt, targets, size=size)

    def _renumber(self, prompt: str, target: Mention) -> str | None:
        step = self._says("more|another|too few") - self._says("fewer|less|too many")
        if not step and (not target.count or (target.definite and self.named)):
            return None
        targets = self._targets(
            replace(target, colour=None) if target.said_colour else target, prompt
        )
        if target.shape is None:
            several = [mention for mention in targets if _count(mention) > 1]
            agreeing = [mention for mention in targets if _count(mention) == target.count]
            targets = (agreeing if not step else []) or several or targets
        targets = [mention for mention in targets if not mention.definite] or targets
        if len({(mention.shape, mention.colour) for mention in targets if mention.colour}) > 1:
            raise _cannot("Say which shapes, as in “there should be three red circles”.")
        count = _count(targets[0]) + step * (target.count or 1) if step else target.count or 1
        # The picture had too many or too few, so the prompt's own count stands.
        if self._says("too many|too few") and targets[0].count and not targets[0].count_stress:
            count = _count(targets[0])
        return _recount(prompt, targets, max(count, 1))

    def _complaint(self) -> str | None:
        """For "the count is wrong": say more firmly what the prompt says."""
        if not self._says("wrong|incorrect|off|fix"):
            return None
        targets = self._targets(self.named[0]) if self.named else self.present
        if self._says("count|number"):
            prompt = self.prompt
            for mention in reversed([mention for mention in targets if not mention.definite]):
                prompt = _recount(prompt, [mention], _count(mention))
            return prompt
        if self._says("colou?rs?"):
            coloured = [mention for mention in targets if mention.colour]
            return edits.restate(self.prompt, coloured, colour_stress="solid")
        if self._says("positions?|places?|sides?|layout|order"):
            for link in find_links(self.prompt, self.present)[:1]:
                return edits.set_relation(self.prompt, link.subject, link.relation, link.other)
        return None

    def _targets(self, target: Mention, prompt: str | None = None) -> list[Mention]:
        if matching := _matching(prompt or self.prompt, target):
            return matching
        missing = replace(target, article="", count=None)
        raise _cannot(f"The prompt has no {missing.phrase()}.")

    def _says(self, pattern: str, *, first: bool = False) -> bool:
        return bool(re.search(rf"{'^' * first}\b(?:{pattern})\b", self.clause))


def _matching(prompt: str, target: Mention) -> list[Mention]:
    return [
        mention
        for mention in find_mentions(prompt)
        if not mention.negated
        and target.shape in (None, mention.shape)
        and target.could_be(mention.shape, mention.colour, mention.size)
    ]


def _count(mention: Mention) -> int:
    return mention.count or (3 if mention.plural else 1)


def _recount(prompt: str, mentions: list[Mention], count: int) -> str:
    return edits.restate(prompt, mentions, count=count, count_stress="exactly")
