"""Holds one text against a figure: what agrees, what does not, and what could not be checked."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from figures.core.captions.agreement import counts, individuals, letters, values
from figures.core.captions.agreement.amounts import judge_amounts
from figures.core.captions.agreement.claim import Claim
from figures.core.captions.agreement.conclusions import judge_conclusions
from figures.core.captions.agreement.courses import judge_courses
from figures.core.captions.agreement.curves import judge_survival
from figures.core.captions.agreement.design import judge_design
from figures.core.captions.agreement.echoes import echoed
from figures.core.captions.agreement.extents import judge_extents
from figures.core.captions.agreement.filters import judge_filters
from figures.core.captions.agreement.findings import judge_findings
from figures.core.captions.agreement.leftovers import has_unread_finding, has_unread_number
from figures.core.captions.agreement.letters import Marker, Section
from figures.core.captions.agreement.likeness import judge_likeness
from figures.core.captions.agreement.marks import judge_marks
from figures.core.captions.agreement.methods import Mention, judge_mention, mentions
from figures.core.captions.agreement.ranks import judge_ranks
from figures.core.captions.agreement.reading import MOST_STATEMENTS, Reader
from figures.core.captions.agreement.record import Part
from figures.core.captions.agreement.repeats import judge_repeats
from figures.core.captions.agreement.summaries import is_far_off, judge_summaries
from figures.core.captions.agreement.text import Edit, Span, sentences
from figures.core.captions.agreement.thresholds import judge_thresholds
from figures.core.captions.agreement.trends import judge_trends
from figures.core.captions.agreement.verdicts import AGREES, UNCONFIRMED, UNRELATED, Verdict
from figures.core.graphics.text.prose import listed, shortened
from figures.core.kinds.panels.letters import LETTERS

Places = tuple[int, ...]
_OfWords = Callable[[str, Span, Part], Iterator[tuple[Span, Verdict]]]
_OfAmounts = Callable[[str, Span, Part, Sequence[Span]], Iterator[tuple[Span, Verdict]]]

_JUDGES_OF_WORDS = (
    judge_marks,
    judge_filters,
    judge_findings,
    judge_conclusions,
    judge_trends,
    judge_survival,
    judge_courses,
    judge_ranks,
    judge_design,
)
_FITTED = frozenset({"ec50", "km", "vmax", "slope", "intercept", "r_squared"})
_HOLD_NO_PANELS = frozenset({"chart", "map", "diagram"})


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
    unchecked: list[str] = field(default_factory=list)
    """Statistics that the figure does not compute, and sentences with any other number."""
    unconfirmed: list[str] = field(default_factory=list)
    """Numbers that are given as results, which the figure neither bears out nor contradicts."""
    mismatches: list[Mismatch] = field(default_factory=list)
    is_partial: bool = False
    """Whether a passage had too many numbers to be read."""

    def add(self, words: str, verdict: Verdict, whose: str) -> None:
        words = shortened(words.strip(" ,;."), 70)
        if verdict.is_wrong:
            message = f"says “{words}”, but {whose} has {verdict.truth}"
            self.mismatches.append(Mismatch(message, verdict.edits))
        else:
            (self.agreeing if verdict.outcome == "agrees" else self.unchecked).append(words)


def review(text: str, parts: Sequence[Part], earlier: Sequence[Part | None] = ()) -> Review:
    """`earlier` has each part as it was when the text was written, if that is known."""
    found = markers_in(text, parts)
    result = Review(mismatches=list(_of_letters(text, found, parts)))
    if not parts[0].letter:
        found = []
    elif letters.described(text, found, parts):
        return result  # Its numbers would be held against the wrong panels.
    elif found and not result.mismatches:
        result.agreeing.append(
            listed(
                part.letter for part in parts if any(parts.index(part) in x.places for x in found)
            )
        )
    for section in letters.sections(text, found):
        _Passage(text, section, found, parts, earlier or [None] * len(parts)).judge(result)
    return result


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
        said = listed(_cased(LETTERS[place], parts) for place in beyond)
        yield Mismatch(f"refers to panel {said}, but the figure has only {printed}")
    written = [x for each in found for x in re.findall(r"\b[A-Za-z]\b", each.written)]
    if other := [letter for letter in dict.fromkeys(written) if letter != _cased(letter, parts)]:
        yield Mismatch(f"has the letters {listed(other)}, but the figure prints {printed}")
    for place, meant in letters.described(text, found, parts).items():
        yield Mismatch(
            f"describes panel {parts[meant].letter} under {_cased(LETTERS[place], parts)}"
        )


def _cased(letter: str, parts: Sequence[Part]) -> str:
    return letter.upper() if parts[0].letter.isupper() else letter.lower()


@dataclass(frozen=True)
class _Passage:
    """What is said under one panel's letter, or of the whole figure."""

    text: str
    section: Section
    found: list[Marker]
    parts: Sequence[Part]
    earlier: Sequence[Part | None]

    @property
    def places(self) -> Places:
        marker, count = self.section.marker, len(self.parts)
        return tuple(x for x in marker.places if x < count) if marker else tuple(range(count))

    @cached_property
    def drafted(self) -> set[str]:
        """The sentences that we would write of its panels."""
        return {each for place in self.places for each in self.parts[place].sentences}

    def judge(self, result: Review) -> None:
        if not self.places:
            return
        text, reader = self.text, Reader.of(self.parts)
        spans = list(sentences(text, self.section.start, self.section.end))
        stated = [(x, span) for span in spans for x in reader.claims(text, *span)]
        said = [(x, span) for span in spans for x in mentions(text, *span)]
        if len(stated) + len(said) > MOST_STATEMENTS:
            result.is_partial = True
            return
        claims = {x: self._scope(x.span, span) for x, span in stated}
        named = {x: self._scope(x.span, span) for x, span in said}
        settled = [x for span in spans for x in self._judge_words(judge_thresholds, span, result)]
        read = [
            words
            for span in spans
            for judge_of in _JUDGES_OF_WORDS
            for words in self._judge_words(judge_of, span, result)
        ]
        judged = [*settled, *read, *(x.span for x in named)]
        decided, unread = list(judged), []
        for claim, scope in claims.items():
            if any(start <= claim.value.start < end for start, end in settled):
                continue
            peers = [x for x in claims if x.kind == claim.kind and claims[x] == scope]
            judge = partial(self._of_claim, claim, peers, list(named))
            verdict = AGREES if claim.sentence in self.drafted else self._weighed(judge, scope)
            if verdict.is_wrong and claim.kind == "n" and claim.end:
                verdict = AGREES if self._spans_panels(claim, scope) else verdict
            is_fitted = claim.kind in _FITTED and any(
                self.parts[x].named(claim.kind) for x in scope
            )
            if verdict == UNRELATED and (
                is_fitted or all(is_far_off(claim, self.parts[x]) for x in scope)
            ):
                result.unconfirmed.append(text[slice(*claim.span)].strip(" ,;."))
            if verdict != UNRELATED or claim.kind not in {"mean", "median", "individuals"}:
                judged += [(x.start, x.end) for x in (claim.value, claim.end) if x]
            if verdict == UNRELATED:
                unread.append(claim)
            else:
                decided.append((claim.value.start, claim.value.end))
                result.add(text[slice(*claim.span)], verdict, self._whose(scope))
        for mention, scope in named.items():
            alike = [x for x in named if x.topic == mention.topic and named[x] == scope]
            of_part = partial(self._of_mention, mention, alike)
            verdict = (
                AGREES
                if mention.sentence in self.drafted
                else self._weighed(of_part, scope, is_of_each=len(alike) == 1)
            )
            if mention.topic != "sides" or verdict.is_wrong:
                result.add(mention.words, verdict, self._whose(scope))
        taken = {x.start for claim in claims for x in (claim.value, claim.end) if x}
        read += [*settled, *((at, at + 1) for at in taken), *(x.span for x in named)]
        for span in spans:
            if text[slice(*span)] not in self.drafted:
                echoes = self._judge_echoes(span, taken, result)
                summed = self._judge_amounts(judge_summaries, span, decided + echoes, result)
                summed += self._judge_amounts(judge_repeats, span, decided + echoes, result)
                read += self._judge_amounts(judge_likeness, span, judged, result)
                unread = [x for x in unread if not any(a <= x.value.start < b for a, b in summed)]
                echoes += summed
                echoes += self._judge_amounts(judge_extents, span, judged + echoes, result)
                read += echoes + self._judge_amounts(judge_amounts, span, judged + echoes, result)
                masked = reader.masked(text, *span)[0]
                if has_unread_number(masked, span, read) or has_unread_finding(masked, span, read):
                    result.add(text[slice(*span)], UNRELATED, "")
        for claim in unread:
            result.add(text[slice(*claim.span)], UNRELATED, "")

    def _judge_words(self, judge: _OfWords, span: Span, result: Review) -> list[Span]:
        """Gives the words that it has dealt with."""
        by_words: dict[Span, list[Verdict]] = {}
        for place in self.places:
            for words, verdict in judge(self.text, span, self.parts[place]):
                by_words.setdefault(words, []).append(verdict)
        for words, verdicts in by_words.items():
            # Where it is said of other panels too, a P value may be one of theirs.
            if AGREES in verdicts or self.text[slice(*span)] in self.drafted:
                result.add(self.text[slice(*words)], AGREES, "")
            elif len(verdicts) == len(self.places):
                result.add(self.text[slice(*words)], verdicts[0], self._whose(self.places))
        return [
            x for x, found in by_words.items() if AGREES in found or len(found) == len(self.places)
        ]

    def _judge_amounts(
        self, judge: _OfAmounts, span: Span, judged: list[Span], result: Review
    ) -> list[Span]:
        """Gives the numbers that it has dealt with."""
        by_words: dict[Span, list[Verdict]] = {}
        for place in self.places:
            for words, verdict in judge(self.text, span, self.parts[place], judged):
                by_words.setdefault(words, []).append(verdict)
        for words, verdicts in by_words.items():
            if AGREES in verdicts:
                result.add(self.text[slice(*words)], AGREES, "")
            elif len(self.places) == 1 and verdicts[0] != UNCONFIRMED:
                result.add(self.text[slice(*words)], verdicts[0], self._whose(self.places))
            else:
                result.unconfirmed.append(self.text[slice(*words)])
        return list(by_words)

    def _judge_echoes(self, span: Span, taken: set[int], result: Review) -> list[Span]:
        """Gives the numbers that it has dealt with."""
        echoes = {x: list(echoed(self.text, span, self.parts[x])) for x in self.places}
        readings = [
            (place, [x for said, x in found if said.start not in taken])
            for place, found in echoes.items()
        ]
        if readings := [reading for reading in readings if reading[1]]:
            place, verdicts = min(readings, key=lambda x: sum(y.is_wrong for y in x[1]))
            edits = [edit for each in verdicts for edit in each.edits]
            verdict = next((replace(x, edits=edits) for x in verdicts if x.is_wrong), AGREES)
            result.add(self.text[slice(*span)], verdict, self._whose((place,)))
        return [(said.start, said.end) for found in echoes.values() for said, _ in found]

    def _of_claim(
        self, claim: Claim, peers: list[Claim], named: list[Mention], place: int
    ) -> Verdict:
        part, earlier = self.parts[place], self.earlier[place]
        match claim.kind:
            case "n":
                by_column = individuals.judge_by_column(claim, part)
                return by_column or counts.judge_n(claim, peers, part)
            case "individuals":
                return individuals.judge_unlabelled(claim, part)
            case "up" | "down" | "changed" | "features":
                return counts.judge_changed(claim, peers, part)
            case "left_out":
                return counts.judge_left_out(claim, part)
            case "events" | "censored" | "estimates":
                return counts.judge_tally(claim, part)
            case "p":
                verdict = values.judge_p(claim, peers, part, earlier)
                tests = [each for each in named if each.topic == "test"]
                here = [x for x in tests if x.sentence == claim.sentence]
                nearest = min(here, key=lambda x: abs(x.span[0] - claim.value.start), default=None)
                is_made_elsewhere = nearest and judge_mention(nearest, tests, part) == UNRELATED
                return (
                    UNRELATED
                    if verdict.outcome == "wrong" and is_made_elsewhere and tests[1:]
                    else verdict
                )
        return values.judge_estimate(claim, peers, part, earlier)

    def _of_mention(self, mention: Mention, peers: list[Mention], place: int) -> Verdict:
        return judge_mention(mention, peers, self.parts[place])

    def _weighed(
        self, judge: Callable[[int], Verdict], scope: Places, *, is_of_each: bool = False
    ) -> Verdict:
        """What is said of several panels need be true of only one, unless it `is_of_each`."""
        verdicts = list(map(judge, scope))
        wrongs = [each for each in verdicts if each.outcome == "wrong"]
        if AGREES in verdicts and not (is_of_each and wrongs):
            return AGREES
        if wrongs:
            is_plain = AGREES not in verdicts and len({tuple(x.edits) for x in wrongs}) == 1
            return wrongs[0] if is_plain else replace(wrongs[0], edits=())
        # What follows the last panel's description is often about the others.
        if self.section.end == len(self.text) and AGREES in map(judge, range(len(self.parts))):
            return AGREES
        return UNRELATED if UNRELATED in verdicts else verdicts[0]

    def _scope(self, words: Span, sentence: Span) -> Places:
        """The panels that these words are about: "n = 5 (a) and 8 (b)" names its own."""
        near = [
            x
            for x in self.found
            if not x.opens
            and sentence[0] <= x.start < sentence[1]
            and max(x.places) < len(self.parts)
        ]
        bracketed = [x for x in near if self.text[x.start] == "("]
        if own := [x for x in near if words[0] < x.start < words[1] <= x.end + 1]:
            return own[-1].places
        before = [x for x in bracketed[:-1] if x.end <= words[0]]
        if before and not re.search(r"\w", self.text[before[-1].end : words[0]]):
            return before[-1].places
        places = {place for each in near for place in each.places}
        return tuple(sorted(places | set(self.places if self.section.marker or not places else ())))

    def _spans_panels(self, claim: Claim, scope: Places) -> bool:
        """Whether a range of n is that of several panels together."""
        is_last = self.section.end == len(self.text)
        for places in [scope, *[range(len(self.parts))] * is_last]:
            sizes = [each.value for place in places for each in self.parts[place].named("n")]
            if (
                sizes
                and claim.end
                and (min(sizes), max(sizes)) == (claim.value.value, claim.end.value)
            ):
                return True
        return False

    def _whose(self, scope: Places) -> str:
        letter = self.parts[scope[0]].letter
        return f"panel {letter}" if letter and len(scope) == 1 else "the figure"
