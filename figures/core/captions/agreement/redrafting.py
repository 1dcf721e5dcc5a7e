"""Carries a draft's changes into a caption that was made from it, as a three-way merge does."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from figures.core.captions.agreement import letters
from figures.core.captions.agreement.echoes import likeness
from figures.core.captions.agreement.record import Part
from figures.core.captions.agreement.review import markers_in
from figures.core.captions.agreement.text import NUMBER, Edit, sentences

_TOKEN = re.compile(rf"\s*(?:{NUMBER}|\w+|\S)")
_SUCCEEDS = 0.4
"""How alike a newly drafted sentence is to the one whose place it takes."""
_DESCENDS = 0.7
"""How alike an author's sentence is to the drafted one that it was made from."""


def redrafted(text: str, parts: Sequence[Part], earlier: Sequence[Part | None]) -> Iterator[Edit]:
    if not any(earlier):
        return
    for section in letters.sections(text, markers_in(text, parts) if parts[0].letter else []):
        places = section.marker.places if section.marker else range(len(parts))
        pairs = [(old, parts[x]) for x in places if x < len(parts) and (old := earlier[x])]
        for start, end in sentences(text, section.start, section.end):
            # What is said of several panels is changed only if they still have it in common.
            versions = {_merged(text[start:end], old, new) for old, new in pairs} - {None}
            if len(versions) == 1:
                yield Edit(start, end, versions.pop() or "")


def _merged(said: str, old: Part, new: Part) -> str | None:
    """None if the sentence was not made from this part's draft."""
    source = max(old.sentences, key=lambda each: _closeness(said, each), default="")
    if _closeness(said, source) < _DESCENDS:
        return None
    if source in new.sentences:
        return said
    fresh = [each for each in new.sentences if each not in old.sentences]
    successor = max(fresh, key=lambda each: _succession(source, each), default="")
    if _succession(source, successor) < _SUCCEEDS:
        return "" if said == source else said
    if _closeness(said, successor) > _closeness(said, source):
        return said
    base, own, now = map(_TOKEN.findall, (source, said, successor))
    untouched = SequenceMatcher(None, base, own, autojunk=False).get_matching_blocks()
    changes = [
        (a, b, now[c:d], [y - x for x, y, size in untouched if size and x <= a and b <= x + size])
        for change, a, b, c, d in SequenceMatcher(None, base, now, autojunk=False).get_opcodes()
        if change != "equal"
    ]
    if not all(shifts for *_, shifts in changes):
        # The author's wording stays as it is where the draft only went from plural to singular.
        changes = [x for x in changes if _uninflected(base[x[0] : x[1]]) != _uninflected(x[2])]
    for a, b, words, shifts in reversed(changes):
        if not shifts:
            return said  # Both changed these words, and half a merge could mix two results.
        own[a + shifts[0] : b + shifts[0]] = words
    return "".join(own)


def _uninflected(tokens: Sequence[str]) -> list[str]:
    words = (token.strip().casefold() for token in tokens)
    return [re.sub(r"(?<=[a-z]{3})s$", "", word) for word in words if word != "the"]


def _closeness(first: str, second: str) -> float:
    return SequenceMatcher(
        None, _TOKEN.findall(first), _TOKEN.findall(second), autojunk=False
    ).ratio()


def _succession(old: str, new: str) -> float:
    """Sentences that open alike, as two that give n do, are about the same thing."""
    opens_alike = _TOKEN.findall(old)[:2] == _TOKEN.findall(new)[:2]
    return likeness(old, new) + _SUCCEEDS * opens_alike
