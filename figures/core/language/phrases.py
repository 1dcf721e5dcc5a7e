"""Gathers spans into phrases: each has at most one column, and the cue that says what it is for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise, takewhile
from pathlib import PurePath

from figures.core.kinds.chart.choosing.kinds import is_continuous, is_measure, names_rows, time_axes
from figures.core.language.columns import Fit, singular, words_of
from figures.core.language.draft import Draft
from figures.core.language.spans import Span, Tag
from figures.core.language.unnamed import akin
from figures.core.tables import Column
from figures.core.tables.names.roles import statistic_in
from proofplate.errors import Refusal

_NOUNS = {Tag.COLUMN, Tag.UNKNOWN, Tag.ROWS}
_HINTS = {Tag.SPREAD, Tag.COURSE, Tag.RELATION, Tag.CAUSE}
_MOST_LISTED = 60


@dataclass(eq=False)
class Phrase:
    cue: Tag | None = None
    is_listed: bool = False
    """Whether it follows "and" or a comma, and so shares the cue of the phrase before."""
    spans: list[Span] = field(default_factory=list)
    is_rows: bool = False
    """Whether it stands for a column that only says whose rows they are."""

    def having(self, *tags: Tag) -> list[Span]:
        return [span for span in self.spans if span.tag in tags]

    @property
    def said(self) -> str:
        return " ".join(span.text for span in self.having(*_NOUNS))

    @property
    def lead(self) -> str:
        """The words of its cue."""
        return " ".join(span.text.lower() for span in self.spans if span.tag.is_cue)

    @property
    def is_split(self) -> bool:
        """Whether its cue calls for a column."""
        return self.cue is not None and self.cue.value >= Tag.BY.value

    @property
    def is_open(self) -> bool:
        return not self.having(*_NOUNS, Tag.SUMMARY, Tag.COUNT)


@dataclass(eq=False)
class Term(Phrase):
    """A phrase that names a column."""

    column: Column = field(kw_only=True)


def terms_in(phrases: list[Phrase]) -> list[Term]:
    return [phrase for phrase in phrases if isinstance(phrase, Term)]


def phrases_of(draft: Draft) -> list[Phrase]:
    spans = [x for x in draft.spans() if x.tag is not Tag.FILLER and x.tag not in _HINTS]
    if sum(span.tag is Tag.AND for span in spans) > _MOST_LISTED:
        message = f"The prompt lists more than {_MOST_LISTED} things."
        raise Refusal(message, field="prompt", suggestion="Name the columns in `chart`.")
    phrases = [Phrase()]
    for at, span in enumerate(spans):
        last, tag = phrases[-1], span.tag
        if (
            tag.is_role
            and tag is not Tag.NOT
            and (owner := _described(phrases, span, spans[at + 1 :]))
        ):
            owner.cue = tag
            owner.spans += [*(last.spans if last is not owner else []), span]
            phrases[phrases.index(owner) + 1 :] = [Phrase()]
            continue
        if tag in {Tag.AND, Tag.STOP}:
            is_shared = tag is Tag.AND and last.cue not in {Tag.X, Tag.Y}
            if not (last.is_open and last.cue and span.text == ":"):
                phrases.append(Phrase(last.cue if is_shared else None, is_listed=tag is Tag.AND))
            continue
        if _starts_anew(last, span):
            phrases.append(last := Phrase())
        if tag.is_cue and last.is_open:
            own = last.cue if last.cue and not last.is_listed else tag
            last.cue, last.is_listed = max(own, tag, key=lambda cue: cue.value), False
        last.spans.append(span)
    phrases = list(_with_columns(draft, [phrase for phrase in phrases if phrase.spans]))
    _pass_on_facets(terms_in(phrases))
    return phrases


def is_about_rows(draft: Draft, phrase: Phrase) -> bool:
    """As in "across all birds", "each bird's" or, of birds.csv, "for each bird"."""
    words = {singular(word) for word in words_of(phrase.said)}
    file = set(map(singular, words_of(PurePath(draft.request.data.file or "").stem)))
    # Orders, where there is an order ID.
    ids = [c for x in phrase.spans if x.mention and _is_modifier(x) for c in x.mention.columns]
    is_owner = any(re.match(r"['’]s\b", draft.text[span.end :]) for span in phrase.spans)
    is_plain = phrase.is_rows or is_owner or any(map(names_rows, ids))
    return is_plain or bool(phrase.having(Tag.ROWS) or words & file)


def _starts_anew(last: Phrase, span: Span) -> bool:
    has_column = bool(last.having(Tag.COLUMN))
    if span.tag.is_cue:  # "Mean of mass" and "kind of diet" are each one phrase.
        return not last.is_open and (has_column or span.text.lower() != "of")
    if span.tag is Tag.COLUMN:
        return has_column or any(x.end + 1 < span.start for x in last.having(Tag.ROWS)[-1:])
    return span.tag in {Tag.SUMMARY, Tag.COUNT} and bool(last.having(*_NOUNS))


def _described(phrases: list[Phrase], role: Span, rest: list[Span]) -> Phrase | None:
    """The phrase that a role follows, as in "depth on the y axis" or "each site separately"."""
    last = phrases[-1]
    is_linked = last.is_open and last.cue in {Tag.WITH, Tag.OF} and len(phrases) > 1
    owner = phrases[-2] if is_linked else last
    if owner.is_open or (owner.cue and owner.cue.is_role and owner.cue is not Tag.SPLIT):
        return None
    clause = list(takewhile(lambda span: span.tag not in {Tag.AND, Tag.STOP}, rest))
    if role.tag in {Tag.X, Tag.Y} and (is_linked or (clause and clause[0].tag is Tag.AGAINST)):
        return owner
    is_label = bool(rest) and rest[0].text == ":"
    return None if is_label or any(span.tag in _NOUNS for span in clause) else owner


def _with_columns(draft: Draft, phrases: list[Phrase]) -> Iterator[Phrase]:
    rivals: dict[Phrase, list[Column]] = {}
    for phrase in phrases:
        rivals[phrase] = _candidates(draft, phrase, is_first=not any(rivals.values()))
    for one, other in pairwise(phrases):
        # In "product category", the first word only qualifies the second.
        spans = [*one.having(Tag.COLUMN), *other.having(Tag.COLUMN)]
        between = draft.text[spans[0].end : spans[1].start] if len(spans) == 2 else None
        is_compound = between == " " or (between == " of " and is_a_sort(spans[0]))
        if is_compound and (
            _is_modifier(spans[0]) or between == " of " or all(map(names_rows, rivals[one]))
        ):
            other.cue, other.is_listed, other.spans = (
                one.cue,
                one.is_listed,
                one.spans + other.spans,
            )
            one.spans, one.cue, rivals[one] = [], None, []
        elif is_compound and (_is_modifier(spans[1]) or is_a_sort(spans[1])):
            rivals[other] = []
    sure = {found[0] for found in rivals.values() if len(found) == 1}
    has_measure = any(x.having(Tag.COUNT, Tag.SUMMARY) for x in phrases)
    has_measure |= sum(map(is_continuous, sure)) > 1
    for phrase, found in rivals.items():
        if len(found) > 1 and not phrase.is_split and sure.intersection(found):
            found = [next(column for column in found if column in sure)]
        found = [c for c in found if statistic_in(c.label)[0] in {"", "mean"}] or found
        if phrase.having(Tag.SUMMARY):
            found = [c for c in found if not c.holds_names] or found
        elif (has_measure and phrase.is_split) or phrase.cue in {Tag.COLOR, Tag.FACET}:
            found = [c for c in found if not is_continuous(c)] or found
        if found[1:] and not (draft.has_columns or any(map(_is_modifier, phrase.spans))):
            raise draft.no_such_column(phrase.said, "prompt", found)
        if len(found) == 1:
            yield Term(phrase.cue, phrase.is_listed, phrase.spans, column=found[0])
        elif phrase.spans:
            yield phrase


def _pass_on_facets(terms: list[Term]) -> None:
    """In "separate plots of mass against length by site", the cue is for the sites."""
    is_due = False
    for term in terms:
        is_drawn = is_measure(term.column) and not re.search(r"\b(by|per|on|each|for)\b", term.lead)
        if term.cue is Tag.FACET and is_drawn and (is_due or not term.is_listed):
            term.cue, is_due = None, True
        elif term.cue is Tag.SPLIT and is_drawn and term.having(Tag.SUMMARY):
            term.cue = None
        elif is_due and term.is_split and not is_continuous(term.column):
            term.cue, is_due = Tag.FACET, False


def _candidates(draft: Draft, phrase: Phrase, *, is_first: bool) -> list[Column]:
    span = next(iter(phrase.having(Tag.COLUMN)), None)
    if span is None or span.mention is None:
        is_aside = phrase.cue is Tag.OF and not (is_first or phrase.having(Tag.SUMMARY))
        is_counted = bool(phrase.having(Tag.COUNT)) and not phrase.is_split
        return [] if is_aside or is_counted else akin(draft, phrase.having(Tag.UNKNOWN), phrase.cue)
    columns = list(span.mention.columns)
    if span.text.lower() == "time" and span.mention.fit != Fit.WHOLE and phrase.is_split:
        return time_axes(draft.columns) or columns  # "Over time" is not over the running time.
    if _is_modifier(span):
        # "Number of orders" does not mean the order date, nor "films released" their year.
        is_verb_or_plural = bool(re.search(r"(?i)(?:[^s]s|ed)$", span.text))
        heads = [x for x in phrase.having(Tag.UNKNOWN) if x.start > span.start][:1]
        if heads and (meant := [c for c in akin(draft, heads, Tag.BY) if c in columns]):
            return meant
        is_meant = phrase.is_split and not (is_verb_or_plural or heads)
        return [c for c in columns if is_meant or is_measure(c)]
    return columns


def _is_modifier(span: Span) -> bool:
    return span.mention is not None and span.mention.fit == Fit.MODIFIER


def is_a_sort(span: Span) -> bool:
    """As in "each type of soil", though there may be a column of crop types."""
    is_part = span.mention is not None and span.mention.fit != Fit.WHOLE
    return is_part and singular(span.text.lower()) in {"type", "kind", "class", "categor"}
