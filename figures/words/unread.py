"""The words of a sentence that no rule read. None is dropped without the user being told."""

import re

from figures.charts.traits import is_key, is_time
from figures.tables import Column
from figures.tables.units import as_unit
from figures.tables.wording import listed
from figures.words.columns import named, words_meaning
from figures.words.draft import GAP, Draft
from figures.words.filters import spoken_names
from proofplate.errors import Refusal

_WORD = re.compile(r"[^\W_]+")
_GRAMMAR = re.compile(
    r"(?i)please|can|could|you|i|we|me|my|our|want|need|would|like|make|create|draw|generate|give"
    r"|plot(?:ted)?|show(?:ing|s)?|compar(?:e|ing|ison)|visuali[sz]e|chart|graph|figure|map|world"
    r"|an?|the|of|and|with|for|in|on|to|at|as|by|per|each|every|it|is|are|do|does|how|use|using"
    r"|from|against|versus|vs|function|over|through|across|between|among|according|grouped|simple"
    r"|effect|influence|impact|relation(?:ship)?|correlat(?:ion|ed)|associat(?:ion|ed)|relate[sd]?"
    r"|var(?:y|ies)|depends?|differs?|means?|average|number|counts?|many|frequency|time"
    r"|distribution|spread|x|y|axis|data|table"
)
_NOT_DRAWN = (
    r"\b(?:(?:pie|dough?nut|radar|polar|area|3d|sankey|waterfall) (?:chart|plot|graph|diagram)"
    r"|(?:quadratic|cubic|polynomial|exponential|power[ -]law) (?:fit|regression|trend)"
    r"|lo[ew]+ss|spline)\b"
)
_OTHER_TEST = r"\b(?:anova|t[ -]test|kruskal|chi[ -]squared?)\b"
_PANELS = r"\b(?:(?:panels?|subplots?) (?:per|for|by)|facet\w*|small multiples)\b"
_COMPUTED = (
    r"\b(?:(?:ratio|sum) of|cumulative|per capita|normali[sz]ed|(?:moving|rolling) (?:average|mean)"
    r"|divided by|minus)\b"
)
_SUMMARY = r"\b(?:total|maximum|minimum|density|(?:proportion|percentage|share|fraction) of)\b"
_MEDIAN = r"\bmedian\b"
_CHANGE = r"\b(?:change|increase|decrease) in\b"
_BOUND = (
    r"(?:\b(?:than|above|below|under|over|exceeding|at (?:least|most)|top|since|after|before|until)"
    r"|[<>≤≥]) ?[-−]?\d++(?:[,.]\d+)*+"
)
_DURATION = r"[ -]?(?:s|min|h|second|minute|hour|day|week|month|year)s?\b"
_SELECTION = (
    rf"{_BOUND}(?!{_DURATION})|\bfor (?:wo)?men\b"
    r"|\b(?:not|except|exclud\w+|only|where(?! (?:is|are|it)\b)) [\w\0]"
)
_PROPER_NAME = r"\b(?:in|for) (?:the )?(?-i:[A-Z])\w+(?= *(?:$|[,.;\0]|(?:over|by|and|against)\b))"
_ROLE = r"\b(?:colou?red|sized|label+ed|grouped|split) by \w+"
_DIRECTION = (
    r"(?:in )?(?:a|de)scending(?: order)?|(?:from )?(?:high|low|large|small)e?st to \w+est"
    r"|from (?:high to low|low to high|large to small|small to large)"
)
_SORTING = (
    rf"\b(?:sorted|ordered|ranked) (?:(?P<by>by \w+)(?: (?:{_DIRECTION}))?|{_DIRECTION})\b"
    rf"|\b(?:{_DIRECTION})(?=\.?$| ?[,;\0])"
)
_PICK_ROWS = "Pick rows as in “only Tern” or “where mass > 100”, or with data.where."
_WORK_OUT = "Proofplate works out counts and means only; add a column that holds this."
_FIND_THEIR_OWN_COLUMNS = {"survival", "forest", "volcano"}


def sorting_notes(draft: Draft) -> list[str]:
    """Sets aside words that ask for an order, which other rules would take for rows or a group."""
    notes = []
    for match, _ in draft.find(_SORTING):
        # In "mass sorted by species" they are the only words that say what x is.
        if not match["by"] or re.search(r"(?i)\b(?:by|per|against)\b", draft.text[: match.start()]):
            draft.take(match)
            notes.append(f"“{match[0]}” was not applied; list the names in order in data.order.")
    return notes


