"""The words of a sentence that no rule read. They refuse it, unless they only describe."""

import calendar
import re
from collections.abc import Sequence
from itertools import groupby

from figures.core.kinds.chart.choosing.kinds import names_rows
from figures.core.language.columns import WORD, Fit, is_subject, singular
from figures.core.language.draft import Draft
from figures.core.language.filters import spoken_names
from figures.core.language.phrases import is_a_sort
from figures.core.language.spans import GAP, Span, Tag, spans_of
from figures.core.language.unmet import refuse_instructions, refuse_other_wishes, unread
from figures.core.language.unnamed import is_akin
from figures.core.tables import Column
from figures.core.tables.names.units import as_unit
from figures.core.tables.traits import distinct, is_time

# What a figure is for, or how good it should be, says nothing of what it shows.
_PRAISE = re.compile(
    r"(?i)\b(?:something|anything|whatever|nice|good|best|clear|clean|quick|suitable|sensible"
    r"|publication|quality|ready|scientific|overview|summary|summari[sz]e|results?|findings"
    r"|plate|matrix|file|values|measurements|experiment|study|attached)\b"
)
_PURPOSE = re.compile(
    _PRAISE.pattern
    + r"|\bfor (?:our|my|the|an?|figure|publication)\b[^,;.\0]*|\bfig(?:ure|\.)? ?s?\d+\w?"
)
_DESCRIBES = re.compile(
    r"(?i)\W*(?:for|from|in|at|after|before|during|to|which|as (?:measured|reported|in)|measured"
    r"|recorded|collected|data|n ?=|this|it|we)\b"
)
_OCCASION = re.compile(
    r"(?i)\b(?:for|in) (?:our|my|this)\b[^,;.\0\d]*?(?= (?:with|as|in|among)\b|[,;.\0\d]|$)"
    r"|\b(?:for|in|as) (?:\w+ ){0,3}?(?:paper|manuscript|thesis|poster|talk|slide|report|journal"
    r"|publication|presentation|grant|article|meeting|supplement|submission)s?\b"
    r"|\bfig(?:ure|\.)? ?s?\d+\w?"
)
_CONDITION = re.compile(
    r"(?i)(?<![\w^.-])\d+(?:[.,]\d+)*(?![\w-])|[<>≤≥]|\b(?:than|(?:at|or) (?:least|most|more|less)"
    r"|above|below|under|older|younger|exceed(?:s|ing)?)\b"
)
_CLAUSE = re.compile(r"(?i)\b(with|as|for|in|among(?:st)?) (?:(?!\b(?:by|against|vs)\b)[^,;.\0])+")
# Whoever the rows are, these words mean all of them.
_EVERYONE = re.compile(
    r"(?i)(?:patient|participant|subject|respondent|sample|animal|cohort|population|type|kind)s?"
    r"|people|mice"
)
_MOST_NAMES = 200


def unread_notes(draft: Draft, *, is_understood: bool) -> list[str]:
    """Refuses words that ask for other rows, values or marks than would be drawn."""
    text = draft.without_drawn_columns()
    if "log" in {draft.get("xScale"), draft.get("yScale")}:
        text = _blanked(re.compile(r"(?i)\blog(?:10)?\b(?![ -]transform)"), text)
    refuse_instructions(draft, text)
    refuse_other_wishes(draft, text)
    if draft.problem:
        raise draft.problem
    if any(map(is_time, draft.drawn("x"))):
        text = _blanked(re.compile(r"(?i)\b(?:time|years)\b"), text)
    phrases = _phrases(text)
    if not is_understood:
        # With two columns there is only one figure to draw, whatever it is called.
        if len(draft.columns) > 2 and (left := _phrases(_PURPOSE.sub(GAP, text))):
            raise draft.no_such_column(left[0], "prompt")
        return ["The prompt does not say which columns to draw."]
    _refuse_undrawn(draft, text)
    _refuse_later_clauses(draft, text)
    _refuse_conditions(draft, text)
    if any(column.kind == "number" and not column.unit for column in draft.drawn()):
        # Units are read later, where the axes are titled.
        phrases = [phrase for phrase in phrases if not as_unit(phrase)]
    quoted = ", ".join(f"“{phrase[:60]}”" for phrase in phrases[:10])
    return [f"These words of the prompt chose no column, row or option: {quoted}."] * bool(phrases)


def has_only_grammar(text: str, known: set[str]) -> bool:
    """Whether no word but these could name a column, a row or an option."""
    spans = spans_of(_PURPOSE.sub(GAP, text), [])
    telling = (
        x.text
        for x in spans
        if x.tag in {Tag.UNKNOWN, Tag.SUMMARY} or x.tag.is_role or x.text == "stack"
    )
    return all(word in known for each in telling for word in WORD.findall(each.casefold()))


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: GAP * len(found[0]), text)


