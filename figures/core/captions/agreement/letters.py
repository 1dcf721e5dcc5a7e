"""Finds the panel letters in a caption, and changes them when the panels move."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from string import ascii_lowercase

from figures.core.captions.agreement.record import Part
from figures.core.captions.agreement.text import Edit, edited, telling_words
from proofplate.wording import listed

REMOVED = "[removed panel]"

_ONE = r"[A-Za-z](?![\w'’])"
_LIST = rf"(?P<letters>{_ONE}(?:(?:\s?[-–—,&]\s?|,? and | to ){_ONE})*)"
_OPENS = r"(?:^|(?<=[.!?;:|]\s)|(?<=[.!?;:]\s\s)|(?<=[\n。]))\**"
# The ways to open a panel's description. A caption keeps to one, so the first that is found counts.
_STYLES = [
    re.compile(rf"{_OPENS}\({_LIST}\)\**[,:.]?\s*"),
    re.compile(rf"{_OPENS}{_LIST}\**(?:[,)]\**\s+|[.:]\**\s+(?![a-z]))"),
    re.compile(rf"{_OPENS}{_LIST}\**\s+(?=[A-Z][a-z])"),
]
_NAMED = re.compile(rf"{_OPENS}(?:Panels? \(?{_LIST}\)?:?|(?:All|Both) panels:)\s+")
_WITHIN = [
    re.compile(rf"(?<![^\s(\[–-])\({_LIST}\)"),
    re.compile(rf"\b[Pp]anels? {_LIST}"),
    re.compile(
        rf"\b(?:[Ii]n|for|from|see) {_LIST}(?=[,.;:)](?:\s|$)|$| (?:but|is|are|was|were)\b)"
    ),
]


@dataclass(frozen=True)
class Marker:
    start: int
    end: int
    letters_at: tuple[int, int]
    written: str
    places: tuple[int, ...]
    """Of the panels, from 0."""
    opens: bool
    """Whether the panel's description follows. Otherwise it is only referred to."""


@dataclass(frozen=True)
class Section:
    start: int
    end: int
    marker: Marker | None


def markers(text: str, count: int, other_uses: Collection[str] = ()) -> list[Marker]:
    """Of a figure of `count` panels. `other_uses` are letters that are also units or groups."""

    def opening(style: re.Pattern[str]) -> list[Marker]:
        found, reach = [], max(count, 1)
        for each in style.finditer(text):
            marker = _marker(each, count, opens=True)
            is_within = text[: each.start()].rstrip()[-1:] in {";", ":"}
            # "n, number of mice" is no panel's, unless the letters have got that far.
            if min(marker.places, default=0) <= reach + 1 and not (
                is_within and marker.written in other_uses
            ):
                found.append(marker)
                reach = max([reach, *(place + 1 for place in marker.places)])
        return found

    styled = [opening(style) for style in _STYLES]
    styled[2] = styled[2] if len({each.places for each in styled[2]}) > 1 else []
    found = [*max(styled, key=lambda x: len({y.places for y in x})), *opening(_NAMED)]
    reach = max([count, *(place + 1 for each in found for place in each.places)])
    within = (_marker(x, count, opens=False) for pattern in _WITHIN for x in pattern.finditer(text))
    for marker in sorted(within, key=lambda each: each.start):
        is_new = all(marker.letters_at != each.letters_at for each in found)
        is_named = text[marker.start : marker.end].lower().startswith("panel")
        # Past the last panel, "(d)" is a unit, unless the caption letters its panels in this way.
        is_next = marker.places[0] < reach or (
            marker.places[0] <= reach + 1 and bool(found) and not any(x.opens for x in found)
        )
        if is_new and (is_named or (is_next and marker.written not in other_uses)):
            found.append(marker)
            reach = max(reach, marker.places[-1] + 1)
    return sorted(found, key=lambda each: each.start)


def other_uses(parts: Sequence[Part]) -> set[str]:
    labels = " ".join(label for part in parts for label in part.drafted.labels)
    names = {name for part in parts for name in part.names if len(name) == 1}
    return names | set(re.findall(r"\(([A-Za-z])\)", labels))


