"""Holding a rewritten prompt to the intent, whoever wrote it."""

import re

from refinement.core.policy import exclusions, words
from refinement.core.policy.anchor import IntentAnchor, missing_keywords

_EDITING_TALK = re.compile(
    r"\s*(?:(?:and|please|also|now) )*"
    r"(?:(?P<removal>(?:remove|delete|get rid of) (?:all )?(?:the|any) )"
    r"|(?:fix|correct|improve|adjust) (?=the )|(?:make sure|ensure) (?:that )?)",
    re.IGNORECASE,
)
# "A car-free street" does not ask for cars.
_FREE_OF = re.compile(r"\b\w+-free\b", re.IGNORECASE)


def sanitise(rewrite: str, original: str, anchor: IntentAnchor, word_cap: int) -> str:
    """The rewrite with every keyword, quotation and exclusion, and within the cap.

    What it lost comes back in the user's own clauses, since loose keywords would not say whose
    colour is whose. A user's prompt that is over the cap sets the cap.
    """
    cap = max(word_cap, words.count_words(original))
    plain = [_without_editing_talk(clause, original) for clause in exclusions.clauses(rewrite)]
    kept = [clause for clause in plain if not _contradicts(clause, original, anchor)]
    while kept:
        prompt = _restored("".join(kept), original, anchor)
        excess = words.count_words(prompt) - cap
        if excess <= 0:
            # A stray quotation mark can swallow what was put back.
            return prompt if keeps_intent(prompt, original, anchor) else original
        while kept and excess > 0:
            excess -= words.count_words(kept.pop())
    return original


def keeps_intent(prompt: str, original: str, anchor: IntentAnchor) -> bool:
    return not (
        missing_keywords(prompt, anchor)
        or any(quote not in prompt for quote in anchor.quotes)
        or _lost_exclusions(prompt, original, anchor)
    )


def _without_editing_talk(clause: str, original: str) -> str:
    talk = _EDITING_TALK.match(clause)
    if not talk or talk[0].strip().lower() in original.lower():
        return clause
    # "Remove the cars" without its verb would ask for cars.
    return ("no " if talk["removal"] else "") + clause[talk.end() :]


def _contradicts(clause: str, original: str, anchor: IntentAnchor) -> bool:
    wanted = words.hide_quotes(exclusions.affirmed(original))
    asked = _FREE_OF.sub("", words.hide_quotes(exclusions.affirmed(clause)))
    brings_back = any(
        exclusions.mentions(asked, thing) and not exclusions.mentions(wanted, thing)
        for thing in anchor.exclusions
    )
    takes_away = any(
        exclusions.mentions(wanted, thing)
        for thing in exclusions.excluded_by(clause)
        if thing not in anchor.exclusions
    )
    return brings_back or takes_away


def _lost_exclusions(prompt: str, original: str, anchor: IntentAnchor) -> list[str]:
    by_rule, still = exclusions.excluded_by(original), exclusions.excluded_by(prompt)

    def is_kept(thing: str) -> bool:
        if any(_same(thing, other) for other in still):
            return True
        own = [
            clause for clause in exclusions.clauses(original) if exclusions.mentions(clause, thing)
        ]
        return thing not in by_rule and any(words.bare(clause) in prompt for clause in own)

    return [thing for thing in anchor.exclusions if not is_kept(thing)]


def _same(thing: str, other: str) -> bool:
    return exclusions.mentions(thing, other) and exclusions.mentions(other, thing)


def _restored(prompt: str, original: str, anchor: IntentAnchor) -> str:
    lost = missing_keywords(prompt, anchor)
    quotes = [quote for quote in anchor.quotes if quote not in prompt]
    excluded = _lost_exclusions(prompt, original, anchor)
    wanted = exclusions.affirmed(original)
    # An exclusion that holds for one thing only needs its clause to say which.
    scoped = [thing for thing in excluded if exclusions.mentions(wanted, thing)]
    parts = [prompt]
    for clause in exclusions.clauses(original):
        has = words.said_in(exclusions.affirmed(clause), lost)
        if (
            has
            or any(quote in clause for quote in quotes)
            or any(exclusions.mentions(clause, thing) for thing in scoped)
        ):
            parts.append(words.bare(clause))
            lost = [word for word in lost if word not in has]
    prompt = words.join_clauses(parts)
    still_lost = _lost_exclusions(prompt, original, anchor)
    return words.join_clauses([prompt, *map(exclusions.said_as_excluded, still_lost)])