def _phrases(text: str) -> list[str]:
    """The runs of words that mean nothing to the rules."""
    phrases: list[str] = []
    for part in text.split(GAP):
        runs = groupby(spans_of(part, []), key=lambda span: span.tag is Tag.UNKNOWN)
        found: list[list[Span]] = [list(run) for is_unknown, run in runs if is_unknown]
        phrases += [part[run[0].start : run[-1].end] for run in found]
    return phrases


def _refuse_later_clauses(draft: Draft, text: str) -> None:
    """What is added after a comma is a further wish, unless it opens as a description does."""
    for clause in re.finditer(r"[,;] ([^,;]+)", text) if draft.drawn("x", "y") else []:
        said = draft.text[clause.start(1) : clause.end(1)]
        left = [phrase for phrase in _phrases(_PURPOSE.sub(GAP, clause[1])) if not as_unit(phrase)]
        names_a_column = said != clause[1]
        if left and not (names_a_column or _DESCRIBES.match(said)):
            advice = "The manual lists the options; leave this out, or use one of them."
            raise unread(draft.said[clause.start(1) : clause.end(1)], advice)


def _refuse_conditions(draft: Draft, text: str) -> None:
    """Unread words may describe a column or a purpose. Any others could change the numbers."""
    advice = "Leave these words out, or pick rows as in “only A” or “with B of 30 or more”."
    text = _blanked(_OCCASION, text)
    for part in re.split(f"[;{GAP}]|, ", text):
        if _CONDITION.search(part):
            raise unread(part, advice)
    unknown = " ".join(_phrases(text))
    for column in (c for c in draft.columns if c.holds_names):
        kept = draft.kept(column)
        for said, name in spoken_names(draft, column, unknown).items():
            if len(said) > 2 and distinct(column) > 1 and kept not in (name, [name]):
                raise unread(said, f"To draw those rows alone, write “only {name}”.")
    mentions = [x for x in spans_of(draft.said, draft.drawn()) if x.mention]
    table = set(map(singular, WORD.findall((draft.request.data.file or "").casefold())))
    if any(column.kind == "date" for column in draft.columns):
        # A month that the rows do not all share has been refused already.
        table |= {singular(month.casefold()) for month in calendar.month_name}
    for clause in _CLAUSE.finditer(text, mentions[0].end) if mentions else ():
        left = [
            x
            for x in _phrases(_PRAISE.sub(GAP, clause[0]))
            if not (as_unit(x) or _EVERYONE.fullmatch(x) or singular(x.casefold()) in table)
            and not _names_the_rows(draft, x)
        ]
        is_attached = clause[1].lower() != "with" and any(x.start == clause.end() for x in mentions)
        if left and not (is_attached and len(left) == 1 and clause[0].endswith(f"{left[0]} ")):
            raise unread(clause[0], advice)


def _names_the_rows(draft: Draft, phrase: str) -> bool:
    column = draft.column(phrase)
    if column is None or len(WORD.findall(phrase)) > len(WORD.findall(column.label)):
        return False
    return is_subject(column) or names_rows(column)


def _named_by(draft: Draft, span: Span) -> Sequence[Column]:
    """By a whole name; or the one undrawn column that a last word or a synonym can mean."""
    if span.mention and span.mention.fit == Fit.WHOLE:
        return span.mention.columns
    found: Sequence[Column] = ()
    if (
        span.mention
        and span.mention.fit == Fit.HEAD
        and span.mention.is_exact
        and not is_a_sort(span)
    ):
        found = span.mention.columns
    elif span.tag is Tag.UNKNOWN:
        found = [column for column in draft.columns if is_akin(span.text.casefold(), column)]
    is_unused = len(found) == 1 and found[0] not in draft.drawn() and draft.kept(found[0]) is None
    return found if is_unused else ()


def _refuse_undrawn(draft: Draft, text: str) -> None:
    unknown = " ".join(_phrases(text))
    for column in draft.undrawn_names():
        for name in spoken_names(draft, column, unknown).values():
            if len(name) > 2 and len(column.categories().names) > 1:
                raise unread(name, f"To draw those rows alone, write “only {name}”.")
        for name in column.categories().names[:_MOST_NAMES] if distinct(column) > 1 else ():
            # "Japanese", where the rows say Japan.
            adjective = rf"(?i)\b{re.escape(name.rstrip('aeoy'))}(?:[ei]?an|ese|ish)\b"
            if len(name) > 3 and (found := re.search(adjective, unknown)):
                raise unread(found[0], f"Write “only {name}”, or “by {column.label}”.")
    if draft.block == "map" or draft.kind.knows_its_columns:
        return
    for span in spans_of(text, draft.columns):
        for column in _named_by(draft, span):
            # "Mass of mice" names what the rows are, and asks for nothing.
            is_whose = is_subject(column) or names_rows(column) or distinct(column) == 1
            if not (is_whose or ("data", "transpose") in draft.changes):
                raise unread(
                    span.text, f"Say what {column.name!r} is for, as in “A against B by C”."
                )