def sections(text: str, found: Sequence[Marker]) -> Iterator[Section]:
    """The first, which has no marker, is about the whole figure."""
    start, marker = 0, None
    for each in (x for x in found if x.opens):
        yield Section(start, each.start, marker)
        start, marker = each.end, each
    yield Section(start, len(text), marker)


def described(text: str, found: Sequence[Marker], parts: Sequence[Part]) -> dict[int, int]:
    """Where descriptions have changed places: by the place of its letter, the panel each is of."""
    words = [telling_words(f"{x.drafted.caption} {x.own_caption}") | x.subject_words for x in parts]
    moves, settled = {}, set()
    for section in sections(text, found):
        if not section.marker or len(section.marker.places) != 1:
            continue
        (place,), said = section.marker.places, telling_words(text[section.start : section.end])
        own = words[place] if place < len(parts) else set()
        best = max(range(len(parts)), key=lambda other: len(said & words[other]))
        if len(said & words[best] - own) > 2 * len(said & own - words[best]):
            moves[place] = best
        elif place < len(parts):
            settled.add(place)
    # One description may well mention another panel's subject, so only an exchange is believed.
    is_exchange = len(set(moves.values())) == len(moves) and not settled & set(moves.values())
    return moves if is_exchange and (len(moves) > 1 or min(moves, default=0) >= len(parts)) else {}


def relettered(
    text: str, found: Sequence[Marker], moves: Mapping[int, int | None], *, capitals: bool
) -> str:
    """`moves` gives the new place of each panel that moved, or None if it is gone."""

    def moved(marker: Marker) -> list[int]:
        places = (moves.get(place, place) for place in marker.places)
        return sorted({place for place in places if place is not None})

    def rewritten(start: int, end: int) -> str:
        edits = [
            Edit(x.letters_at[0] - start, x.letters_at[1] - start, _written(x, moved(x), capitals))
            for x in found
            if start <= x.start < end and x.written
        ]
        return edited(text[start:end], edits)

    head, *rest = sections(text, found)
    kept = [(x.marker, x.end) for x in rest if x.marker and moved(x.marker)]
    bodies = [rewritten(marker.start, end) for marker, end in kept]
    # Descriptions that are whole sentences go into the new order; what several share stays last.
    if all(re.search(r"[.!?。]\s*$", body) for body in bodies) and any(
        x != y for x, y in moves.items()
    ):
        gaps = [body[len(body.rstrip()) :] or " " for body in bodies]
        keys = [
            (bool(_NAMED.match(text, x.start)) and len(x.places) > 1, moved(x)) for x, _ in kept
        ]
        ordered = sorted(zip(keys, bodies, strict=True), key=lambda pair: pair[0])
        bodies = [body.rstrip() + gap for (_, body), gap in zip(ordered, gaps, strict=True)]
    return (rewritten(0, head.end) + "".join(bodies)).rstrip()


def _marker(found: re.Match[str], count: int, *, opens: bool) -> Marker:
    written = found["letters"] or ""
    places: list[int] = [] if written else list(range(count))
    for joint, letter in re.findall(rf"([-–—]\s?|to )?\b({_ONE})", written):
        place = ascii_lowercase.index(letter.lower())
        places += range(places[-1] + 1, place + 1) if joint and places else [place]
    return Marker(found.start(), found.end(), found.span("letters"), written, tuple(places), opens)


def _written(marker: Marker, places: list[int], capitals: bool) -> str:
    letters = [
        ascii_lowercase[place].upper() if capitals else ascii_lowercase[place] for place in places
    ]
    if not letters:
        return REMOVED
    if tuple(places) == marker.places:
        return re.sub(
            rf"\b{_ONE}", lambda x: x[0].upper() if capitals else x[0].lower(), marker.written
        )
    if " and " in marker.written and letters[1:]:
        return listed(letters, None)
    if len(places) > 2 and places[-1] - places[0] == len(places) - 1:
        return f"{letters[0]}–{letters[-1]}"
    return (", " if ", " in marker.written else ",").join(letters)
