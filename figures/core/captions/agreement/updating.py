"""Brings an author's words up to date. Only numbers, letters and our own sentences change."""

import re
from collections.abc import Sequence

from figures.core.captions.agreement import letters
from figures.core.captions.agreement.omissions import omissions
from figures.core.captions.agreement.record import Part
from figures.core.captions.agreement.redrafting import redrafted
from figures.core.captions.agreement.review import markers_in, review
from figures.core.captions.agreement.text import Edit, edited
from figures.core.graphics.text.prose import sentence


def updated(text: str, parts: Sequence[Part], earlier: Sequence[Part | None] = ()) -> str:
    """`earlier` has each part as it was when the text was written. What is unclear is left."""
    given = text
    if parts[0].letter:
        found = markers_in(text, parts)
        moves = letters.described(text, found, parts)
        text = letters.relettered(text, found, moves, capitals=parts[0].letter.isupper())
    text = edited(text, redrafted(text, parts, earlier))
    mismatches = review(text, parts, earlier).mismatches
    text = edited(text, (edit for each in mismatches for edit in each.edits))
    return given if text.strip() == given.strip() else re.sub(r"(?<=[.!?]) {2,}", " ", text).strip()


def completed(text: str, parts: Sequence[Part]) -> str:
    """With a sentence for each caveat that it is silent on, and each panel that it passes over."""
    found = markers_in(text, parts) if parts[0].letter else []
    passages = list(letters.sections(text, found))
    first = next((each for each in found if each.opens and each.written), None)
    added: dict[int, list[str]] = {}
    for each in omissions(text, parts):
        letter, said = parts[each.place].letter, each.text
        own = [x for x in passages if x.marker and x.marker.places == (each.place,)]
        end = own[0].end if own else len(text)
        if each.is_whole_panel and first:
            lead = text[first.start : first.letters_at[0]], text[first.letters_at[1] : first.end]
            said = f"{lead[0]}{letter}{lead[1]}{said}"
            later = [x.start for x in found if x.opens and min(x.places) > each.place]
            end = min(later, default=len(text))
        elif letter and not own:
            said = f"Panel {letter}: {said}"
        added.setdefault(len(text[:end].rstrip()), []).append(said)
    edits = []
    for at, said_there in added.items():
        stop = "" if not at or sentence(text[:at]).endswith(text[at - 1]) else "."
        new = " ".join(said_there)
        edits.append(Edit(at, at, f"{stop} {new}" if at else f"{new} "))
    return edited(text, edits)
