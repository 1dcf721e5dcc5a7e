"""Roles that the words state outright: "coloured by sex", "one panel per site", "per mouse"."""

import re

from figures.core.language.columns import is_subject
from figures.core.language.draft import Draft
from figures.core.language.phrases import Phrase, Term, is_about_rows, phrases_of, terms_in
from figures.core.language.spans import GAP, Tag
from figures.core.language.unmet import unread
from figures.core.language.unnamed import the_only
from figures.core.tables.traits import is_tally, is_time

_PLACES = re.compile(r"(?i)(lat|lon|long|lng|latitude|longitude)\b")
_SPREAD = re.compile(
    r"(?i)\b(?:sd|sem|ci|deviation|error|interval)s? (?:across|over|between|among) (?:the )?$"
)


def read_roles(draft: Draft, *, is_feedback: bool = False) -> None:
    """Where the columns are chosen already, only one whose role is stated changes anything."""
    terms, is_chart = terms_in(phrases_of(draft)), draft.block == "chart"
    if is_chart:
        take_subjects(draft, terms, has_axis=True)
        take_facets(draft, terms)
    for term in terms:
        column, cue = term.column, term.cue
        is_free = is_chart and not (draft.get("group") or draft.request.data.series)
        is_new = column in draft.undrawn_names() and not is_subject(column)
        if cue is Tag.BY and is_free and is_new and re.search(r"by|for each", term.lead):
            cue = Tag.SPLIT
        if cue is Tag.NOT or (cue is Tag.SPLIT and column in draft.drawn("x")):
            draft.blank(term.spans)
        elif cue in {Tag.COLOR, Tag.SPLIT, Tag.LINES}:
            assign(draft, draft.key_for_color(column), term)
        elif cue in {Tag.SIZE, Tag.LABEL} or (cue in {Tag.X, Tag.Y} and is_feedback and is_chart):
            assign(draft, cue.name.lower(), term)


def read_map_columns(draft: Draft) -> bool:
    key, phrases = draft.color_key, phrases_of(draft)
    columns = [column for column in draft.columns if not _PLACES.match(column.label)]
    for term in (term for term in terms_in(phrases) if term.column in columns):
        if key == "value" and term.cue is Tag.BY and not draft.get("region"):
            draft.set("region", term.column.name)
        elif not draft.get(key) and (term.is_split or term.column.kind != "text"):
            draft.set(key, term.column.name)
    names = [c for c in columns if c.holds_names and c not in draft.drawn()]
    is_summed = key == "value" and any(phrase.having(Tag.SUMMARY) for phrase in phrases)
    has_places = len(columns) < len(draft.columns) or draft.column("x")
    if is_summed and len(names) == 1 and not (draft.get("region") or has_places):
        draft.set("region", names[0].name)  # A summary is read only once the regions are known.
    if key == "value" and draft.get("region") and not draft.get(key):
        columns = [column for column in columns if column not in draft.drawn("region")]
        if any(x.having(Tag.COUNT) for x in phrases) and not any(map(is_tally, columns)):
            draft.set("aggregate", "count")
            return True
        numbers = [column for column in columns if column.kind == "number"]
        subject = next((x.said for x in phrases if not x.is_split), "")
        draft.set(key, the_only(draft, subject, numbers or columns).name)
    return key == "color" or bool(draft.get(key))


def assign(draft: Draft, key: str, term: Term) -> None:
    is_whose = is_about_rows(draft, Phrase(spans=term.having(Tag.UNKNOWN)))
    is_negated = draft.take_spans([x for x in term.spans if is_whose or x.tag is not Tag.UNKNOWN])
    if key == draft.color_key and draft.block == "map":
        draft.changes |= {("map", "color"): None, ("map", "value"): None}
    if key == "group" and isinstance(draft.get("colors"), str):
        draft.changes.setdefault(("chart", "colors"), None)
    draft.set(key, None if is_negated else term.column.name)


def take_facets(draft: Draft, terms: list[Term]) -> list[Term]:
    # "Fitted separately for each species" asks for groups.
    if draft.get("fit") or draft.get("compare") or re.search(r"(?i)\bfit", draft.text):
        for term in terms:
            term.cue = Tag.SPLIT if "separately" in term.lead else term.cue
    facets = [term for term in terms if term.cue is Tag.FACET]
    if facets[2:]:
        raise unread(facets[2].said, "Frames can be split by two columns at most.")
    for term in facets:
        assign(draft, "facet", term)
    if facets[1:]:
        draft.set("facet", {"rows": facets[0].column.name, "columns": facets[1].column.name})
    return facets


def take_subjects(draft: Draft, terms: list[Term], *, has_axis: bool) -> list[Term]:
    """As in "speed by arm per mouse". Alone, "mass per mouse" needs its mice for an axis."""
    found = []
    for term in terms:
        is_paired = draft.get("compare") in {"paired_t", "wilcoxon"} and term.cue is Tag.BY
        is_unit = is_subject(term.column) and (is_paired or term.lead == "per")
        follows_test = is_paired and draft.text[: term.spans[0].start].endswith(f"{GAP} ")
        is_unit |= _is_spread_across(draft, term, terms)
        is_said = term.cue is Tag.SUBJECT or (has_axis and (is_unit or follows_test))
        if is_said and term.column not in draft.drawn("x", "y", "group"):
            assign(draft, "subject", term)
            draft.needs_type = True
            found.append(term)
    return found


def _is_spread_across(draft: Draft, term: Term, terms: list[Term]) -> bool:
    """As in "with SD across seeds", where other columns are there for x and the groups."""
    follows_spread = draft.get("error") and _SPREAD.search(draft.said, 0, term.spans[-1].start)
    is_spare = is_subject(term.column) or sum(x.is_split for x in terms) > 2
    return bool(follows_spread) and is_spare and not is_time(term.column)
