"""The words of a sentence that no rule read. None is dropped without the user being told."""

import re

from figures.core.language.columns import is_subject, named, words_meaning
from figures.core.language.draft import GAP, WORD, Draft
from figures.core.language.filters import spoken_names
from figures.core.language.unmet import refuse_instructions, refuse_other_wishes, unread
from figures.core.tables.names.units import as_unit
from figures.core.tables.traits import distinct, is_time

_GRAMMAR = re.compile(
    r"(?i)please|can|could|you|i|we|me|my|our|want|need|would|like|make|create|draw|generate|give"
    r"|plot(?:ted)?|show(?:ing|s)?|compar(?:e|ing|ison)|visuali[sz]e|chart|graph|figure|map|world"
    r"|an?|the|of|and|with|for|in|on|to|at|as|by|per|each|every|it|is|are|do|does|how|use|using"
    r"|from|against|versus|vs|function|over|through|across|between|among|according|grouped|simple"
    r"|effect|influence|impact|relation(?:ship)?|correlat(?:e|ion|ed)|associat(?:ion|ed)|based"
    r"|relate[sd]?|var(?:y|ies)|depends?|differs?|number|counts?|many|frequency|time|what|there"
    r"|distribution|spread|x|y|axis|data|table|this|these|rows|split|different"
)
# What a figure is for, or how good it should be, says nothing of what it shows.
_PURPOSE = re.compile(
    r"(?i)\bfor (?:our|my|the|an?|figure|publication)\b[^,;.\0]*|\bfig(?:ure|\.)? ?s?\d+\w?"
    r"|\b(?:something|anything|whatever|nice|good|best|clear|clean|quick|suitable|sensible"
    r"|publication|quality|ready|scientific|overview|summary|summari[sz]e|results?|findings"
    r"|dataset|plate|matrix|file|values|measurements|experiment|study|attached|visuali[sz]ation|thanks|all)\b"
)
_DESCRIBES = re.compile(
    r"(?i)\W*(?:for|from|in|at|after|before|during|to|which|as (?:measured|reported|in)|measured"
    r"|recorded|collected|data|n ?=|this|it|we)\b"
)


def unread_notes(draft: Draft, *, is_understood: bool) -> list[str]:
    """Refuses words that ask for other rows, values or marks than would be drawn."""
    text = draft.without_drawn_columns()
    if "log" in {draft.get("xScale"), draft.get("yScale")}:
        text = _blanked(re.compile(r"(?i)\blog(?:10)?\b(?![ -]transform)"), text)
    refuse_instructions(draft, text)
    refuse_other_wishes(draft, text)
    if any(map(is_time, draft.drawn("x"))):
        text = _blanked(re.compile(r"(?i)\b(?:change[sd]?|growth|trends?|years)\b"), text)
    phrases = _phrases(text)
    if not is_understood:
        # With two columns there is only one figure to draw, whatever it is called.
        if len(draft.columns) > 2 and (left := _phrases(_PURPOSE.sub(GAP, text))):
            raise draft.no_such_column(left[0], "prompt")
        return ["The prompt does not say which columns to draw."]
    _refuse_undrawn(draft, phrases)
    _refuse_later_clauses(draft, text)
    if any(column.kind == "number" and not column.unit for column in draft.drawn()):
        # Units are read later, where the axes are titled.
        phrases = [phrase for phrase in phrases if not as_unit(phrase.strip("()[] "))]
    quoted = ", ".join(f"“{phrase[:60]}”" for phrase in phrases[:10])
    return [f"These words of the prompt chose no column, row or option: {quoted}."] * bool(phrases)


def has_only_grammar(text: str, known: set[str]) -> bool:
    """Whether no word but these could name a column, a row or an option."""
    words = WORD.findall(_PURPOSE.sub(GAP, text).casefold())
    return all(word in known or _GRAMMAR.fullmatch(word) for word in words)


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: GAP * len(found[0]), text)


def _phrases(text: str) -> list[str]:
    rest = WORD.sub(lambda word: GAP if _GRAMMAR.fullmatch(word[0]) else word[0], text)
    return [each.strip(" ,.;:?!-") for each in rest.split(GAP) if WORD.search(each)]


def _refuse_later_clauses(draft: Draft, text: str) -> None:
    """What is added after a comma is a further wish, unless it opens as a description does."""
    for clause in re.finditer(r"[,;] ([^,;]+)", text) if draft.drawn("x", "y") else []:
        said = draft.text[clause.start(1) : clause.end(1)]
        left = [phrase for phrase in _phrases(_PURPOSE.sub(GAP, clause[1])) if not as_unit(phrase)]
        names_a_column = said != clause[1]
        if left and not (names_a_column or _DESCRIBES.match(said)):
            raise unread(said, "The manual lists the options; leave this out, or use one of them.")


def _refuse_undrawn(draft: Draft, phrases: list[str]) -> None:
    for column in draft.undrawn_names():
        for name in spoken_names(draft, column, " ".join(phrases)).values():
            if len(name) > 2 and len(column.categories().names) > 1:
                raise unread(name, f"To draw those rows alone, write “only {name}”.")
    if draft.block == "map" or draft.kind.knows_its_columns:
        return
    words, drawn = WORD.findall(draft.text), draft.drawn()
    for phrase in phrases:
        for column in named(phrase, (c for c in draft.columns if c not in drawn)):
            # "Mass of mice" names what the rows are, and asks for nothing.
            names_rows = is_subject(column) or (
                column.holds_names and not 1 < distinct(column) <= len(column.lines) / 2
            )
            if not names_rows and len(words_meaning(column, words)) >= len(column.label.split()):
                advice = f"Say what {column.name!r} is for, as in “A against B by C”."
                raise unread(phrase, advice)
