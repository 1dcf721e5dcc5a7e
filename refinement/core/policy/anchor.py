"""The intent anchor: what the user asked for, frozen before the first image."""

from proofplate.schema import Schema
from refinement.core.policy import exclusions, phrases, words
from refinement.core.policy.phrases import Thing

MOST_KEYWORDS = 20


class IntentAnchor(Schema):
    """A part that the prompt does not speak of is empty."""

    subject: str = ""
    action: str = ""
    environment: str = ""
    mood: str = ""
    style: str = ""
    priority: tuple[str, ...] = ()
    """What matters most, first."""
    core_keywords: tuple[str, ...] = ()
    exclusions: tuple[str, ...] = ()
    quotes: tuple[str, ...] = ()
    """Quoted text, with its quotation marks. Every rewrite keeps it to the letter."""


def anchor_by_rule(prompt: str) -> IntentAnchor:
    things = phrases.things_in(prompt)
    parts: dict[str, list[str]] = {}
    for thing in things:
        parts.setdefault(part_of(thing), []).append(thing.text)
    verbs = [
        word
        for thing in things
        for word in words.words_in(f"{thing.link} {thing.tail}")
        if words.is_verb(word)
    ]
    said = {part: ", ".join(parts.get(part, [])) for part in ("environment", "mood", "style")}
    subjects = parts.get("subject", [])
    draft = IntentAnchor(
        subject=", ".join(subjects), action=", ".join(verbs), priority=tuple(subjects[:5]), **said
    )
    return freeze(prompt, draft)


def part_of(thing: Thing) -> str:
    """The part of the anchor that a thing belongs to, or else "place" or "picture"."""
    last_link = "".join(thing.link.lower().split()[-1:])
    if thing.head in phrases.MEDIA or thing.link.lower() == "in the style of":
        return "style"
    if thing.head in phrases.MOODS:
        return "mood"
    if thing.described.lower() in phrases.PICTURE | phrases.PRONOUNS:
        return "picture"
    if thing.described.lower() in phrases.PLACES and thing.article == "the":
        return "place"
    in_a_setting = last_link in phrases.SETTING and not thing.count
    if in_a_setting or thing.head in phrases.LIGHTS or thing.head == "background":
        return "environment"
    return "subject"


def freeze(prompt: str, draft: IntentAnchor) -> IntentAnchor:
    """Complete a draft from the prompt itself, so that a writer can add nothing to the intent."""
    excluded = exclusions.excluded_by(prompt)
    # A writer can find an exclusion in wording that the rules do not know, but not in what it
    # says itself is wanted.
    wanted = ", ".join([draft.subject, draft.action, draft.environment, draft.mood, draft.style])
    found = [
        thing
        for thing in draft.exclusions
        if words.content_words(thing)
        and exclusions.mentions(words.hide_quotes(exclusions.affirmed(prompt)), thing)
        and not exclusions.mentions(exclusions.affirmed(wanted), thing)
        and not any(exclusions.mentions(known, thing) for known in excluded)
    ]
    unwanted = {word for thing in found for word in words.content_words(thing)}
    keywords = [word for word in core_keywords(prompt, draft) if word not in unwanted]
    frozen = {
        "core_keywords": tuple(keywords[:MOST_KEYWORDS]),
        "exclusions": tuple(dict.fromkeys([*excluded, *found])),
        "quotes": tuple(words.quotes_in(exclusions.affirmed(prompt))),
    }
    return draft.model_copy(update=frozen)


def core_keywords(prompt: str, anchor: IntentAnchor) -> list[str]:
    """The prompt's own words, those that the anchor names first."""
    own = words.content_words(words.hide_quotes(exclusions.affirmed(prompt)))
    parts = [anchor.subject, anchor.action, anchor.environment, anchor.mood, anchor.style]
    named = [words.said_in(part, own) for part in parts]
    # Some words of each part lead, so that a long subject cannot crowd out the style.
    leading = [word for part in named for word in part[:3]]
    by_stem: dict[str, str] = {}
    for word in [*leading, *(word for part in named for word in part), *own]:
        by_stem.setdefault(words.stem(word), word)
    return list(by_stem.values())


def kept_share(prompt: str, anchor: IntentAnchor) -> float:
    keywords = anchor.core_keywords
    return 1 - len(missing_keywords(prompt, anchor)) / len(keywords) if keywords else 1


def missing_keywords(prompt: str, anchor: IntentAnchor) -> list[str]:
    """A keyword that the prompt only negates is missing."""
    kept = words.said_in(exclusions.affirmed(prompt), anchor.core_keywords)
    return [word for word in anchor.core_keywords if word not in kept]
