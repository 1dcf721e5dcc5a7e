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
    for change, a, b, c, d in reversed(
        SequenceMatcher(None, base, now, autojunk=False).get_opcodes()
    ):
        shifts = [to - at for at, to, size in untouched if size and at <= a and b <= at + size]
        if change != "equal" and not shifts:
            return said  # Both changed these words, and half a merge could mix two results.
        if change != "equal":
            own[a + shifts[0] : b + shifts[0]] = now[c:d]
    return "".join(own)


def _closeness(first: str, second: str) -> float:
    return SequenceMatcher(
        None, _TOKEN.findall(first), _TOKEN.findall(second), autojunk=False
    ).ratio()


def _succession(old: str, new: str) -> float:
    """Sentences that open alike, as two that give n do, are about the same thing."""
    opens_alike = _TOKEN.findall(old)[:2] == _TOKEN.findall(new)[:2]
    return likeness(old, new) + _SUCCEEDS * opens_alike
