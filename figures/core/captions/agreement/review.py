"""Checks one text against a figure: what agrees, what does not, and what could not be checked."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from string import ascii_lowercase

from figures.core.captions.agreement import letters
from figures.core.captions.agreement.amounts import judge_amount
from figures.core.captions.agreement.comparisons import judge_comparisons
from figures.core.captions.agreement.counts import is_count, judge_count, judge_in_diagram
from figures.core.captions.agreement.echoes import echoed
from figures.core.captions.agreement.extents import judge_extents
from figures.core.captions.agreement.filters import judge_filters
from figures.core.captions.agreement.letters import Marker, Section
from figures.core.captions.agreement.methods import judge_methods
from figures.core.captions.agreement.p_values import judge_p
from figures.core.captions.agreement.reading import MOST_NUMBERS, Amount, read
from figures.core.captions.agreement.record import Part
from figures.core.captions.agreement.text import NUMBER, Edit, Span, sentences
from figures.core.captions.agreement.thresholds import judge_thresholds
from figures.core.captions.agreement.verdicts import AGREES, SETTING, UNCHECKED, Verdict
from proofplate.wording import listed, shortened

_HOLD_NO_PANELS = frozenset({"chart", "map", "diagram"})
_SHORT_SENTENCE = 30
_WORST_LAST = ("agrees", "unchecked", "wrong")
_BEST_FIRST = ("agrees", "unchecked", "wrong", "setting")
"""What is said of several panels need be true of only one."""


@dataclass(frozen=True)
class OwnText:
    key: str
    """`caption` or `altText`."""
    panel: int | None
    name: str
    """To start a sentence with."""
    text: str
    parts: Sequence[Part]


@dataclass(frozen=True)
class Mismatch:
    message: str
    """What follows "The caption"."""
    edits: Sequence[Edit] = ()


@dataclass
class Review:
    agreeing: list[str] = field(default_factory=list)
    mismatches: list[Mismatch] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    """Results that the figure neither bears out nor contradicts."""
    vouched: list[str] = field(default_factory=list)
    """Such results, for which the author has vouched."""
    settings: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Statement:
    span: Span
    verdict: Verdict
    place: int
    """Of the panel."""
    key: int | None = None
    """Where its number starts. Panels with other names may read other words around it."""
    is_of_each: bool = False
    """Whether it must be true of every panel that it is said of."""


def review(
    text: str,
    parts: Sequence[Part],
    earlier: Sequence[Part | None] = (),
    vouched: Sequence[str] = (),
) -> Review:
    """`earlier` has each part as it was when the text was written, if that is known."""
    found = markers_in(text, parts)
    result = Review(mismatches=list(_of_letters(text, found, parts)))
    if not parts[0].letter:
        found = []
    elif letters.described(text, found, parts):
        return result  # Its numbers would be checked against the wrong panels.
    elif found and not result.mismatches:
        places = sorted({place for x in found for place in x.places})
        result.agreeing.append(listed(parts[place].letter for place in places))
    covered = [
        x.span() for words in filter(None, vouched) for x in re.finditer(_whole(words), text)
    ]
    for section in letters.sections(text, found):
        for each in _settled(text, section, found, parts, earlier or [None] * len(parts)):
            (start, end), verdict = each.span, each.verdict
            start += len(text[start:end]) - len(text[start:end].lstrip(" ,;"))
            words = text[start:end].rstrip(" ,;.")
            if verdict.outcome == "wrong":
                letter = parts[each.place].letter
                whose = f"panel {letter}" if letter else "the figure"
                message = f"says “{shortened(words, 70)}”, but {whose} has {verdict.truth}"
                result.mismatches.append(Mismatch(message, verdict.edits))
            elif verdict == UNCHECKED:
                is_vouched = any(a <= start and start + len(words) <= b for a, b in covered)
                (result.vouched if is_vouched else result.unchecked).append(words)
            else:
                (result.agreeing if verdict == AGREES else result.settings).append(words)
    return result


def _whole(words: str) -> str:
    """So that "4%" does not vouch for "14%", nor "n = 1" for "n = 12"."""
    return rf"(?<![\d.]){re.escape(words)}(?!\d|\.\d)"


def markers_in(text: str, parts: Sequence[Part]) -> list[Marker]:
    return letters.markers(text, len(parts), letters.other_uses(parts))


def own_texts(caption: str, alt_text: str, parts: Sequence[Part]) -> Iterator[OwnText]:
    """Those that are printed: a panel's own words only where the figure has none."""
    for key, noun, text in (("caption", "caption", caption), ("altText", "alt text", alt_text)):
        if text:
            yield OwnText(key, None, f"The {noun}", text, parts)
            continue
        for place, part in enumerate(parts):
            if part.letter and (own := part.spec.get(key)):
                alone = replace(part, drafted=part.drafted.model_copy(update={"letter": ""}))
                yield OwnText(key, place, f"The {noun} of panel {part.letter}", own, [alone])


