"""Phrases that pick rows, such as "in 2007", "since 1990" or "only Gentoo and Adelie"."""

import re
from typing import Any

from figures.tables import Column
from figures.words.draft import Draft

_YEAR = r"([12]\d{3})\b"
_MOST_NAMES = 2000
_KEEPS = r"only|just|for|in|among|from|on|of"
_DROPS = r"without|except(?: for)?|exclud(?:e|ing)|remove|drop|hide|omit|leave out|but not"


def read_filters(draft: Draft) -> None:
    _read_conditions(draft)
    years = [c for c in draft.columns if c.kind == "number" and re.search(r"(?i)\byear\b", c.label)]
    if len(years) == 1:
        _read_years(draft, years[0])
    for column in draft.columns:
        if column.holds_names and len(column.categories().names) <= _MOST_NAMES:
            _read_names(draft, column)


def _read_conditions(draft: Draft) -> None:
    relation = r"(>=|≥|<=|≤|==?|is at least|is at most|equals|is)"
    condition = rf"\b(?:where|when) ([^,;\0]{{1,60}}?) ?{relation} ?\"?([^,;\0\"]{{1,60}}?)\"?"
    for match, _ in draft.find(condition + r"(?=\.?$|[,;\0]| and | with )"):
        if column := draft.column(match[1]):
            draft.take(match)
            sign, value = match[2].lower(), match[3].strip()
            end = "min" if sign in {">=", "≥", "is at least"} else None
            end = "max" if sign in {"<=", "≤", "is at most"} else end
            _keep(draft, column, {end: value} if end else value)


def _read_years(draft: Draft, column: Column) -> None:
    for match, _ in draft.find(rf"(?:\b(?:from|between) )?\b{_YEAR} ?(?:to|and|[-–]) ?{_YEAR}"):
        draft.take(match)
        _keep(draft, column, {"min": int(match[1]), "max": int(match[2])})
    words = r"since|from|after|before|until|up to|in|for|only"
    for match, is_negated in draft.find(rf"\b({words})(?: the year)? {_YEAR}(?: onwards?| only)?"):
        if is_negated:
            continue
        draft.take(match)
        year = int(match[2])
        bounds = {
            "since": {"min": year},
            "from": {"min": year},
            "after": {"min": year + 1},
            "before": {"max": year - 1},
            "until": {"max": year},
            "up to": {"max": year},
        }
        _keep(draft, column, bounds.get(match[1].lower(), year))


def _read_names(draft: Draft, column: Column) -> None:
    text = draft.text.casefold()
    names = column.categories().names
    # A name that is also a column's, or a single letter, is more likely just a word.
    said = {
        name.casefold(): name
        for name in sorted(names, key=len, reverse=True)
        if len(name) > 1 and name.casefold() in text and not draft.column(name)
    }
    if not said:
        return
    one = rf"(?<!\w)(?:{'|'.join(map(re.escape, said))})(?!\w)"
    several = rf"{one}(?:(?:, and |, | and | or ){one})*"
    for match, _ in draft.find(rf"\b(?:({_DROPS})|{_KEEPS})(?: the)? ({several})|({several}) only"):
        found = re.findall(one, (match[2] or match[3]).casefold())
        chosen = [said[name] for name in found]
        kept = [name for name in names if name not in chosen] if match[1] else chosen
        draft.take(match)
        _keep(draft, column, kept)


def _keep(draft: Draft, column: Column, condition: Any) -> None:
    draft.changes["data", "where", column.name] = condition
