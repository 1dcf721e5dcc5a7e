"""The events of a survival plot, as in "of relapse, with death as a competing risk"."""

import re

from figures.core.kinds.chart.reading.events import means_censored
from figures.core.language.draft import Draft
from figures.core.language.filters import follows_a_drop, spoken_names
from figures.core.language.unmet import unread
from figures.core.tables import Column
from figures.core.tables.traits import distinct

_MOST_OUTCOMES = 8
_COMPETING = r"(?:an? |the )?competing (?:risk|event)s?"
_HOLDS_EVENTS = re.compile(r"(?i)\b(?:event|status|outcome)\b")


def read_events(draft: Draft) -> None:
    """A value of the event column names the event. It picks no rows."""
    if not (draft.kind.takes("competing_value") and (column := _event_column(draft))):
        return
    spoken = spoken_names(draft, column, draft.text)
    said = {words: name for words, name in spoken.items() if not means_censored(name)}
    if not said:
        return
    one = rf"(?<!\w)(?:{'|'.join(map(re.escape, said))})(?!\w|[- ]free)"
    several = rf"{one}(?:(?: and | or ){one})*"
    clause = (
        rf"(?:\b(?:with|and|treating) )?(?:({several}) (?:as|is|are) {_COMPETING}"
        rf"|{_COMPETING} of ({several}))"
    )
    for match, is_negated in draft.find(clause):
        if not is_negated:
            draft.take(match)
            names = [said[x] for x in re.findall(one, match[0].casefold())]
            draft.set("competingValue", names if names[1:] else names[0])
            draft.set("event", column.name)
    event = rf"(?:\b(?:of|for|with|time to) )?({several})(?: (?:as|is) the event)?"
    found = [
        x for x, is_negated in draft.find(event) if not (is_negated or follows_a_drop(draft, x))
    ]
    events = {said[x] for match in found for x in re.findall(one, match[1].casefold())}
    if len(events) > 1:
        words = ", ".join(match[1] for match in reversed(found))
        raise unread(words, "Name one event, and any other “as a competing risk”.")
    for match in found:
        draft.take(match)
        draft.set("event", column.name)
        draft.set("eventValue", min(events))


def _event_column(draft: Draft) -> Column | None:
    names = [c for c in draft.columns if c.holds_names and distinct(c) <= _MOST_OUTCOMES]
    if given := draft.drawn("event"):
        return given[0] if given[0] in names else None
    found = [
        c for c in names if {"censored", "alive"} & set(map(str.casefold, c.categories().names))
    ]
    found = found or [c for c in names if _HOLDS_EVENTS.fullmatch(c.label)]
    return found[0] if len(found) == 1 else None