def _of_letters(text: str, found: list[Marker], parts: Sequence[Part]) -> Iterator[Mismatch]:
    if not parts[0].letter:
        opening = [
            x.written for x in found if x.opens and x.written not in letters.other_uses(parts)
        ]
        if {"a", "b"} <= set(map(str.lower, opening)) and parts[0].drafted.kind in _HOLD_NO_PANELS:
            yield Mismatch(f"describes panels {listed(opening)}, but the figure has no panels")
        return
    printed = listed(part.letter for part in parts)
    if letters.REMOVED in text:
        yield Mismatch(f"refers to a panel that was taken out, at “{letters.REMOVED}”")
    if beyond := sorted({place for x in found for place in x.places if place >= len(parts)}):
        said = listed(_cased(ascii_lowercase[place], parts) for place in beyond)
        yield Mismatch(f"refers to panel {said}, but the figure has only {printed}")
    written = [x for each in found for x in re.findall(r"\b[A-Za-z]\b", each.written)]
    if other := [letter for letter in dict.fromkeys(written) if letter != _cased(letter, parts)]:
        yield Mismatch(f"has the letters {listed(other)}, but the figure prints {printed}")
    for place, meant in letters.described(text, found, parts).items():
        yield Mismatch(
            f"describes panel {parts[meant].letter} under {_cased(ascii_lowercase[place], parts)}"
        )


def _cased(letter: str, parts: Sequence[Part]) -> str:
    return letter.upper() if parts[0].letter.isupper() else letter.lower()


def _settled(
    text: str,
    section: Section,
    markers: list[Marker],
    parts: Sequence[Part],
    earlier: Sequence[Part | None],
) -> Iterator[_Statement]:
    """One verdict for each statement of a section, from all the panels that it may be of."""
    every = range(len(parts))
    own = {x for x in section.marker.places if x in every} if section.marker else set(every)
    drafted = {each.removesuffix(".") for place in own for each in parts[place].sentences}
    alike: dict[object, list[_Statement]] = {}
    for place in every if own else ():
        for part in parts[place].measures:
            for each in _statements(text, section, part, earlier[place], place, drafted):
                alike.setdefault(each.span if each.key is None else each.key, []).append(each)
    for found in sorted(alike.values(), key=lambda x: x[0].span):
        scope = _panels_beside(text, found[0].span, markers) or own
        meant = [x for x in found if x.place in scope]
        wrongs = [x for x in meant if x.verdict.outcome == "wrong"]
        # What follows the last panel's description is often about the others.
        if not wrongs and section.end == len(text):
            meant += [x for x in found if meant and x.verdict == AGREES]
        if meant:
            best = min(meant, key=lambda x: _BEST_FIRST.index(x.verdict.outcome))
            best = wrongs[0] if wrongs and best.is_of_each else best
            is_plain = len({tuple(x.verdict.edits) for x in meant if x.verdict != SETTING}) <= 1
            yield best if is_plain else replace(best, verdict=replace(best.verdict, edits=()))


