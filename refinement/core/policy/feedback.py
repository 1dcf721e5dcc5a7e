"""Working a user's feedback into a prompt, where there is no writer to do it."""

import re

from proofplate.errors import Refusal
from refinement.core.policy import exclusions, phrases, words
from refinement.core.policy.anchor import part_of
from refinement.core.policy.phrases import Thing

_RECOLOUR = re.compile(
    rf"(?:make|turn|paint) (?:it|them|the (?P<noun>.+)) (?P<colour>{'|'.join(phrases.COLOURS)})",
    re.IGNORECASE,
)
_ADD = re.compile(r"(?:add|include) (.+)", re.IGNORECASE)
_EXCLUDE = re.compile(r"(?:remove|delete|no|without) (?:the |any |an? )?(.+)", re.IGNORECASE)


def revise_by_rule(prompt: str, feedback: str) -> str:
    """All of the feedback or a Refusal: merely appended, it could contradict the prompt."""
    for clause in words.clauses(feedback):
        said = re.sub(r"(?i)^(?:(?:and|please|now|also) )+| please$", "", words.bare(clause))
        if (revised := _carry_out(prompt, said)) is None:
            raise Refusal(
                f"It takes a writer model to work “{said[:80]}” into this prompt.",
                field="feedback",
                suggestion="Without one, say “make the door blue”, “add a cat” or “no people”, "
                "or start a new run from the prompt as you want it.",
            )
        prompt = revised
    return prompt


def _carry_out(prompt: str, said: str) -> str | None:
    if match := _RECOLOUR.fullmatch(said):
        things = phrases.things_in(prompt)
        if noun := match["noun"]:
            things = [thing for thing in things if exclusions.mentions(thing.text, noun)]
        else:
            things = [thing for thing in things if part_of(thing) == "subject"]
        return _recoloured(prompt, things[0], match["colour"]) if len(things) == 1 else None
    if match := _ADD.fullmatch(said):
        if not any(
            exclusions.mentions(match[1], thing) for thing in exclusions.excluded_by(prompt)
        ):
            return words.join_clauses([prompt, match[1]])
    elif (match := _EXCLUDE.fullmatch(said)) and not exclusions.mentions(prompt, match[1]):
        return words.join_clauses([prompt, f"no {match[1]}"])
    return None


def _recoloured(prompt: str, thing: Thing, colour: str) -> str | None:
    if set(words.words_in(thing.noun)) & phrases.COLOURS or prompt.count(thing.text) != 1:
        return None
    lead = thing.text.removesuffix(thing.noun).split()[: -1 if thing.colour else None]
    if lead and lead[-1].lower() in ("a", "an"):
        lead[-1] = lead[-1][0] + "n" * (colour[0].lower() in "aeiou")
    return prompt.replace(thing.text, " ".join([*lead, colour.lower(), thing.noun]))
