"""Holds what a caption says of the rows against those that `data.where` keeps."""

import re
from collections.abc import Iterator

from figures.captions.agreement.record import Part
from figures.captions.agreement.text import Span
from figures.captions.agreement.verdicts import Verdict, wrong

LIMITED = "Data are limited to "
_SEXES = {"f": "females?|wom[ae]n|girls?", "m": "males?|m[ae]n|boys?"}


def limit_of(part: Part) -> str:
    """The drafted sentence that says which rows are kept, if any."""
    return next((x for x in part.sentences if x.startswith(LIMITED)), "")


def judge_filters(text: str, sentence: Span, part: Part) -> Iterator[tuple[Span, Verdict]]:
    for column, kept in _unnamed(text, part):
        if sex := _sex(column, kept[0]):
            other = _SEXES["m" if sex == "f" else "f"]
        elif kept[0][:1].isdigit() and not re.search(r"\w{2}\. ", text[: sentence[0]]):
            # Past the title, another day is as likely to be that of a treatment.
            other = rf"{re.escape(column)} \d+(?:\.\d+)?"
        else:
            continue
        if found := re.compile(rf"(?i)\b(?:{other})\b").search(text, *sentence):
            is_excluded = re.search(r"(?i)exclu|omit|left out|not shown", text[slice(*sentence)])
            if not is_excluded:
                yield found.span(), wrong(f"only the rows with {column} = {', '.join(kept)}")


def is_silent_on_filter(text: str, part: Part) -> bool:
    return any(_unnamed(text, part))


def _unnamed(text: str, part: Part) -> Iterator[tuple[str, list[str]]]:
    """Each column with its kept values, if neither the text nor the figure's groups name one."""
    for condition in limit_of(part).removeprefix(LIMITED).removesuffix(".").split("; "):
        column, _, values = condition.partition(" = ")
        kept = re.split(", | and ", values)
        spellings = [
            _SEXES.get(_sex(column, x)) or re.escape(re.sub(r"(?<=\d) \D+$", "", x)) for x in kept
        ]
        if re.fullmatch(r"(?i)[01]|yes|no|true|false", values):
            spellings.append(re.escape(column))
        is_named = re.search(rf"(?i)(?<!\w)(?:{'|'.join(spellings)})s?(?!\w)", text)
        is_both = {_sex(column, x) for x in kept} >= set(_SEXES)
        if values and not (is_named or is_both or set(kept) <= part.names):
            yield column, kept


def _sex(column: str, value: str) -> str:
    has_initials = bool(re.search(r"(?i)sex|gender", column))
    for initial, words in _SEXES.items():
        if re.fullmatch(f"(?i){words}", value) or (has_initials and value.lower() == initial):
            return initial
    return ""