def _panels_beside(text: str, words: Span, markers: list[Marker]) -> set[int]:
    """Those that a statement names for itself, as in "n = 5 (a) and 8 (b)"."""
    near = (x for x in markers if not x.opens and words[0] <= x.start)
    marker = next(near, None)
    is_beside = marker and re.fullmatch(
        r"[^,;.]{0,30}", text[min(words[1], marker.start) : marker.start]
    )
    return set(marker.places) if marker and is_beside else set()


def _statements(
    text: str, section: Section, part: Part, earlier: Part | None, place: int, drafted: set[str]
) -> Iterator[_Statement]:
    spans = [
        y for x in sentences(text, section.start, section.end) for y in _split(text, x, drafted)
    ]
    if len(re.findall(NUMBER, text[section.start : section.end])) > MOST_NUMBERS:
        yield from (_Statement(x, UNCHECKED, place) for x in spans)
        return
    readings = [read(text, span, part) for span in spans]
    counts = [
        x
        for _, found in readings
        for x in found
        if x.quantity == "n" and not (x.follows or x.is_setting)
    ]
    for each in counts:
        each.peers = [x for x in counts if x is not each]
    for span, (clauses, amounts) in zip(spans, readings, strict=True):
        if text[slice(*span)].removesuffix(".") in drafted:
            yield _Statement(span, AGREES, place)
            continue
        methods = judge_methods(text, span, (section.start, section.end), part)
        yield from (_Statement(*x, place, is_of_each=True) for x in methods)
        worded = [*judge_thresholds(text, span, part), *judge_filters(text, span, part)]
        echoes = {said.start: verdict for said, verdict in echoed(text, span, part)}
        for amount in amounts:
            if not any(start <= amount.said.start < end for (start, end), _ in worded):
                verdict = _of_amount(amount, part, earlier)
                if verdict in (UNCHECKED, SETTING) or (
                    amount.quantity != "n" and echoes.get(amount.said.start) == AGREES
                ):
                    verdict = echoes.get(amount.said.start, verdict)
                yield _Statement(amount.span, verdict, place, amount.said.start)
        # A clause may say both which is higher and that it is significant: the worse counts.
        compared = sorted(
            judge_comparisons(clauses, part), key=lambda x: _WORST_LAST.index(x[1].outcome)
        )
        worded += dict(compared).items()
        for clause in clauses:
            has_results = any(x.clause is clause and not x.is_setting for x in amounts)
            worded += judge_extents(clause, part, has_results=has_results)
        yield from (_Statement(*x, place) for x in worded)


def _split(text: str, sentence: Span, drafted: set[str]) -> list[Span]:
    """A drafted sentence that the author has gone on with, into ours and theirs."""
    start, end = sentence
    ours = (x for x in drafted if len(x) > _SHORT_SENTENCE and text.startswith(x, start, end))
    cut = start + max(map(len, ours), default=0)
    return (
        [(start, cut), (cut, end)]
        if cut > start and text[cut:end][:1] in {" ", ";"}
        else [sentence]
    )


def _of_amount(amount: Amount, part: Part, earlier: Part | None) -> Verdict:
    if amount.is_setting:
        return SETTING
    if part.drafted.kind == "diagram":
        return judge_in_diagram(amount, part)
    if amount.quantity == "p":
        return judge_p(amount, part, earlier)
    if is_count(amount, part):
        return judge_count(amount, part)
    verdict = judge_amount(amount, part, earlier)
    # Any plural may name the individuals, as in "342 penguins".
    may_count = verdict != AGREES and not amount.unit and amount.noun.endswith("s")
    return AGREES if may_count and judge_count(amount, part) == AGREES else verdict
