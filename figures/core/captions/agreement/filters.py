"""Checks what a caption says of the rows against those that `data.where` keeps."""

import re
from collections.abc import Iterator

from figures.core.captions.agreement.record import Part
from figures.core.captions.agreement.text import Edit, Span, telling_words
from figures.core.captions.agreement.verdicts import AGREES, Verdict, wrong

LIMITED = "Data are limited to "
_SEXES = {"f": "females?|wom[ae]n|girls?", "m": "males?|m[ae]n|boys?"}
_SET_APART = re.compile(
    r"(?i)exclu|omit|left out|remov|dropp|except|\b(?:not|without|Fig\w*|Table|separately)\b"
    r"|normali[sz]ed|relative to|(?:%|percent\w*|change) (?:of|from)"
)
_NO_NAME = re.compile(r"(?i)[^\W\d]|yes|no|true|false|none|all|other|total|mean|.*[\d/:-]{8}.*")
_MOST_VALUES = 500


def judge_filters(text: str, sentence: Span, part: Part) -> Iterator[tuple[Span, Verdict]]:
    said, now = text[slice(*sentence)], part.drafted.limit
    if said.startswith(LIMITED) and re.search(r" = | (?:from|up to) [-−]?\d", said):
        if now and re.match(rf"{re.escape(now[:-1])}(?!\w|[.,] ?\w| and | up to )", said):
            yield sentence, AGREES
        elif part.drafted.shown:
            yield sentence, wrong(f"“{now}”" if now else "no such limit", Edit(*sentence, now))
    yield from _left_out(text, sentence, part)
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


def _left_out(text: str, sentence: Span, part: Part) -> Iterator[tuple[Span, Verdict]]:
    """Beside a kept value, another may be background, unless the values are the figure's groups."""
    for column, values in part.filtered.items():
        if len(values) > _MOST_VALUES or _SET_APART.search(text, *sentence):
            continue
        names = sorted((x for x in values if not _NO_NAME.fullmatch(x)), key=len, reverse=True)
        pattern = "|".join(f"({_spelled(column, name)})" for name in names)
        found = re.finditer(rf"(?<![\w.])(?:{pattern})(?!\w|[.,/–-]\d)", text) if names else ()
        said = [(x, names[(x.lastindex or 1) - 1]) for x in found]
        kept = {name for name in values if values[name]}
        is_named = any(x in kept for _, x in said)
        are_groups = kept <= part.names.keys() and not any(x[:1].isdigit() for x in kept)
        # The draft's own names for what is kept allow for renaming, and "women" for F.
        is_named |= bool(part.drafted.kept) and not is_silent_on_filter(text, part)
        if is_named and not are_groups:
            continue
        for words, name in said:
            is_drawn = name in part.names or set() < telling_words(name) <= part.subject_words
            if sentence[0] <= words.start() < sentence[1] and not (name in kept or is_drawn):
                yield words.span(), wrong(f"no rows with {column} = {name}")


def _spelled(column: str, value: str) -> str:
    """A number other than a year needs its column's name or its unit."""
    from figures.core.tables.names.labels import (
        label_and_unit,  # which the web process must start without
    )

    written = re.escape(value)
    if re.fullmatch(r"(?!(?:19|20)\d\d$)[-\d.]+", value):
        label, unit = label_and_unit(column)
        after = re.escape(unit) if unit else f"(?i:{re.escape(label)}s)"
        return rf"(?i:{re.escape(label)}) {written}|{written} ?{after}"
    return f"(?i:{written}s?)" if len(value) > 3 else written


def _unnamed(text: str, part: Part) -> Iterator[tuple[str, list[str]]]:
    """Each column with its kept values, if neither the text nor the figure's groups name one."""
    for column, kept in part.drafted.kept.items():
        spellings = [_SEXES.get(_sex(column, x)) or re.escape(x) for x in kept]
        if re.fullmatch(r"(?i)[01]|yes|no|true|false", ", ".join(kept)):
            spellings.append(re.escape(column))
        is_named = re.search(rf"(?i)(?<!\w)(?:{'|'.join(spellings)})s?(?!\w)", text)
        is_both = {_sex(column, x) for x in kept} >= set(_SEXES)
        if kept and not (is_named or is_both or set(kept) <= part.names.keys()):
            yield column, kept


def _sex(column: str, value: str) -> str:
    has_initials = bool(re.search(r"(?i)sex|gender", column))
    for initial, words in _SEXES.items():
        if re.fullmatch(f"(?i){words}", value) or (has_initials and value.lower() == initial):
            return initial
    return ""
