"""Settles which group or x a clause says is higher, highest, alike or significantly different."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from figures.core.captions.agreement.centres import by_series, centres
from figures.core.captions.agreement.names import NAME, Mention, called, closest, matching
from figures.core.captions.agreement.p_values import p_text
from figures.core.captions.agreement.reading import Clause
from figures.core.captions.agreement.record import Part
from figures.core.captions.agreement.text import Span, stems
from figures.core.captions.agreement.verdicts import AGREES, UNCHECKED, Verdict, wrong
from figures.core.captions.agreement.vocabulary import (
    Direction,
    directions,
    foreign_words,
    sign_on_axis,
)
from figures.core.captions.shown import SERIES, Value, X
from figures.core.graphics.text.prose import number, with_unit
from proofplate.wording import listed

Pair = tuple[Value, Value]
"""The first is the one that the clause is about."""

_NEGATED = re.compile(r"(?i)\b(?:no|not|neither|without|little|non-?significant|insignificant)")
_SIGNIFICANT = re.compile(
    r"(?i)\b(?:(?:non-?|in)?significant(?:ly)?|differed|(?<=not )differ|(?<=no )differences?"
    r"|(?<=no )heterogeneity)\b"
)
_NO_CLAIM = re.compile(
    r"(?i)\bif\b|consider|deemed|regarded|defined|indicat|denot|\bmark(?:s|ed)?\b|asterisk"
    r"|\bn\.?s\b"
    r"|bracket|letters|whiskers|colou?red|\bwere (?:fed|given|treated|exposed)|\b(?:to test"
    r"|level)\b\.?$"
)
_AGAINST = re.compile(
    r"(?i)\b(?:between (?:\w+ )?|(?:than|compared (?:with|to)|relative to|versus|vs|over|behind"
    r"|from|since|(?<=% )of"
    r"|above|below|(?:out|under)perform\w+|exceed\w+|surpass\w+|beats?|trail\w+|improv\w+ on)\b"
    rf"\.?(?: (?:[\d.]+ per [\d,]+|(?!to |and )\w+(?:\.\d+)?)){{0,3}}?"
    rf"(?: {NAME}+(?: \w+)?,? (?:or|and)(?: \w+)?)? )$"
)
_UNREAD = re.compile(
    rf"(?i){NAME} ?[<>≈] ?{NAME}|\b(?:majority|minority|most of|none of|unlike|dominat\w+"
    r"|overt[ao][ko]\w+|ranked"
    r"|(?:all|no|only)\b.*\b(?:died|dead|alive|survived|responded|passed|failed))\b"
)
"""Comparisons in words that are not understood any further."""
_SCOPE = re.compile(r"(?i)\b(?:in|at|on|for|under|among|with) (?:\w+ )?$")
_CONTROL = re.compile(
    r"(?i)control|ctrl|vehicle|dmso|pbs|saline|mock|placebo|sham|wt|wild.?type|untreated|baseline"
    r"|before"
)
_START = re.compile(r"(?i)baseline|before|pre\b.*")
_RELATED = re.compile(r"(?i)\b(?:un)?(?:correlat|associat|related)\w*")
_GROWTH = re.compile(r"(?i)\b(?:gr[eo]w|gain|rose|increased)")
_ALIKE = 0.1
"""With no test, two values are called alike only if they are within this share of each other."""


def judge_comparisons(clauses: Sequence[Clause], part: Part) -> Iterator[tuple[Span, Verdict]]:
    last: Clause | None = None
    for clause in (x for x in clauses if not _NO_CLAIM.search(x.words)):
        found = [(x.span, y) for x, word in _pieces(clause) if (y := _judged(x, word, part))]
        if last and clause.mentions and clause.words.startswith("not "):
            # As in "in males but not in females".
            own = {x.dimension for x in clause.mentions}
            named = [*clause.mentions, *(x for x in last.mentions if x.dimension not in own)]
            found = [(clause.span, _significance(replace(clause, mentions=named), part))]
        elif _SIGNIFICANT.search(clause.words) and not part.named("p_limit"):
            found.append((clause.span, _significance(clause, part)))
        elif _RELATED.search(clause.words) and part.named("r") and not found:
            found += _correlation(clause, part)
        elif not found and clause.mentions and _UNREAD.search(clause.words):
            found = [(clause.span, UNCHECKED)]
        last = clause if found else None
        yield from found


def _pieces(clause: Clause) -> Iterator[tuple[Clause, Direction]]:
    """Each word that compares, with its part of the clause: "highest in A and lowest in B"."""
    start, end = clause.span
    found = (x._replace(start=x.start + start, end=x.end + start) for x in directions(clause.words))
    words = [x for x in found if clause.masked[x.start - 1 : x.start] != "("]
    while words:
        own, cut = [words.pop(0)], None
        while words and not cut:
            cut = re.compile(r",? and |, ").search(clause.masked, own[-1].end, words[0].start)
            own += [] if cut else [words.pop(0)]
        stop = cut.start() if cut else end
        # "Grew faster" is about faster, and "fell with decreasing dose" is a rise.
        word = next((x for x in own if x.kind != "verb"), own[0])
        if own[1:] and word.kind == "verb":
            word = word._replace(sign=word.sign * own[1].sign * (" with " in clause.words))
        named = [x for x in clause.mentions if start <= x.start < stop]
        yield Clause((start, stop), clause.masked, named), word
        start = cut.end() if cut else end


def _judged(clause: Clause, word: Direction, part: Part) -> Verdict | None:
    """None if it compares nothing of the figure."""
    words, after = clause.words, clause.masked[word.end : clause.span[1]]
    sign, foreign = sign_on_axis(word, part), foreign_words(words, part)
    names_measure = bool(stems(words) & part.measure_stems or (sign and word.measure))
    values, names_x = (
        centres(part, clause.mentions, words),
        any(x.dimension == X for x in clause.mentions),
    )
    along = re.search(r"\b(?:with|over|as|related to) ((?:\w+ ?){1,3})", after)
    is_along_x = along and stems(along[1]) & {"time", *stems(part.shown.dimensions[X].name)}
    is_trend = bool(part.shown.x_range and (is_along_x or _RELATED.search(after)))
    is_of_all = word.kind == "verb" and not clause.mentions and names_measure
    pairs: list[Pair] | None = None
    if is_of_all and (pooled := part.named("pooled")):
        null = 1 if all(x.value > 0 for x in part.named("mark")) else 0
        pairs = [(x, Value("", null)) for x in pooled]
    elif is_trend and not names_x and (fitted := matching(part.named("r"), clause.mentions, part)):
        pairs = [(x, Value("", 0)) for x in fitted]
        names_measure &= bool(is_along_x)
    elif is_of_all and not foreign and _START.fullmatch("".join(part.levels(X)[:1])):
        pass  # From before to after.
    elif not (clause.mentions or is_trend or (word.kind == "same" and names_measure)):
        is_of_groups = " than " in after or (
            word.kind != "verb" and re.match(r" (?:in|at|on|among|for)\b", after)
        )
        return UNCHECKED if names_measure and is_of_groups else None
    elif word.is_superlative and re.match(
        r" to \d" if names_x else rf"[^{NAME}]* (?:of|at|was) \d", after
    ):
        return None  # Its number is checked as the greatest or least of the groups that are named.
    elif word.kind != "verb" and _GROWTH.search(words):
        values = [
            x[-1]._replace(value=x[-1].value - x[0].value)
            for x in by_series(values)
            if part.shown.x_range
        ]
        sign, names_measure = word.sign, True
    if foreign and not names_measure:
        return UNCHECKED
    if word.kind == "same":
        return _likeness(clause, values, part)
    if not sign or _NEGATED.search(words) or "second" in words:
        return UNCHECKED
    if pairs is None:
        pairs = (_ranked if word.is_superlative else _compared)(clause, word, values, part)
    if not (pairs or names_x):
        # Two clouds of points have no x in common.
        means = [
            x._replace(names=("", *x.names, "")) for x in part.named("mean") if len(x.names) == 1
        ]
        pairs = (_ranked if word.is_superlative else _compared)(clause, word, means, part)
    return _settled(pairs, sign, may_tie=word.is_superlative, is_sure=not foreign)


def _compared(clause: Clause, word: Direction, values: Sequence[Value], part: Part) -> list[Pair]:
    """The groups that it speaks of, each with those that it is set against."""
    against = [
        x for x in clause.mentions if _AGAINST.search(clause.masked, clause.span[0], x.start)
    ]
    # In "than Algae at week 8", the week is that of both.
    against = [x for x in against if x.dimension == against[0].dimension]
    own = [x for x in clause.mentions if x not in against]
    is_cause = any(x.end <= word.start and x.dimension != X for x in own) and not re.match(
        "rose|fell|grew|gained|lost", clause.masked[word.start :]
    )
    has_start = part.shown.x_range or _START.fullmatch("".join(part.levels(X)[:1]))
    if word.kind == "verb" and has_start and not (against or is_cause or part.named("step")):
        # It rose from where it started.
        lines = by_series(matching(values, [x for x in own if x.dimension != X], part))
        ends = {x.name for x in own if x.dimension == X}
        return [(y, x[0]) for x in lines for y in x if y.names[X] in (ends or {x[-1].names[X]})]
    if not clause.mentions:
        return []
    first = min(
        against or own,
        key=lambda x: (x.start < word.start and _is_scope(x, clause), x.dimension != SERIES),
    )
    dimension, levels = first.dimension, part.levels(first.dimension)
    subjects = [x for x in own if x.dimension == dimension]
    others = {x.name for x in against} or {
        x for x in levels if len(levels) == 2 or _CONTROL.fullmatch(x)
    } - {x.name for x in subjects}
    rest = matching(values, [x for x in own if x.dimension != dimension], part)
    if dimension == X and part.shown.x_range and not subjects:
        return [(x[-1], y) for x in by_series(rest) for y in x if y.names[X] in others]
    firsts = [x for x in matching(rest, subjects, part) if x.names[dimension] not in others]
    return _paired(firsts, [x for x in rest if x.names[dimension] in others], {dimension}, part)


def _is_scope(mention: Mention, clause: Clause) -> bool:
    is_heading = clause.masked.startswith(":", mention.end)
    return is_heading or bool(_SCOPE.search(clause.masked, clause.span[0], mention.start))


def _ranked(clause: Clause, word: Direction, values: Sequence[Value], part: Part) -> list[Pair]:
    """The group that is said to be highest, with each of its rivals."""
    is_peak = re.match("(?i)peak|optim|nadir|trough", clause.masked[word.start :])

    def likelihood(x: Mention) -> int:
        """ "In summer, Bog was highest at noon" is about Bog."""
        return (
            3
            if is_peak and x.dimension == X
            else 1
            if x.start > word.start
            else 0
            if _is_scope(x, clause)
            else 2
        )

    if not clause.mentions:
        return []
    first = max(clause.mentions, key=likelihood)
    # Two names together, as in "irrigated Avalon", are one bar among all the others.
    dimensions = {
        x.dimension for x in clause.mentions if x == first or 0 <= x.start - first.end <= 2
    }
    named = [x for x in clause.mentions if x.dimension in dimensions]
    scope = [x for x in clause.mentions if x not in named]
    is_in_turn = scope[1:] and len(named) == len(scope)
    pairs = []
    for own, within in (
        [([x], [y]) for x, y in zip(named, scope, strict=True)] if is_in_turn else [(named, scope)]
    ):
        rest = matching(values, within, part)
        # Where nothing is drawn, the figure is not at its highest.
        firsts = matching(rest, own, part) or [
            Value("", math.nan, x[0].names) for x in by_series(rest)
        ]
        pairs += _paired(firsts, [x for x in rest if x not in firsts], dimensions, part)
    return pairs


def _paired(
    firsts: Sequence[Value], others: Sequence[Value], dimensions: set[int], part: Part
) -> list[Pair]:
    """Those that differ only along these dimensions."""

    def place(value: Value) -> tuple[str, ...]:
        return tuple(name for at, name in enumerate(value.names) if at not in dimensions)

    beside: dict[tuple[str, ...], list[Value]] = {}
    for each in others:
        beside.setdefault(place(each), []).append(each)
    pairs = [(x, y) for x in firsts for y in beside.get(place(x), [])]
    # Lines start together, whichever of them is then the higher.
    start = part.levels(X)[:1] if part.shown.x_range and X not in dimensions else []
    return [x for x in pairs if x[0].names[X] not in start] or pairs


def _settled(pairs: Sequence[Pair], sign: int, *, may_tie: bool, is_sure: bool) -> Verdict:
    """It agrees if it is true of every pair. True in some places only, it is left unchecked."""
    gaps = [(sign * (x.value - y.value), x, y) for x, y in pairs]
    false = [(x, y) for gap, x, y in gaps if not (gap > 0 or (may_tie and gap == 0))]
    if pairs and not false:
        return AGREES
    if not (false and is_sure) or {x.names for x, _ in false} != {x.names for x, _ in pairs}:
        return UNCHECKED
    worst = max(false, key=lambda pair: sign * pair[1].value)
    return wrong(
        listed(with_unit(number(x.value), x.unit) + called(x) for x in worst if x.quantity)
    )


def _significance(clause: Clause, part: Part) -> Verdict:
    of_spread = "heterogen" in clause.words
    tests = [x for x in part.tests if (x.quantity == "heterogeneity_p") == of_spread]
    tests, foreign = closest(tests, clause.mentions), foreign_words(clause.words, part)
    if foreign and not (clause.mentions or stems(clause.words) & part.measure_stems):
        return UNCHECKED
    holding = [(x.value < 0.05) != bool(_NEGATED.search(clause.words)) for x in tests]
    if tests and all(holding) and (not foreign or stems(clause.words) & part.measure_stems):
        return AGREES
    is_unsettled = any(holding) or foreign or not tests
    return UNCHECKED if is_unsettled else wrong(listed(p_text(x.value) + called(x) for x in tests))


def _likeness(clause: Clause, values: Sequence[Value], part: Part) -> Verdict:
    if tests := closest(part.tests, clause.mentions):
        return AGREES if all(x.value >= 0.05 for x in tests) else UNCHECKED
    named = [x.dimension for x in clause.mentions]
    dimension = next((x for x in named if named.count(x) > 1), SERIES if part.levels(SERIES) else X)
    kept = [x for x in clause.mentions if x.dimension != dimension or named.count(dimension) > 1]
    found = matching(values, kept, part)[:200]
    pairs = _paired(found, found, {dimension}, part)
    is_alike = all(abs(x.value - y.value) <= _ALIKE * abs(x.value) for x, y in pairs)
    return AGREES if pairs and is_alike else UNCHECKED


def _correlation(clause: Clause, part: Part) -> Iterator[tuple[Span, Verdict]]:
    """By the usual rule of thumb for r: under 0.3 is none, and over 0.5 is strong."""
    words = clause.words
    sizes = [abs(x.value) for x in matching(part.named("r"), clause.mentions, part)]
    is_denied = _NEGATED.search(words) or re.search(r"(?i)\bun(?:cor|rel)|weak", words)
    is_true = all(x < 0.5 if is_denied else x > (0.5 if "strong" in words else 0.3) for x in sizes)
    if is_denied or re.search(r"(?i)\b(?:was|were|is|are|strong\w*|correlated)\b", words):
        yield (
            clause.span,
            AGREES if sizes and is_true and not foreign_words(words, part) else UNCHECKED,
        )
