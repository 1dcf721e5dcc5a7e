"""Small changes to a prompt's text that leave its other words as they are."""

import re
from dataclasses import replace
from typing import Any

from proofplate.providers.practice import words
from proofplate.providers.practice.phrases import (
    Mention,
    find_background,
    find_links,
    find_mentions,
)

_JOINT = re.compile(
    rf"(?:[\s,]|\b(?:and|with|is|are|to|on|the|{'|'.join(words.PLACE_STRESS)}"
    rf"|{'|'.join(words.RELATIONS.values())})\b)*",
    re.IGNORECASE,
)


def restate(prompt: str, mentions: list[Mention], **changes: Any) -> str:
    for mention in reversed(mentions):
        own = dict(changes)
        for said, key in [(mention.said_size, "size"), (mention.said_colour, "colour")]:
            if said and key in own:
                prompt = _splice(prompt, said.start, said.end, own.pop(key) or "medium")
                break
        prompt = _splice(prompt, mention.start, mention.end, replace(mention, **own).phrase())
    return prompt


def append(prompt: str, clause: str, joint: str = ", ") -> str:
    body = prompt.rstrip(" .,;")
    return f"{body}{joint}{clause}{'.' * prompt.rstrip().endswith('.')}" if body else clause


def strike(prompt: str, mention: Mention) -> str:
    """Take out a mention, with the words that join it to its neighbours."""
    mentions = find_mentions(prompt)
    index = mentions.index(mention)
    start, end = mention.start, max(mention.end, _end_of_what_is_said(prompt, mention))
    before = mentions[index - 1] if index else None
    after = mentions[index + 1] if index + 1 < len(mentions) else None
    joined_before = before is not None and _JOINT.fullmatch(prompt, before.end, start)
    joined_after = after is not None and _JOINT.fullmatch(prompt, end, after.start)
    if before and after and joined_before and joined_after:
        return _splice(prompt, before.end, after.start, " and ")
    if before and joined_before:
        return _splice(prompt, before.end, end, "")
    if after and joined_after:
        return _splice(prompt, start, after.start, "")
    lead = re.search(r"(?:[\s,]|\b(?:and|with|no|without)\b){0,12}$", prompt[:start])
    return _splice(prompt, lead.start() if lead else start, end, "").strip(" ,")


def set_background(prompt: str, name: str) -> str:
    found = find_background(prompt)
    if found and prompt[found.start : found.end].lower() != "night":
        changed = _splice(prompt, found.start, found.end, name)
        return re.sub(r"\ba(n?) (?=(\w+) background)", _article, changed)
    if found and found.name == name:
        return prompt
    prompt = re.sub(
        r"(?i),? ?\b(?:(?:at|on|in|under) )?(?:(?:a|the) )?night\b(?: (?:sky|back\w+))?", "", prompt
    )
    return append(prompt, f"on {'an' if name[0] in 'aeiou' else 'a'} {name} background", " ")


def set_relation(prompt: str, subject: Mention, relation: str, other: Mention) -> str | None:
    """Reword the relation between those two, if the prompt has one. One repeated is stressed."""
    mirrored = {"left of": "right of", "right of": "left of", "above": "below", "below": "above"}
    for link in find_links(prompt, find_mentions(prompt)):
        if {link.subject, link.other} != {subject, other}:
            continue
        wanted = relation if link.subject == subject else mirrored.get(relation, relation)
        previous = max(m.end for m in find_mentions(prompt) if m.end <= link.other.start)
        gap = prompt[previous : link.other.start]
        lead = re.match(r"(?:[\s,]|\b(?:and|is|are)\b)*", gap)
        stress = "clearly " * (wanted == link.relation or link.stressed)
        return _splice(prompt, previous, link.other.start, f"{lead and lead[0]}{stress}{wanted} ")
    return None


def set_place(prompt: str, mention: Mention, place: str) -> str:
    preposition = {"centre": "in", "top": "at", "bottom": "at"}.get(place, "on")
    phrase = f"{preposition} the {place}"
    if mention.place == place:
        return append(prompt, f"{pointer_to(mention)} {phrase}")
    if mention.place and (old := words.find(words.PLACES, prompt[mention.end :])):
        return _splice(prompt, mention.end + old[1].start(), mention.end + old[1].end(), phrase)
    if any(link.subject == mention for link in find_links(prompt, find_mentions(prompt))):
        return append(prompt, f"{pointer_to(mention)} {phrase}")
    return _splice(prompt, mention.end, mention.end, f" {phrase}")


def pointer_to(mention: Mention) -> str:
    """Such as "the red circles"."""
    plural = mention.plural or (mention.count or 1) > 1
    return Mention(0, 0, 0, mention.shape, plural, "the", colour=mention.colour).phrase()


def _end_of_what_is_said(prompt: str, mention: Mention) -> int:
    ends = [said.end for said in (mention.said_colour, mention.said_size) if said]
    if mention.place and (place := words.find(words.PLACES, prompt[mention.end :])):
        ends.append(mention.end + place[1].end())
    return max(ends, default=0)


def _article(match: re.Match[str]) -> str:
    return "an " if match[2][0] in "aeiou" else "a "


def _splice(text: str, start: int, end: int, new: str) -> str:
    rest = new + text[end:]
    if text[start : start + 1].isupper():
        rest = rest[:1].upper() + rest[1:]
    return text[:start] + rest
