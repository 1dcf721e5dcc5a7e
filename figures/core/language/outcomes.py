"""How many rows have an outcome that a column marks, as in "number who responded per arm"."""

import re

import numpy as np

from figures.core.language.columns import is_subject, named, words_of
from figures.core.language.draft import Draft
from figures.core.language.unmet import unread
from figures.core.tables import Column
from figures.core.tables.traits import is_key

_ASKS = re.compile(
    r"(?i)^(?:(?P<count>(?:total )?(?:numbers?|counts?)|how many)|proportions?|fractions?|shares?"
    r"|prevalence|(?P<percent>percent(?:age)?s?))\b|\brates?$"
)
_OPPOSITE = re.compile(r"(?i)\b(?:non|no\b|not\b|never|without|fail|free\b|negative)|n['’]t")
_ANSWERS = ({"yes", "no"}, {"y", "n"}, {"true", "false"})
_STEM = 5


def read_outcome(draft: Draft, subject: str, x: Column) -> bool:
    """Zeros and ones are added up or averaged. Yes and no are counted side by side."""
    asks = _ASKS.search(subject)
    if not asks or not (draft.is_untyped or draft.kind.shows_amounts or draft.kind.joins_points):
        return False
    stems = {_stem(word): word for word in words_of(subject)}
    found = [c for c in draft.columns if c is not x and set(_stems(c)) <= stems.keys()]
    marks = [column for column in found if is_mark(column)]
    amounts = [c for c in found if c.kind == "number" and c not in marks and not is_subject(c)]
    if not marks or amounts:
        return False
    column = marks[0]
    if marks[1:] or (_OPPOSITE.search(subject) and not _OPPOSITE.search(column.label)):
        raise unread(subject, "Add a column that holds 1 for those rows, and 0 for the others.")
    is_stacked = not asks["count"] and bool(column.holds_names or asks["percent"])
    is_a_rate = asks[0].lower().startswith("rate")
    if is_stacked and (is_a_rate or draft.get("group") or draft.get("type") not in {None, "bar"}):
        raise unread(subject, "Ask for the number; or, of a column of 0 and 1, the proportion.")
    for unit in filter(is_subject, named(subject, [c for c in found if c not in (column, x)])):
        if draft.table and not is_key([unit, x], draft.table):
            raise unread(subject, f"Give a table with one row for each {unit.name!r}.")

    draft.set("type", draft.get("type") or "bar")
    draft.set("x", x.name)
    if column.holds_names and draft.get("group"):
        raise unread(subject, "Write the column as 0 and 1, so that its rows can be added up.")
    if is_stacked:
        draft.set("stacked", "percent")
    if column.holds_names or is_stacked:
        draft.set("group", column.name)
    else:
        draft.set("y", column.name)
        draft.set("aggregate", "sum" if asks["count"] else "mean")
        is_a_title = re.match(r"(?i)number of|proportion|fraction|prevalence", subject)
        plain = f"{column.label} {'count' if asks['count'] else 'proportion'}"
        title = subject[0].upper() + subject[1:] if is_a_title else plain
        draft.set("yLabel", draft.get("yLabel") or title)
    said = "|".join(
        [
            asks[0],
            "who|that|which|patients|subjects|participants|people",
            *(stems[stem] for stem in _stems(column)),
        ]
    )
    for match, _ in draft.find(rf"\b(?:{said})\b"):
        draft.take(match)
    return True


def read_incidence(draft: Draft) -> None:
    """Survival curves that rise, unless the table holds the incidence itself."""
    is_held = any("incidence" in column.label.lower() for column in draft.columns)
    is_open = draft.is_untyped and not is_held
    words = r"\bcumulative incidence(?: curves?| plot)?\b"
    for match, _ in draft.find(words) if is_open or draft.kind.takes("event") else ():
        draft.take(match)
        draft.set("type", "survival")
        draft.set("yLabel", draft.get("yLabel") or "Cumulative incidence")


def _stem(word: str) -> str:
    """`responded` is also "responders" and "response"."""
    return "death" if word in {"died", "dead"} else word.removesuffix("s")[:_STEM]


def _stems(column: Column) -> list[str]:
    return [_stem(word) for word in words_of(column.label) if word not in {"is", "has", "had"}]


def is_mark(column: Column) -> bool:
    if not _stems(column) or column.unit:
        return False
    if column.holds_names:
        names = {name.casefold() for name in column.categories().names}
        return any(names <= answers for answers in _ANSWERS)
    values = column.values
    return values is not None and bool(np.isin(values[~column.missing], (0, 1)).all())
