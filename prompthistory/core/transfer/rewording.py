"""Merging two rewordings of one text, sentence by sentence. Prompts are merged elsewhere."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher

from prompthistory.core.tags import find_tags, split_at_tags

TAG = "\0"
_SENTENCE = re.compile(r"\s+|[^.!?。！？\n]+[.!?。！？]*|[.!?。！？]+")


@dataclass(frozen=True)
class Merged:
    keeping_ours: str
    taking_theirs: str
    conflicts: list[tuple[str, str]]
    """Our words and theirs, wherever both changed the same passage."""


def sentences(text: str) -> list[str]:
    """Without the tags."""
    found = (part.strip() for piece in split_at_tags(text) for part in _SENTENCE.findall(piece))
    return [sentence for sentence in found if sentence]


def merge_words(base: str, ours: str, theirs: str) -> Merged:
    (old, _), (our_keys, our_parts), (their_keys, their_parts) = map(_parts, (base, ours, theirs))
    in_ours, in_theirs = _unchanged(old, our_keys), _unchanged(old, their_keys)
    anchors = [(at, in_ours[at], in_theirs[at]) for at in sorted(in_ours.keys() & in_theirs.keys())]
    pieces: list[tuple[str, str]] = []
    conflicts = []
    starts = (0, 0, 0)
    for ends in [*anchors, (len(old), len(our_keys), len(their_keys))]:
        was, here, there = map(slice, starts, ends)
        our_text, their_text = "".join(our_parts[here]), "".join(their_parts[there])
        if their_keys[there] in (old[was], our_keys[here]):
            pieces.append((our_text, our_text))
        elif our_keys[here] == old[was]:
            pieces.append((their_text, their_text))
        else:
            conflicts.append((our_text, their_text))
            pieces.append((our_text, their_text))
        pieces += [(part, part) for part in our_parts[ends[1] : ends[1] + 1]]
        starts = (ends[0] + 1, ends[1] + 1, ends[2] + 1)
    keeping_ours, taking_theirs = map("".join, zip(*pieces, strict=True))
    return Merged(keeping_ours, taking_theirs, conflicts)


def differences(ours: str, theirs: str) -> list[tuple[str, str]]:
    """Each passage in which the words differ, with a sentence on either side of it."""
    (our_keys, our_parts), (their_keys, their_parts) = _parts(ours), _parts(theirs)
    groups = SequenceMatcher(str.isspace, our_keys, their_keys).get_grouped_opcodes(2)
    return [
        ("".join(our_parts[g[0][1] : g[-1][2]]), "".join(their_parts[g[0][3] : g[-1][4]]))
        for g in groups
    ]


def _parts(text: str) -> tuple[list[str], list[str]]:
    """What is compared, in which all tags are alike, and what is written."""
    keys, parts = [], []
    for piece, tag in zip(split_at_tags(text), [*find_tags(text), None], strict=True):
        found = _SENTENCE.findall(piece)
        keys += found + [TAG] * bool(tag)
        parts += found + ([text[tag.start : tag.end]] if tag else [])
    return keys, parts


def _unchanged(old: list[str], new: list[str]) -> dict[int, int]:
    blocks = SequenceMatcher(str.isspace, old, new).get_matching_blocks()
    return {start + n: new_start + n for start, new_start, size in blocks for n in range(size)}
