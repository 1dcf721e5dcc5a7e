"""Which rows of a survival table are events. A coding that could go either way is never guessed."""

import re

import numpy as np

from figures.charts.source import Source, is_called
from figures.geometry import Mask
from figures.tables import Column
from figures.tables.wording import listed
from figures.text import markup
from proofplate.errors import Refusal

_YES, _NO = {"1", "true", "yes", "y"}, {"0", "false", "no", "n"}
_DEATH = {"dead", "died", "death", "deceased"}
_EVENT = _DEATH | {"event", "failed", "relapsed", "progressed"}
_EVENT |= {"relapse", "progression", "recurred", "recurrence", "recurred/progressed"}
_CENSORED = {"censored", "censor", "alive", "living", "no event", "diseasefree", "disease-free"}
# In a column of such a name, 1 often means that there was no event.
_REVERSED = re.compile(r"(?i)cens|cnsr|alive|living|surviv|free")


def had_event(source: Source, column: Column) -> Mask:
    categories = column.categories()
    names, wanted = categories.names, source.chart.event_value
    # Registries write a code and its meaning together, as in "1:DECEASED".
    words = [re.sub(r"^\d ?[:=] ?(?=[a-z])", "", name.casefold()) for name in names]
    if wanted is None:
        events, others = _EVENT, _CENSORED
        if not _REVERSED.search(column.name):
            events, others = events | _YES, others | _NO
        if not set(words) <= events | others:
            raise _unclear(column, "it is not clear which means an event")
        if words == ["1"] and source.spec.data.where:
            raise _unclear(column, "the rows left out may be coded 0 or 2")
        is_event = [word in events for word in words]
    else:
        if isinstance(wanted, bool):
            is_event = [word in (_YES if wanted else _NO) for word in words]
        else:
            is_event = [is_called(markup.escape(name), wanted) for name in names]
        if not any(is_event) and len(names) > 1:
            raise _unclear(column, f"none is {wanted!r}")
        deaths = {counts for word, counts in zip(words, is_event, strict=True) if word in _DEATH}
        if len(deaths) > 1:
            raise Refusal(
                f"Column {column.name!r} holds {listed(names)}, and only {wanted!r} would count "
                "as a death; its other spellings would be censored.",
                field="chart.eventValue",
                suggestion="Give them one name with data.rename.",
            )

    def those(flag: bool) -> str:
        return listed([n for n, e in zip(names, is_event, strict=True) if e is flag]) or "none"

    source.notes.append(f"In {column.name!r}, events: {those(True)}; censored: {those(False)}.")
    return np.array([*is_event, False])[categories.codes]


def _unclear(column: Column, problem: str) -> Refusal:
    return Refusal(
        f"Column {column.name!r} holds {listed(column.categories().names)}, and {problem}.",
        field="chart.eventValue",
        suggestion="Give the value that means an event; every other counts as censored.",
    )