def unread_notes(draft: Draft, *, is_understood: bool) -> list[str]:
    """Refuses words that ask for other rows, values or marks than would be drawn."""
    text = _without_drawn_columns(draft)
    _refuse_unmet(draft, text)
    if not is_understood:
        return ["The prompt does not say which columns to draw."]
    if "log" in {draft.get("xScale"), draft.get("yScale")}:
        text = re.sub(r"(?i)\blog\b", GAP, text)
    if any(map(is_time, _drawn(draft, "x"))):
        text = re.sub(r"(?i)\b(?:changes?|growth|trends?)\b", GAP, text)
    rest = _WORD.sub(lambda word: GAP if _GRAMMAR.fullmatch(word[0]) else word[0], text)
    phrases = [each.strip(" ,.;:?!-") for each in rest.split(GAP) if _WORD.search(each)]
    if any(column.kind == "number" and not column.unit for column in _drawn(draft)):
        # Units are read later, where the axes are titled.
        phrases = [phrase for phrase in phrases if not as_unit(phrase.strip("()[] "))]
    _refuse_undrawn(draft, phrases)
    quoted = ", ".join(f"“{phrase[:60]}”" for phrase in phrases[:10])
    return [f"These words of the prompt chose no column, row or option: {quoted}."] * bool(phrases)


def _drawn(draft: Draft, *keys: str) -> list[Column]:
    keys = keys or ("x", "y", "group", "size", "label", "value", "color", "region", "subject")
    given = [draft.get(key) for key in keys]
    names = [name for each in given for name in (each if isinstance(each, list) else [each])]
    return [column for column in draft.columns if column.name in names]


def _without_drawn_columns(draft: Draft) -> str:
    words = list(_WORD.finditer(draft.text))
    spelled = [word[0] for word in words]
    text = list(draft.text)
    filtered = [column for column in draft.columns if draft.kept(column) is not None]
    for column in _drawn(draft) + filtered:
        for at in words_meaning(column, spelled):
            text[words[at].start() : words[at].end()] = GAP * len(spelled[at])
    return "".join(text)


def _refuse_unmet(draft: Draft, text: str) -> None:
    unmet = {
        _NOT_DRAWN: "The manual lists the chart types and fits; name one of them.",
        _OTHER_TEST: "Ask for a Welch test, a paired t test, Mann-Whitney or log-rank.",
        _PANELS: "Make a panel for each value, with data.where.",
        _COMPUTED: _WORK_OUT,
        _SELECTION: _PICK_ROWS,
        _ROLE: f"Use one of the columns {listed([column.name for column in draft.columns], 100)}.",
    }
    splits = _drawn(draft, "x", "group")
    if draft.table and splits and draft.get("y") and not is_key(splits, draft.table):
        if splits[0].holds_names or any(map(is_time, splits)):
            unmet[_SUMMARY] = _WORK_OUT
        if draft.get("type") in {"bar", "line"}:
            unmet[_MEDIAN] = "Bars and lines show means; a box plot shows medians."
        if splits[0].holds_names:
            unmet[_CHANGE] = _WORK_OUT
        if any(len(column.categories().names) > 1 for column in _undrawn_names(draft)):
            unmet[_PROPER_NAME] = f"No row is named so. {_PICK_ROWS}"
    # "After 6 weeks" only describes the experiment, unless the table has times to pick from.
    if any(is_time(c) or c.label == "Age" for c in draft.columns if c not in _drawn(draft)):
        unmet[_BOUND + _DURATION] = _PICK_ROWS
    for pattern, advice in unmet.items():
        if found := re.search(pattern, text, re.IGNORECASE):
            rest = re.match(r"\w*", draft.text[found.end() :])
            raise _unread(
                draft.text[found.start() : found.end()] + (rest[0] if rest else ""), advice
            )


def _refuse_undrawn(draft: Draft, phrases: list[str]) -> None:
    for column in _undrawn_names(draft):
        for name in spoken_names(draft, column, " ".join(phrases)).values():
            if len(name) > 2 and len(column.categories().names) > 1:
                raise _unread(name, f"To draw those rows alone, write “only {name}”.")
    if draft.block == "map" or draft.get("type") in _FIND_THEIR_OWN_COLUMNS:
        return
    measures = [c for c in draft.columns if c.kind == "number" and not is_time(c)]
    words = _WORD.findall(draft.text)
    for phrase in phrases:
        for column in named(phrase, (c for c in measures if c not in _drawn(draft))):
            if len(words_meaning(column, words)) >= len(column.label.split()):
                advice = f"Say what {column.name!r} is for, as in “A against B by C”."
                raise _unread(phrase, advice)


def _undrawn_names(draft: Draft) -> list[Column]:
    drawn = _drawn(draft, "x", "y", "group")
    return [c for c in draft.columns if c.holds_names and c not in drawn and not draft.kept(c)]


def _unread(words: str, advice: str) -> Refusal:
    return Refusal(
        f"“{words.replace(GAP, '').strip()}” was not understood, and without it the figure "
        "would show something else.",
        field="prompt",
        suggestion=advice,
    )
